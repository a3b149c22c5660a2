package dev.podium.job;

import static org.assertj.core.api.Assertions.assertThat;

import dev.podium.core.declaration.Declarations;
import dev.podium.core.layout.Coverage;
import dev.podium.job.clock.Clock;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.junit.jupiter.api.Test;

/** Records that Kafka deletes after a job's first start. */
class GapsTest extends OnABackfill {
    private static final String ALL_TIME = "{topk: k}";
    private static final List<Purchase> DAILY = IntStream.range(0, 100)
            .mapToObj(day -> Purchase.of("u", "tea", Shop.START + day * Shop.DAY))
            .toList();

    @Test
    void aLossWhileTheJobIsDownIsNamedUntilItLeavesTheWindowOrABackfillCountsIt() throws Exception {
        Declarations declarations = declare("IMMUTABLE_EDGE", "", ALL_TIME, KEPT, AFTER);
        try (LiveJob job = new LiveJob(Clock.EVENT).start(declarations, 2, null)) {
            topic.sendInOrder(DAILY.subList(0, 10));
            settle(job, declarations, DAILY.subList(0, 10));
            String savepoint = job.stopWithSavepoint(dir, false);
            topic.sendInOrder(DAILY.subList(10, 50));
            topic.deleteBefore(30);

            reach(job.start(declarations, 1, savepoint), 49);
            long since = DAILY.get(37).time();
            assertThat(LiveJob.redis().scores(KEY)).isEqualTo(Map.of("tea", 30.0));
            assertThat(gap(job, "k")).isEqualTo(new Coverage.Gap(since, null));
            assertThat(gap(job, "kept").since()).isEqualTo(since);
            assertThat(gap(job, "changed")).isNull();

            savepoint = job.stopWithSavepoint(dir, false);
            Servers.commands().flushall();
            topic.sendInOrder(DAILY.subList(50, 60));
            reach(job.start(declarations, 3, savepoint), 59);
            assertThat(gap(job, "k")).isEqualTo(new Coverage.Gap(since, null));
            assertThat(gap(job, "kept")).isNull();

            savepoint = job.stopWithSavepoint(dir, false);
            topic.sendInOrder(DAILY.subList(60, 100));
            topic.deleteBefore(70);
            save("old.jsonl", DAILY);
            job.consent = BACKFILL;
            job.start(
                    declare(
                            "IMMUTABLE_EDGE",
                            "history: {files: old.jsonl, until: 2026-06-01}",
                            "{topk: k, shards: 2}",
                            KEPT),
                    2,
                    savepoint);
            complete(job, "k");
            reach(job, 99);
            assertThat(LiveJob.redis().scores(KEY)).isEqualTo(Map.of("tea", 100.0));
            assertThat(gap(job, "k")).isNull();
        }
    }

    @Test
    void aPartitionThatWasNeverReadAndHasNothingLeftIsNamedWithTheFirstAsOf() throws Exception {
        Declarations declarations = allTime("k");
        try (LiveJob job = new LiveJob(Clock.WALL).start(declarations, 1, null)) {
            job.awaitCaughtUp();
            String savepoint = job.stopWithSavepoint(dir, false);
            topic.send(DAILY.get(0));
            topic.deleteBefore(1);

            job.start(declarations, 1, savepoint).awaitCaughtUp();
            assertThat(gap(job, "k")).isNotNull();
        }
    }

    @Test
    void aRunningJobThatIsOvertakenSaysSo() throws Exception {
        Declarations declarations = allTime("k");
        try (LiveJob job = new LiveJob(Clock.WALL).start(declarations, 1, null);
                KafkaProducer<String, byte[]> producer = Topic.producer(Map.of("transactional.id", topic.name))) {
            job.awaitCaughtUp();
            // An open transaction keeps the job from what follows it.
            producer.initTransactions();
            producer.beginTransaction();
            producer.send(topic.record(DAILY.get(0))).get();
            topic.sendInOrder(DAILY.subList(1, 10));
            topic.deleteBefore(5);
            producer.commitTransaction();

            LiveJob.awaitScores(KEY, Map.of("tea", 5.0));
            job.awaitCaughtUp();
            assertThat(gap(job, "k")).isEqualTo(new Coverage.Gap(DAILY.get(7).time(), null));
        }
    }

    @Test
    void recordsThatWereReadAndMarkersAreNoLoss() throws Exception {
        Declarations declarations = allTime("k");
        try (LiveJob job = new LiveJob(Clock.WALL).start(declarations, 2, null);
                KafkaProducer<String, byte[]> producer = Topic.producer(Map.of("transactional.id", topic.name))) {
            job.awaitCaughtUp();
            topic.sendInOrder(DAILY.subList(0, 10));
            LiveJob.awaitScores(KEY, Map.of("tea", 10.0));
            topic.deleteBefore(10);
            job.awaitCaughtUp();

            producer.initTransactions();
            for (Purchase event : DAILY.subList(10, 12)) {
                producer.beginTransaction();
                producer.send(topic.record(event)).get();
                producer.commitTransaction();
            }
            LiveJob.awaitScores(KEY, Map.of("tea", 12.0));
            job.awaitCaughtUp();
            job.awaitCaughtUp();
            String savepoint = job.stopWithSavepoint(dir, false);
            topic.deleteBefore(14);
            topic.send(DAILY.get(12));

            job.start(declarations, 1, savepoint).awaitCaughtUp();
            job.awaitCaughtUp();
            assertThat(LiveJob.redis().scores(KEY)).isEqualTo(Map.of("tea", 13.0));
            assertThat(gap(job, "k")).isNull();
        }
    }

    private static void reach(LiveJob job, int day) {
        LiveJob.eventually()
                .until(() ->
                        job.checkpoint() != null && job.asOf() == DAILY.get(day).time());
    }

    private static Coverage.Gap gap(LiveJob job, String name) {
        return listed(name).gap(job.progress().orElseThrow());
    }
}
