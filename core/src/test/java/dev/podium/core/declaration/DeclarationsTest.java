package dev.podium.core.declaration;

import static dev.podium.core.Samples.DAYS;
import static dev.podium.core.Samples.bucketed;
import static dev.podium.core.Samples.declare;
import static dev.podium.core.Samples.json;
import static dev.podium.core.Samples.ranking;
import static dev.podium.core.Samples.table;
import static org.assertj.core.api.Assertions.assertThat;

import dev.podium.core.window.Refresh;
import dev.podium.core.window.Span;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class DeclarationsTest {
    private static final String FULL = json("""
            {'tables': [{'database': 'shop', 'table': 'purchases', 'storage': 'x', 'mode': 'SYNC', 'comment': 'c',
              'schema': {'type': 'MULTI_EDGE', 'id': {'type': 'long'}, 'source': {'type': 'string', 'field': 'user'},
                'properties': [{'name': 'p'}], 'direction': 'BOTH', 'indexes': [], 'caches': [],
                'groups': [{'group': 'g', 'type': 'SUM', 'valueField': 'price * quantity', 'directionType': 'OUT',
                  'fields': [{'name': '_target'}, {'name': 'category'}, {'name': 'purchasedAt', 'bucket':
                    {'type': 'date', 'name': 'day', 'unit': 'SECOND', 'timezone': '+09:00', 'format': 'yyyy-MM-dd'}}],
                  'aggregations': {'topk': [{'topk': 'top', 'entity': '_source', 'dimension': 'target',
                    'rank': 'topk.purchases', 'refreshQueue': 'q', 'refreshAfterMillis': 31536000000,
                    'ranges': '_target:eq:{_target};category:eq:{category};day:eq:{day};day:bt:now-364d,now',
                    'additionalProperties': ['brand']}]}}]}}]}
            """);

    @Test
    void everyKeyIsReadAndThoseOfStorageAreIgnored() {
        Declarations declarations = Declarations.parse("d.json", FULL);
        Table table = declarations.table("shop", "purchases").orElseThrow();
        RankingDeclaration ranking = (RankingDeclaration) table.aggregations().get(0);

        assertThat(declarations.notes()).isEmpty();
        assertThat(declarations.topics()).containsOnlyKeys("shop.purchases");
        assertThat(table.schema().identity()).containsExactly("id");
        assertThat(table.schema().columns("source")).containsExactly("user");
        assertThat(table.fields())
                .containsExactly("source", "target", "category", "price", "quantity", "purchasedAt", "brand");
        assertThat(ranking.splits()).containsExactly("category");
        assertThat(ranking.rank()).isEqualTo("topk.purchases");
        assertThat(ranking.ranges().filters()).isEmpty();
        assertThat(ranking.window().size()).hasValue(365);
        assertThat(ranking.refresh()).isEqualTo(new Refresh.OnTime());
        assertThat(ranking.group().bucket().unit()).isEqualTo(BucketField.Unit.SECOND);
    }

    @Test
    void declarationsSurviveSerialization() throws Exception {
        Declarations declarations = Declarations.parse("d.json", FULL);
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (ObjectOutputStream out = new ObjectOutputStream(bytes)) {
            out.writeObject(declarations);
        }
        Table copy = ((Declarations) new ObjectInputStream(new ByteArrayInputStream(bytes.toByteArray())).readObject())
                .tables()
                .get(0);

        assertThat(Meaning.of(copy, copy.aggregations().get(0)))
                .isEqualTo(Meaning.of(
                        declarations.tables().get(0),
                        declarations.aggregations().get(0)));
    }

    @ParameterizedTest
    @CsvSource({"OUT, source, target", "BOTH, source, target", "IN, target, source"})
    void theDirectionPicksTheDefaults(String direction, String entity, String dimension) {
        RankingDeclaration ranking = ranking("groups: [{topk: r, directionType: " + direction + "}]");

        assertThat(ranking.nameFields()).containsExactly(entity, dimension);
        assertThat(ranking.rank()).isEqualTo("topk.rank");
        assertThat(ranking.shards()).isEqualTo(1);
    }

    @Test
    void aGlobalAggregationIsShardedAndARollupHasItsDefaults() {
        assertThat(ranking(bucketed(DAYS, "entity: __GLOBAL__")).shards()).isEqualTo(128);
        RollupDeclaration rollup = (RollupDeclaration) table("groups: [{fields: [{name: source}, {name: meter},"
                        + " {name: at, bucket: {format: yyyy-MM-dd HH}}], aggregations: {rollup: [{rollup: u}]}}]")
                .aggregations()
                .get(0);

        assertThat(rollup.splits()).containsExactly("meter");
        assertThat(rollup.safetyLagMillis()).isEqualTo(60_000);
        assertThat(rollup.window()).isNull();
    }

    @ParameterizedTest
    @CsvSource({
        "yyyy-MM-dd, 31536000000, 2026-06-01T00:00:00Z",
        "yyyy-MM-dd HH, 86400000, 2025-06-02T00:00:00Z",
        "yyyy-MM, 2592000000, 2025-07-01T00:00:00Z"
    })
    void theShorthandsTtlIsItsWindow(String format, long ttl, Instant leaves) {
        long bucket = Instant.parse("2025-06-01T00:00:00Z").toEpochMilli();

        assertThat(ranking(shorthand(format, "ttl: " + ttl)).window().spans(bucket))
                .containsExactly(new Span(bucket, leaves.toEpochMilli()));
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "ttl: 9223372036854775807", "ttl: 9223372036854776000", "ttl: 9.223372036854776e18"})
    void noTtlOrAHugeOneIsAllTime(String ttl) {
        assertThat(ranking(shorthand("yyyy-MM-dd", ttl)).window()).isNull();
    }

    @Test
    void refreshDependsOnTheWindowsReach() {
        long week = Duration.ofDays(7).toMillis();

        assertThat(refresh("b:bt:now-6d,now", week)).isEqualTo(new Refresh.OnTime());
        assertThat(refresh("b:bt:now-6d,now", week + 1)).isEqualTo(new Refresh.Delayed(week + 1));
        assertThat(refresh("b:bt:now-6d,now", 0)).isEqualTo(new Refresh.Off());
        assertThat(refresh("b:bt:now-6d,now", -1)).isEqualTo(new Refresh.Off());
        assertThat(refresh("b:bt:now-6d,now", Long.MAX_VALUE)).isEqualTo(new Refresh.Off());
        assertThat(refresh("b:gte:2026-01-01", -1)).isEqualTo(new Refresh.OnTime());
    }

    @Test
    void yamlKeepsWordsAndOffsetsAsText() {
        RankingDeclaration ranking = ranking(bucketed(DAYS + ", timezone: +09:00", "entity: no, dimension: on"));

        assertThat(ranking.nameFields()).containsExactly("no", "on");
        assertThat(ranking.group().bucket().zone()).isEqualTo(ZoneOffset.ofHours(9));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            groups: [{ttl: 5, aggregations: {topk: [{topk: r}]}}]                 | groups[0]: ttl has no effect
            groups: [{topk: r, valueField: price}]                                | groups[0]: valueField has no effect
            groups: [{topk: r, type: SUM, valueField: price-discount}]            | reads "price-discount" as one field's name
            groups: [{topk: 'a}b'}]                                               | a Redis Cluster keeps them all on one node
            groups: [{topk: r}, {group: idle}]                                    | groups[1]: declares no ranking
            schema: {id: {field: key}}, groups: [{topk: r}]                       | schema: id and retention have no effect
            groups: [{aggregations: {topk: [{topk: r, entity: target}]}}]         | entity and dimension are both "target"
            groups: [{aggregations: {topk: [{topk: r, ranges: 'c:in:a, b'}]}}]    | compares with " b", spaces included
            groups: [{topk: r, ttl: 86400000, fields: [{name: at, bucket: {format: YYYY-ww}}]}] | ttl is shorter than a week
            groups: [{topk: r}]}, {database: my shop, table: t, groups: [{topk: r}] | tables[1]: topic "my shop.t" is no Kafka name
            """)
    void whatIsAllowedButProbablyNotMeantGetsANote(String tableKeys, String note) {
        assertThat(declare(tableKeys).notes()).singleElement().asString().contains(note);
    }

    private static Refresh refresh(String ranges, long millis) {
        return ranking(bucketed(DAYS, "ranges: '" + ranges + "', refreshAfterMillis: " + millis))
                .refresh();
    }

    private static String shorthand(String format, String ttl) {
        return "groups: [{topk: r, fields: [{name: at, bucket: {format: " + format + "}}], " + ttl + "}]";
    }
}
