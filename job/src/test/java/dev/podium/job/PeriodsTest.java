package dev.podium.job;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import dev.podium.core.declaration.Declarations;
import dev.podium.core.layout.Gap;
import dev.podium.job.coverage.Loss;
import dev.podium.job.plan.Clock;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What becomes of periods as time passes and declarations change. */
class PeriodsTest {
    private static final String SPRING = "{name: spring, from: '2026-03-01T00:00', to: '%s'}";

    @Test
    void aPeriodPastItsRetentionLeavesNothing() throws Exception {
        try (Stages job =
                new Stages(seasons("DISTINCT", SPRING.formatted("2026-03-20T00:00")), Clock.WALL, Shop.START)) {
            job.offer(IntStream.range(0, 2500)
                    .mapToObj(i -> PurchaseEvent.of("u", "tea", Shop.START).with("price", i))
                    .toList());
            job.settleAt(PurchaseEvent.millis("2026-03-22") - 1);
            assertThat(job.view.scores(Shop.key("k", "u|spring"))).isEqualTo(Map.of("tea", 2500.0));
            job.settleAt(PurchaseEvent.millis("2026-03-22"));
            assertThat(job.view.lines()).isEmpty();
            assertThat(job.leftovers()).isZero();
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"2026-03-17", "2026-05-01"})
    void anEndThatHasYetToComeMovesWithARestart(String end) throws Exception {
        try (Stages job = new Stages(seasons("SUM", SPRING.formatted("2026-04-01T00:00")), Clock.WALL, Shop.START)) {
            job.send(PurchaseEvent.of("u", "tea", Shop.START).with("price", 3));
            job.restore(
                    seasons(
                            "SUM",
                            SPRING.formatted(end + "T00:00")
                                    + ", {name: summer, from: '2026-06-01T00:00', to: '2026-09-01T00:00'}"),
                    false);
            job.settleAt(PurchaseEvent.millis(end) + 2 * Shop.DAY - 1);
            assertThat(job.view.scores(Shop.key("k", "u|spring"))).isEqualTo(Map.of("tea", 3.0));
            job.settleAt(PurchaseEvent.millis(end) + 2 * Shop.DAY);
            assertThat(job.view.lines()).isEmpty();
        }
    }

    @Test
    void anEndThatMovesIntoThePastNeedsABackfill() throws Exception {
        try (Stages job = new Stages(seasons("SUM", SPRING.formatted("2026-04-01T00:00")), Clock.WALL, Shop.START)) {
            job.settle();
            assertThatThrownBy(() -> job.restore(seasons("SUM", SPRING.formatted("2026-03-10T00:00")), false))
                    .hasMessageContainingAll("bucket.seasons", "--backfill");
        }
    }

    @Test
    void aLossLeavesAGapInEveryPeriodThatWasOpenAndInNoneThatHadClosed() {
        Declarations declarations = Declarations.parse("shop.yaml", """
        tables: [{database: shop, table: purchases, groups: [{fields: [{name: at, bucket: {format: yyyy-MM-dd}}], aggregations: {
          topk: [{topk: k, periods: {closeAfter: 2d}}], rollup: [{rollup: bill, close: {every: day, after: 2d}}]}}]}]
        """);
        long read = Shop.START + 5 * Shop.DAY + 1;
        Loss loss = Loss.ofFormerLog(declarations.tables().get(0), read, read + 1);

        assertThat(declarations.aggregations())
                .map(one -> loss.gap(one).from())
                .containsOnly(Shop.START + 3 * Shop.DAY);
        assertThat(declarations.aggregations())
                .flatMap(one -> Loss.sparingClosed(loss.gap(one), one, read + Shop.DAY))
                .extracting(Gap::cause, Gap::from)
                .containsExactly(
                        tuple(Gap.Cause.LOST, Shop.START + 4 * Shop.DAY),
                        tuple(Gap.Cause.ADJUSTMENTS, Shop.START + 3 * Shop.DAY),
                        tuple(Gap.Cause.LOST, Shop.START + 4 * Shop.DAY));
    }

    @Test
    void anEdgeThatMovesAfterACloseStaysInTheClosedPeriodAndEntersNoOther() throws Exception {
        long monday = Shop.START;
        long tuesday = monday + Shop.DAY;
        try (Stages job = new Stages(
                Shop.daily("type: MULTI_EDGE", "{topk: k, periods: {closeAfter: 1h}}"),
                Clock.WALL,
                tuesday + Shop.DAY / 2)) {
            job.send(
                    PurchaseEvent.of("u", "out", monday).edge(1, 1).with("reached", monday),
                    PurchaseEvent.of("u", "in", tuesday).edge(2, 1).with("reached", tuesday),
                    PurchaseEvent.change("UPDATE", 1, 2).with("at", tuesday).with("reached", tuesday + Shop.DAY / 3),
                    PurchaseEvent.change("UPDATE", 2, 2).with("at", monday).with("reached", tuesday + Shop.DAY / 3));
            assertThat(job.view.lines())
                    .containsExactly(
                            Shop.key("k", "u|2026-03-15") + " out = 1.0", Shop.key("k", "u|2026-03-16") + " out = 1.0");
        }
    }

    private static Declarations seasons(String type, String seasons) {
        return Declarations.parse("shop.yaml", """
                tables: [{database: shop, table: purchases, groups: [{type: %s, valueField: price,
                  fields: [{name: at, bucket: {seasons: [%s]}}], aggregations: {topk: [{topk: k, periods: {retention: 2d}}]}}]}]
                """.formatted(type, seasons));
    }
}
