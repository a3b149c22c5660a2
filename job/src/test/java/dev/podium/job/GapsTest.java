package dev.podium.job;

import static org.assertj.core.api.Assertions.assertThat;

import dev.podium.core.declaration.Declarations;
import dev.podium.core.layout.Coverage;
import dev.podium.core.layout.Gap;
import dev.podium.core.layout.Keys;
import dev.podium.core.layout.Progress;
import dev.podium.job.coverage.Loss;
import dev.podium.job.plan.Clock;
import dev.podium.sink.admin.RedisAdmin;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewPartitions;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Records that Kafka deletes after a job's first start. */
class GapsTest extends OnABackfill {
    private static final String ALL_TIME = "{topk: k}";
    private static final List<PurchaseEvent> DAILY = IntStream.range(0, 100)
            .mapToObj(day -> PurchaseEvent.of("u", "tea", Shop.START + day * Shop.DAY))
            .toList();

    @Test
    void aLossWhileTheJobIsDownIsNamedUntilItLeavesTheWindowOrABackfillCountsIt() throws Exception {
        Declarations declarations = declare("IMMUTABLE_EDGE", "", ALL_TIME, KEPT, AFTER);
        try (LiveJob job = new LiveJob(Clock.EVENT).start(declarations, 2, null);
                RedisAdmin admin = RedisAdmin.connect(Servers.redis().uri())) {
            topic.sendInOrder(DAILY.subList(0, 10));
            settle(job, declarations, DAILY.subList(0, 10));
            String savepoint = job.stopWithSavepoint(dir, false);
            topic.sendInOrder(DAILY.subList(10, 50));
            topic.deleteBefore(30);

            reach(job.start(declarations, 1, savepoint), 49);
            long since = DAILY.get(37).time();
            Gap lost = new Gap(Gap.Cause.LOST, "shop.purchases", DAILY.get(5).time(), since, null);
            assertThat(LiveJob.redis().scores(KEY)).isEqualTo(Map.of("tea", 30.0));
            assertThat(gap(job, "k")).isEqualTo(lost);
            assertThat(gap(job, "kept").since()).isEqualTo(since);
            assertThat(gap(job, "changed")).isNull();

            savepoint = job.stopWithSavepoint(dir, false);
            Servers.commands().flushall();
            topic.sendInOrder(DAILY.subList(50, 60));
            reach(job.start(declarations, 3, savepoint), 59);
            assertThat(gap(job, "k")).isEqualTo(lost);
            assertThat(gap(job, "kept")).isNull();

            savepoint = job.stopWithSavepoint(dir, false);
            topic.sendInOrder(DAILY.subList(60, 100));
            topic.deleteBefore(70);
            Map<String, String> oldCatalog = Servers.commands().hgetall(Keys.CATALOG);
            Map<String, String> oldProgress = Servers.commands().hgetall(Keys.PROGRESS);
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
            LiveJob.eventually().until(() -> listed("k").coverage().filling());
            assertThat(listed("k").coverage().gaps().stream().findFirst().orElse(null))
                    .as("of the old rows")
                    .isEqualTo(lost);
            LiveJob.eventually().until(() -> job.asOf() == Long.MIN_VALUE);
            Servers.commands().hset(Keys.PROGRESS, oldProgress);
            Servers.commands().hset(Keys.CATALOG, oldCatalog);
            admin.republish(job.runId);
            LiveJob.eventually().until(() -> listed("k").coverage().filling());
            assertThat(listed("k").coverage().gaps().stream().findFirst().orElse(null))
                    .as("after Redis went back")
                    .isEqualTo(lost);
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
    void aPartitionThatLostRecordsBeforeTheJobFirstSawItIsNamed() throws Exception {
        Declarations declarations = allTime("k");
        try (LiveJob job = new LiveJob(Clock.WALL).start(declarations, 1, null);
                Admin admin = Admin.create(Topic.client());
                KafkaProducer<String, byte[]> producer = Topic.producer(Map.of())) {
            job.awaitCaughtUp();
            String savepoint = job.stopWithSavepoint(dir, false);
            admin.createPartitions(Map.of(topic.name, NewPartitions.increaseTo(4)))
                    .all()
                    .get();
            for (PurchaseEvent event : DAILY.subList(0, 3)) {
                producer.send(new ProducerRecord<>(topic.name, 3, null, event.json()))
                        .get();
            }
            admin.deleteRecords(Map.of(new TopicPartition(topic.name, 3), RecordsToDelete.beforeOffset(2)))
                    .all()
                    .get();

            job.start(declarations, 1, savepoint).awaitCaughtUp();

            assertThat(LiveJob.redis().scores(KEY)).isEqualTo(Map.of("tea", 1.0));
            assertThat(gap(job, "k").since()).isEqualTo(DAILY.get(2).time());
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {5, 10})
    void aRunningJobThatIsOvertakenSaysSoBeforeAsOfPassesTheLoss(int deleted) throws Exception {
        Declarations declarations = allTime("k");
        try (LiveJob job = new LiveJob(Clock.WALL).start(declarations, 1, null);
                KafkaProducer<String, byte[]> producer = Topic.producer(Map.of("transactional.id", topic.name))) {
            job.awaitCaughtUp();
            // An open transaction keeps the job from what follows it.
            producer.initTransactions();
            producer.beginTransaction();
            producer.send(topic.record(DAILY.get(0))).get();
            topic.sendInOrder(DAILY.subList(1, 10));
            topic.deleteBefore(deleted);
            producer.commitTransaction();

            job.awaitCaughtUp();
            assertThat(gap(job, "k")).isNotNull();
            assertThat(LiveJob.redis().scores(KEY).getOrDefault("tea", 0.0)).isEqualTo(10.0 - deleted);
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
            for (PurchaseEvent event : DAILY.subList(10, 12)) {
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

    @ParameterizedTest
    @CsvSource({"IMMUTABLE_EDGE, 2026-04-24", "MULTI_EDGE, ", "MULTI_EDGE, 2199-01-01"})
    void whatTheHistoryHasIsNoLoss(String type, String until) throws Exception {
        List<PurchaseEvent> events = IntStream.range(0, 50)
                .mapToObj(day -> DAILY.get(day).edge(day, 1))
                .toList();
        save("old.jsonl", events.subList(0, 40));
        topic.sendInOrder(events);
        Declarations declarations = declare(
                type, "history: {files: old.jsonl" + (until == null ? "" : ", until: " + until) + "}", ALL_TIME);
        try (LiveJob job = new LiveJob(Clock.EVENT)) {
            // So that the source has fetched only a few when it is held.
            job.client.put("max.partition.fetch.bytes", "1");
            CompletableFuture<Void> release = job.holdAMessage(() -> job.start(declarations, 1, null));
            topic.deleteBefore(30);
            release.complete(null);

            settle(job, declarations, events);
            assertThat(gap(job, "k")).isNull();
            assertThat(listed("k").coverage().history().until())
                    .isEqualTo(until == null ? null : PurchaseEvent.millis(until));
        }
    }

    @ParameterizedTest
    @CsvSource({", 30, false", "1000, 30, false", "999, 30, true", ", 29, true", "1000, 29, true"})
    void aHistoryThatWasCountedCoversOnlyWhatItReachedAndTheTopicThenHeld(Long until, long end, boolean incomplete) {
        Declarations declarations = allTime("k");
        Loss loss = new Loss(Gap.Cause.LOST, declarations.tables().get(0), 0, 30, null, 1000);

        assertThat(loss.gap(
                                declarations.aggregations().get(0),
                                new Coverage.Cut(until, null, List.of(end), 0),
                                List.of(),
                                2000)
                        .map(Gap::since))
                .isEqualTo(incomplete ? Optional.of(1000L) : Optional.empty());
    }

    @ParameterizedTest
    @CsvSource({"at, 500", "delivered, "})
    void aGapHasABeginningOnlyIfTheTablesEventsHaveOneTime(String second, Long from) {
        Declarations declarations = Declarations.parse("shop.yaml", """
            tables: [{database: shop, table: purchases, groups: [
              {topk: k, fields: [{name: at, bucket: {name: day, format: yyyy-MM-dd}}]},
              {topk: other, fields: [{name: %s, bucket: {name: month, format: yyyy-MM}}]}]}]
            """.formatted(second));
        Loss loss = new Loss(Gap.Cause.LOST, declarations.tables().get(0), 0, 30, 500L, 1000);

        assertThat(loss.gap(declarations.aggregations().get(0)).from()).isEqualTo(from);
    }

    @ParameterizedTest
    @CsvSource({"0, false", "1, true"})
    void aSavepointOfReleaseOneTellsALossFromTheMarkerAfterItsLastRecord(int unread, boolean incomplete)
            throws Exception {
        Fixture fixture = new Fixture("format-1-immutable");
        List<PurchaseEvent> read = fixture.decoys();
        try (Topic old = fixture.topic(read.subList(1, read.size()));
                LiveJob job = fixture.job();
                KafkaProducer<String, byte[]> producer = Topic.producer(Map.of("transactional.id", topic.name))) {
            producer.initTransactions();
            producer.beginTransaction();
            producer.send(old.record(DAILY.get(0))).get();
            producer.commitTransaction();
            old.sendInOrder(DAILY.subList(0, unread));
            // It fails until the broker has written the marker.
            LiveJob.eventually().ignoreExceptions().untilAsserted(() -> old.deleteBefore(read.size() + 1 + unread));

            job.start(fixture.declarations(), 1, fixture.savepoint());
            LiveJob.eventually()
                    .until(() -> job.checkpoint() != null && Servers.commands().hlen(Keys.PROGRESS) == 1);
            job.runId = Servers.commands().hkeys(Keys.PROGRESS).get(0);
            LiveJob.eventually()
                    .until(() -> job.checkpoint() != null
                            && job.progress().map(Progress::lag).equals(Optional.of(0L)));
            assertThat(!job.progress().orElseThrow().missing().isEmpty()).isEqualTo(incomplete);
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aGapLastsAsLongAsItsSeasonWhenThatIsProlonged(boolean beforeTheStart) throws Exception {
        try (LiveJob job = new LiveJob(Clock.EVENT)) {
            topic.sendInOrder(DAILY.subList(0, 3));
            topic.deleteBefore(beforeTheStart ? 1 : 0);
            reach(job.start(season("2026-04-01"), 1, null), 2);
            String savepoint = job.stopWithSavepoint(dir, false);
            topic.sendInOrder(DAILY.subList(3, 6));
            topic.deleteBefore(beforeTheStart ? 1 : 4);
            reach(job.start(season("2026-04-01"), 1, savepoint), 5);
            assertThat(gap(job, "k").until()).isEqualTo(PurchaseEvent.millis("2026-04-03"));
            savepoint = job.stopWithSavepoint(dir, false);

            topic.sendInOrder(DAILY.subList(6, 40));
            reach(job.start(season("2026-06-01"), 1, savepoint), 39);
            assertThat(gap(job, "k").until()).isEqualTo(PurchaseEvent.millis("2026-06-03"));
        }
    }

    private Declarations season(String end) {
        return Declarations.parse("shop.yaml", """
                tables: [{database: shop, table: purchases, topic: %s, groups: [{
                  fields: [{name: at, bucket: {seasons: [{name: spring, from: '2026-03-01T00:00', to: '%sT00:00'}]}}],
                  aggregations: {topk: [{topk: k, periods: {retention: 2d}}]}}]}]
                """.formatted(topic.name, end));
    }

    private static void reach(LiveJob job, int day) {
        LiveJob.eventually()
                .until(() ->
                        job.checkpoint() != null && job.asOf() == DAILY.get(day).time());
    }

    private static Gap gap(LiveJob job, String name) {
        return listed(name).gaps(job.progress().orElseThrow()).stream()
                .findFirst()
                .orElse(null);
    }
}
