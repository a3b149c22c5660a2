package dev.podium.server.read;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.podium.core.Text;
import dev.podium.server.wire.RefusedRequest;
import io.javalin.http.Context;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.eclipse.jetty.util.MultiMap;
import org.eclipse.jetty.util.UrlEncoded;
import org.jspecify.annotations.Nullable;

/** A query string. Javalin's own would drop a value that it cannot decode, and so answer another question. */
final class Parameters {
    private final MultiMap<String> given = new MultiMap<>();

    Parameters(Context request, List<String> known) {
        try {
            UrlEncoded.decodeTo(requireNonNullElse(request.queryString(), ""), given::add, UTF_8);
        } catch (IllegalArgumentException broken) {
            throw RefusedRequest.bad("the query string is not percent-encoded UTF-8");
        }
        for (String name : given.keySet()) {
            if (!known.contains(name)) {
                throw RefusedRequest.bad(
                        Text.quoted(name) + " is not known; the parameters are " + String.join(", ", known));
            }
        }
    }

    @Nullable
    String text(String name) {
        List<String> values = given.getOrDefault(name, List.of());
        if (values.size() > 1) {
            throw RefusedRequest.bad(name + " is given more than once");
        }
        return values.isEmpty() ? null : values.get(0);
    }

    /** Null if it is not given. */
    @Nullable
    List<String> all(String name) {
        return given.get(name);
    }

    int limit() {
        return requireNonNullElse(number("limit"), ReadHandlers.DEFAULT_LIMIT);
    }

    @Nullable
    Integer number(String name) {
        String number = text(name);
        try {
            return number == null ? null : Integer.valueOf(number);
        } catch (NumberFormatException notANumber) {
            throw RefusedRequest.bad(name + " must be a whole number");
        }
    }

    Map<String, @Nullable String> where() {
        Map<String, @Nullable String> values = new HashMap<>();
        for (String pair : given.getOrDefault("where", List.of())) {
            String[] parts = pair.split("=", 2);
            if (parts.length < 2) {
                throw RefusedRequest.bad("where is " + Text.quoted(pair) + "; write where=FIELD=VALUE");
            }
            if (values.put(parts[0], parts[1]) != null) {
                throw RefusedRequest.bad("where names " + Text.quoted(parts[0]) + " more than once");
            }
        }
        return values;
    }
}
