package dev.podium.job;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.podium.core.Json;
import dev.podium.core.declaration.Declarations;
import dev.podium.core.layout.Gap;
import dev.podium.job.plan.Clock;
import dev.podium.job.plan.Consent;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Updates that move an edge into the window after Kafka has deleted its insertion. Each day has one edge, whose id is that day. */
class CarriedLossesTest extends OnABackfill {
    private static final String TEN_DAYS = "{topk: k, ranges: 'day:bt:now-9d,now'}";
    private static final String LEFT_OUT = "__debezium_unavailable_value";

    @Test
    void onlyAnEdgeFromBeforeALossOpensAGapWhenItIsMoved() throws Exception {
        Declarations declarations = declare("MULTI_EDGE", "", TEN_DAYS);
        try (LiveJob job = new LiveJob(Clock.EVENT)) {
            insert(0, 3);
            reach(job.start(declarations, 2, null), 2);
            move(99, 3);
            reach(job, 3);
            assertThat(causes(job)).as("before any loss").isEmpty();
            String savepoint = job.stopWithSavepoint(dir, false);

            insert(4, 40);
            topic.deleteBefore(10);
            reach(job.start(declarations, 2, savepoint), 39);
            savepoint = job.stopWithSavepoint(dir, false);

            job.start(declarations, 1, savepoint);
            move(25, 40);
            topic.sendAt(time(40), PurchaseEvent.change("UPDATE", 1, 2).with("at", time(1)));
            reach(job, 40);
            assertThat(causes(job)).as("after the loss has left the window").isEmpty();

            // Its deletion may be among the lost records.
            move(2, 41);
            reach(job, 41);
            assertThat(health(job, "k").gaps()).map(Gap::until).containsExactly(time(51));

            insert(51, 52);
            reach(job, 51);
            assertThat(causes(job)).isEmpty();
        }
    }

    @Test
    void aMoveThatIsReadBeforeItsLossIsFoundOpensAGapToo() throws Exception {
        Declarations declarations = declare("MULTI_EDGE", "", TEN_DAYS);
        try (LiveJob job = new LiveJob(Clock.EVENT)) {
            insert(0, 3);
            reach(job.start(declarations, 1, null), 2);
            String savepoint = job.stopWithSavepoint(dir, false);

            insert(3, 40);
            move(5, 40);
            topic.deleteBefore(10);
            reach(job.start(declarations, 1, savepoint), 40);

            assertThat(causes(job)).containsExactly(Gap.Cause.REDATED);
        }
    }

    @Test
    void aNewRankingKnowsALossOutsideItsWindowAndOnlyAnExportMendsWhatThatBrings() throws Exception {
        try (LiveJob job = new LiveJob(Clock.EVENT)) {
            insert(0, 40);
            move(5, 40);
            reach(job.start(declare("MULTI_EDGE", "", "{topk: k}"), 1, null), 40);
            String savepoint = job.stopWithSavepoint(dir, false);
            topic.deleteBefore(10);

            job.consent = BACKFILL;
            job.start(declare("MULTI_EDGE", "", TEN_DAYS), 1, savepoint);
            LiveJob.eventually()
                    .until(() -> job.checkpoint() != null && causes(job).equals(List.of(Gap.Cause.REDATED)));
            complete(job, "k");
            savepoint = job.stopWithSavepoint(dir, false);

            save(
                    "old.jsonl",
                    IntStream.range(0, 40)
                            .mapToObj(CarriedLossesTest::insertion)
                            .toList());
            job.start(declare("MULTI_EDGE", "history: {files: old.jsonl}", TEN_DAYS), 1, savepoint);
            LiveJob.eventually()
                    .until(() -> job.checkpoint() != null
                            && isComplete(job, "k")
                            && causes(job).isEmpty());
            assertThat(LiveJob.redis().scores(KEY)).isEqualTo(Map.of("tea", 10.0));
        }
    }

    @Test
    void thePeriodsBetweenThoseThatAnEdgeIsMovedToAreFinal() throws Exception {
        SetClock wall = new SetClock(time(20));
        try (LiveJob job = new LiveJob(wall.clock)) {
            insert(0, 20);
            topic.deleteBefore(2);
            job.start(declare("MULTI_EDGE", "", "{topk: k, periods: {closeAfter: 1h}}"), 1, null);
            for (int day = 22; day < 62; day += 2) {
                topic.sendAt(wall.now(), PurchaseEvent.change("UPDATE", 0, day).with("at", time(day)));
            }
            wall.awaitAsOf(job);
            wall.set(time(63));
            LiveJob.eventually().until(() -> job.checkpoint() != null && isFinal(job, "k", time(61)));

            assertThat(IntStream.range(21, 62).filter(day -> !isFinal(job, "k", time(day))))
                    .containsExactlyElementsOf(
                            IntStream.range(11, 31).mapToObj(half -> 2 * half).toList());
        }
    }

    @Test
    void aMoveIntoAClosedStretchPutsOnlyTheAdjustmentsInDoubt() throws Exception {
        SetClock wall = new SetClock(time(20));
        try (LiveJob job = new LiveJob(wall.clock)) {
            insert(0, 20);
            topic.deleteBefore(2);
            topic.sendAt(wall.now(), PurchaseEvent.change("UPDATE", 0, 2).with("at", time(15)));
            wall.awaitAsOf(job.start(closingRollup(), 1, null));

            assertThat(reported(job))
                    .containsExactly(new Gap(Gap.Cause.ADJUSTMENTS, "shop.purchases", time(9) + 1, time(15), null));
        }
    }

    @Test
    void aLateMoveThatIsReadBeforeItsLossIsFoundPutsTheAdjustmentsInDoubt() throws Exception {
        SetClock wall = new SetClock(time(2));
        try (LiveJob job = new LiveJob(wall.clock)) {
            insert(0, 3);
            wall.awaitAsOf(job.start(closingRollup(), 1, null));
            String savepoint = job.stopWithSavepoint(dir, false);

            insert(3, 20);
            topic.sendAt(time(20), PurchaseEvent.change("UPDATE", 4, 2).with("at", time(15)));
            topic.deleteBefore(5);
            wall.set(time(20));
            wall.awaitAsOf(job.start(closingRollup(), 1, savepoint));

            assertThat(reported(job))
                    .filteredOn(gap -> gap.since() == time(15))
                    .map(Gap::cause)
                    .containsExactly(Gap.Cause.ADJUSTMENTS);
        }
    }

    @Test
    void aDeletionAfterTheCloseHidesNoLossFromABackfill() throws Exception {
        SetClock wall = new SetClock(time(20));
        try (LiveJob job = new LiveJob(wall.clock)) {
            insert(0, 15);
            move(1, 15);
            move(12, 16);
            topic.sendAt(time(19), PurchaseEvent.change("DELETE", 1, 3));
            topic.sendAt(time(19), PurchaseEvent.change("DELETE", 12, 3));
            wall.awaitAsOf(job.start(declare("MULTI_EDGE", "", "{topk: kept}"), 1, null));
            String savepoint = job.stopWithSavepoint(dir, false);
            topic.deleteBefore(2);

            job.consent = new Consent(false, true, true);
            job.start(declare("MULTI_EDGE", "", "{topk: kept}", "{topk: k, periods: {closeAfter: 1h}}"), 1, savepoint);
            LiveJob.eventually()
                    .until(() -> job.checkpoint() != null && isComplete(job, "k") && isFinal(job, "k", time(16)));

            assertThat(isFinal(job, "k", time(15))).isFalse();
        }
    }

    @Test
    void aRowThatLeavesAValueOutCarriesALossToo() throws Exception {
        try (LiveJob job = new LiveJob(Clock.EVENT)) {
            for (int day = 0; day < 40; day++) {
                upsert(day, day, "tea");
            }
            topic.deleteBefore(10);
            job.start(declare("MULTI_EDGE", "format: debezium", TEN_DAYS), 1, null);
            upsert(5, 40, "tea");
            upsert(25, 40, LEFT_OUT);
            reach(job, 40);
            assertThat(causes(job)).isEmpty();

            upsert(6, 41, LEFT_OUT);
            upsert(41, 41, "tea");
            reach(job, 41);
            assertThat(causes(job)).containsExactly(Gap.Cause.REDATED);
        }
    }

    @Test
    void aMoveFromWellBeforeALossOpensNoGap() throws Exception {
        Declarations declarations = declare("MULTI_EDGE", "", TEN_DAYS);
        SetClock wall = new SetClock(time(2));
        try (LiveJob job = new LiveJob(wall.clock)) {
            insert(0, 3);
            topic.sendAt(time(2), PurchaseEvent.change("UPDATE", 1, 2).with("at", time(20_000)));
            topic.sendAt(time(2), PurchaseEvent.change("UPDATE", 1, 3).with("at", time(2)));
            job.start(declarations, 1, null);
            for (int day = 3; day < 6; day++) {
                insert(day, day + 1);
                wall.set(time(day));
                wall.awaitAsOf(job);
            }
            String savepoint = job.stopWithSavepoint(dir, false);

            insert(6, 40);
            topic.deleteBefore(12);
            wall.set(time(40));
            wall.awaitAsOf(job.start(declarations, 1, savepoint));

            assertThat(causes(job)).isEmpty();
        }
    }

    private Declarations closingRollup() {
        return Declarations.parse("shop.yaml", """
                tables: [{database: shop, table: purchases, topic: %s, schema: {type: MULTI_EDGE}, groups: [{
                  fields: [{name: at, bucket: {name: day, format: yyyy-MM-dd}}],
                  aggregations: {rollup: [{rollup: bill, close: {every: day, after: 1h}}]}}]}]
                """.formatted(topic.name));
    }

    private void insert(int from, int to) throws Exception {
        for (int day = from; day < to; day++) {
            topic.sendAt(time(day), insertion(day));
        }
    }

    private void move(int id, int day) throws Exception {
        topic.sendAt(time(day), PurchaseEvent.change("UPDATE", id, 2).with("at", time(day)));
    }

    private void upsert(int id, int day, String target) throws Exception {
        Map<String, Object> row = Map.of("id", id, "source", "u", "target", target, "at", time(day));
        topic.sendAt(time(day), Json.write(Map.of("op", "u", "after", row)).getBytes(UTF_8));
    }

    private static PurchaseEvent insertion(int day) {
        return PurchaseEvent.of("u", "tea", time(day)).edge(day, 1);
    }

    private static long time(int day) {
        return Shop.START + day * Shop.DAY;
    }

    private static void reach(LiveJob job, int day) {
        LiveJob.eventually().until(() -> job.checkpoint() != null && job.asOf() == time(day));
    }

    private static Stream<Gap> reported(LiveJob job) {
        return job.progress().orElseThrow().missing().values().stream().flatMap(List::stream);
    }

    private static List<Gap.Cause> causes(LiveJob job) {
        return health(job, "k").gaps().stream().map(Gap::cause).toList();
    }
}
