package dev.podium.job;

import static org.assertj.core.api.Assertions.assertThat;

import dev.podium.core.declaration.Declarations;
import dev.podium.job.plan.Clock;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.Test;

/** Closing on the wall clock, with Kafka's own partitions and timestamps. A period is a second. */
class ClosingTest extends OnAFreshTopic {
    private static final long CLOSE_AFTER_MILLIS = 3000;

    @Test
    void aFinalPeriodKeepsWhatCameInTimeThroughCrashesAndOldTimestamps() throws Exception {
        Declarations declarations = Shop.bucketed(
                topic.name, "yyyy-MM-dd HH:mm:ss", "type: MULTI_EDGE", "{topk: k, periods: {closeAfter: 3s}}");

        try (LiveJob job = new LiveJob(Clock.WALL)) {
            String beforeTheClose = job.start(declarations, 2, null).checkpoint();
            // Only the job is down across the close, so these are on time though it reads them late.
            job.crash();
            long second = System.currentTimeMillis() / 1000 * 1000 + 2000;
            String key = Shop.key("k", "u|" + Instant.ofEpochMilli(second));
            topic.send(IntStream.range(0, 6)
                    .mapToObj(id -> PurchaseEvent.of("u", "tea", second).edge(id, 1))
                    .toList());
            LiveJob.eventually().until(() -> System.currentTimeMillis() > second + 1000 + CLOSE_AFTER_MILLIS);
            topic.send(PurchaseEvent.of("u", "late", second).edge(7, 1), PurchaseEvent.change("DELETE", 0, 2));

            job.start(declarations, 3, beforeTheClose);
            String afterTheClose =
                    LiveJob.eventually().until(job::checkpoint, path -> OnABackfill.isFinal(job, "k", second));
            assertThat(LiveJob.redis().scores(key)).isEqualTo(Map.of("tea", 6.0));

            // No partition has a record since, so only the checkpoint knows that these are late.
            job.crash();
            try (KafkaProducer<String, byte[]> producer = Topic.producer(Map.of())) {
                for (int partition = 0; partition < 3; partition++) {
                    producer.send(new ProducerRecord<>(
                                    topic.name,
                                    partition,
                                    second,
                                    null,
                                    PurchaseEvent.of("u", "backdated", second)
                                            .edge(10 + partition, 1)
                                            .json()))
                            .get();
                }
            }
            Servers.commands().flushall();
            job.start(declarations, 1, afterTheClose).awaitCaughtUp();
            assertThat(OnABackfill.isFinal(job, "k", second)).isTrue();
            assertThat(LiveJob.redis().scores(key)).isEqualTo(Map.of("tea", 6.0));
            assertThat(job.progress()
                            .orElseThrow()
                            .counts()
                            .routingOf(declarations.aggregations().get(0).id())
                            .late())
                    .isEqualTo(5);

            // A record that Kafka loses later could have changed any edge, but not that period.
            String beforeTheLoss = job.checkpoint();
            job.crash();
            topic.sendInOrder(List.of(PurchaseEvent.change("DELETE", 1, 2)));
            topic.deleteBefore(-1);
            job.start(declarations, 1, beforeTheLoss).awaitCaughtUp();
            assertThat(job.progress().orElseThrow().missing()).isNotEmpty();
            assertThat(OnABackfill.isFinal(job, "k", second)).isTrue();
        }
    }
}
