package dev.podium.job;

import static org.assertj.core.api.Assertions.assertThat;

import dev.podium.core.declaration.Declarations;
import dev.podium.job.plan.Clock;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.function.ToLongFunction;
import java.util.stream.LongStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Holds periods and closing to a recount, while some partitions are read days behind others. */
class PeriodsPropertyTest {
    static LongStream seeds() {
        return System.getProperty("podium.seeds") == null ? LongStream.rangeClosed(1, 3) : FaultsTest.seeds();
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void eachPeriodHasWhatCameBeforeItsClose(long seed) throws Exception {
        Random random = new Random(seed);
        boolean changes = seed % 2 == 1;
        List<PurchaseEvent> purchases = Shop.purchases(random, 300);
        check(
                Shop.periods(Shop.TOPIC, changes ? "MULTI_EDGE" : "IMMUTABLE_EDGE"),
                random,
                changes ? Shop.withChanges(random, purchases) : purchases);
    }

    static void check(Declarations declarations, Random random, List<PurchaseEvent> given) throws Exception {
        long[] lags = {0, random.nextLong(2 * Shop.DAY), random.nextLong(9 * Shop.DAY)};
        ToLongFunction<PurchaseEvent> readAt = event -> event.reached() + lags[event.partition()];
        List<PurchaseEvent> events = Shop.arriving(random, given).stream()
                .sorted(Comparator.comparingLong(readAt))
                .toList();
        try (Stages job =
                new Stages(declarations, Clock.WALL, Shop.START, Shop.pick(random, List.of("1", "64m", "20k")))) {
            long now = 0;
            for (int sent = 0; sent < events.size(); ) {
                int upTo = Math.min(events.size(), sent + 1 + random.nextInt(events.size() / 6));
                now = readAt.applyAsLong(events.get(upTo - 1));
                job.setWallTime(now);
                job.setBacklog(upTo % 3 == 0);
                job.offer(events.subList(sent, upTo));
                sent = upTo;
                if (random.nextInt(8) == 0) {
                    job.restore();
                }
                job.settle();
                assertThat(job.view.differencesFrom(Recount.of(declarations, events.subList(0, sent), now)))
                        .as("after %d events", sent)
                        .isEmpty();
            }
            assertThat(job.view.lines()).anyMatch(line -> line.contains("|late"));
            job.settleAt(now + 100 * Shop.DAY);
            assertThat(job.view.differencesFrom(Recount.of(declarations, events, now + 100 * Shop.DAY)))
                    .isEmpty();
            assertThat(job.timers()).as("timers of periods that are over").isZero();
        }
    }
}
