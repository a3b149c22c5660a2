package dev.podium.cli;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import dev.podium.core.Json;
import dev.podium.job.options.KafkaOptions;
import dev.podium.kafka.TopicTail;
import dev.podium.local.Ports;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.TreeMap;
import java.util.function.Predicate;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A live game whose periods are seconds: the feed and its recipes, and the ways from a figure back to its events. */
class FeedCommandsTest {
    @TempDir
    static Path dir;

    private static Map<String, String> environment;
    private static PodiumProcess up;
    private static int port;

    private final List<String> told = new ArrayList<>();
    private final Map<String, Integer> paid = new TreeMap<>();

    @BeforeAll
    static void start() throws IOException {
        int kafka = Ports.free();
        int redis = Ports.free();
        port = Ports.free();
        Path config = Files.writeString(dir.resolve("game.yaml"), """
                tables:
                  - {database: game, table: players, schema: {type: MULTI_EDGE, id: {field: name}}}
                  - database: game
                    table: races
                    schema: {type: MULTI_EDGE, id: {field: race}}
                    lookups: {member: {table: players, by: player}}
                    groups:
                      - {type: SUM, valueField: score, fields: [{name: at, bucket: {format: 'yyyy-MM-dd HH:mm:ss'}}], aggregations: {topk: [
                          {topk: round, entity: __GLOBAL__, dimension: player, periods: {closeAfter: 20s}, notify: 2},
                          {topk: guilds, entity: __GLOBAL__, dimension: member.guild}]}}
                  - {database: game, table: fees, required: [player], groups: [{type: SUM, valueField: fee, aggregations: {topk: [
                      {topk: fees, entity: __GLOBAL__, dimension: player, ranges: 'kind:ne:gift'}]}}]}
                  - {database: game, table: bets, groups: [{type: SUM, valueField: stake, fields: [{name: at, bucket: {format: yyyy-MM-dd}}],
                      aggregations: {rollup: [{rollup: stakes, entity: player, close: {every: month, after: 3d}}]}}]}
                """);
        environment = Map.of(
                "PODIUM_KAFKA",
                "127.0.0.1:" + kafka,
                "PODIUM_REDIS",
                "redis://127.0.0.1:" + redis,
                "PODIUM_CONFIG",
                config.toString());
        up = new PodiumProcess(
                        dir,
                        "up",
                        "-c",
                        config,
                        "--port",
                        port,
                        "--kafka-port",
                        kafka,
                        "--redis-port",
                        redis,
                        "--progress-interval=300ms",
                        "-Dexecution.checkpointing.interval=300ms")
                .awaitReady();
    }

    @AfterAll
    static void stop() throws Exception {
        up.stop().endedWith(0);
    }

    @Test
    void aRoundIsAnnouncedPaidOnceAndExplained() throws Exception {
        podium("status", "--wait");
        Instant round = Instant.now().plusSeconds(1).truncatedTo(ChronoUnit.SECONDS);
        String race = "{'race': %d, 'player': '%s', 'score': %d, 'at': '" + round + "'}";
        send("game.races", race.formatted(1, "ann", 9), race.formatted(2, "bo", 5));
        awaitFeed(records -> !records.isEmpty());
        send("game.races", race.formatted(3, "bo", 6));
        try (PodiumProcess watch = new PodiumProcess(
                dir, "watch", "round", "--since=2000-01-01", "--kafka", environment.get("PODIUM_KAFKA"))) {
            awaitFeed(records -> records.values().stream()
                    .anyMatch(record -> record.get("final").asBoolean()));
            send("game.races", race.formatted(4, "ann", 100));

            // A consumer that starts again gets the records again.
            for (int pass = 0; pass < 2; pass++) {
                feed().values().forEach(this::payPrizes);
            }
            feed().values().forEach(this::tellTheOvertaken);
            assertThat(paid).isEqualTo(Map.of(round + "/bo", 100, round + "/ann", 50));
            assertThat(told).containsExactly("ann");
            await().atMost(PodiumProcess.PATIENCE).until(() -> watch.out().contains("is final"));
            assertThat(watch.stop().endedWith(0).out())
                    .containsSubsequence(
                            "ann enters at 1",
                            "bo 2 → 1, ann 1 → 2",
                            "round " + round + " is final: 1. bo (11), 2. ann (9)");

            try (PodiumProcess raw = new PodiumProcess(
                    dir,
                    "watch",
                    "round",
                    "--since=2000-01-01",
                    "--json",
                    "--entity=__GLOBAL__",
                    "--kafka",
                    environment.get("PODIUM_KAFKA"))) {
                await().atMost(PodiumProcess.PATIENCE).until(() -> raw.out().contains("\"final\":true"));
                assertThat(raw.stop().endedWith(0).out().lines().map(line -> Json.read(line, JsonNode.class)))
                        .containsExactlyElementsOf(feed().values());
            }
            assertThat(podium("status", "--wait"))
                    .containsPattern("has found the row that it looks up; one tried \"(ann|bo)\"");
            assertThat(podium("explain", "round", "--period", round, "--value=ann"))
                    .containsSubsequence(
                            "Counted: 1 event",
                            "Not counted: 1 event",
                            "100",
                            "after its period had closed",
                            "Total: 9. Redis has 9.");
        }
        send(
                "game.players",
                "{'name': 'ann', 'guild': 'owls'}",
                "{'name': 'bo', 'guild': 'owls'}",
                "{'name': 'bo', 'guild': 'foxes'}");
        assertThat(podium("status", "--wait")).doesNotContain("looks up");
        assertThat(Files.readString(dir.resolve("podium-data/podium.log")))
                .contains("the row that it looks up")
                .doesNotContain("one tried");
        assertThat(podium("explain", "guilds", "--value=owls"))
                .contains("Counted: 2 events", "Total: 109. Redis has 109.");
        assertThat(podium("verify")).contains("Redis agrees");

        podium("hide", "member.guild=owls");
        podium("status", "--wait");
        assertThat(podium("explain", "guilds", "--value=owls")).contains("Counted: 0 events", "hidden or erased");
    }

    @Test
    void whatComesAfterARollupsCloseIsExplainedAsAnAdjustmentAndScraped() throws Exception {
        send("game.bets", "{'player': 'ann', 'stake': 7, 'at': '2020-01-05'}");
        podium("status", "--wait");

        JsonNode account = Json.read(
                podium("explain", "stakes", "--entity=ann", "--from=2020-01-01", "--to=2020-02-01", "--json"),
                JsonNode.class);

        assertThat(account.get("counted")).isEmpty();
        assertThat(account.get("adjustments").findValuesAsText("amount")).containsExactly("7");
        assertThat(List.of(account.get("total").asText(), account.get("redis").asText()))
                .containsOnly("0");
        await().atMost(PodiumProcess.PATIENCE).untilAsserted(() -> {
            try (InputStream metrics =
                    URI.create("http://127.0.0.1:" + port + "/metrics").toURL().openStream()) {
                assertThat(new String(metrics.readAllBytes(), UTF_8))
                        .containsPattern("podium_late_events.*name=\"stakes\".* 1.0");
            }
        });
    }

    @Test
    void rejectedEventsAreListedAndExportedOnceAndCountWhenMended() throws Exception {
        Properties client = KafkaOptions.plain(environment.get("PODIUM_KAFKA"));
        try (KafkaProducer<byte[], byte[]> producer =
                        new KafkaProducer<>(client, new ByteArraySerializer(), new ByteArraySerializer());
                TopicTail rejected = new TopicTail(client, "podium.rejected")) {
            for (String event : List.of(
                    "{'fee': 3,\n 'who': 'cy'}",
                    "{'fee': 'five', 'player': 'cy'}",
                    "{'fee': 7, 'player': 'cy', 'kind': 'gift'}",
                    "\0\1binary",
                    "{'player': 'José', 'fee': 1}",
                    "{'note': '" + "long ".repeat(60_000) + "'}")) {
                producer.send(new ProducerRecord<>(
                                "game.fees", event.replace('\'', '"').getBytes(ISO_8859_1)))
                        .get();
            }
            podium("status", "--wait");
            // A job that is restored writes some again.
            List<byte[]> written = new ArrayList<>();
            rejected.seek(Instant.EPOCH);
            rejected.readToEnd(record -> written.add(record.value()));
            for (byte[] again : written) {
                producer.send(new ProducerRecord<>("podium.rejected", again)).get();
            }
        }

        assertThat(podium("rejected"))
                .contains("game.fees: 2 events: player is missing", "game.fees: 1 event: fee is not a number");
        assertThat(podium("rejected", "--since=2200-01-01")).contains("No event was rejected");
        assertThat(podium("explain", "fees", "--value=cy"))
                .contains(
                        "Not counted: 3 events",
                        "its kind does not pass ranges",
                        "fee is not a number",
                        "Total: no row");
        assertThat(Outcome.podium(environment, "rejected", "--table=feez").refusal(1))
                .contains("They are of game.fees");
        Path export = dir.resolve("mend.jsonl");
        assertThat(podium("rejected", "--export", export))
                .contains(
                        "Wrote 2 events",
                        "1 event of which only the start was kept",
                        "2 events in Avro, Protobuf or other bytes");
        send("game.fees", Files.readString(export).replace("who", "player").replace("five", "5"));
        podium("status", "--wait");
        assertThat(podium("top", "fees")).containsIgnoringWhitespaces("1 cy 8");
    }

    private void tellTheOvertaken(JsonNode record) {
        for (JsonNode move : record.get("moves")) {
            JsonNode from = move.get("from");
            JsonNode to = move.get("to");
            if (!from.isNull() && (to.isNull() || to.asInt() > from.asInt())) {
                tell(move.get("value").asText());
            }
        }
    }

    private void payPrizes(JsonNode record) {
        if (record.get("final").asBoolean()) {
            for (JsonNode row : record.get("top")) {
                String payment =
                        record.get("period").asText() + "/" + row.get("value").asText();
                payUnlessPaid(payment, 100 / row.get("place").asInt());
            }
        }
    }

    private void tell(String player) {
        told.add(player);
    }

    private void payUnlessPaid(String payment, int prize) {
        paid.putIfAbsent(payment, prize);
    }

    private static void awaitFeed(Predicate<Map<Long, JsonNode>> condition) {
        await().atMost(PodiumProcess.PATIENCE).until(FeedCommandsTest::feed, condition);
    }

    /** By offset. */
    private static Map<Long, JsonNode> feed() {
        Map<Long, JsonNode> records = new TreeMap<>();
        try (TopicTail tail = new TopicTail(KafkaOptions.plain(environment.get("PODIUM_KAFKA")), "podium.moves")) {
            tail.seek(Instant.EPOCH);
            tail.readToEnd(record ->
                    records.put(record.offset(), Json.read(new String(record.value(), UTF_8), JsonNode.class)));
        }
        return records;
    }

    private static void send(String table, String... events) throws IOException {
        podium(
                "send",
                "--table",
                table,
                Files.writeString(
                        dir.resolve("events.jsonl"), String.join("\n", events).replace('\'', '"')));
    }

    private static String podium(Object... words) {
        return Outcome.podium(environment, words).endedWith(0).out();
    }
}
