package dev.podium.job;

import dev.podium.job.plan.Clock;
import java.time.Duration;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * A seed draws a clock, declarations or a released savepoint, events, and what happens to the job and its servers meanwhile. Redis is
 * compared with a recount. {@code -Dpodium.seeds=1-200} runs those seeds, and without it each day has its own.
 */
class FaultsTest {
    private static final int STEPS = 10;
    private static final List<String> RELEASED = List.of("format-1", "format-1-immutable", "format-2");

    /** Thousands of them would make the broker slow, above all at a restart. */
    @AfterEach
    void deleteTheTopics() throws Exception {
        Topic.deleteAll(name -> true);
    }

    static LongStream seeds() {
        long today = LocalDate.now(ZoneOffset.UTC).toEpochDay();
        String range = System.getProperty("podium.seeds", today + "-" + today);
        return LongStream.rangeClosed(
                Long.parseLong(range.substring(0, range.indexOf('-'))),
                Long.parseLong(range.substring(range.indexOf('-') + 1)));
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void redisReturnsToExactlyTheRightRows(long seed) throws Exception {
        run(seed);
    }

    // Each seed that has ever failed has a test. A change to what is drawn needs seeds that draw the same again.
    @Test
    void aBackfillWithALookedUpBillFollowsARescaleAndAFlush() throws Exception {
        run(1);
    }

    @Test
    void closingPeriodsAndTheFeedOutlastSeveralOlderDumps() throws Exception {
        run(2);
    }

    @Test
    void aCountBeyondKeepComesBackWithAnOlderDump() throws Exception {
        run(2091);
    }

    @Test
    void aCountBeyondKeepIsWrittenToAFlushedRedisBeforeABackfill() throws Exception {
        run(2122);
    }

    @Test
    void theFeedOfARankingThatBecomesGlobalForgetsItsEntities() throws Exception {
        run(3078);
    }

    @Test
    void theFeedOfARankingThatBecomesGlobalSurvivesAnOlderDump() throws Exception {
        run(2686);
    }

    @Test
    void twoFadingRowsAtTheEndOfKeepDifferByLessThanTheError() throws Exception {
        run(3247);
    }

    private static void run(long seed) throws Exception {
        Random random = new Random(new SplittableRandom(seed).nextLong());
        Fixture upgraded = random.nextInt(8) == 0 ? new Fixture(Shop.pick(random, RELEASED)) : null;
        boolean changes = upgraded == null
                ? seed % 2 == 0
                : upgraded.declarations().tables().get(0).schema().hasIdentity();
        SetClock wall = upgraded == null && random.nextBoolean()
                ? new SetClock(Shop.START + Duration.ofMinutes(125).toMillis())
                : null;
        List<PurchaseEvent> events = events(random, changes, upgraded != null);
        try (Topic products = new Topic();
                FailingRedis redis = seed % 7 == 3 ? new FailingRedis.Cluster() : new FailingRedis.Single();
                LiveJob job = upgraded != null ? upgraded.job() : new LiveJob(wall == null ? Clock.EVENT : wall.clock);
                Ordeal ordeal = new Ordeal(
                        random,
                        upgraded == null ? new Topic() : upgraded.topic(upgraded.events()),
                        products,
                        redis,
                        job,
                        wall,
                        changes ? "MULTI_EDGE" : "IMMUTABLE_EDGE",
                        upgraded)) {
            try {
                for (int step = 0; step < STEPS; step++) {
                    List<PurchaseEvent> batch = new ArrayList<>(
                            events.subList(step * events.size() / STEPS, (step + 1) * events.size() / STEPS));
                    if (wall != null) {
                        ordeal.pass(Shop.START + 3L * (step + 1) * Shop.DAY);
                    } else if (random.nextInt(8) == 0) {
                        batch.add(PurchaseEvent.of(
                                        "u0",
                                        "jump",
                                        Math.max(Shop.START, Recount.latestTime(batch)) / 100_000 * 100_000
                                                + 5 * Shop.DAY
                                                + 90_000
                                                + step)
                                .edge(-1 - step, 1)
                                .with("category", "fruit"));
                    }
                    ordeal.send(batch);
                    ordeal.look();
                    ordeal.act();
                    ordeal.look();
                }
                ordeal.settle();
            } catch (AssertionError | RuntimeException failure) {
                throw new AssertionError("Seed " + seed + " fails " + ordeal, failure);
            }
        }
    }

    /** Those that follow a fixture's have other ids and times than it has. */
    private static List<PurchaseEvent> events(Random random, boolean changes, boolean followFixture) {
        List<PurchaseEvent> purchases = Shop.purchases(random, 400);
        List<PurchaseEvent> events =
                Shop.withLines(random, changes ? Shop.withChanges(random, purchases) : purchases).stream()
                        .map(Ordeal::withSecrets)
                        .map(Shop::withToll)
                        .toList();
        return !followFixture
                ? Shop.withProducts(random, events)
                : events.stream()
                        .map(event -> event.with("id", "new" + event.fields().get("id")))
                        .map(event -> event.time() == Long.MIN_VALUE
                                ? event
                                : event.with("at", event.time() + 20 * Shop.DAY + 50_000))
                        .toList();
    }
}
