package dev.podium.job;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.podium.core.Json;
import dev.podium.core.declaration.Declarations;
import dev.podium.core.layout.Gap;
import dev.podium.formats.schemas.Schemas;
import dev.podium.job.plan.Clock;
import dev.podium.job.plan.Consent;
import dev.podium.job.source.InputOffsets;
import dev.podium.job.source.TopicPast;
import java.nio.channels.FileChannel;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.AlterConfigOp;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.clients.admin.NewPartitions;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.config.ConfigResource;
import org.junit.jupiter.api.Test;

/** Logs that are no longer those that the job's offsets were of. */
class ReplacedLogsTest extends OnABackfill {
    private static final Consent ACCEPT = new Consent(false, false, true);

    @Test
    void aTopicThatWasMadeAnewAndFilledIsRefusedAndThenReadFromItsStartOnce() throws Exception {
        Declarations declarations = allTime("k");
        try (LiveJob job = new LiveJob(Clock.EVENT).start(declarations, 2, null)) {
            topic.sendInOrder(days("tea", 0, 10));
            reach(job, Map.of("tea", 10.0));
            String savepoint = job.stopWithSavepoint(dir, false);
            topic = topic.madeAnew();
            topic.sendInOrder(days("jam", 20, 45));

            assertThat(job.start(declarations, 1, savepoint).refusal())
                    .contains(topic.name, "made anew", "--accept-gap");
            assertThat(job.asOf()).as("Redis is untouched").isEqualTo(day(9));

            job.consent = ACCEPT;
            reach(job.start(declarations, 3, savepoint), Map.of("tea", 10.0, "jam", 25.0));
            Gap gap = new Gap(Gap.Cause.LOST, "shop.purchases", day(5), day(27), null);
            assertThat(health(job, "k").gaps()).containsExactly(gap);

            job.failATask();
            topic.sendInOrder(days("jam", 45, 46));
            reach(job, Map.of("tea", 10.0, "jam", 26.0));
            assertThat(job.restarts()).isOne();

            savepoint = job.stopWithSavepoint(dir, false);
            job.consent = BACKFILL;
            assertThat(job.start(declare("IMMUTABLE_EDGE", "", "{topk: k}", "{topk: added}"), 1, savepoint)
                            .refusal())
                    .contains("added lacks events", "made anew")
                    .doesNotContain("purchases.k ");
        }
    }

    @Test
    void manyFullPartitionsAreAllCompared() throws Exception {
        try (Admin admin = Admin.create(Topic.client());
                KafkaProducer<String, byte[]> producer = Topic.producer(Map.of())) {
            admin.createPartitions(Map.of(topic.name, NewPartitions.increaseTo(48)))
                    .all()
                    .get();
            for (int i = 0; i < 48; i++) {
                assertThat(producer.send(new ProducerRecord<>(topic.name, i, null, new byte[1])))
                        .succeedsWithin(LiveJob.PATIENCE);
            }
        }
        Properties client = Topic.client();
        client.put("max.poll.records", "1");

        try (InputOffsets logs = new TopicPast(client, false, Schemas.NONE).logs(List.of(topic.name))) {
            assertThat(logs.recordsAt(logs.starts())).hasSize(48);
        }
    }

    @Test
    void aRunningJobEndsWhenItsTopicIsMadeAnew() throws Exception {
        try (LiveJob job = new LiveJob(Clock.WALL).start(allTime("k"), 1, null)) {
            job.awaitCaughtUp();
            topic = topic.madeAnew();

            assertThat(job.refusal()).contains(topic.name, "made anew");
        }
    }

    @Test
    void aPartitionThatLostItsEndAndGrewAgainIsRefusedAndThenReadFromWhatIsNew() throws Exception {
        Declarations declarations = allTime("k");
        Path segment = Servers.log(topic.name).resolve("0".repeat(20) + ".log");
        try (LiveJob job = new LiveJob(Clock.EVENT).start(declarations, 1, null)) {
            topic.sendInOrder(days("tea", 0, 4));
            long kept = Files.size(segment);
            topic.sendInOrder(days("tea", 4, 10));
            reach(job, Map.of("tea", 10.0));
            String savepoint = job.stopWithSavepoint(dir, false);
            Servers.stopKafka(() -> {
                try (FileChannel log = FileChannel.open(segment, StandardOpenOption.WRITE);
                        DirectoryStream<Path> derived =
                                Files.newDirectoryStream(segment.getParent(), "*{index,snapshot}")) {
                    log.truncate(kept);
                    for (Path file : derived) {
                        Files.delete(file);
                    }
                }
            });
            try (KafkaProducer<String, byte[]> producer = Topic.producer(Map.of())) {
                days("jam", 10, 22)
                        .forEach(event ->
                                assertThat(producer.send(topic.record(event))).succeedsWithin(LiveJob.PATIENCE));
            }

            assertThat(job.start(declarations, 1, savepoint).refusal())
                    .contains("Partition 0 of the topic " + topic.name, "--accept-gap");

            job.consent = ACCEPT;
            reach(job.start(declarations, 1, savepoint), Map.of("tea", 10.0, "jam", 12.0));
            assertThat(health(job, "k").gaps()).hasSize(1);
        }
    }

    @Test
    void tombstonesThatCompactionRemovedWhileTheJobWasDownAreAGapThatABackfillCloses() throws Exception {
        Declarations declarations = changeLog("");
        try (LiveJob job = new LiveJob(Clock.WALL).start(declarations, 1, null);
                KafkaProducer<String, byte[]> producer = Topic.producer(Map.of())) {
            producer.send(row(1, "tea")).get();
            producer.send(row(2, "jam")).get();
            reach(job, Map.of("tea", 1.0, "jam", 1.0));
            String savepoint = job.stopWithSavepoint(dir, false);
            compact("delete.retention.ms=1");
            producer.send(row(1, null)).get();
            LiveJob.eventually().until(() -> producer.send(row(2, "jam")).get() != null && firstOffset() > 2);

            reach(job.start(declarations, 1, savepoint), Map.of("tea", 1.0, "jam", 1.0));
            assertThat(health(job, "k").gaps()).extracting(Gap::cause).containsExactly(Gap.Cause.COMPACTED);

            job.consent = BACKFILL;
            reach(job.start(declarations, 1, job.stopWithSavepoint(dir, false)), Map.of("jam", 1.0));
            assertThat(health(job, "k").gaps()).isEmpty();

            Files.writeString(dir.resolve("old.jsonl"), "{\"id\": 1, \"source\": \"u\", \"target\": \"tea\"}");
            Declarations fromAnOldExport = changeLog("history: {files: old.jsonl, until: 2020-01-01}", "{topk: added}");
            assertThat(job.start(fromAnOldExport, 1, job.stopWithSavepoint(dir, false))
                            .refusal())
                    .contains("added lacks events: compaction");
        }
    }

    @Test
    void aDeleteThatCompactionReplacedByATombstoneWithoutTheIdentityIsAGap() throws Exception {
        Declarations declarations = changeLog("");
        try (LiveJob job = new LiveJob(Clock.WALL).start(declarations, 1, null);
                KafkaProducer<String, byte[]> producer = Topic.producer(Map.of())) {
            Function<byte[], ProducerRecord<String, byte[]>> ofTea =
                    value -> new ProducerRecord<>(topic.name, 0, "{\"other\": 1}", value);
            producer.send(ofTea.apply(row(1, "tea").value())).get();
            reach(job, Map.of("tea", 1.0));
            String savepoint = job.stopWithSavepoint(dir, false);

            compact("delete.retention.ms=86400000");
            producer.send(ofTea.apply("{\"op\": \"d\", \"before\": {\"id\": 1}}".getBytes(UTF_8)))
                    .get();
            long deleted = producer.send(ofTea.apply(null)).get().timestamp();
            LiveJob.eventually()
                    .until(() -> producer.send(row(2, "jam")).get().timestamp() > deleted + 2000 && firstOffset() == 2);

            reach(job.start(declarations, 1, savepoint), Map.of("tea", 1.0, "jam", 1.0));
            assertThat(health(job, "k").gaps()).extracting(Gap::cause).containsExactly(Gap.Cause.COMPACTED);

            job.consent = BACKFILL;
            reach(job.start(declarations, 1, job.stopWithSavepoint(dir, false)), Map.of("jam", 1.0));
            assertThat(health(job, "k").gaps()).isEmpty();
        }
    }

    private void compact(String retention) throws Exception {
        try (Admin admin = Admin.create(Topic.client())) {
            admin.incrementalAlterConfigs(Map.of(
                            new ConfigResource(ConfigResource.Type.TOPIC, topic.name),
                            Stream.of(
                                            "cleanup.policy=compact",
                                            retention,
                                            "segment.ms=1",
                                            "min.cleanable.dirty.ratio=0")
                                    .map(setting -> setting.split("=", 2))
                                    .map(setting -> new AlterConfigOp(
                                            new ConfigEntry(setting[0], setting[1]), AlterConfigOp.OpType.SET))
                                    .toList()))
                    .all()
                    .get();
        }
    }

    private Declarations changeLog(String history, String... more) {
        return declare(
                "MULTI_EDGE",
                "format: debezium\n    " + history,
                Stream.concat(Stream.of("{topk: k}"), Stream.of(more)).toArray(String[]::new));
    }

    /** A tombstone, if there is no item. */
    private ProducerRecord<String, byte[]> row(int id, String item) {
        return new ProducerRecord<>(
                topic.name,
                0,
                "{\"id\": " + id + "}",
                item == null
                        ? null
                        : Json.write(Map.of(
                                        "op",
                                        "c",
                                        "after",
                                        Map.of("id", id, "source", "u", "target", item, "at", Shop.START)))
                                .getBytes(UTF_8));
    }

    private long firstOffset() {
        return new TopicPast(Topic.client(), false, Schemas.NONE)
                .sampleFrom(topic.name + ":0", 0)
                .get(0)
                .offset();
    }

    private static List<PurchaseEvent> days(String item, int first, int end) {
        return IntStream.range(first, end)
                .mapToObj(day -> PurchaseEvent.of("u", item, day(day)))
                .toList();
    }

    private static long day(int number) {
        return Shop.START + number * Shop.DAY;
    }

    @Test
    void aRankingFromNowLacksWhatAFormerLogHadThoughTheNewOneIsEmpty() throws Exception {
        Declarations declarations = allTime("k");
        try (LiveJob job = new LiveJob(Clock.EVENT).start(declarations, 1, null)) {
            topic.sendInOrder(days("tea", 0, 10));
            reach(job, Map.of("tea", 10.0));
            String savepoint = job.stopWithSavepoint(dir, false);
            topic = topic.madeAnew();
            job.consent = ACCEPT;
            reach(job.start(declarations, 1, savepoint), Map.of("tea", 10.0));
            savepoint = job.stopWithSavepoint(dir, false);

            job.consent = new Consent(true, false, false);
            complete(job.start(declare("IMMUTABLE_EDGE", "", "{topk: k}", "{topk: added}"), 1, savepoint), "added");
            assertThat(health(job, "added").gaps()).map(Gap::cause).containsExactly(Gap.Cause.FROM_NOW);
        }
    }
}
