package dev.podium.server.read;

import static dev.podium.server.Client.API;
import static dev.podium.server.Client.TABLE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.podium.core.Json;
import dev.podium.core.declaration.Declarations;
import dev.podium.core.layout.CatalogEntry;
import dev.podium.core.layout.Keys;
import dev.podium.reader.SeededRedis;
import dev.podium.server.Client;
import dev.podium.server.OnRedis;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class PeriodReadsTest extends OnRedis {
    private static final String DAILY = TABLE + "/topks/items";
    private static final String FIRST =
            "{'name':'2026-03-01','from':'2026-03-01T00:00:00Z','to':'2026-03-02T00:00:00Z','final':false}";

    @BeforeEach
    void seed() {
        Declarations declarations = Declarations.parse("d.yaml", """
                tables: [{database: shop, table: purchases, groups: [{fields: [{name: at, bucket: {format: yyyy-MM-dd}}],
                  aggregations: {topk: [{topk: items, entity: __GLOBAL__, places: SHARED, keep: 3, periods: {retention: 2d}}]}}]}]
                """);
        CatalogEntry entry = CatalogEntry.of(
                declarations,
                declarations.aggregations().get(0),
                SeededRedis.entry("items").run(),
                "podium",
                false,
                false,
                null);
        redis.commands().hset(Keys.CATALOG, Keys.field(entry.id()), Json.write(entry));
        redis.rows(entry.key("", List.of("2026-03-01")), Map.of("ann", 5, "bo", 5, "cy", 2, "dee", 1));
        redis.rows(entry.key("", List.of("2026-02-28")), Map.of("cy", 7));
        reader.declared();
    }

    @Test
    void aReadNamesItsPeriodAndComparesItWithAnother() {
        Client.Answer answer = client.postValid(DAILY, "{'from': 2, 'versus': {'period': 'now-1'}}");

        answer.is("""
                {'topks':[{'place':1,'value':'ann','metric':5,'properties':{},'versus':null},
                          {'place':3,'value':'cy','metric':2,'properties':{},'versus':{'position':1,'metric':7}}],
                 'count':2,'offset':null,'period':%s,'asOf':'2026-03-01T02:30:00Z','problems':[]}""".formatted(FIRST));
        assertThat(client.get(DAILY + "?period=2026-03-01&from=2&versusPeriod=2026-02-28T12:00:00Z")
                        .text())
                .isEqualTo(answer.text());
        client.get(DAILY + "/periods?limit=1").is("{'items':[" + FIRST + "]}");
        assertThat(client.get(DAILY + "/samples?period=now-1").each("period")).containsExactly("2026-02-28");
        assertThat(client.postValid(
                                "/graph/v3/query",
                                "{'fetch': [{'type': 'TOPK', 'name': 'a', 'database': 'shop', 'table': 'purchases', 'topk': 'items', 'period': 'now-1', 'include': true}]}")
                        .json()
                        .at("/items/0/period/name")
                        .asText())
                .isEqualTo("2026-02-28");
        client.get(DAILY + "?period=2026-02-01").fails(400, "past its retention", "2026-02-27");
    }

    @Test
    void aPeriodThatTheJobHasDroppedSinceItsReportIsNotReadAsEmpty() {
        redis.rows(
                Keys.clock(SeededRedis.entry("items").run()),
                Map.of("0", Instant.parse("2026-03-03T00:00:00Z").toEpochMilli()));

        client.get(DAILY + "?period=2026-02-28").fails(503, "retention has passed");
        client.get(DAILY + "?versusPeriod=2026-02-28").fails(503, "retention has passed");
        assertThat(client.get(DAILY).each("value")).contains("ann");
    }

    @Test
    void aPositionHasItsPercentileOrSaysThatItMayLiePastKeep() {
        assertThat(client.postValid(DAILY + "/position", "{'value': 'cy'}").text())
                .startsWith("{\"position\":3,\"size\":4,\"percentile\":50,");
        assertThat(client.postValid(DAILY + "/position", "{'value': 'dee'}").each("beyond"))
                .containsExactly("3");
        assertThat(client.postValid(DAILY + "/position", "{'value': 'dee', 'period': 'now-1'}")
                        .each("beyond"))
                .isEmpty();
    }

    @Test
    void oneBadReadOfManySinksNoOther() {
        String read = "{'database': 'shop', 'table': 'purchases', 'topk': ";
        Client.Answer answer = client.postValid(
                API + "/topks",
                "{'reads': [" + read + "'items', 'limit': 1}, " + read + "'nope'}, " + read
                        + "'items', 'period': 'now-1'}]}");

        assertThat(answer.each("value")).containsExactly("bo", "cy");
        assertThat(answer.json().at("/results/1/status").asInt()).isEqualTo(400);
        assertThat(client.post(API + "/topks", "{'reads': [" + (read + "'items'},").repeat(1000) + read + "'items'}]}")
                        .status())
                .isEqualTo(413);
    }
}
