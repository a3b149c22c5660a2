package dev.podium.test;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import dev.podium.reader.InvalidReadException;
import dev.podium.reader.Page;
import dev.podium.reader.Period;
import dev.podium.reader.Place;
import dev.podium.reader.Position;
import dev.podium.reader.Ranking;
import dev.podium.reader.ReadResult;
import dev.podium.reader.RollupResult;
import dev.podium.reader.Row;
import dev.podium.reader.Sample;
import dev.podium.reader.Standing;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Periods, places and closed rollups as a service reads them. */
class PeriodsTest {
    private static final Instant WEEK_10 = Instant.parse("2026-03-03T17:00:00Z");
    private static final Instant WEEK_11 = Instant.parse("2026-03-10T17:00:00Z");

    @RegisterExtension
    static final PodiumExtension podium = PodiumExtension.declaredAs("""
            tables:
              - database: game
                table: races
                groups:
                  - type: SUM
                    valueField: points
                    fields: [{name: at, bucket: {format: YYYY-ww, startsAt: "TUESDAY 17:00"}}]
                    aggregations:
                      topk:
                        - {topk: weekly, entity: __GLOBAL__, dimension: player, places: SHARED, periods: {retention: 10d, closeAfter: 1h}}
                        - {topk: careful, entity: __GLOBAL__, dimension: player, ties: {by: falls, order: ASC}, keep: 3, shards: 2}
                  - type: SUM
                    valueField: points
                    fields: [{name: player}, {name: at, bucket: {format: YYYY-ww, startsAt: "TUESDAY 17:00"}}]
                    aggregations: {rollup: [{rollup: bill, entity: __GLOBAL__, close: {every: week, after: 1h}}]}
                  - fields: [{name: at, bucket: {seasons: [{name: thaw, from: "2026-03-01T00:00", to: "2026-03-09T00:00"}, {name: bloom, from: "2026-03-20T00:00", to: "2026-04-01T00:00"}]}}]
                    aggregations: {topk: [{topk: seasonal, entity: __GLOBAL__, dimension: player, periods: {}}]}
            """);

    record Race(String player, int points, Integer falls, Instant at) {}

    @BeforeEach
    void race() {
        podium.setTime(WEEK_10);
        podium.send(
                "game.races",
                new Race("ann", 9, 7, WEEK_10),
                new Race("bo", 9, 2, WEEK_10),
                new Race("cy", 9, null, WEEK_10),
                new Race("dee", 12, 0, WEEK_10),
                new Race("eve", 1, 0, WEEK_10));
    }

    @Test
    void everyReadGivesPlacesInTheWholeRanking() {
        Ranking weekly = ranking("weekly");
        assertThat(places(weekly.top(9))).isEqualTo("1 dee, 2 cy, 2 bo, 2 ann, 5 eve");
        assertThat(places(weekly.after(weekly.top(2).cursor(), 9))).isEqualTo("2 bo, 2 ann, 5 eve");
        assertThat(places(weekly.from(4, 9))).isEqualTo("2 ann, 5 eve");
        assertThat(weekly.from(6, 9).rows()).isEmpty();
        assertThat(places(weekly.among(List.of("eve", "ann", "cy")))).isEqualTo("2 cy, 2 ann, 5 eve");
        assertThat(weekly.position("ann", 1).orElseThrow())
                .extracting(Position::place, Position::size, Position::percentile)
                .containsExactly(2L, 5L, 80.0);

        Ranking careful = ranking("careful");
        assertThat(careful.top(9).rows())
                .extracting(Row::place, Row::value, Row::tieBreak)
                .containsExactly(tuple(1L, "dee", 0.0), tuple(2L, "bo", 2.0), tuple(3L, "ann", 7.0));
        assertThat(careful.standing("cy", 0))
                .extracting(Standing::position, Standing::size, Standing::beyond)
                .containsExactly(null, 5L, 3);
        assertThat(weekly.standing("nobody", 0).beyond()).isNull();
        assertThat(careful.compare("weekly", careful.top(9)).places().get("ann"))
                .isEqualTo(new Place(2, 9));

        List<ReadResult<Page>> results = podium.reader()
                .batch(List.of(careful.topAsync(1), ranking("nope").topAsync(1), weekly.fromAsync(5, 1)));
        assertThat(results)
                .map(result -> result.error() == null
                        ? places(result.answer())
                        : result.error().getClass().getSimpleName())
                .containsExactly("1 dee", "InvalidReadException", "5 eve");
    }

    @Test
    void aPeriodIsFinalAfterItsCloseAndARollupKeepsWhatComesLater() {
        Ranking weekly = ranking("weekly");
        podium.setTime(WEEK_11.plusSeconds(3599));
        podium.send("game.races", new Race("eve", 20, 0, WEEK_10), new Race("bo", 4, 0, WEEK_11));
        assertThat(weekly.period("now-1").top(1).period()).isEqualTo(new Period("2026-10", WEEK_10, WEEK_11, false));

        podium.setTime(WEEK_11.plusSeconds(3600));
        podium.send("game.races", new Race("ann", 100, 0, WEEK_10));
        for (String period : List.of("now-1", "2026-10", "2026-03-10T17:59:59+01:00")) {
            Page page = weekly.period(period).top(2);
            assertThat(places(page)).isEqualTo("1 eve, 2 dee");
            assertThat(page.period()).isEqualTo(new Period("2026-10", WEEK_10, WEEK_11, true));
        }
        assertThat(weekly.periods(9))
                .extracting(Period::name, Period::isFinal)
                .containsExactly(tuple("2026-11", false), tuple("2026-10", true));
        assertThat(weekly.comparePeriod("weekly", "now-1", weekly.top(9)).places())
                .isEqualTo(Map.of("bo", new Place(3, 9)));
        assertThat(weekly.samples(9)).extracting(Sample::period).containsExactly("2026-10", "2026-11");
        assertThat(weekly.describe().late()).isEqualTo(1);

        RollupResult bill = podium.reader()
                .rollup("game", "races", "bill")
                .groupBy(List.of("player"))
                .between(WEEK_10, WEEK_11);
        assertThat(bill)
                .extracting(RollupResult::total, RollupResult::adjustments, RollupResult::isFinal)
                .containsExactly(totals(60, 6), totals(100, 1), true);
        assertThat(bill.rows())
                .extracting(row -> row.dimensionValues().get("player"))
                .containsExactly("eve", "dee", "cy", "bo", "ann");
        assertThat(bill.rows().get(4).adjustments()).isEqualTo(totals(100, 1));

        assertThat(places(ranking("seasonal").period("now-1").top(1))).isEqualTo("1 eve");
        assertThat(ranking("seasonal").period("now+1").top(1).period().name()).isEqualTo("bloom");
        podium.send("game.races", new Race("eve", 1, 0, Instant.parse("2026-03-21T00:00:00Z")));
        Ranking coming = ranking("seasonal").period("now+1");
        assertThat(coming.comparePeriod("seasonal", "now-1", coming.top(1)).places())
                .isEqualTo(Map.of("eve", new Place(1, 2)));
        assertRefused(ranking("seasonal"), "is in no season; the nearest is \"thaw\"");
        assertRefused(ranking("seasonal").period("blom"), "The nearest is \"bloom\"");
        assertRefused(ranking("careful").period("now"), "has no periods");
        podium.setTime(WEEK_11.plus(Duration.ofDays(10)));
        assertRefused(weekly.period("2026-10"), "is past its retention; the nearest is \"2026-11\"");
    }

    private static void assertRefused(Ranking ranking, String words) {
        assertThatThrownBy(() -> ranking.top(1))
                .isInstanceOf(InvalidReadException.class)
                .hasMessageContaining(words);
    }

    private static RollupResult.Totals totals(int sum, int count) {
        return new RollupResult.Totals(BigDecimal.valueOf(sum), count);
    }

    private static Ranking ranking(String name) {
        return podium.reader().ranking("game", "races", name);
    }

    private static String places(Page page) {
        return page.rows().stream().map(row -> row.place() + " " + row.value()).collect(joining(", "));
    }
}
