package dev.podium.server;

import static dev.podium.server.Client.TABLE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.podium.server.wire.HttpJson;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.net.http.HttpRequest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BadRequestsTest extends OnRedis {
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
        topks/nope           | {}                                     | shop.purchases.items
        topks/spent          | {'dimensionValues': {'colour': 'red'}} | category
        topks/items          | {'limit': 10001}                       | 10,000
        topks/items          | {'limit': 99999999999}                 | "limit" is out of range
        topks/items          | {'limit': 1.5}                         | "limit" must be a whole number
        topks/items          | {'limt': 1}                            | the keys are among, database, dimensionValues, entity, from, limit
        topks/items          | {'entity': ['a']}                      | "entity" must be a single value
        topks/items          | {'dimensionValues': 'a'}               | must be an object
        topks/items          | {'offset': 20}                         | is not a cursor
        topks/items          | {                                      | not valid JSON at line 1
        topks/items          | {} {}                                  | more text follows
        topks/items          | null                                   | must be a JSON object
        topks/items?limit=1  | {}                                     | no query string
        topks/items          | {'dimensionValues': {'source': 'a', '_source': 'b'}} | source is named more than once
        topks/items/position | {'entity': 'a'}                        | value is missing
        rollups/items        | {'from': '2026-01-01T00:00Z', 'to': '2026-01-01T01:00Z'} | shop.purchases.usage
        rollups/usage        | {'entity': 'a', 'from': '2026-01-01T00:05Z', 'to': '2026-01-01T01:00Z'} | nearest
        rollups/usage        | {'from': 'January'}                    | as in 2026-01-01T00:00:00Z
        rollups/usage        | {'interval': 'year'}                   | the choices are
        rollups/usage        | {'groupBy': [null]}                    | must not be null
        """)
    void badBodyIsRefusedInItsOwnTerms(String path, String body, String words) {
        client.post(TABLE + "/" + path, body).fails(400, words);
    }

    @ParameterizedTest
    @CsvSource({
        "limit=ten,whole number",
        "where=category,FIELD=VALUE",
        "entiti=a,the parameters are",
        "entity=%ff,UTF-8",
        "entity=a&entity=b,more than once"
    })
    void badQueryStringIsRefused(String query, String words) {
        client.get(TABLE + "/topks/spent?" + query).fails(400, words);
    }

    @Test
    void badStepIsNamedByItsPlace() {
        client.post("/graph/v3/query", "{}").fails(400, "fetch is missing");
        client.post("/graph/v3/query", "{'fetch': [{'type': 'SCAN'}]}").fails(400, "fetch[0].type", "TOPK");
        client.post("/graph/v3/query", "{'fetch': [{'type': 'TOPK', 'entity': {'value': [{}]}}]}")
                .fails(400, "fetch[0].entity.value[0]");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
        'aggregators': [{'type': 'SUM', 'valueField': 'metric', 'field': 'target'}]  | aggregators[0].field
        'aggregators': [{'type': 'COUNT', 'field': 'target', 'keyFields': ['entity']}] | aggregators[0].keyFields
        'entity': {'type': 'VALUE', 'ref': 'a'}                                       | entity.ref
        'entity': {'type': 'REF', 'ref': 'a', 'field': 'target', 'value': ['b']}      | entity.value
        """)
    void aKeyOfAnotherTypeIsNotPassedOver(String part, String place) {
        String step = "'type': 'TOPK', 'name': 'b', 'database': 'shop', 'table': 'purchases', 'topk': 'items'";
        client.post("/graph/v3/query", "{'fetch': [{" + step + ", " + part + "}]}")
                .fails(400, place + " does not go with");
    }

    @Test
    void unknownRoutesAndMethodsGetTheSameKindOfError() throws IOException {
        client.get("/nope").fails(404, "/openapi.json");
        client.get("/graph/v3/query").fails(405, "GET");
        assertThat(client.raw("GET /%zz HTTP/1.1\nHost: localhost\n\n"))
                .contains("{\"status\":400,\"error\":\"Bad Request\"");
    }

    @Test
    void largeBodyIsRefusedBeforeItArrives() throws IOException {
        assertThat(client.raw("POST " + TABLE + "/topks/items HTTP/1.1\nHost: localhost\nContent-Length: 16777217\n\n"))
                .contains("\"status\":413", "16 MiB");
    }

    @Test
    void bodyOfNoStatedLengthIsCutAtTheLimit() {
        byte[] spaces = " ".repeat(HttpJson.BODY_BYTES + 1).getBytes(UTF_8);

        client.send(
                        "POST",
                        TABLE + "/topks/items",
                        HttpRequest.BodyPublishers.ofInputStream(() -> new ByteArrayInputStream(spaces)))
                .fails(413, "16 MiB");
    }

    @Test
    void readOnlyServerRefusesWrites() {
        client.post(Client.API + "/aggregate", "{'items': []}").fails(403, "read-only");
        client.post(Client.API + "/erase", "{'items': []}").fails(403, "read-only");
        client.post(Client.API + "/sweep", "{'items': []}").fails(403, "read-only");
    }

    @ParameterizedTest
    @CsvSource({
        "localhost:1,200",
        "127.0.0.1,200",
        "[::1]:1,200",
        "podium.test,403",
        "localhost.test,403",
        "127.0.0.1.test,403"
    })
    void loopbackAnswersOnlyToItsOwnNames(String host, int status) throws IOException {
        assertThat(client.raw("GET " + Client.API + "/metadata HTTP/1.1\nHost: " + host + "\n\n"))
                .startsWith("HTTP/1.1 " + status);
    }
}
