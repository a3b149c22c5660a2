package dev.podium.job;

import static org.assertj.core.api.Assertions.assertThat;

import dev.podium.core.declaration.Declarations;
import dev.podium.job.clock.Clock;
import dev.podium.job.run.CacheSize;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.stream.LongStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Mixes task failures, rescaling, restarts of the broker and of Redis, and jumps of the clock, and then compares Redis with
 * a recount. {@code -Dpodium.seeds=1-200} runs other seeds.
 */
class FaultsTest {
    private static final int STEPS = 8;

    static LongStream seeds() {
        String range = System.getProperty("podium.seeds", "1-3");
        return LongStream.rangeClosed(
                Long.parseLong(range.substring(0, range.indexOf('-'))),
                Long.parseLong(range.substring(range.indexOf('-') + 1)));
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void redisReturnsToExactlyTheRightRows(long seed) throws Exception {
        Random random = new Random(new SplittableRandom(seed).nextLong());
        Servers.commands().flushall();
        try (Topic topic = new Topic();
                LiveJob job = new LiveJob(Clock.EVENT)) {
            boolean changes = seed % 2 == 0;
            Declarations declarations = Shop.everything(topic.name, changes ? "MULTI_EDGE" : "IMMUTABLE_EDGE");
            List<Purchase> purchases = Shop.purchases(random, 400);
            List<Purchase> events = changes ? Shop.withChanges(random, purchases) : purchases;
            job.settings.setString(CacheSize.OPTION.key(), random.nextBoolean() ? "50k" : "32m");
            job.start(declarations, 1 + random.nextInt(3), null);
            List<Purchase> sent = new ArrayList<>();
            List<String> faults = new ArrayList<>();
            String checkpoint = null;
            for (int step = 0; step < STEPS; step++) {
                List<Purchase> batch = new ArrayList<>(
                        events.subList(step * events.size() / STEPS, (step + 1) * events.size() / STEPS));
                if (random.nextInt(6) == 0) {
                    batch.add(Purchase.of(
                                    "u0",
                                    "jump",
                                    Recount.latestTime(batch) / 100_000 * 100_000 + 5 * Shop.DAY + 90_000 + step)
                            .edge(-1 - step, 1));
                }
                sent.addAll(batch);
                topic.send(batch);
                if (random.nextBoolean()) {
                    // The fault then finds rows in Redis that no checkpoint has.
                    LiveJob.awaitRedis(Recount.of(declarations, sent, Recount.latestTime(sent)));
                }
                int fault = random.nextInt(16);
                if (fault < 5) {
                    faults.add("checkpoint");
                    checkpoint = job.checkpoint();
                } else if (fault < 8) {
                    faults.add("task failure");
                    job.failATask();
                } else if (fault < 11) {
                    faults.add("crash and rescale");
                    job.crash();
                    // A job submitted without state cannot know rows whose owner a flush has wiped for its own.
                    job.replace = checkpoint == null && faults.contains("Redis flush");
                    job.start(declarations, 1 + random.nextInt(3), checkpoint);
                } else if (fault < 13) {
                    faults.add("Redis restart");
                    Servers.restartRedis(() -> {});
                } else if (fault < 15) {
                    faults.add("Redis flush");
                    Servers.commands().flushall();
                } else {
                    faults.add("broker restart");
                    Servers.kafka().restart();
                }
            }

            // A match counts only once nothing is left to replay.
            long now = Recount.latestTime(sent);
            LiveJob.eventually()
                    .alias(faults.toString())
                    .until(() -> job.checkpoint() != null
                            && job.asOf() == now
                            && job.progress().orElseThrow().counts().read() == sent.size());
            LiveJob.eventually()
                    .alias(faults.toString())
                    .untilAsserted(
                            () -> assertThat(LiveJob.redis().differencesFrom(Recount.of(declarations, sent, now)))
                                    .isEmpty());
        }
    }
}
