package dev.podium.job;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.podium.core.Json;
import dev.podium.core.declaration.Declarations;
import dev.podium.core.layout.Gap;
import dev.podium.job.plan.Clock;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Rows that a change log shows for the first time after their period has closed. */
class SnapshotsTest extends OnABackfill {
    private static final long JANUARY = Instant.parse("2026-01-10T00:00:00Z").toEpochMilli();
    private static final long FEBRUARY = Instant.parse("2026-02-10T00:00:00Z").toEpochMilli();
    private static final long MARCH = Instant.parse("2026-03-10T00:00:00Z").toEpochMilli();
    private static final String TABLES = """
            tables:
              - {database: shop, table: purchases, topic: %s, format: debezium, schema: {type: MULTI_EDGE}, %s
                 groups: [{fields: [{name: at, bucket: {format: yyyy-MM}}], aggregations: {topk: [{topk: k, dimension: %s, periods: {closeAfter: 1h}}]}}]}
            """;

    @Test
    void aPeriodThatClosedBeforeTheSnapshotIsNotFinalUntilAHistoryHasItsRows() throws Exception {

        send(topic, "r", order(1, JANUARY));
        send(topic, "c", order(2, FEBRUARY));
        send(topic, "u", order(3, MARCH));
        try (LiveJob job = new LiveJob(Clock.WALL)) {
            job.start(Declarations.parse("d.yaml", TABLES.formatted(topic.name, "", "target")), 2, null)
                    .awaitCaughtUp();

            assertThat(health(job, "k").gaps())
                    .extracting(Gap::cause)
                    .containsExactly(Gap.Cause.UNSEEN, Gap.Cause.UNSEEN);
            assertThat(isFinal(job, "k", MARCH)).isFalse();
            assertThat(isFinal(job, "k", JANUARY)).isFalse();
            assertThat(isFinal(job, "k", FEBRUARY))
                    .as("a new row is merely late")
                    .isTrue();

            Path export = Files.writeString(
                    dir.resolve("orders.jsonl"), Json.write(order(1, JANUARY)) + "\n" + Json.write(order(3, MARCH)));
            job.consent = BACKFILL;
            Declarations withHistory = Declarations.parse(
                    "d.yaml", TABLES.formatted(topic.name, "history: {files: '" + export + "'},", "target"));
            job.start(withHistory, 2, job.stopWithSavepoint(dir, false));
            LiveJob.eventually().until(() -> job.checkpoint() != null && isFinal(job, "k", JANUARY));
            send(topic, "u", order(1, FEBRUARY));
            job.awaitCaughtUp();

            assertThat(LiveJob.redis().lines())
                    .containsExactly(
                            Shop.key("k", "u|2026-01") + " tea = 1.0", Shop.key("k", "u|2026-03") + " tea = 1.0");
            assertThat(health(job, "k").gaps()).isEmpty();

            // The same export cannot mend a row that it lacks.
            send(topic, "r", order(4, MARCH));
            job.awaitCaughtUp();
            job.start(withHistory, 1, job.stopWithSavepoint(dir, false)).awaitCaughtUp();
            assertThat(isComplete(job, "k")).isTrue();
            assertThat(isFinal(job, "k", MARCH)).isFalse();
        }
    }

    @Test
    void aLookedUpSnapshotMarksOnlyTheClosedPeriodsThatHaveHadEvents() throws Exception {
        try (Topic products = new Topic();
                LiveJob job = new LiveJob(Clock.WALL)) {
            send(products, "r", Map.of("id", "tea", "aisle", "drinks"));
            job.start(
                            Declarations.parse(
                                    "d.yaml",
                                    TABLES.formatted(
                                                    topic.name,
                                                    "lookups: {item: {table: products, by: target}},",
                                                    "item.aisle")
                                            + "  - {database: shop, table: products, topic: " + products.name
                                            + ", format: debezium, schema: {type: MULTI_EDGE}}"),
                            1,
                            null)
                    .awaitCaughtUp();
            assertThat(health(job, "k").gaps()).isEmpty();

            send(topic, "c", order(1, FEBRUARY));
            job.awaitCaughtUp();

            assertThat(isFinal(job, "k", JANUARY)).isTrue();
            assertThat(isFinal(job, "k", FEBRUARY)).isFalse();
            assertThat(health(job, "k").gaps())
                    .singleElement()
                    .satisfies(gap -> assertThat(gap.table()).isEqualTo("shop.products"));
        }
    }

    @ParameterizedTest
    @CsvSource({"'', __op, r, c, u", "data., type, bootstrap-insert, insert, update"})
    void flattenedAndMaxwellsRecordsTellOfOlderRowsToo(
            String row, String key, String read, String created, String updated) throws Exception {
        List<String> operations = List.of(read, created, updated);
        List<Long> times = List.of(JANUARY, FEBRUARY, MARCH);
        for (int i = 0; i < 3; i++) {
            Map<String, Object> record =
                    new HashMap<>(row.isEmpty() ? order(i, times.get(i)) : Map.of("data", order(i, times.get(i))));
            record.put(key, operations.get(i));
            topic.sendRaw(topic.name, Json.write(record).getBytes(UTF_8));
        }
        try (LiveJob job = new LiveJob(Clock.WALL)) {
            job.start(Declarations.parse("d.yaml", """
                    tables:
                      - {database: shop, table: purchases, topic: %1$s, schema: {type: MULTI_EDGE, id: {field: %2$sid}}, groups: [
                          {fields: [{name: %2$sat, bucket: {format: yyyy-MM}}], aggregations: {topk: [
                            {topk: k, entity: __GLOBAL__, dimension: %2$starget, periods: {closeAfter: 1h}}]}}]}
                    """.formatted(topic.name, row)), 1, null)
                    .awaitCaughtUp();

            assertThat(times.stream().map(time -> isFinal(job, "k", time))).containsExactly(false, true, false);
        }
    }

    @Test
    void aTruncateInAnArchivedLogLeavesTheFinalPeriodsOfOtherRankingsAlone() throws Exception {
        List<String> log = List.of(
                Json.write(Map.of(
                        "op",
                        "c",
                        "after",
                        order(1, JANUARY),
                        "source",
                        Map.of("table", "purchases", "lsn", 1, "ts_ms", JANUARY))),
                Json.write(Map.of("op", "t", "source", Map.of("table", "purchases", "lsn", 2, "ts_ms", MARCH))));
        try (LiveJob job = new LiveJob(Clock.WALL);
                KafkaProducer<String, byte[]> producer = Topic.producer(Map.of())) {
            producer.send(new ProducerRecord<>(
                            topic.name, 0, JANUARY, null, log.get(0).getBytes(UTF_8)))
                    .get();
            producer.send(new ProducerRecord<>(
                            topic.name, 0, MARCH, null, log.get(1).getBytes(UTF_8)))
                    .get();
            job.start(Declarations.parse("d.yaml", TABLES.formatted(topic.name, "", "target")), 1, null)
                    .awaitCaughtUp();
            List<String> january = List.of(Shop.key("k", "u|2026-01") + " tea = 1.0");
            assertThat(LiveJob.redis().lines()).containsExactlyElementsOf(january);

            job.consent = BACKFILL;
            String history = "history: {files: '" + Files.write(dir.resolve("log.jsonl"), log) + "'},";
            job.start(
                    Declarations.parse(
                            "d.yaml",
                            TABLES.formatted(topic.name, history, "target").replace("1h}}", "1h}}, {topk: added}")),
                    1,
                    job.stopWithSavepoint(dir, false));
            complete(job, "added");
            job.awaitCaughtUp();

            assertThat(LiveJob.redis().lines()).containsExactlyElementsOf(january);
            assertThat(isFinal(job, "k", JANUARY)).isTrue();
        }
    }

    private static Map<String, Object> order(int id, long at) {
        return Map.of("id", id, "source", "u", "target", "tea", "at", at);
    }

    private static void send(Topic to, String op, Map<String, Object> row) throws Exception {
        to.sendRaw(to.name, Json.write(Map.of("op", op, "after", row)).getBytes(UTF_8));
    }
}
