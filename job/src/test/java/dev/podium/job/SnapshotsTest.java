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
import java.util.Map;
import org.junit.jupiter.api.Test;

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

    private static Map<String, Object> order(int id, long at) {
        return Map.of("id", id, "source", "u", "target", "tea", "at", at);
    }

    private static void send(Topic to, String op, Map<String, Object> row) throws Exception {
        to.sendRaw(to.name, Json.write(Map.of("op", op, "after", row)).getBytes(UTF_8));
    }
}
