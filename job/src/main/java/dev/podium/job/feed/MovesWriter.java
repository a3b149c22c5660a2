package dev.podium.job.feed;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.podium.kafka.Announcement;
import dev.podium.kafka.TopicTail;
import dev.podium.kafka.client.KafkaClients;
import dev.podium.sink.link.Refusal;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.Properties;
import org.apache.flink.util.function.BiConsumerWithException;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.errors.AuthorizationException;
import org.apache.kafka.common.errors.RecordTooLargeException;
import org.apache.kafka.common.errors.TimeoutException;
import org.apache.kafka.common.header.Header;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Writes the feed's records to its topic, in order. While Kafka is down it fills a bounded buffer, and then waits.
 *
 * <p>Records are written at once and not with a checkpoint, so after a restore the topic may be ahead of the state.
 */
final class MovesWriter implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(MovesWriter.class);
    private static final String UNLIMITED = Integer.toString(Integer.MAX_VALUE);

    /** For clocks that differ, if the broker sets the records' timestamps. */
    private static final Duration SKEW = Duration.ofMinutes(1);

    /** The header that has {@link Announced#fields}. */
    private static final String FIELDS = "podium.fields";

    private final Properties client;
    private final String topic;
    private final Producer<byte[], byte[]> producer;
    private volatile @Nullable Exception failure;

    MovesWriter(Properties client, String topic) {
        this.client = client;
        this.topic = topic;
        this.producer = KafkaClients.producer(KafkaClients.settings(
                Map.of(
                        ProducerConfig.LINGER_MS_CONFIG,
                        "50",
                        ProducerConfig.BATCH_SIZE_CONFIG,
                        Integer.toString(256 << 10)),
                client,
                Map.of(
                        ProducerConfig.CLIENT_ID_CONFIG,
                        "",
                        ProducerConfig.MAX_REQUEST_SIZE_CONFIG,
                        Integer.toString(2 * Announcement.MOST_BYTES),
                        ProducerConfig.MAX_BLOCK_MS_CONFIG,
                        UNLIMITED,
                        ProducerConfig.DELIVERY_TIMEOUT_MS_CONFIG,
                        UNLIMITED,
                        ProducerConfig.RETRIES_CONFIG,
                        UNLIMITED)));
    }

    /** Hands on the records from an instant on with their {@link Announced#fields}, and maybe earlier ones. It waits for Kafka. */
    void readSince(long instant, BiConsumerWithException<Announcement, Long, IOException> action) throws IOException {
        while (true) {
            try (TopicTail tail = new TopicTail(client, topic)) {
                tail.seek(Instant.ofEpochMilli(instant).minus(SKEW));
                tail.readToEnd(record -> {
                    Announcement read = Announcement.parse(record.value());
                    if (read != null) {
                        Header fields = record.headers().lastHeader(FIELDS);
                        action.accept(
                                read,
                                fields == null
                                        ? 0
                                        : ByteBuffer.wrap(fields.value()).getLong());
                    }
                });
                return;
            } catch (TimeoutException down) {
                LOG.warn("Waiting for Kafka to read {}: {}", topic, down.getMessage());
            } catch (AuthorizationException denied) {
                throw refusal(denied);
            }
        }
    }

    @SuppressWarnings("FutureReturnValueIgnored") // The callback keeps a failure.
    void write(String key, String json, long fields) {
        check();
        ProducerRecord<byte[], byte[]> record = new ProducerRecord<>(topic, key.getBytes(UTF_8), json.getBytes(UTF_8));
        record.headers()
                .add(FIELDS, ByteBuffer.allocate(Long.BYTES).putLong(fields).array());
        producer.send(record, (written, cause) -> {
            if (cause != null) {
                failure = cause;
            }
        });
    }

    /** Returns when Kafka has every record. */
    void flush() {
        producer.flush();
        check();
    }

    private void check() {
        Exception cause = failure;
        if (cause instanceof RecordTooLargeException) {
            throw new Refusal("A record of the feed is too large for " + topic
                    + ". Set that topic's max.message.bytes to " + Announcement.MOST_BYTES + ", and resume the job.");
        }
        if (cause != null) {
            throw cause instanceof AuthorizationException denied
                    ? refusal(denied)
                    : new KafkaException("A record of the feed was not written to " + topic, cause);
        }
    }

    private Refusal refusal(AuthorizationException denied) {
        return new Refusal("Kafka does not let this user read and write " + topic + " (" + denied.getMessage()
                + "). Give it the ACLs that docs/guides/security.md lists.");
    }

    @Override
    public void close() {
        boolean interrupted = Thread.interrupted();
        producer.close(Duration.ZERO);
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
    }
}
