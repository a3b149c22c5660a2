package dev.podium.job.source;

import dev.podium.core.Limits;
import dev.podium.core.declaration.Declarations;
import dev.podium.core.declaration.Table;
import dev.podium.formats.schemas.Schemas;
import dev.podium.job.internals.RestoringKafkaSource;
import dev.podium.kafka.Announcement;
import dev.podium.kafka.Topics;
import dev.podium.kafka.client.MissingTopics;
import dev.podium.kafka.client.OAuthHandler;
import java.time.Duration;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.flink.api.common.serialization.SimpleStringSchema;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.connector.sink2.Sink;
import org.apache.flink.connector.base.DeliveryGuarantee;
import org.apache.flink.connector.kafka.sink.KafkaRecordSerializationSchema;
import org.apache.flink.connector.kafka.sink.KafkaSink;
import org.apache.flink.connector.kafka.source.KafkaSource;
import org.apache.flink.connector.kafka.source.enumerator.initializer.OffsetsInitializer;
import org.apache.flink.connector.kafka.source.reader.deserializer.KafkaRecordDeserializationSchema;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.util.Collector;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.OffsetResetStrategy;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.config.TopicConfig;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;

/**
 * The tables' topics, the control topic and the topic of hidden values. Rejected events go to a topic of their own.
 *
 * <p>A client that gives up on Kafka restarts the job, and every start costs a resync. So they wait, whatever timeouts
 * their properties name.
 */
public final class KafkaInput implements Input {
    /** A rejected event's text can grow sixfold when it is escaped. */
    private static final int REJECTED_BYTES = 8 * Limits.REJECTED_TEXT_BYTES;

    /** The most that Kafka's clients take; as milliseconds, 24 days. */
    private static final String UNLIMITED = Integer.toString(Integer.MAX_VALUE);

    private static final Duration DISCOVERY_INTERVAL = Duration.ofSeconds(10);

    private final KafkaOffsets.Opening reading;
    private final Map<String, List<String>> tables;
    private final Topics own;
    private final String consumerGroup;
    private final HiddenInput hidden;

    private KafkaInput(
            KafkaOffsets.Opening reading,
            Map<String, List<String>> tables,
            Topics own,
            String consumerGroup,
            HiddenInput hidden) {
        this.hidden = hidden;
        this.reading = reading;
        this.tables = tables;
        this.own = own;
        this.consumerGroup = consumerGroup;
    }

    /**
     * Creates the topics that are missing, with the broker's defaults.
     *
     * @param client the client's properties, {@code bootstrap.servers} among them
     * @param start where a job without state begins: {@code earliest}, {@code latest} or an instant
     * @throws KafkaException with a message for people
     */
    public static KafkaInput prepare(
            Properties client,
            Declarations declarations,
            Schemas schemas,
            Topics own,
            String consumerGroup,
            String start) {
        Map<String, List<String>> tables = new LinkedHashMap<>();
        declarations
                .topics()
                .forEach((topic, served) ->
                        tables.put(topic, served.stream().map(Table::fullName).toList()));
        if (Stream.of(own.control(), own.hidden(), own.rejected(), own.moves()).anyMatch(tables::containsKey)) {
            throw new KafkaException("a table uses one of Podium's own topics, " + own.control() + ", " + own.hidden()
                    + ", " + own.rejected() + " or " + own.moves() + "; change its topic, or --topic-prefix");
        }
        List<String> read = Stream.concat(tables.keySet().stream(), Stream.of(own.control()))
                .toList();
        MissingTopics.create(
                client, Stream.concat(read.stream(), Stream.of(own.rejected())).toList());
        if (declarations.hasFeed()) {
            MissingTopics.create(
                    client,
                    List.of(own.moves()),
                    Map.of(TopicConfig.MAX_MESSAGE_BYTES_CONFIG, Integer.toString(Announcement.MOST_BYTES)));
        }
        declarations.tables().stream()
                .filter(table -> table.schema().hasIdentity())
                .map(Table::topic)
                .distinct()
                .forEach(topic -> requireVisibleSettings(client, topic));
        Map<String, Long> offsets =
                start.equals("earliest") ? Map.of() : FirstOffsets.settle(client, read, consumerGroup, start);
        // No offset is given for the hidden values, so they are read whatever the start.
        List<String> all = Stream.concat(read.stream(), Stream.of(own.hidden())).toList();
        return new KafkaInput(
                new KafkaOffsets.Opening(OAuthHandler.addedTo(client), all, offsets, schemas.waiting()),
                tables,
                own,
                consumerGroup,
                HiddenInput.prepare(client, own, declarations.tables()));
    }

    /** The running job asks for them. A missing ACL is better told of before it starts. */
    private static void requireVisibleSettings(Properties client, String topic) {
        try (InputOffsets log = new KafkaOffsets(client, List.of(topic))) {
            log.tombstoneRetention(topic);
        } catch (UnknownTopicOrPartitionException justCreated) {
            // Kafka checks the ACL first.
        }
    }

    /** As {@code prepare}, with no schema registry. */
    public static KafkaInput prepare(
            Properties client, Declarations declarations, Topics own, String consumerGroup, String start) {
        return prepare(client, declarations, Schemas.of(declarations.tables(), null), own, consumerGroup, start);
    }

    @Override
    public DataStream<Message> messages(StreamExecutionEnvironment env) {
        Duration interval = discoveryInterval();
        KafkaSource<Message> source = KafkaSource.<Message>builder()
                .setProperty(ConsumerConfig.MAX_POLL_RECORDS_CONFIG, "4000")
                // A fetch costs as much as a hundred events, and by default there is one for each batch of each
                // producer.
                .setProperty(ConsumerConfig.FETCH_MIN_BYTES_CONFIG, Integer.toString(128 << 10))
                .setProperty(ConsumerConfig.FETCH_MAX_WAIT_MS_CONFIG, "50")
                .setProperties(reading.client())
                .setProperty(RestoringKafkaSource.DISCOVERY_INTERVAL_MILLIS, Long.toString(interval.toMillis()))
                // The broker would make a deleted topic of hidden values anew, without compaction.
                .setProperty(ConsumerConfig.ALLOW_AUTO_CREATE_TOPICS_CONFIG, "false")
                .setProperty(ConsumerConfig.DEFAULT_API_TIMEOUT_MS_CONFIG, UNLIMITED)
                .setProperty(ConsumerConfig.ISOLATION_LEVEL_CONFIG, IsolationLevel.READ_COMMITTED.toString())
                .setGroupId(consumerGroup)
                .setClientIdPrefix(consumerGroup)
                .setKafkaSubscriber(new PartitionDiscovery(reading.topics(), interval))
                .setStartingOffsets(new StartingOffsets(reading.start()))
                .setDeserializer(new Unread())
                .build();
        return new RestoringKafkaSource<>(source, reading.topics(), Rewind::resume)
                .addTo(env, "Kafka", Message.TYPE)
                .uid("kafka");
    }

    /** Discovery cannot be turned off: it is also how a job that starts in an outage finds its partitions. */
    private Duration discoveryInterval() {
        long asked = Long.parseLong(reading.client().getProperty(RestoringKafkaSource.DISCOVERY_INTERVAL_MILLIS, "0"));
        return asked > 0 ? Duration.ofMillis(asked) : DISCOVERY_INTERVAL;
    }

    @Override
    public Map<String, List<String>> tables() {
        return tables;
    }

    @Override
    public Schemas schemas() {
        return reading.schemas();
    }

    @Override
    public Optional<String> controlTopic() {
        return Optional.of(own.control());
    }

    @Override
    public Optional<MovesOutput> moves() {
        return Optional.of(new MovesOutput(reading.client(), own.moves()));
    }

    @Override
    public HiddenInput hidden() {
        return hidden;
    }

    @Override
    public Sink<String> rejected() {
        return new RejectedTopicSink(KafkaSink.<String>builder()
                .setKafkaProducerConfig(reading.client())
                .setProperty(ProducerConfig.MAX_REQUEST_SIZE_CONFIG, Integer.toString(REJECTED_BYTES))
                .setProperty(ProducerConfig.COMPRESSION_TYPE_CONFIG, "gzip")
                .setProperty(ProducerConfig.MAX_BLOCK_MS_CONFIG, UNLIMITED)
                .setProperty(ProducerConfig.DELIVERY_TIMEOUT_MS_CONFIG, UNLIMITED)
                .setProperty(ProducerConfig.RETRIES_CONFIG, UNLIMITED)
                // For the reason at KafkaClients.IN_ORDER.
                .setProperty(ProducerConfig.MAX_IN_FLIGHT_REQUESTS_PER_CONNECTION, "1")
                .setDeliveryGuarantee(DeliveryGuarantee.AT_LEAST_ONCE)
                .setRecordSerializer(KafkaRecordSerializationSchema.builder()
                        .setTopic(own.rejected())
                        .setValueSerializationSchema(new SimpleStringSchema())
                        .build())
                .build());
    }

    @Override
    public Optional<InputOffsets.Opener> backlog() {
        return Optional.of(reading);
    }

    @Override
    public Optional<TopicPast> past() {
        return Optional.of(new TopicPast(reading.client(), !reading.start().isEmpty(), schemas()));
    }

    /** The given offsets, and the beginning of any other partition. A consumer group's offsets are never used. */
    private record StartingOffsets(Map<String, Long> given) implements OffsetsInitializer {
        @Override
        public Map<TopicPartition, Long> getPartitionOffsets(
                Collection<TopicPartition> partitions, PartitionOffsetsRetriever retriever) {
            return partitions.stream()
                    .collect(Collectors.toMap(
                            partition -> partition,
                            partition -> given.getOrDefault(
                                    KafkaOffsets.name(partition), RestoringKafkaSource.EARLIEST_OFFSET)));
        }

        @Override
        @SuppressWarnings("deprecation") // The connector's interface names the type.
        public OffsetResetStrategy getAutoOffsetResetStrategy() {
            return OffsetResetStrategy.EARLIEST;
        }
    }

    private static final class Unread implements KafkaRecordDeserializationSchema<Message> {
        private static final long serialVersionUID = 1L;

        @Override
        public void deserialize(ConsumerRecord<byte[], byte[]> record, Collector<Message> out) {
            out.collect(Message.of(record));
        }

        @Override
        public TypeInformation<Message> getProducedType() {
            return Message.TYPE;
        }
    }
}
