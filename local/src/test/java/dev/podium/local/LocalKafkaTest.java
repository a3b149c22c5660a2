package dev.podium.local;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.errors.SaslAuthenticationException;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.apache.kafka.common.serialization.StringSerializer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LocalKafkaTest {
    private static final String TOPIC = "events";
    private static final String LOGIN = "org.apache.kafka.common.security.plain.PlainLoginModule required ";

    @TempDir
    Path dir;

    @Test
    void resumesOnAnotherPortAfterItsJvmIsKilledAndAgainAfterAStop() throws Exception {
        try (ChildJvm child = new ChildJvm(Owner.class, System.getProperty("java.class.path"), dir, Ports.free())) {
            assertThat(child.pid()).isPositive();
        }
        try (LocalKafka kafka = LocalKafka.start(dir, 0)) {
            send(kafka, Map.of(), new ProducerRecord<>(TOPIC, "after the crash"));
            kafka.stop();
            assertThat(Ports.isFree(kafka.port())).isTrue();

            kafka.restart();

            assertThat(read(kafka, Map.of(), 2)).containsExactly("before the crash", "after the crash");
        }
    }

    @Test
    void commitsALargeRecordFromTheFarFutureAfterACrashWhileFormatting() throws Exception {
        Files.writeString(Files.createDirectories(dir.resolve("formatting")).resolve("meta.properties"), "vers");
        String large = "x".repeat(2 << 20);
        long future = Instant.parse("2199-01-01T00:00:00Z").toEpochMilli();
        try (LocalKafka kafka = LocalKafka.start(dir, 0);
                var producer = producer(kafka, Map.of("transactional.id", "test", "max.request.size", 3 << 20))) {
            producer.initTransactions();
            producer.beginTransaction();
            producer.send(new ProducerRecord<>(TOPIC, null, future, "key", large))
                    .get();
            producer.commitTransaction();

            assertThat(read(kafka, Map.of("isolation.level", "read_committed"), 1))
                    .map(String::length)
                    .containsExactly(large.length());
        }
    }

    @Test
    void extraPropertiesTurnOnSasl() throws Exception {
        Map<String, String> sasl = Map.of(
                "listener.security.protocol.map", "CLIENT:SASL_PLAINTEXT,CONTROLLER:PLAINTEXT",
                "sasl.enabled.mechanisms", "PLAIN",
                "sasl.mechanism.inter.broker.protocol", "PLAIN",
                "listener.name.client.plain.sasl.jaas.config",
                        LOGIN + "username=\"ann\" password=\"sesame\" user_ann=\"sesame\";");
        try (LocalKafka kafka = LocalKafka.start(dir, 0, sasl)) {
            send(kafka, login("sesame"), new ProducerRecord<>(TOPIC, "let in"));

            assertThatThrownBy(() -> send(kafka, login("wrong"), new ProducerRecord<>(TOPIC, "kept out")))
                    .hasCauseInstanceOf(SaslAuthenticationException.class);
        }
    }

    @Test
    void portInUseIsOneLine() throws Exception {
        try (ServerSocket taken = new ServerSocket(0, 1, Ports.loopback())) {
            assertThatThrownBy(() -> LocalKafka.start(dir, taken.getLocalPort()))
                    .isInstanceOf(LocalServerException.class)
                    .hasMessageStartingWith("Kafka cannot listen on port " + taken.getLocalPort())
                    .hasMessageNotContaining("\n");
        }
    }

    private static Map<String, Object> login(String password) {
        return Map.of(
                "security.protocol", "SASL_PLAINTEXT",
                "sasl.mechanism", "PLAIN",
                "sasl.jaas.config", LOGIN + "username=\"ann\" password=\"" + password + "\";");
    }

    private static KafkaProducer<String, String> producer(LocalKafka kafka, Map<String, Object> extra) {
        return new KafkaProducer<>(settings(kafka, extra), new StringSerializer(), new StringSerializer());
    }

    private static void send(LocalKafka kafka, Map<String, Object> extra, ProducerRecord<String, String> record)
            throws Exception {
        try (var producer = producer(kafka, extra)) {
            producer.send(record).get();
        }
    }

    private static List<String> read(LocalKafka kafka, Map<String, Object> extra, int count) {
        Map<String, Object> settings = settings(kafka, extra);
        settings.putAll(Map.of("group.id", "test", "auto.offset.reset", "earliest"));
        List<String> values = new ArrayList<>();
        try (var consumer = new KafkaConsumer<>(settings, new StringDeserializer(), new StringDeserializer())) {
            consumer.subscribe(List.of(TOPIC));
            await().atMost(Duration.ofMinutes(1)).pollInSameThread().until(() -> {
                consumer.poll(Duration.ofMillis(100)).forEach(record -> values.add(record.value()));
                return values.size() >= count;
            });
        }
        return values;
    }

    private static Map<String, Object> settings(LocalKafka kafka, Map<String, Object> extra) {
        Map<String, Object> settings = new HashMap<>(extra);
        settings.put("bootstrap.servers", kafka.bootstrap());
        return settings;
    }

    static final class Owner {
        private Owner() {}

        public static void main(String[] args) throws Exception {
            LocalKafka kafka = LocalKafka.start(Path.of(args[0]), Integer.parseInt(args[1]));
            send(kafka, Map.of(), new ProducerRecord<>(TOPIC, "before the crash"));
            ChildJvm.reportReadyAndWait();
        }
    }
}
