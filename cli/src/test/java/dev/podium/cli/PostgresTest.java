package dev.podium.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import dev.podium.cli.send.OrderedProducer;
import dev.podium.core.Json;
import dev.podium.local.Ports;
import dev.podium.reader.Podium;
import dev.podium.reader.Row;
import io.debezium.engine.ChangeEvent;
import io.debezium.engine.DebeziumEngine;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The example's declaration and connector settings, between a real PostgreSQL and a live job. */
class PostgresTest {
    private static final Path EXAMPLE = Outcome.HOME.resolve("examples/debezium");
    private static final String LARGE = "repeat('long name ', 300)";

    private final Map<String, String> environment = Map.of(
            "PODIUM_REDIS", "redis://127.0.0.1:" + Ports.free(),
            "PODIUM_KAFKA", "127.0.0.1:" + Ports.free(),
            "PODIUM_CONFIG", EXAMPLE.resolve("podium.yaml").toString());

    /** Whether deletes are dropped on the way, as compaction drops all but their tombstones. */
    private volatile boolean compacted;

    @Test
    void theRankingsAreWhatSqlSaysAfterEveryKindOfChange(@TempDir Path dir, @TempDir Path databaseDir)
            throws Exception {
        Properties kafka = new Properties();
        kafka.setProperty("bootstrap.servers", environment.get("PODIUM_KAFKA"));
        try (PodiumProcess up = up(dir);
                PostgresServer postgres = new PostgresServer(databaseDir);
                Connection connection = postgres.connect();
                Statement sql = connection.createStatement();
                OrderedProducer publisher = new OrderedProducer(kafka);
                Podium reader = Podium.connect(readyRedis(up));
                DebeziumEngine<ChangeEvent<String, String>> engine = DebeziumEngine.create(
                                io.debezium.engine.format.Json.class)
                        .using(connector(postgres))
                        .notifying(change -> forward(change, publisher))
                        .build()) {
            sql.execute("""
                CREATE TABLE orders (order_id bigint PRIMARY KEY, customer text, item text, quantity integer,
                    price numeric(10, 2), status text DEFAULT 'paid', ordered_at timestamptz,
                    version int NOT NULL DEFAULT 1);
                CREATE TABLE products (item text PRIMARY KEY, category text);
                    INSERT INTO products SELECT 'i' || n, 'k' || n % 4 FROM generate_series(0, 44) n;
                    ALTER TABLE orders ALTER item SET STORAGE EXTERNAL;
                INSERT INTO orders SELECT n, 'c' || n % 7, 'i' || n % 50, 1 + n % 3, n / 8.0, 'paid',
                    now() - (n % 20 + n % 11 / 10 * 40) * interval '1 day', 5 FROM generate_series(1, 400) n\
                """);
            new Thread(engine).start();
            awaitAgreement(reader, sql);

            for (String change : new String[] {
                "UPDATE orders SET quantity = quantity + 1, version = version + 1 WHERE order_id % 2 = 0",
                "UPDATE orders SET item = 'moved', version = 2 WHERE order_id % 13 = 0",
                "DELETE FROM orders WHERE order_id % 5 = 0",
                "UPDATE products SET category = 'k9' WHERE item LIKE 'i1%'",
                "INSERT INTO products VALUES ('moved', 'k1'), ('i47', 'new')",
                "DELETE FROM products WHERE item LIKE 'i2%'",
                "UPDATE products SET category = NULL WHERE item = 'i3'",
                "UPDATE products SET item = 'i48' WHERE item = 'i4'",
                "TRUNCATE products; INSERT INTO products SELECT 'i' || n, 'k' || n % 3 FROM generate_series(0, 30) n",
                "INSERT INTO orders VALUES (5, 'c', 'again', 1, 2, 'paid', now())",
                "UPDATE orders SET order_id = order_id + 1000, price = price + 1 WHERE order_id % 7 = 0",
                "UPDATE orders SET status = NULL WHERE order_id % 17 = 0",
                "UPDATE orders SET item = " + LARGE + " WHERE order_id IN (1, 2)",
                "UPDATE orders SET price = 99 WHERE order_id = 1",
                "UPDATE orders SET ordered_at = NULL WHERE order_id IN (2, 3)",
                "UPDATE orders SET ordered_at = now() WHERE order_id = 2",
                "INSERT INTO orders SELECT n, 'c', 'gone', 1, 1, 'paid', now() FROM generate_series(5000, 5050) n;"
                        + " TRUNCATE orders; INSERT INTO orders SELECT n, 'c', 'i' || n % 5, 1, n / 4.0, 'paid', now()"
                        + " FROM generate_series(1, 50) n"
            }) {
                List<Map<String, Double>> before = rankings(sql);
                sql.execute(change);
                assertThat(rankings(sql)).as(change).isNotEqualTo(before);
                awaitAgreement(reader, sql);
            }
            compacted = true;
            sql.execute("DELETE FROM orders WHERE order_id % 3 = 0");
            awaitAgreement(reader, sql);

            Outcome.podium(environment, "status", "--wait").endedWith(0);
            assertThat(Outcome.podium(environment, "verify").endedWith(0).out()).contains("Redis agrees");
        }
    }

    private PodiumProcess up(Path dir) throws IOException {
        return new PodiumProcess(
                dir,
                "up",
                "--config=" + environment.get("PODIUM_CONFIG"),
                "--port=" + Ports.free(),
                "--kafka-port=" + port("PODIUM_KAFKA"),
                "--redis-port=" + port("PODIUM_REDIS"),
                "--progress-interval=500ms",
                "-Dexecution.checkpointing.interval=500ms");
    }

    private String readyRedis(PodiumProcess up) throws IOException {
        up.awaitReady();
        return environment.get("PODIUM_REDIS");
    }

    private String port(String server) {
        return environment.get(server).replaceAll(".*:", "");
    }

    private static Properties connector(PostgresServer postgres) throws IOException {
        Properties settings = new Properties();
        Json.read(Files.readString(EXAMPLE.resolve("connector.json")), JsonNode.class)
                .get("config")
                .forEachEntry((key, value) -> settings.setProperty(key, value.asText()));
        settings.putAll(Map.of(
                "name", "test",
                "database.hostname", "127.0.0.1",
                "database.port", Integer.toString(postgres.port),
                "database.password", "",
                "database.dbname", "postgres",
                "offset.storage", "org.apache.kafka.connect.storage.MemoryOffsetBackingStore",
                "poll.interval.ms", "20",
                "record.processing.order", "ORDERED"));
        return settings;
    }

    private void forward(ChangeEvent<String, String> change, OrderedProducer publisher) {
        String value = change.value();
        if (!(compacted && value != null && value.contains("\"op\":\"d\""))) {
            publisher.publish(new ProducerRecord<>(
                    change.destination(),
                    change.key() == null ? null : change.key().getBytes(UTF_8),
                    value == null ? null : value.getBytes(UTF_8)));
        }
    }

    private static void awaitAgreement(Podium reader, Statement sql) throws SQLException {
        List<Map<String, Double>> wanted = rankings(sql);
        await().atMost(Duration.ofMinutes(1))
                .untilAsserted(() -> assertThat(Stream.of("best_sellers_30d", "best_categories_30d")
                                .map(name -> reader.ranking("store", "orders", name).top(100).rows().stream()
                                        .collect(Collectors.toMap(Row::value, Row::metric)))
                                .toList())
                        .isEqualTo(wanted));
    }

    private static List<Map<String, Double>> rankings(Statement sql) throws SQLException {
        return List.of(revenue(sql, "item"), revenue(sql, "category"));
    }

    /** No order is near the window's edge, so midnight changes nothing. */
    private static Map<String, Double> revenue(Statement sql, String by) throws SQLException {
        Map<String, Double> metrics = new HashMap<>();
        try (ResultSet rows = sql.executeQuery("""
            SELECT %1$s, sum(price * quantity) FROM orders LEFT JOIN products USING (item)
                WHERE status IN ('paid', 'shipped') AND ordered_at > now() - interval '29 days' AND %1$s IS NOT NULL GROUP BY %1$s
                """.formatted(by))) {
            while (rows.next()) {
                metrics.put(rows.getString(1), rows.getBigDecimal(2).doubleValue());
            }
        }
        return metrics;
    }
}
