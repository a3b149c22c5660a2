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
    private static final String TABLES = """
            tables:
              - {database: shop, table: purchases, topic: %s, format: debezium, schema: {type: MULTI_EDGE}, %s
                 groups: [{fields: [{name: at, bucket: {format: yyyy-MM}}], aggregations: {topk: [{topk: k, dimension: %s, periods: {closeAfter: 1h}}]}}]}
            """;

    @Test
    void aPeriodThatClosedBeforeTheSnapshotIsNotFinalUntilAHistoryHasItsRows() throws Exception {
        String old = Json.write(order(1, JANUARY));
        send(topic, "r", order(1, JANUARY));
        send(topic, "c", order(2, FEBRUARY));
        try (LiveJob job = new LiveJob(Clock.WALL)) {
            job.start(Declarations.parse("d.yaml", TABLES.formatted(topic.name, "", "target")), 2, null)
                    .awaitCaughtUp();

            assertThat(health(job, "k").gaps())
                    .containsExactly(new Gap(Gap.Cause.UNSEEN, "shop.purchases", JANUARY, JANUARY, null));
            assertThat(isFinal(job, "k", JANUARY)).isFalse();
            assertThat(isFinal(job, "k", FEBRUARY))
                    .as("a new row is merely late")
                    .isTrue();

            Path export = Files.writeString(dir.resolve("orders.jsonl"), old);
            job.consent = BACKFILL;
            job.start(
                    Declarations.parse(
                            "d.yaml", TABLES.formatted(topic.name, "history: {files: '" + export + "'},", "target")),
                    2,
                    job.stopWithSavepoint(dir, false));
            LiveJob.eventually().until(() -> job.checkpoint() != null && isFinal(job, "k", JANUARY));
            send(topic, "u", order(1, FEBRUARY));
            job.awaitCaughtUp();

            assertThat(LiveJob.redis().lines()).containsExactly(Shop.key("k", "u|2026-01") + " tea = 1.0");
            assertThat(health(job, "k").gaps()).isEmpty();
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
