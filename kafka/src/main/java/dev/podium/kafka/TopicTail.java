package dev.podium.kafka;

import static java.util.stream.Collectors.toMap;

import dev.podium.kafka.client.KafkaClients;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.TimeoutException;
import org.jspecify.annotations.Nullable;

/** Reads the committed records of one of Podium's own topics, from an instant on. Failures are {@link KafkaException}s. */
public final class TopicTail implements AutoCloseable {
    private static final Duration POLL = Duration.ofMillis(200);
    private static final Duration PATIENCE = Duration.ofMinutes(1);

    private final Consumer<byte[], byte[]> consumer;
    private final String topic;
    private final Map<TopicPartition, Long> ends = new HashMap<>();

    public TopicTail(Map<?, ?> client, String topic) {
        this.topic = topic;
        this.consumer = KafkaClients.consumer(
                client,
                Map.of(
                        ConsumerConfig.CLIENT_ID_CONFIG,
                        "",
                        ConsumerConfig.FETCH_MIN_BYTES_CONFIG,
                        "1",
                        ConsumerConfig.FETCH_MAX_WAIT_MS_CONFIG,
                        "100"));
    }

    /** Goes to the first records with a timestamp from an instant on; with null, to the end. Returns false if there is no such topic. */
    public boolean seek(@Nullable Instant since) {
        List<TopicPartition> partitions = consumer.partitionsFor(topic, PATIENCE).stream()
                .map(partition -> new TopicPartition(topic, partition.partition()))
                .toList();
        if (partitions.isEmpty()) {
            return false;
        }
        consumer.assign(partitions);
        ends.putAll(consumer.endOffsets(partitions, PATIENCE));
        ends.forEach(consumer::seek);
        if (since != null) {
            consumer.offsetsForTimes(
                            partitions.stream()
                                    .collect(toMap(
                                            partition -> partition, partition -> Math.max(0, since.toEpochMilli()))),
                            PATIENCE)
                    .forEach((partition, first) -> {
                        if (first != null) {
                            consumer.seek(partition, first.offset());
                        }
                    });
        }
        return true;
    }

    /** Waits briefly for some records. */
    public Iterable<ConsumerRecord<byte[], byte[]>> poll() {
        return consumer.poll(POLL);
    }

    /** Hands on all that the topic had at the {@link #seek}, and maybe more. */
    public <E extends Exception> void readToEnd(Reader<E> reader) throws E {
        long deadline = System.nanoTime() + PATIENCE.toNanos();
        while (ends.entrySet().stream().anyMatch(end -> consumer.position(end.getKey(), PATIENCE) < end.getValue())) {
            for (ConsumerRecord<byte[], byte[]> record : poll()) {
                reader.read(record);
                deadline = System.nanoTime() + PATIENCE.toNanos();
            }
            if (System.nanoTime() - deadline > 0) {
                throw new TimeoutException("Kafka has sent nothing of " + topic + " for a minute");
            }
        }
    }

    /** Takes each record. */
    public interface Reader<E extends Exception> {
        void read(ConsumerRecord<byte[], byte[]> record) throws E;
    }

    @Override
    public void close() {
        KafkaClients.closeNow(consumer);
    }
}
