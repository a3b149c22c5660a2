package dev.podium.core.declaration;

import static dev.podium.core.Samples.DAYS;
import static dev.podium.core.Samples.bucketed;
import static dev.podium.core.Samples.table;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** Savepoints hold these texts: a change of spelling would make every restore fail. */
class MeaningTest {
    @Test
    void theSpellingOfARankingIsPinned() {
        assertThat(lines(meaning("""
            topic: orders, format: debezium,
            schema: {type: MULTI_EDGE, id: {field: [o, l]}, source: {field: user}, version: {field: v}},
            groups: [{type: SUM, valueField: quantity * price, fields: [{name: category}, {name: at, bucket:
                {format: yyyy-MM-dd, timezone: Asia/Seoul, writtenIn: UTC, unit: SECOND, pattern: d/M/yyyy}}],
              aggregations: {topk: [{topk: r, rank: a.b, shards: 4, additionalProperties: [brand],
                ranges: 's:in:b,a;n:eq:x,{y};at:bt:now-6d,now;at:gt:2026-01-01', refreshAfterMillis: -1}]}}]
            """))).isEqualTo("""
                additionalProperties=["brand"]
                bucket.field=at
                bucket.format=day
                bucket.pattern=d/M/yyyy
                bucket.timezone=Asia/Seoul
                bucket.unit=SECOND
                dimension=target
                entity=source
                fields=["category"]
                format=DEBEZIUM
                ranges=at:gt:2026-01-01;day:gte:now-6d;day:lte:now;n:in:x\\,{y};s:in:a,b
                rank=a.b
                refreshAfterMillis=-1
                schema.id=["o","l"]
                schema.source=["user"]
                schema.type=MULTI_EDGE
                schema.version=["v"]
                shards=4
                topic=orders
                valueField=price * quantity
                version.timezone=Z
                """);
    }

    @Test
    void theSpellingOfARollupIsPinned() {
        assertThat(lines(meaning("groups: [{fields: [{name: at, bucket: {format: yyyy-MM-dd HH}}],"
                        + " aggregations: {rollup: [{rollup: u, entity: __GLOBAL__, retention: 48h}]}}]")))
                .isEqualTo("""
                    bucket.field=at
                    bucket.format=hour
                    bucket.timezone=Z
                    bucket.unit=MILLISECOND
                    entity=__GLOBAL__
                    fields=[]
                    format=JSON
                    retention=2d
                    schema.type=IMMUTABLE_EDGE
                    shards=128
                    topic=shop.t
                    """);
    }

    @Test
    void anotherWordingOfTheSameRankingMeansTheSame() {
        assertThat(meaning(bucketed(DAYS, "ranges: 'c:eq:x;b:bt:now-6d,now'")))
                .isEqualTo(meaning(bucketed(
                        "format: yyyyMMdd, timezone: '+00:00'",
                        "entity: _source, refreshAfterMillis: 1000, ranges:"
                                + " 'at:lte:now;at:gte:now-6d;c:in:x;d:eq:{d}'")));
    }

    @Test
    void theZoneOfAVersionBelongsToRankingsThatHaveNoBucketOnIt() {
        String keys = """
            schema: {type: MULTI_EDGE, version: {field: %s}},
            groups: [{topk: plain}, {topk: daily, fields: [{name: at, bucket: {format: yyyy-MM-dd, timezone: Asia/Tokyo%s}}]}]
            """;
        String paris = ", writtenIn: Europe/Paris";

        Map<String, String> tokyo = meaning(keys.formatted("at", ""));
        Map<String, String> released = new HashMap<>(tokyo);
        released.keySet().removeIf(key -> key.startsWith("version."));

        assertThat(Meaning.differences(released, tokyo)).isEmpty();
        assertThat(Meaning.differences(
                        meaning("schema: {type: MULTI_EDGE, version: {field: at}}, groups: [{topk: plain}]"), tokyo))
                .containsExactly("version.timezone was Z and is now Asia/Tokyo");
        assertThat(Meaning.differences(meaning(keys.formatted("at", "")), meaning(keys.formatted("at", paris))))
                .containsExactly("version.writtenIn was not set and is now Europe/Paris");
        assertThat(meaning(keys.formatted("v", paris))).isEqualTo(meaning(keys.formatted("v", "")));
    }

    @Test
    void eachDifferenceIsNamed() {
        assertThat(Meaning.differences(
                        meaning(bucketed(DAYS, "entity: user")), meaning(bucketed(DAYS, "ranges: 'b:eq:now'"))))
                .containsExactly("entity was user and is now source", "ranges was not set and is now day:in:now");
    }

    private static Map<String, String> meaning(String tableKeys) {
        Table table = table(tableKeys);
        return Meaning.of(table, table.aggregations().get(0));
    }

    private static String lines(Map<String, String> meaning) {
        return meaning.entrySet().stream().map(entry -> entry + "\n").reduce("", String::concat);
    }
}
