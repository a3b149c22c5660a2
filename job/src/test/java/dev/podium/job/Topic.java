package dev.podium.job;

import dev.podium.kafka.client.KafkaClients;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.UUID;
import java.util.concurrent.Future;
import java.util.function.Predicate;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.apache.kafka.common.serialization.StringSerializer;

/** A topic of three partitions that no other test uses. */
final class Topic implements AutoCloseable {
    final String name;

    private final KafkaProducer<String, byte[]> producer = producer(Map.of());

    Topic() throws Exception {
        this("purchases-" + UUID.randomUUID());
    }

    Topic(String name) throws Exception {
        this.name = name;
        try (Admin admin = Admin.create(client())) {
            admin.createTopics(List.of(new NewTopic(name, 3, (short) 1).configs(Map.of("retention.ms", "-1"))))
                    .all()
                    .get();
        }
    }

    static Properties client() {
        Properties client = new Properties();
        client.put("bootstrap.servers", Servers.kafka().bootstrap());
        client.put("reconnect.backoff.max.ms", "200");
        return client;
    }

    static KafkaProducer<String, byte[]> producer(Map<String, String> more) {
        Properties client = client();
        client.putAll(KafkaClients.IN_ORDER);
        client.putAll(more);
        return new KafkaProducer<>(client, new StringSerializer(), new ByteArraySerializer());
    }

    /** Returns when Kafka has them. An edge's events share a partition; those with no id go to the first. */
    void send(List<PurchaseEvent> events) throws Exception {
        List<Future<RecordMetadata>> sent =
                events.stream().map(event -> producer.send(record(event))).toList();
        for (Future<RecordMetadata> acknowledged : sent) {
            acknowledged.get();
        }
    }

    void send(PurchaseEvent... events) throws Exception {
        send(List.of(events));
    }

    /** All to the first partition. */
    void sendInOrder(List<PurchaseEvent> events) throws Exception {
        for (PurchaseEvent event : events) {
            sendRaw(name, event.json());
        }
    }

    /** To the first partition, with this as the record's timestamp. */
    void sendAt(long timestamp, PurchaseEvent event) throws Exception {
        sendAt(timestamp, event.json());
    }

    void sendAt(long timestamp, byte[] message) throws Exception {
        producer.send(new ProducerRecord<>(name, 0, timestamp, null, message)).get();
    }

    void sendRaw(String topic, byte[] message) throws Exception {
        producer.send(new ProducerRecord<>(topic, 0, null, message)).get();
    }

    /** As retention does, in the first partition. */
    void deleteBefore(long offset) throws Exception {
        try (Admin admin = Admin.create(client())) {
            admin.deleteRecords(Map.of(new TopicPartition(name, 0), RecordsToDelete.beforeOffset(offset)))
                    .all()
                    .get();
        }
    }

    static void deleteAll(Predicate<String> named) throws Exception {
        try (Admin admin = Admin.create(client())) {
            admin.deleteTopics(admin.listTopics().names().get().stream()
                            .filter(named)
                            .toList())
                    .all()
                    .get();
        }
    }

    /** Deletes it and creates it again. Returns the new one. */
    Topic madeAnew() throws Exception {
        close();
        deleteAll(name::equals);
        return new Topic(name);
    }

    ProducerRecord<String, byte[]> record(PurchaseEvent event) {
        String id = event.fields().get(event.isProduct() ? "product" : "id");
        return new ProducerRecord<>(
                name,
                id == null ? Integer.valueOf(0) : null,
                event.reached() == 0 ? null : event.reached(),
                id,
                event.json());
    }

    @Override
    public void close() {
        producer.close();
    }
}
