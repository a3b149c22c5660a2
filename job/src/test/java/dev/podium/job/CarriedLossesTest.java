package dev.podium.job;

import static org.assertj.core.api.Assertions.assertThat;

import dev.podium.core.declaration.Declarations;
import dev.podium.core.layout.Gap;
import dev.podium.job.plan.Clock;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Updates that move an edge into the window after Kafka has deleted its insertion. Each day has one edge, whose id is that day. */
class CarriedLossesTest extends OnABackfill {
    private static final String TEN_DAYS = "{topk: k, ranges: 'day:bt:now-9d,now'}";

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
        Declarations declarations = Declarations.parse("shop.yaml", """
                tables: [{database: shop, table: purchases, topic: %s, schema: {type: MULTI_EDGE}, groups: [{
                  fields: [{name: at, bucket: {name: day, format: yyyy-MM-dd}}],
                  aggregations: {rollup: [{rollup: bill, close: {every: day, after: 1h}}]}}]}]
                """.formatted(topic.name));
        SetClock wall = new SetClock(time(20));
        try (LiveJob job = new LiveJob(wall.clock)) {
            insert(0, 20);
            topic.deleteBefore(2);
            topic.sendAt(wall.now(), PurchaseEvent.change("UPDATE", 0, 2).with("at", time(15)));
            wall.awaitAsOf(job.start(declarations, 1, null));

            assertThat(job.progress().orElseThrow().missing().values().stream().flatMap(List::stream))
                    .containsExactly(new Gap(Gap.Cause.ADJUSTMENTS, "shop.purchases", time(9) + 1, time(15), null));
        }
    }

    private void insert(int from, int to) throws Exception {
        for (int day = from; day < to; day++) {
            topic.sendAt(time(day), insertion(day));
        }
    }

    private void move(int id, int day) throws Exception {
        topic.sendAt(time(day), PurchaseEvent.change("UPDATE", id, 2).with("at", time(day)));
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

    private static List<Gap.Cause> causes(LiveJob job) {
        return health(job, "k").gaps().stream().map(Gap::cause).toList();
    }
}
