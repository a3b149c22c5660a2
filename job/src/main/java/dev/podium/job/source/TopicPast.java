package dev.podium.job.source;

import static java.util.Objects.requireNonNull;

import dev.podium.core.declaration.Table;
import dev.podium.formats.messages.EventParser;
import dev.podium.formats.schemas.Schemas;
import dev.podium.kafka.client.KafkaClients;
import dev.podium.kafka.client.KafkaWait;
import java.io.Serializable;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.consumer.OffsetOutOfRangeException;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.TimeoutException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** What the topics hold from before now, for a second reading beside the source's. Failures are {@link KafkaException}s. */
public final class TopicPast implements Serializable {
    private static final long serialVersionUID = 1L;
    private static final Duration TIMEOUT = Duration.ofSeconds(30);
    private static final Logger LOG = LoggerFactory.getLogger(TopicPast.class);

    /** How many neighbouring events tell the time at one place of a partition, since some are late. */
    public static final int SAMPLE = 15;

    private final Properties client;
    private final boolean startsLater;
    private final Schemas schemas;

    /** One partition's records: from {@code start}, up to but without {@code end}. */
    public record Extent(long start, long end) {}

    public TopicPast(Properties client, boolean startsLater, Schemas schemas) {
        this.schemas = schemas;
        this.client = client;
        this.startsLater = startsLater;
    }

    /** Whether a job without state has been asked to leave out older records. */
    public boolean startsLater() {
        return startsLater;
    }

    /** For the records of the tables' one topic. */
    public EventParser parser(List<Table> tables) {
        return EventParser.ofTopic(tables, schemas);
    }

    /** The logs of some topics as they are now. */
    public InputOffsets logs(List<String> topics) {
        return new KafkaOffsets(client, topics);
    }

    /** Whether a compacted topic may have dropped tombstones that were written after an instant. */
    public boolean mayLackTombstonesSince(String topic, long instant) {
        return KafkaWait.until(
                () -> {
                    try (InputOffsets logs = logs(List.of(topic))) {
                        return System.currentTimeMillis() - instant
                                > logs.tombstoneRetention(topic).orElse(Long.MAX_VALUE);
                    }
                },
                LOG::warn);
    }

    /** By partition. It waits for as long as Kafka is down. */
    public List<Extent> extents(String topic) {
        return ask(consumer -> {
            List<TopicPartition> partitions = IntStream.range(
                            0, consumer.partitionsFor(topic, TIMEOUT).size())
                    .mapToObj(number -> new TopicPartition(topic, number))
                    .toList();
            if (partitions.isEmpty()) {
                throw new KafkaException("Kafka does not list the topic " + topic);
            }
            Map<TopicPartition, Long> starts = consumer.beginningOffsets(partitions, TIMEOUT);
            Map<TopicPartition, Long> ends = consumer.endOffsets(partitions, TIMEOUT);
            return partitions.stream()
                    .map(partition ->
                            new Extent(requireNonNull(starts.get(partition)), requireNonNull(ends.get(partition))))
                    .toList();
        });
    }

    /** The first few records from an offset on. It waits for as long as Kafka is down. */
    public List<Message> sampleFrom(String partition, long offset) {
        return ask(consumer -> sample(consumer, KafkaOffsets.parse(partition), offset, Long.MAX_VALUE));
    }

    /** The same of the last few before an offset. */
    public List<Message> sampleBefore(String partition, long offset) {
        return ask(consumer -> sample(consumer, KafkaOffsets.parse(partition), Math.max(0, offset - SAMPLE), offset));
    }

    private <T> T ask(Function<Consumer<byte[], byte[]>, T> question) {
        return KafkaWait.until(
                () -> {
                    try (Consumer<byte[], byte[]> consumer = KafkaOffsets.probe(client)) {
                        return question.apply(consumer);
                    }
                },
                LOG::warn);
    }

    private static List<Message> sample(
            Consumer<byte[], byte[]> consumer, TopicPartition partition, long from, long before) {
        long end = Math.min(
                before,
                requireNonNull(consumer.endOffsets(List.of(partition), TIMEOUT).get(partition)));
        consumer.assign(List.of(partition));
        consumer.seek(partition, from);
        List<Message> found = new ArrayList<>();
        Instant deadline = Instant.now().plus(TIMEOUT);
        while (found.size() < SAMPLE && consumer.position(partition, TIMEOUT) < end) {
            if (Instant.now().isAfter(deadline)) {
                throw new TimeoutException("Kafka sends nothing of " + partition);
            }
            consumer.poll(Duration.ofMillis(100)).forEach(record -> found.add(Message.of(record)));
        }
        return found.stream()
                .filter(message -> message.offset() < end)
                .limit(SAMPLE)
                .toList();
    }

    /** Reads one partition from an offset, up to but without another. */
    public Range read(String topic, int partition, long from, long end) {
        return new Range(
                KafkaOffsets.consumer(
                        client,
                        Map.of(
                                ConsumerConfig.AUTO_OFFSET_RESET_CONFIG,
                                "none",
                                ConsumerConfig.MAX_POLL_RECORDS_CONFIG,
                                "2000")),
                new TopicPartition(topic, partition),
                from,
                end);
    }

    /** It never waits for Kafka. */
    public static final class Range implements AutoCloseable {
        private final Consumer<byte[], byte[]> consumer;
        private final TopicPartition partition;
        private final long end;
        private Iterator<ConsumerRecord<byte[], byte[]>> fetched = Collections.emptyIterator();
        private long position;

        /** After what has been fetched, which may end in transaction markers or aborted records. */
        private long fetchedTo;

        private Range(Consumer<byte[], byte[]> consumer, TopicPartition partition, long from, long end) {
            this.consumer = consumer;
            this.partition = partition;
            this.end = end;
            consumer.assign(List.of(partition));
            seek(from);
        }

        /**
         * Null if there is none at the moment.
         *
         * @throws OffsetOutOfRangeException if the next has been deleted
         */
        public @Nullable Message next() {
            if (!fetched.hasNext()) {
                // An interceptor may have left the next offsets out.
                position = Math.max(position, fetchedTo);
                ConsumerRecords<byte[], byte[]> records = consumer.poll(Duration.ZERO);
                OffsetAndMetadata after = records.nextOffsets().get(partition);
                fetchedTo = after == null ? fetchedTo : after.offset();
                fetched = records.iterator();
                if (!fetched.hasNext()) {
                    return null;
                }
            }
            ConsumerRecord<byte[], byte[]> record = fetched.next();
            position = record.offset() + 1;
            return record.offset() < end ? Message.of(record) : null;
        }

        public void seek(long offset) {
            position = offset;
            fetchedTo = offset;
            consumer.seek(partition, offset);
        }

        /** The offset before which all has been given. */
        public long position() {
            return Math.min(position, end);
        }

        @Override
        public void close() {
            KafkaClients.closeNow(consumer);
        }
    }
}
