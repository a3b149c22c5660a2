package dev.podium.core.layout;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.podium.core.Json;
import dev.podium.core.declaration.Declarations;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class HealthTest {
    private static final long HOUR = 3_600_000;
    private static final long NOW = 1000 * HOUR;
    private static final Declarations SHOP = Declarations.parse("shop.yaml", """
            tables:
              - database: shop
                table: purchases
                groups:
                  - type: COUNT
                    fields: [{name: at, bucket: {name: hour, format: yyyy-MM-dd HH}}]
                    aggregations: {rollup: [{rollup: usage, entity: user, safetyLagMillis: 0}]}
            """);
    private static final CatalogEntry USAGE =
            CatalogEntry.of(SHOP, SHOP.aggregations().get(0), "run", "shop", true, true, null);
    private static final String FIELD = Keys.field(USAGE.id());
    private static final Progress.Pace KEEPING_UP = new Progress.Pace(false, 0L, false);

    @ParameterizedTest
    @CsvSource({
        "30000, 0, false, ''",
        "30001, 0, false, stale",
        "0, 30000, false, ''",
        "0, 30001, false, stale",
        "0, , false, stale",
        "99999999, 0, true, ''"
    })
    void aJobIsStaleAfterThreeIntervalsOfSilenceOrLagUnlessItHasEnded(
            long silence, Long behind, boolean ended, String kind) {
        Progress progress = report(new Progress.Pace(false, behind, ended), List.of(FIELD), List.of());

        assertThat(kinds(Health.of(USAGE, progress, NOW + silence).flaws())).isEqualTo(kind);
    }

    @Test
    void rowsAreFillingUntilTheJobHasWrittenThemAll() {
        Progress settled = report(KEEPING_UP, List.of(FIELD), List.of());
        Progress resyncing = report(Progress.Pace.RESYNCING, List.of(), List.of());

        assertThat(kinds(Health.of(USAGE, null, NOW).flaws())).isEqualTo("filling");
        assertThat(kinds(Health.of(USAGE, resyncing, NOW).flaws())).isEqualTo("filling");
        assertThat(kinds(Health.of(USAGE, resyncing, NOW + HOUR).flaws())).isEqualTo("stale filling");
        assertThat(kinds(Health.of(USAGE.keptAt(5L, null), settled, NOW).flaws()))
                .isEqualTo("filling");
    }

    @ParameterizedTest
    @CsvSource({"15000, ''", "3600000, stale"})
    void aJobOfAnEarlierReleaseIsBehindByTheAgeOfItsAsOf(long age, String kind) {
        Progress old = Progress.parse(Json.write(Map.of(
                "format",
                1,
                "job",
                "shop",
                "clock",
                "wall",
                "asOf",
                NOW - age,
                "writtenAt",
                NOW,
                "counts",
                Counts.NONE,
                "aggregations",
                List.of(FIELD))));

        assertThat(kinds(Health.of(USAGE, old, NOW).flaws())).isEqualTo(kind);
    }

    @Test
    void rowsThatTheJobNoLongerDeclaresAreStale() {
        assertThat(kinds(Health.of(USAGE, report(KEEPING_UP, List.of(), List.of()), NOW)
                        .flaws()))
                .isEqualTo("stale");
    }

    @ParameterizedTest
    @CsvSource({
        "0, 50, gap, 0",
        "10, 50, gap, 10",
        "11, 100, '', 1000",
        "11, 101, gap, 100",
        "150, 160, gap, 150",
        "201, 300, '', 1000"
    })
    void aGapHoldsBackOnlyTheRangesThatItTouches(long from, long to, String kind, long watermark) {
        Health health = Health.of(
                USAGE,
                report(KEEPING_UP, List.of(FIELD), List.of(lost(null, 10 * HOUR), lost(100 * HOUR + 5, 200 * HOUR))),
                NOW);

        assertThat(kinds(health.flaws(from * HOUR, to * HOUR))).isEqualTo(kind);
        assertThat(health.watermark(from * HOUR, to * HOUR)).isEqualTo(watermark * HOUR);
    }

    @Test
    void manyGapsMergeWithoutLosingAnyTime() {
        List<Gap> many =
                LongStream.range(0, 40).mapToObj(n -> lost(10 * n, 10 * n + 1)).toList();

        List<Gap> merged = Gap.merged(Stream.concat(many.stream(), many.stream()));

        assertThat(merged).hasSize(16).startsWith(lost(0L, 241)).endsWith(lost(390L, 391));
    }

    private static Gap lost(Long from, long since) {
        return new Gap(Gap.Cause.LOST, "shop.purchases", from, since, null);
    }

    private static Progress report(Progress.Pace pace, List<String> aggregations, List<Gap> gaps) {
        return Progress.parse(Json.write(new Progress(
                Keys.FORMAT,
                "shop",
                "wall",
                NOW,
                NOW,
                0L,
                Counts.NONE,
                aggregations,
                10_000L,
                List.of(),
                null,
                null,
                Map.of(FIELD, gaps),
                Map.of(),
                pace,
                null,
                List.of())));
    }

    private static String kinds(List<Flaw> flaws) {
        return flaws.stream()
                .map(flaw -> flaw.kind().name().toLowerCase(Locale.ROOT))
                .collect(joining(" "));
    }
}
