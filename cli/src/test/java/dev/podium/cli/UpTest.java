package dev.podium.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.podium.local.Ports;
import io.lettuce.core.RedisClient;
import java.io.IOException;
import java.net.ConnectException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.CleanupMode;
import org.junit.jupiter.api.io.TempDir;

class UpTest {
    private final int port = Ports.free();
    private final int kafkaPort = Ports.free();
    private final int redisPort = Ports.free();
    private final String redis = "redis://127.0.0.1:" + redisPort;
    private final String kafka = "127.0.0.1:" + kafkaPort;

    /** After a failure it has the logs and the output of each process. */
    @TempDir(cleanup = CleanupMode.ON_SUCCESS)
    Path dir;

    @Test
    void resumesAfterAKillAndStopsCleanly() throws Exception {
        Path data = dir.resolve("my data");
        List<ProcessHandle> children;
        try (PodiumProcess first = up(data, 1, "earliest").awaitReady()) {
            send(300);
            podium("status", "--wait").endedWith(0);
            assertThat(podium("top", "top_items", "--entity", "ann").out()).containsPattern("apple +300\n");
            assertThat(podium("up", "--data-dir", data).refusal(1)).contains("Another podium up");
            send(200);
            children = first.descendants();
        }
        awaitEnd(children);

        // A job that found no state would start at the end, and count nothing.
        try (PodiumProcess second = up(data, 2, "latest").awaitReady()) {
            podium("status", "--wait").endedWith(0);
            assertThat(get("topks/top_items?entity=ann")).contains("\"metric\":500");
            deleteRecordsBefore(300);
            assertThat(podium("verify").endedWith(1).out()).contains("no longer reaches back");
            assertThat(data.resolve("checkpoints").toFile().list()).containsExactlyInAnyOrder("start-2");

            try (RedisClient client = RedisClient.create(redis)) {
                client.connect().sync().zadd("topk.rank:{shop|purchases|top_items|ann}", 1, "apple");
            }
            podium("republish").endedWith(0);
            await().atMost(PodiumProcess.PATIENCE)
                    .until(() -> get("topks/top_items?entity=ann").contains("\"metric\":500"));

            children = second.descendants();
            assertThat(second.stop().endedWith(0).err()).contains("Resuming").doesNotContain("No last checkpoint");
        }
        awaitEnd(children);
        assertThat(data.resolve("podium.log")).content(UTF_8).contains("Completed checkpoint");
        assertThat(data.resolve("scratch")).doesNotExist();
    }

    @Test
    void killBeforeTheFirstCheckpointLosesNothingUnderStartLatestAndABrokerThatFailsIsNamed() throws Exception {
        Path data = dir.resolve("data");
        List<ProcessHandle> children;
        try (PodiumProcess first = up(data, 1, "latest")) {
            // The API takes writes some seconds before the first checkpoint.
            await().atMost(PodiumProcess.PATIENCE)
                    .ignoreException(ConnectException.class)
                    .until(() -> call("/health/live", HttpRequest.newBuilder()).contains("UP"));
            String item = "{'edge': {'source': 'ann', 'target': 'apple', 'properties': {'user': 'ann', 'item': 'apple',"
                    + " 'quantity': 7, 'price': 1, 'at': '" + Instant.now() + "'}}}";
            HttpRequest.Builder write = HttpRequest.newBuilder()
                    .header("Content-Type", "application/json")
                    .POST(HttpRequest.BodyPublishers.ofString(("{'items': [" + item + "]}").replace('\'', '"')));
            assertThat(call("/aggregations/v1/aggregate", write)).contains("\"status\":\"OK\"");
            children = first.descendants();
        }
        awaitEnd(children);

        try (PodiumProcess second = up(data, 1, "latest")) {
            second.awaitReady();
            podium("status", "--wait").endedWith(0);
            assertThat(get("topks/top_items?entity=ann")).contains("\"metric\":7");

            Files.move(data.resolve("kafka"), data.resolve("gone"));
            assertThat(second.awaitEnd().endedWith(1).err()).contains("Kafka has failed", "podium.log");
        }
    }

    @Test
    void demoAgreesWithARecountOfItsTopicAndKeepsNothing() throws Exception {
        int flinkPort = Ports.free();
        Path declared = Outcome.HOME.resolve("examples/demo/podium.yaml");
        try (PodiumProcess demo = new PodiumProcess(
                dir,
                "demo",
                "--port",
                port,
                "--kafka-port",
                kafkaPort,
                "--redis-port",
                redisPort,
                "--flink-port",
                flinkPort,
                "--rate",
                0)) {
            demo.awaitReady();
            podium("status", "--wait").endedWith(0);
            assertThat(podium("verify", "-c", declared).endedWith(0).out())
                    .contains("Recounted 20,030 events, of which 0 are rejected", "Redis agrees")
                    .containsPattern("top_purchased_1y: [1-9]")
                    .containsPattern("top_suppliers: [1-9]")
                    .containsPattern("weekly_spenders: [1-9]")
                    .doesNotContain("moving");
            assertThat(podium("top", "weekly_spenders", "--period", "now-1")
                            .endedWith(0)
                            .out())
                    .containsPattern("1 +u\\d+");

            Path broken = Files.writeString(dir.resolve("broken.jsonl"), "{\"user\": \"cut short\n");
            assertThat(podium("send", broken).refusal(3)).contains("the topic podium.rejected");
            podium("status", "--wait").endedWith(0);
            assertThat(podium("status", "--json").out()).contains("\"rejected\":1,");
            assertThat(demo.stop().endedWith(0).out())
                    .contains("Flink  http://127.0.0.1:" + flinkPort, "podium watch minute_race --kafka " + kafka);
        }
        assertThat(dir.resolve("tmp")).isEmptyDirectory();
    }

    private PodiumProcess up(Path data, int parallelism, String start) throws IOException {
        return new PodiumProcess(
                dir,
                "up",
                "--config=" + Outcome.SHOP,
                "--data-dir=" + data,
                "--port=" + port,
                "--kafka-port=" + kafkaPort,
                "--redis-port=" + redisPort,
                "--parallelism=" + parallelism,
                "--start=" + start,
                "--progress-interval=500ms",
                "-Dexecution.checkpointing.interval=500ms");
    }

    private Outcome podium(Object... words) {
        return Outcome.podium(
                Map.of("PODIUM_REDIS", redis, "PODIUM_KAFKA", kafka, "PODIUM_CONFIG", Outcome.SHOP.toString()), words);
    }

    private void send(int apples) throws IOException {
        String event =
                "{\"user\":\"ann\",\"item\":\"apple\",\"quantity\":1,\"price\":1,\"at\":\"" + Instant.now() + "\"}";
        Path file = Files.write(
                dir.resolve("events.jsonl"),
                IntStream.range(0, apples).mapToObj(i -> event).toList());
        assertThat(podium("send", file).endedWith(0).out()).contains(apples + " counted");
    }

    private void deleteRecordsBefore(long offset) throws Exception {
        try (Admin admin = Admin.create(Map.of("bootstrap.servers", kafka))) {
            admin.deleteRecords(Map.of(new TopicPartition("shop.purchases", 0), RecordsToDelete.beforeOffset(offset)))
                    .all()
                    .get();
        }
    }

    private String get(String read) throws IOException, InterruptedException {
        return call("/aggregations/v1/databases/shop/tables/purchases/" + read, HttpRequest.newBuilder());
    }

    private String call(String path, HttpRequest.Builder request) throws IOException, InterruptedException {
        URI uri = URI.create("http://127.0.0.1:" + port + path);
        return HttpClient.newHttpClient()
                .send(request.uri(uri).build(), HttpResponse.BodyHandlers.ofString())
                .body();
    }

    private static void awaitEnd(List<ProcessHandle> children) {
        assertThat(children).isNotEmpty();
        // A process that has ended has no command, even while it waits to be reaped.
        await().until(() ->
                children.stream().allMatch(child -> child.info().command().isEmpty()));
    }
}
