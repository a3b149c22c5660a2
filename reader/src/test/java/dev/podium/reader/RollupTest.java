package dev.podium.reader;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import dev.podium.connection.RedisAddress;
import dev.podium.core.layout.Keys;
import dev.podium.reader.RollupResult.Totals;
import io.lettuce.core.Range;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RollupTest extends OnEachTopology {
    private static final String ACME = "{ac|me}";
    private static final Instant START = Instant.parse("2026-03-01T00:00:00Z");

    private Rollup usage;

    @BeforeEach
    void seed() {
        redis.cell("usage", ACME, hour(0), "0.1", 1, "a|\\", "fruit");
        redis.cell("usage", ACME, hour(0), "0.2", 2, "b", "");
        redis.cell("usage", ACME, hour(1), "5", 1, "b", "fruit");
        redis.cell("usage", ACME, hour(2), "12345678901234567890.7", 3, "a|\\", "fruit");
        redis.cell("usage", ACME, hour(23), "100", 1, "b", "fruit");
        redis.cell("usage", "other", hour(0), "1000", 1, "b", "fruit");
        usage = podium.rollup("shop", "purchases", "usage").of(ACME);
    }

    @Test
    void aNameThatNoEventCouldHaveIsRefusedWhereverItStands() {
        Map.of("\ud800", "not valid Unicode", "é".repeat(2049), "4 KiB").forEach((name, reason) -> {
            assertRefused(() -> usage.of(name).between(hour(0), hour(1)), "entity", reason);
            assertRefused(() -> usage.where("category", name).between(hour(0), hour(1)), "category", reason);
            assertRefused(() -> usage.of(name).samples(1), "entity", reason);
        });
    }

    @Test
    void itDescribesItself() {
        assertThat(usage.describe().fullName()).isEqualTo("shop.purchases.usage");
        assertThat(usage.describe().buckets().grain()).isEqualTo(Interval.HOUR);
    }

    @Test
    void rangeIsHalfOpenAndSumsAreExact() {
        assertThat(usage.between(hour(0), hour(1)).rows())
                .containsExactly(new RollupRow(null, Map.of(), new BigDecimal("0.3"), 3, null));
        assertThat(usage.between(hour(0), hour(3)).total()).isEqualTo(totals("12345678901234567896", 7));
        assertThat(usage.between(hour(1), hour(1)).total()).isEqualTo(totals("0", 0));
    }

    @ParameterizedTest
    @CsvSource({",,0,0,5.3,4", "-60,-2,0,0,5.3,4", "60,0,0,0,5.3,4", "61,1,0.3,3,5,1", "600,9,5.3,4,0,0"})
    void totalIsSealedPlusOpenWhereverTheWatermarkStands(
            Long asOfMinute, Long watermarkHour, String sealedSum, long sealedCount, String openSum, long openCount) {
        redis.progress("wall", asOfMinute == null ? null : START.plus(Duration.ofMinutes(asOfMinute)));

        RollupResult result = usage.between(hour(0), hour(2));

        assertThat(result.watermark()).isEqualTo(watermarkHour == null ? null : hour(watermarkHour));
        assertThat(result.sealed()).isEqualTo(totals(sealedSum, sealedCount));
        assertThat(result.open()).isEqualTo(totals(openSum, openCount));
        assertThat(result.total()).isEqualTo(totals("5.3", 4));
    }

    @Test
    void filtersAndGroupsWithFieldsSpelledAsAsked() {
        assertThat(usage.where("_target", "a|\\").between(hour(0), hour(2)).total())
                .isEqualTo(totals("0.1", 1));
        assertThat(usage.where("category", "").between(hour(0), hour(2)).total())
                .isEqualTo(totals("0.2", 2));

        RollupResult best = usage.groupBy(List.of("_target")).limit(1).between(hour(0), hour(2));

        assertThat(best.rows())
                .containsExactly(new RollupRow(null, Map.of("_target", "b"), new BigDecimal("5.2"), 3, null));
        assertThat(best.total()).isEqualTo(totals("5.3", 4));
    }

    @Test
    void intervalsFollowTheZoneOfTheBuckets() {
        assertThat(usage.interval(Interval.DAY)
                        .groupBy(List.of("target"))
                        .between(hour(0), hour(24))
                        .rows())
                .extracting(RollupRow::start, row -> row.dimensionValues().get("target"), RollupRow::count)
                .containsExactly(tuple(hour(-1), "a|\\", 4L), tuple(hour(-1), "b", 3L), tuple(hour(23), "b", 1L));
    }

    @Test
    void nothingIsSealedFromTheMomentThatARefillBegins() {
        assertThat(usage.between(hour(0), hour(2)).sealed()).isEqualTo(totals("5.3", 4));

        redis.progress("event", null);

        assertThat(usage.between(hour(0), hour(2)).sealed()).isEqualTo(totals("0", 0));
    }

    @Test
    void cellWithoutTotalsDoesNotCount() {
        String member = redis.cell("usage", ACME, hour(1), "9", 9, "gone", "");
        redis.commands().hdel(SeededRedis.key("usage", ACME) + Keys.PROPERTIES_SUFFIX, member);

        assertThat(usage.between(hour(1), hour(2)).total()).isEqualTo(totals("5", 1));
    }

    @Test
    void retentionFollowsTheClockOfTheRun() {
        Rollup recent = podium.rollup("shop", "purchases", "recent");
        redis.cell("recent", "", hour(-240), "4", 4);

        assertThat(recent.between(hour(-240), hour(0)).total()).isEqualTo(totals("4", 4));
        assertRefused(() -> recent.between(hour(-264), hour(0)), "retention", "2026-02-19T00:00:00Z");

        redis.rows(Keys.clock(SeededRedis.RUN), Map.of("0", hour(0).toEpochMilli(), "1", hour(24).toEpochMilli()));
        assertThatThrownBy(() -> recent.between(hour(-240), hour(0)))
                .isInstanceOf(UnavailableException.class)
                .hasMessageContaining("retention has passed");
        assertThat(recent.between(hour(-216), hour(0)).total().count()).isZero();

        redis.progress("wall", null);
        Instant today = Instant.now().truncatedTo(ChronoUnit.DAYS);
        podium.declared();
        assertThat(recent.between(today.minus(Duration.ofDays(9)), today).watermark())
                .isNull();
        assertRefused(() -> recent.between(today.minus(Duration.ofDays(11)), today), "retention");
    }

    @Test
    void refusalsGiveTheWayOut() {
        assertRefused(
                () -> usage.between(hour(0).plusNanos(1), hour(2).plusSeconds(60)),
                "2026-03-01T01:00:00+01:00 and 2026-03-01T02:00:00+01:00",
                "2026-03-01T03:00:00+01:00 and 2026-03-01T04:00:00+01:00");
        assertRefused(() -> usage.between(hour(1), hour(0)), "after");
        assertRefused(() -> usage.between(hour(1), Instant.MAX), "9999");
        assertRefused(() -> usage.interval(Interval.MINUTE).between(hour(0), hour(1)), "hour, day, week, month");
        assertRefused(() -> usage.groupBy(List.of("colour")).between(hour(0), hour(1)), "target, category");
        assertRefused(() -> usage.limit(0).between(hour(0), hour(1)), "limit");
        assertRefused(() -> podium.rollup("shop", "purchases", "usage").between(hour(0), hour(1)), "needs an entity");
    }

    @Test
    void equalSumsDescendByTheirValuesAsInARanking() {
        redis.cell("usage", ACME, hour(5), "1", 1, "y", "");
        redis.cell("usage", ACME, hour(5), "2", 1, "z", "");
        redis.cell("usage", ACME, hour(6), "2", 1, "x", "");
        redis.cell("usage", ACME, hour(6), "1", 1, "y", "");
        Rollup byTarget = usage.groupBy(List.of("target"));

        assertThat(byTarget.between(hour(5), hour(7)).rows())
                .extracting(row -> row.dimensionValues().get("target"))
                .containsExactly("z", "y", "x");
        assertThat(byTarget.interval(Interval.HOUR)
                        .limit(3)
                        .between(hour(5), hour(7))
                        .rows())
                .extracting(RollupRow::start, row -> row.dimensionValues().get("target"))
                .containsExactly(tuple(hour(5), "z"), tuple(hour(5), "y"), tuple(hour(6), "x"));
    }

    @Test
    void pagesListEachCellOnceWhileOthersComeAndGo() {
        redis.players("usage", ACME, hour(5), 2500);
        String key = SeededRedis.key("usage", ACME);
        List<String> all = redis.commands()
                .zrevrangebyscore(key, Range.create(hour(5).getEpochSecond(), hour(5).getEpochSecond()));
        List<String> listed = new ArrayList<>();

        Redis reading = new Redis(new UriConnector(RedisAddress.parse(topology.uri())));
        try {
            CellPage page = reading.call(commands -> new CellPage.Range(commands, key, hour(5), hour(6)).first())
                    .join();
            for (; !page.members().isEmpty(); page = Futures.await(page.next())) {
                listed.addAll(page.members());
                redis.commands()
                        .zrem(key, listed.get(listed.size() - 1), page.members().get(0));
                redis.cell("usage", ACME, hour(5), "1", 1, "z" + listed.size(), "");
            }
        } finally {
            reading.close();
        }

        assertThat(listed).hasSize(2500).isEqualTo(all);
    }

    @Test
    void samplesNameEntities() {
        assertThat(podium.rollup("shop", "purchases", "usage").samples(10))
                .containsExactly(new Sample(ACME, Map.of(), 5, null), new Sample("other", Map.of(), 1, null));
    }

    private static Instant hour(long hours) {
        return START.plus(Duration.ofHours(hours));
    }

    private static Totals totals(String sum, long count) {
        return new Totals(new BigDecimal(sum), count);
    }
}
