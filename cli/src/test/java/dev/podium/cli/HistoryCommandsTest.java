package dev.podium.cli;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;
import static org.awaitility.Awaitility.await;

import dev.podium.core.Json;
import dev.podium.core.layout.CatalogEntry;
import dev.podium.core.layout.Coverage;
import dev.podium.core.layout.Gap;
import dev.podium.core.layout.Keys;
import dev.podium.local.LocalRedis;
import dev.podium.local.Ports;
import io.lettuce.core.RedisClient;
import io.lettuce.core.api.sync.RedisCommands;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.common.TopicPartition;
import org.awaitility.core.ThrowingRunnable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What {@code run}, {@code status} and {@code verify} make of a declared history. */
class HistoryCommandsTest {
    private static final String TABLES = """
        tables:
          - database: d
            table: sales
            %s
            groups:
              - {type: SUM, valueField: n, aggregations: {topk: [%s]}}
          - database: d
            table: rows
            format: debezium
            schema: {type: MULTI_EDGE}
            history: {files: [rows.csv], until: 2026-03-02}
            groups: [{aggregations: {topk: [{topk: live, entity: __GLOBAL__, dimension: item}]}}]
        """;
    private static final Coverage FILLING =
            new Coverage(true, 1000L, null, List.of(new Gap(Gap.Cause.LOST, null, null, 0, null)), Map.of());

    private static final String KEPT = "{topk: kept, entity: __GLOBAL__, dimension: item}";
    private static final String WITH_HISTORY = TABLES.formatted(
            "history: {files: [sales.csv], field: at, until: 2026-03-02, encoding: latin1, decimalComma: true}",
            KEPT + ", " + KEPT.replace("kept", "whole"));
    private static final String SALES =
            "item;n;at\nthé;1,5;2026-03-01T00:00:00Z\nthé;10;2026-03-01T23:59:59Z\nthé;100;2026-03-02T00:00:00Z\n";

    private final int kafkaPort = Ports.free();

    @TempDir
    Path dir;

    private LocalRedis server;
    private RedisClient client;
    private RedisCommands<String, String> redis;

    @BeforeEach
    void save() throws IOException {
        server = LocalRedis.start(dir.resolve("redis"), 0);
        client = RedisClient.create(server.uri());
        redis = client.connect().sync();
        Files.writeString(dir.resolve("podium.yaml"), WITH_HISTORY);
        Files.writeString(dir.resolve("sales.csv"), SALES, ISO_8859_1);
        Files.writeString(dir.resolve("rows.csv"), "id,item\n1,fig\n2,fig\n3,fig\n2,thé\n");
    }

    @AfterEach
    void stop() {
        client.close();
        server.close();
    }

    @Test
    void runWithoutInputRanksEachHistoryUpToItsUntil() {
        assertThat(podium("run", "--rejected", dir.resolve("rejected.jsonl"))
                        .endedWith(0)
                        .out())
                .contains("Read 7 events: 6 counted, 1 skipped");

        assertThat(rows("sales|whole")).containsOnly(entry("thé", 11.5));
        assertThat(rows("rows|live")).containsOnly(entry("fig", 2.0), entry("thé", 1.0));
        assertThat(podium("verify").endedWith(0).out()).contains("agrees with the recount on 4 rows.");

        cover("whole", FILLING);
        assertThat(podium("verify").endedWith(1).out())
                .contains("whole was not verified: a backfill")
                .doesNotContain("agrees");
    }

    @Test
    void runRefusesBeforeItWritesAnything() throws IOException {
        assertThat(podium("run", "--rejected", dir.resolve("sales.csv"))
                        .endedWith(2)
                        .err())
                .contains("among the input");
        assertThat(podium("run", "--decimal-comma").refusal(2)).contains("decimalComma");
        assertThat(podium("run", "-c", Outcome.SHOP).refusal(2)).contains("name an INPUT, or declare a history");
        Files.delete(dir.resolve("rows.csv"));
        assertThat(podium("run").refusal(2)).contains("rows.csv: no such file");

        assertThat(dir.resolve("sales.csv")).usingCharset(ISO_8859_1).hasContent(SALES);
        assertThat(redis.dbsize()).isZero();
    }

    @Test
    void statusWaitsForABackfillAndVerifyRecountsEachRankingWithWhatItCounts() throws Exception {
        Files.writeString(dir.resolve("podium.yaml"), TABLES.formatted("", KEPT));
        try (PodiumProcess first = up().awaitReady()) {
            send("sales", sale(10, "01T23:59:59"), sale(100, "02T00:00:00"));
            send("rows", "{'op':'d','before':{'id':1}}");
            podium("status", "--wait").endedWith(0);
            first.stop().endedWith(0);
        }
        Files.writeString(dir.resolve("podium.yaml"), WITH_HISTORY);
        try (PodiumProcess second = up()) {
            second.awaitReady();
            send("sales", sale(1000, "01T00:00:00"));
            podium("status", "--wait").endedWith(0);

            assertThat(rows("sales|kept")).containsOnly(entry("thé", 1110.0));
            assertThat(rows("sales|whole")).containsOnly(entry("thé", 1111.5));
            assertThat(rows("rows|live")).containsOnly(entry("fig", 1.0), entry("thé", 1.0));
            assertThat(podium("verify").endedWith(0).out())
                    .contains("agrees with the recount on 4 rows.")
                    .doesNotContain("moving", "no asOf");
            assertThatVerifyDoesNotVouchForAChangedHistory();
            assertThatVerifyHonoursHidingAndErasing();
            assertThatGapsAndBackfillsAreNamed();
            assertThatVerifyDoubtsAHistoryThatEndsBeforeALoss();
        }
    }

    private void assertThatVerifyDoesNotVouchForAChangedHistory() throws IOException {
        Files.writeString(dir.resolve("sales.csv"), SALES.replace("1,5", "2,5"), ISO_8859_1);
        assertThat(podium("verify").endedWith(1).out()).contains("Redis has 1111.5, the recount 1112.5");
        Files.writeString(dir.resolve("sales.csv"), SALES + "\n", ISO_8859_1);
        assertThat(podium("verify").endedWith(1).out())
                .contains("files have changed")
                .doesNotContain("agrees");
        Files.delete(dir.resolve("sales.csv"));
        Outcome gone = podium("verify");
        assertThat(gone.refusal(1)).startsWith("Could not verify the ranking d.sales.whole.");
        assertThat(gone.out()).contains("sales.csv: no such file", "kept: 1 row, 0 differences");
        Files.writeString(dir.resolve("sales.csv"), SALES, ISO_8859_1);
    }

    private void assertThatVerifyHonoursHidingAndErasing() {
        podium("hide", "--table", "d.rows", "item=fig").endedWith(0);
        podium("erase", "--table", "d.rows", "--yes", "id=2").endedWith(0);

        assertThat(podium("status", "--wait").endedWith(0).out()).contains("Erasure: none under way");
        assertThat(rows("rows|live")).isEmpty();
        assertThat(podium("verify").endedWith(0).out()).contains("agrees with the recount on 2 rows.");
    }

    private void assertThatVerifyDoubtsAHistoryThatEndsBeforeALoss() throws Exception {
        try (Admin admin = Admin.create(Map.of("bootstrap.servers", "127.0.0.1:" + kafkaPort))) {
            int partitions = admin.describeTopics(List.of("d.rows"))
                    .allTopicNames()
                    .get()
                    .get("d.rows")
                    .partitions()
                    .size();
            admin.deleteRecords(IntStream.range(0, partitions)
                            .boxed()
                            .collect(Collectors.toMap(
                                    partition -> new TopicPartition("d.rows", partition),
                                    partition -> RecordsToDelete.beforeOffset(-1))))
                    .all()
                    .get();
        }
        assertThat(podium("verify").endedWith(1).out())
                .contains("The recount of the ranking d.rows.live is incomplete");
        Outcome explained = podium("explain", "live", "--value=fig", "--json").endedWith(1);
        assertThat(List.of(explained.out(), explained.err()))
                .allMatch(text -> text.contains("The recount of the ranking d.rows.live is incomplete"));
    }

    private void assertThatGapsAndBackfillsAreNamed() {
        cover("kept", new Coverage(false, null, null, List.of(new Gap(Gap.Cause.LOST, null, null, 0, null)), Map.of()));
        assertThat(podium("status").out()).contains("incomplete", "Problem (gap): d.sales lost events");
        assertThat(podium("top", "kept").endedWith(0).err()).contains("Problem (gap): d.sales lost events");
        assertThat(podium("verify").refusal(1)).startsWith("Could not verify the ranking d.sales.kept.");

        assertWhileListedAsFilling(() ->
                assertThat(podium("status").out()).containsPattern("kept +1970-01-01T00:00:01Z.*shows its old rows"));
        assertWhileListedAsFilling(
                () -> assertThat(podium("status", "--json").out())
                        .contains(
                                "\"backfill\":{\"share\":null,\"showsOldRows\":true},\"gap\":{\"since\":\"1970-01-01T00:00:00Z\",\"until\":null}"));
    }

    /** The live job puts such an entry right within a second, so a command may come too late. */
    private void assertWhileListedAsFilling(ThrowingRunnable assertion) {
        await().atMost(Duration.ofMinutes(2)).pollInSameThread().untilAsserted(() -> {
            cover("kept", FILLING);
            assertion.run();
        });
    }

    private void cover(String ranking, Coverage coverage) {
        String field = "TOPK|d|sales|" + ranking;
        CatalogEntry entry = CatalogEntry.parse(redis.hget(Keys.CATALOG, field));
        redis.hset(Keys.CATALOG, field, Json.write(entry.covering(coverage)));
    }

    private PodiumProcess up() throws IOException {
        return new PodiumProcess(
                dir,
                "up",
                "--config=podium.yaml",
                "--backfill",
                "--port=0",
                "--kafka-port=" + kafkaPort,
                "--redis=" + server.uri(),
                "--parallelism=1",
                "--clock=event",
                "--progress-interval=500ms",
                "-Dexecution.checkpointing.interval=500ms");
    }

    private static String sale(int n, String time) {
        return "{'item':'thé','n':" + n + ",'at':'2026-03-" + time + "Z'}";
    }

    private void send(String table, String... events) throws IOException {
        Path file = Files.writeString(
                dir.resolve("events.jsonl"), String.join("\n", events).replace('\'', '"'));
        podium("send", "--table", "d." + table, file).endedWith(0);
    }

    private Map<String, Double> rows(String ranking) {
        return redis.zrangeWithScores("topk.rank:{d|" + ranking + "|__GLOBAL__}", 0, -1).stream()
                .collect(Collectors.toMap(row -> row.getValue(), row -> row.getScore()));
    }

    private Outcome podium(Object... words) {
        return Outcome.podium(
                Map.of(
                        "PODIUM_REDIS",
                        server.uri(),
                        "PODIUM_KAFKA",
                        "127.0.0.1:" + kafkaPort,
                        "PODIUM_CONFIG",
                        dir.resolve("podium.yaml").toString()),
                words);
    }
}
