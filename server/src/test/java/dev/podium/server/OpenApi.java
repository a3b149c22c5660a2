package dev.podium.server;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.networknt.schema.JsonSchemaFactory;
import com.networknt.schema.SpecVersion;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Locale;

/** The served OpenAPI document, which {@link Client} holds every answer to. */
final class OpenApi {
    static final JsonNode DOCUMENT = load();

    private OpenApi() {}

    static void check(String method, String path, int status, JsonNode answer) {
        JsonNode response = status == 200
                ? operation(method, path).at("/responses/200")
                : DOCUMENT.at("/components/responses/Error");
        assertValid(response, answer);
    }

    static void checkRequest(String path, JsonNode body) {
        assertValid(operation("POST", path).get("requestBody"), body);
    }

    private static void assertValid(JsonNode holder, JsonNode json) {
        ObjectNode schema =
                holder.requiredAt("/content/application~1json/schema").deepCopy();
        schema.set("components", DOCUMENT.get("components"));
        assertThat(JsonSchemaFactory.getInstance(SpecVersion.VersionFlag.V202012)
                        .getSchema(schema)
                        .validate(json))
                .isEmpty();
    }

    private static JsonNode operation(String method, String path) {
        return DOCUMENT.get("paths")
                .propertyStream()
                .filter(route -> path.matches(route.getKey().replaceAll("\\{\\w+}", "[^/]+")))
                .findFirst()
                .orElseThrow()
                .getValue()
                .required(method.toLowerCase(Locale.ROOT));
    }

    private static JsonNode load() {
        try (InputStream json = Routes.class.getResourceAsStream("openapi.json")) {
            return new ObjectMapper().readTree(json);
        } catch (IOException unreadable) {
            throw new UncheckedIOException(unreadable);
        }
    }
}
