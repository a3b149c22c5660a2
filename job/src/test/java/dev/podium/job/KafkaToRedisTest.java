package dev.podium.job;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.podium.core.Json;
import dev.podium.core.Limits;
import dev.podium.core.declaration.AggregationId;
import dev.podium.core.declaration.Declarations;
import dev.podium.core.declaration.Kind;
import dev.podium.core.layout.Counts;
import dev.podium.events.Rejection;
import dev.podium.job.plan.Clock;
import dev.podium.job.plan.Run;
import dev.podium.kafka.Sweep;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.junit.jupiter.api.Test;

class KafkaToRedisTest extends OnAFreshTopic {

    @Test
    void changesFromThreePartitionsGiveTheRecountAlsoAfterADrain() throws Exception {
        Random random = new Random(1);
        Declarations declarations = Shop.everything(topic.name, "MULTI_EDGE");
        List<PurchaseEvent> events = Shop.withChanges(random, Shop.purchases(random, 1000));
        List<PurchaseEvent> half = events.subList(0, events.size() / 2);
        try (LiveJob job = new LiveJob(Clock.EVENT).start(declarations, 3, null)) {
            topic.send(half);
            View wanted = Recount.of(declarations, half, Recount.latestTime(half));
            LiveJob.awaitRedis(wanted);
            String savepoint = job.stopWithSavepoint(job.checkpoints, true);
            assertThat(LiveJob.redis().differencesFrom(wanted)).isEmpty();

            job.runId = Run.newId();

            job.start(declarations, 2, savepoint);
            topic.send(events.subList(half.size(), events.size()));
            LiveJob.awaitRedis(Recount.of(declarations, events, Recount.latestTime(events)));
        }
    }

    @Test
    void onTheWallClockRowsEnterAndLeaveWhileTheTopicIsSilent() throws Exception {
        Declarations declarations = Shop.bucketed(topic.name, "yyyy-MM-dd", "", "{topk: k, ranges: 'day:eq:now'}");
        SetClock wall = new SetClock(Shop.START);
        try (LiveJob job = new LiveJob(wall.clock).start(declarations, 2, null)) {
            long soon = Shop.START + Shop.DAY;
            topic.send(PurchaseEvent.of("u", "soon", soon), PurchaseEvent.of("u", "far", "2099-01-01"));
            wall.awaitAsOf(job);
            assertThat(LiveJob.redis().keys()).isEmpty();

            wall.set(soon - 1000);
            LiveJob.awaitScores(KEY, Map.of("soon", 1.0));
            assertThat(wall.now()).isGreaterThanOrEqualTo(soon);
            wall.set(soon + Shop.DAY - 1000);
            LiveJob.awaitRedis(new View());
            assertThat(wall.now()).isGreaterThanOrEqualTo(soon + Shop.DAY);
        }
    }

    @Test
    void unreadableMessagesAreSetAsideWithTheirOriginAndTheRestCount() throws Exception {
        try (LiveJob job = new LiveJob(Clock.WALL).start(allTime("k"), 2, null);
                KafkaConsumer<String, String> rejected =
                        new KafkaConsumer<>(Topic.client(), new StringDeserializer(), new StringDeserializer())) {
            topic.sendRaw(topic.name, "{\"source\": \"cut".getBytes(UTF_8));
            topic.sendRaw(topic.name, "x".repeat(Limits.EVENT_BYTES + 1).getBytes(UTF_8));
            topic.sendRaw(topic.name, null);
            topic.sendRaw(job.topics.control(), "{}".getBytes(UTF_8));
            topic.send(PurchaseEvent.of("", "skipped", "2026-01-01"), PurchaseEvent.of("u", "tea", "2026-01-01"));
            LiveJob.awaitScores(KEY, Map.of("tea", 1.0));

            rejected.assign(IntStream.range(0, 3)
                    .mapToObj(partition -> new TopicPartition(job.topics.rejected(), partition))
                    .toList());
            rejected.seekToBeginning(List.of());
            Map<String, Rejection> byOrigin = new HashMap<>();
            LiveJob.eventually().until(() -> {
                rejected.poll(Duration.ofMillis(100)).forEach(record -> {
                    Rejection rejection = Json.read(record.value(), Rejection.class);
                    byOrigin.put(rejection.origin(), rejection);
                });
                return byOrigin.size() == 3;
            });
            assertThat(byOrigin.get("topic " + topic.name + ", partition 0, offset 0")
                            .text())
                    .isEqualTo("{\"source\": \"cut");
            Rejection huge = byOrigin.get("topic " + topic.name + ", partition 0, offset 1");
            assertThat(huge.reason()).contains("512 KiB");
            assertThat(huge.text()).hasSize(Limits.REJECTED_TEXT_BYTES);

            job.checkpoint();
            LiveJob.eventually()
                    .untilAsserted(() -> assertThat(job.progress().orElseThrow().counts())
                            .extracting(Counts::counted, Counts::skipped, Counts::rejected)
                            .containsExactly(1L, 2L, 3L));
            assertThat(job.restarts()).isZero();
        }
    }

    @Test
    void aSweepOnTheControlTopicRepairsARow() throws Exception {
        try (LiveJob job = new LiveJob(Clock.WALL).start(allTime("k"), 2, null)) {
            topic.send(PurchaseEvent.of("u", "tea", "2026-01-01"));
            LiveJob.awaitScores(KEY, Map.of("tea", 1.0));
            Servers.commands().del(KEY);
            topic.sendRaw(
                    job.topics.control(),
                    new Sweep(new AggregationId(Kind.TOPK, "shop", "purchases", "k"), "u", List.of(), "tea")
                            .toMessage());
            LiveJob.awaitScores(KEY, Map.of("tea", 1.0));
        }
    }

    @Test
    void aSecondJobAddsARankingWhileTheFirstKeepsServingButCannotTakeTheFirsts() throws Exception {
        PurchaseEvent tea = PurchaseEvent.of("u", "tea", "2026-01-01");
        topic.send(tea);
        try (LiveJob first = new LiveJob(Clock.WALL).start(allTime("k"), 1, null);
                LiveJob second = new LiveJob(Clock.WALL)) {
            LiveJob.awaitScores(KEY, Map.of("tea", 1.0));
            second.name = "second";
            assertThat(second.start(allTime("k"), 2, null).refusal())
                    .contains("ranking shop.purchases.k", first.runId, "--replace");

            second.start(allTime("added"), 1, null);
            topic.send(tea);
            LiveJob.awaitScores(Shop.key("added", "u"), Map.of("tea", 2.0));
            LiveJob.awaitScores(KEY, Map.of("tea", 2.0));
            assertThat(first.restarts()).isZero();

            second.crash();
            second.replace = true;
            second.start = "latest";
            second.start(allTime("k"), 2, null);
            assertThat(first.refusal()).contains("another run");
            topic.send(PurchaseEvent.of("u", "jam", "2026-01-01"));
            LiveJob.awaitScores(KEY, Map.of("jam", 1.0));
            assertThat(LiveJob.redis().scores(Shop.key("added", "u"))).isEqualTo(Map.of("tea", 2.0));
        }
    }
}
