package dev.podium.formats.schemas;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import dev.podium.core.Causes;
import dev.podium.core.Json;
import dev.podium.core.Text;
import java.io.IOException;
import java.io.InputStream;
import java.io.Serializable;
import java.net.HttpURLConnection;
import java.net.URI;
import java.net.URL;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.net.UnknownHostException;
import java.util.Base64;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A schema registry that speaks Confluent's protocol. Only its own word that it has no such schema counts as that. Any other
 * failure, a wrong password or path included, is an outage, so that no mistake in its address costs a record.
 */
final class Registry implements Serializable {
    private static final long serialVersionUID = 1L;

    /** Greedy, since a password that was not percent-encoded may hold any character. */
    private static final Pattern URL = Pattern.compile("(https?://)(?:(.*)@)?([^?#]*?)/*");

    private static final Pattern CONTEXT = Pattern.compile(":\\.[^:]*:");
    private static final int TIMEOUT_MILLIS = 10_000;
    private static final int MOST_BYTES = 16 << 20;
    private static final int MOST_REFERENCES = 1000;

    private final String address;
    private final @Nullable String authorization;

    /** {@code type} is the registry's name for the schema's language. */
    record RegisteredSchema(int id, String type, SchemaDefinition definition, JsonNode ruleSet, JsonNode metadata) {}

    static final class MissingReference extends IllegalArgumentException {
        private static final long serialVersionUID = 1L;

        MissingReference(String message) {
            super(message);
        }
    }

    private record Reference(String name, String subject, int version) {}

    private record Reply(int status, String body) {}

    private record Answer(
            int id,
            @Nullable String subject,
            @Nullable JsonNode ruleSet,
            @Nullable JsonNode metadata,
            @Nullable String schema,
            @Nullable String schemaType,
            @Nullable List<Reference> references,
            @JsonProperty("error_code") int error) {}

    /** Throws an {@link IllegalArgumentException} that does not repeat the URL. */
    Registry(String url) {
        Matcher parts = URL.matcher(url);
        try {
            if (!parts.matches()
                    || URI.create(parts.group(1) + parts.group(3))
                            .toURL()
                            .getHost()
                            .matches("|.*,.*")) {
                throw new IllegalArgumentException();
            }
            String login = parts.group(2);
            this.address = parts.group(1) + parts.group(3);
            this.authorization = login == null
                    ? null
                    : "Basic "
                            + Base64.getEncoder()
                                    .encodeToString(URLDecoder.decode(login.replace("+", "%2B"), UTF_8)
                                            .getBytes(UTF_8));
        } catch (IllegalArgumentException | IOException malformed) {
            throw new IllegalArgumentException(
                    "--schema-registry (or PODIUM_SCHEMA_REGISTRY) must be one URL that starts with"
                            + " http or https, with any user and password percent-encoded.");
        }
    }

    /**
     * Null if it has no such schema. Each context of a registry has its own ids, and the subject tells it which one is meant.
     *
     * @throws MissingReference if it lacks one that this one refers to
     */
    @Nullable
    RegisteredSchema schema(int id, String subject) {
        Answer answer = ask("/schemas/ids/" + id + "?subject=" + encoded(subject));
        // A subject may also be named for its record, and some registries then find nothing under the topic's.
        answer = answer == null ? ask("/schemas/ids/" + id) : answer;
        return answer == null ? null : found(id, answer);
    }

    /** As {@link #schema}, for the newest version of a subject. */
    @Nullable
    RegisteredSchema latest(String subject) {
        Answer answer = ask("/subjects/" + encoded(subject) + "/versions/latest");
        return answer == null ? null : found(answer.id, answer);
    }

    /** Throws in an outage. */
    void check() {
        ask("/schemas/ids/" + Integer.MAX_VALUE);
        checkPermission();
    }

    /** Throws if it shows this user no subject, since it then has no schema for any record. */
    void checkPermission() {
        Reply subjects = get("/subjects");
        // To list subjects can take a right of its own, so a refusal says nothing of the schemas.
        if (subjects.status == 200 && subjects.body.matches("\\s*\\[\\s*]\\s*")) {
            throw outage("shows this user no subject; check its URL, and that the user may read the topic's subjects");
        }
    }

    private RegisteredSchema found(int id, Answer answer) {
        Map<String, String> references = new LinkedHashMap<>();
        addReferences(answer, references, new HashSet<>());
        return new RegisteredSchema(
                id,
                requireNonNullElse(answer.schemaType, "AVRO"),
                new SchemaDefinition(requireNonNull(answer.schema), references),
                requireNonNullElse(answer.ruleSet, MissingNode.getInstance()),
                requireNonNullElse(answer.metadata, MissingNode.getInstance()));
    }

    private static String encoded(String subject) {
        return URLEncoder.encode(subject, UTF_8).replace("+", "%20");
    }

    private void addReferences(Answer answer, Map<String, String> texts, Set<String> begun) {
        for (Reference reference : requireNonNullElse(answer.references, List.<Reference>of())) {
            if (!begun.add(reference.name)) {
                continue;
            }
            if (begun.size() > MOST_REFERENCES) {
                throw new IllegalArgumentException("it refers to more than " + MOST_REFERENCES + " others");
            }
            // A subject that names no context is in that of the schema which refers to it.
            Matcher context = CONTEXT.matcher(reference.subject.startsWith(":.") ? "" : String.valueOf(answer.subject));
            String subject = (context.lookingAt() ? context.group() : "") + reference.subject;
            // A version that was deleted softly still serves the schemas that refer to it.
            Answer referred = ask("/subjects/" + encoded(subject) + "/versions/" + reference.version + "?deleted=true");
            if (referred == null && ProtoFiles.isBuiltIn(reference.name)) {
                continue;
            }
            if (referred == null) {
                throw new MissingReference("it refers to version " + reference.version + " of the subject "
                        + Text.quoted(reference.subject) + ", which the registry does not have");
            }
            addReferences(referred, texts, begun);
            texts.put(reference.name, requireNonNull(referred.schema));
        }
    }

    private @Nullable Answer ask(String path) {
        Reply reply = get(path);
        int status = reply.status;
        Answer answer = answer(reply.body);
        if (status == 200 && answer.schema != null) {
            return answer;
        }
        if (status == 404 && answer.error / 100 == 404) {
            return null;
        }
        throw outage(
                status == 401 || status == 403
                        ? "refuses the login (HTTP " + status + "); check the user and password in its URL"
                        : status >= 500 || status == 429
                                ? "fails with HTTP " + status
                                : "answers with HTTP " + status + " and no schema; check its URL");
    }

    private Reply get(String path) {
        try {
            HttpURLConnection request =
                    (HttpURLConnection) URI.create(address + path).toURL().openConnection();
            request.setConnectTimeout(TIMEOUT_MILLIS);
            request.setReadTimeout(TIMEOUT_MILLIS);
            request.setInstanceFollowRedirects(false);
            request.setRequestProperty("Accept", "application/vnd.schemaregistry.v1+json, application/json");
            if (authorization != null) {
                request.setRequestProperty("Authorization", authorization);
            }
            int status = request.getResponseCode();
            try (InputStream body = status < 400 ? request.getInputStream() : request.getErrorStream()) {
                return new Reply(status, body == null ? "" : new String(body.readNBytes(MOST_BYTES), UTF_8));
            }
        } catch (IOException unreachable) {
            throw outage("cannot be reached: "
                    + (unreachable instanceof UnknownHostException
                            ? "no such host"
                            : Causes.root(unreachable).getMessage()));
        }
    }

    private static Answer answer(String body) {
        Answer none = new Answer(0, null, null, null, null, null, null, 0);
        try {
            return requireNonNullElse(Json.read(body, Answer.class), none);
        } catch (IllegalArgumentException notJson) {
            return none;
        }
    }

    RegistryOutage outage(String what) {
        return new RegistryOutage("The schema registry at " + address + " " + what + ".");
    }
}
