package dev.podium.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.podium.core.Json;
import dev.podium.local.Ports;
import dev.podium.reader.Podium;
import dev.podium.reader.Row;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A data directory of release 1 resumes, and HTTP answers as that release did. */
class FormatOneUpTest {
    private static final Path STORED = Outcome.HOME.resolve("compatibility/format-1-up");

    /** These hold the wall clock's time, or sentences for people, so only their type is promised. */
    private static final Set<String> FREE = Set.of("now", "writtenAt", "timestamp", "message", "description");

    private final int port = Ports.free();
    private final int kafkaPort = Ports.free();
    private final int redisPort = Ports.free();
    private final String redis = "redis://127.0.0.1:" + redisPort;

    @TempDir
    Path dir;

    @Test
    void resumesGivesTheRecordedAnswersAndFiresItsTimers() throws Exception {
        // A job that found no state would start at the end, and count nothing.
        try (PodiumProcess up = up(STORED.resolve("podium.yaml"), "--start=latest")) {
            up.awaitReady();
            podium("status", "--wait");
            assertThat(Files.readAllLines(STORED.resolve("http.jsonl")))
                    .hasSize(25)
                    .allSatisfy(line -> replay(Json.read(line, JsonNode.class)));

            send("shop.purchases", """
                    {"user": "bob", "item": "tea", "category": "drink", "price": 1, "at": "2026-03-09T00:00:00Z"}
                    """);
            try (Podium reader = Podium.connect(redis)) {
                assertThat(reader.ranking("shop", "purchases", "week")
                                .where("category", "drink")
                                .of("ann")
                                .top(9)
                                .rows())
                        .containsExactly(
                                new Row(1, "사과", 1, Map.of("brand", "\"q\""), null),
                                new Row(2, "tea", 0.1, Map.of("brand", "Vale"), null));
                assertThat(reader.ranking("shop", "orders", "sold").top(9).rows())
                        .extracting(Row::value)
                        .containsExactly("pot", "mug", "fig", "jam");
            }
            // The stored rows have version 5, which a key-only delete fills with the column's default.
            send("shop.orders", """
    {"op": "d", "before": {"id": 3, "version": 1}, "after": null}
    {"op": "u", "after": {"id": 4, "version": 1, "item": "__debezium_unavailable_value", "price": "20", "at": "2026-03-08T00:00:00Z"}}
    """);
            Path unreadable = Files.writeString(dir.resolve("bad.jsonl"), "{\"op\": \"u\", \"after\": {\"id\": 2}}");
            Outcome.podium(environment(), "send", "--table", "shop.orders", unreadable)
                    .endedWith(3);
            podium("status", "--wait");
            try (Podium reader = Podium.connect(redis)) {
                assertThat(reader.ranking("shop", "orders", "sold").top(9).rows())
                        .containsExactly(
                                new Row(1, "mug", 20, Map.of(), null),
                                new Row(2, "pot", 13, Map.of("brand", "of pot"), null));
            }
            assertThat(podium("verify").out()).contains("Redis agrees");
            up.stop().endedWith(0);
        }
    }

    @Test
    void backfillsNewAndChangedRankingsOnBothKindsOfTable() throws Exception {
        Path changed = Files.writeString(
                dir.resolve("changed.yaml"),
                Files.readString(STORED.resolve("podium.yaml"))
                                .replace(
                                        "{topk: items, entity: user, dimension: item}",
                                        "{topk: items, entity: __GLOBAL__, dimension: category}")
                        + "            - {topk: versions, entity: __GLOBAL__, dimension: version}\n");
        try (PodiumProcess up = up(changed, "--backfill");
                Podium reader = Podium.connect(redisOf(up))) {
            await().atMost(PodiumProcess.PATIENCE)
                    .untilAsserted(() -> assertThat(reader.declared()).allMatch(declared -> declared.asOf() != null));

            assertThat(reader.ranking("shop", "orders", "versions").top(9).rows())
                    .containsExactly(new Row(1, "5", 31, Map.of(), null));
            assertThat(reader.ranking("shop", "purchases", "items").top(9).rows())
                    .extracting(Row::value)
                    .contains("drink");
            assertThat(podium("verify", "--config=" + changed).out()).contains("Redis agrees");
        }
    }

    private String redisOf(PodiumProcess up) throws IOException {
        up.awaitReady();
        return redis;
    }

    private PodiumProcess up(Path declarations, String option) throws IOException {
        return new PodiumProcess(
                dir,
                "up",
                "--config=" + declarations,
                "--data-dir=" + unpack(),
                "--port=" + port,
                "--kafka-port=" + kafkaPort,
                "--redis-port=" + redisPort,
                "--clock=event",
                option,
                "--progress-interval=500ms",
                "-Dexecution.checkpointing.interval=500ms");
    }

    private Path unpack() throws IOException {
        Path data = dir.toRealPath().resolve("data");
        try (FileSystem zip = FileSystems.newFileSystem(STORED.resolve("data.zip"));
                Stream<Path> entries = Files.walk(zip.getPath("/"))) {
            for (Path entry : entries.toList()) {
                Files.copy(entry, data.resolve(entry.toString().substring(1)));
            }
        }
        // Its one checkpoint refers to no other file, so only the manifest ties it to the place where it was made.
        Path manifest = data.resolve("podium-data.json");
        ObjectNode moved =
                Json.read(Files.readString(manifest), ObjectNode.class).put("path", data.toString());
        Files.writeString(manifest, moved.toString());
        return data;
    }

    private void replay(JsonNode recorded) throws IOException, InterruptedException {
        JsonNode body = recorded.get("body");
        HttpRequest request = HttpRequest.newBuilder(URI.create(
                        "http://127.0.0.1:" + port + recorded.get("path").asText()))
                .header("Content-Type", "application/json")
                .method(
                        recorded.get("method").asText(),
                        HttpRequest.BodyPublishers.ofString(body.isNull() ? "" : body.toString()))
                .build();
        HttpResponse<String> answer = HttpClient.newHttpClient().send(request, HttpResponse.BodyHandlers.ofString());
        assertThat(answer.statusCode()).isEqualTo(recorded.get("status").asInt());
        assertHolds(Json.read(answer.body(), JsonNode.class), recorded.get("answer"), "answer");
    }

    /** An object may have gained keys. */
    private static void assertHolds(JsonNode now, JsonNode then, String place) {
        assertThat(now.getNodeType()).as(place).isEqualTo(then.getNodeType());
        if (FREE.contains(place.substring(place.lastIndexOf('.') + 1))) {
            return;
        }
        if (then.isObject()) {
            then.forEachEntry((key, value) -> assertHolds(now.path(key), value, place + "." + key));
        } else if (then.isArray()) {
            assertThat(now.size()).as(place).isEqualTo(then.size());
            for (int i = 0; i < then.size(); i++) {
                assertHolds(now.get(i), then.get(i), place + "." + i);
            }
        } else {
            assertThat(now.toString()).as(place).isEqualTo(then.toString());
        }
    }

    private void send(String table, String events) throws IOException {
        podium("send", "--table", table, Files.writeString(dir.resolve("more.jsonl"), events));
        podium("status", "--wait");
    }

    private Outcome podium(Object... words) {
        return Outcome.podium(environment(), words).endedWith(0);
    }

    private Map<String, String> environment() {
        return Map.of(
                "PODIUM_REDIS",
                redis,
                "PODIUM_KAFKA",
                "127.0.0.1:" + kafkaPort,
                "PODIUM_CONFIG",
                STORED.resolve("podium.yaml").toString());
    }
}
