package dev.podium.kafka.client;

import dev.podium.core.Text;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Function;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.AdminClientConfig;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.errors.TimeoutException;
import org.apache.kafka.common.errors.TopicExistsException;

/** Creates the topics that Podium needs and the broker lacks. */
public final class MissingTopics {
    private static final Map<String, String> TIMEOUTS = Map.of(
            AdminClientConfig.DEFAULT_API_TIMEOUT_MS_CONFIG, "15000",
            AdminClientConfig.REQUEST_TIMEOUT_MS_CONFIG, "15000");

    private static final Duration SPREADING = Duration.ofSeconds(5);
    private static final Duration PAUSE = Duration.ofMillis(25);

    private MissingTopics() {}

    /** With the broker's defaults. Throws a {@link KafkaException} with a message for people. */
    public static void create(Properties client, List<String> topics) {
        create(client, topics, Map.of());
    }

    /** The same, with some settings of their own. */
    public static void create(Properties client, List<String> topics, Map<String, String> settings) {
        try (Admin admin = KafkaClients.admin(KafkaClients.settings(TIMEOUTS, client))) {
            Set<String> present = KafkaWait.answer(admin.listTopics().names(), failureTo("list its topics", client));
            for (String topic : topics) {
                if (!present.contains(topic)) {
                    create(
                            admin,
                            new NewTopic(topic, Optional.empty(), Optional.empty()).configs(settings),
                            failureTo("create the topic " + Text.quoted(topic), client));
                }
            }
        }
    }

    /** Throws what {@code explain} makes of the cause of a failure. */
    public static void create(Admin admin, NewTopic topic, Function<Throwable, RuntimeException> explain) {
        try {
            KafkaWait.answer(
                    admin.createTopics(List.of(topic)).all(),
                    cause -> cause instanceof TopicExistsException exists ? exists : explain.apply(cause));
        } catch (TopicExistsException meanwhile) {
            // A job or another command has just made it.
        }
        // The controller answers before the brokers have heard of it.
        long deadline = System.nanoTime() + SPREADING.toNanos();
        while (!KafkaWait.answer(admin.listTopics().names(), explain).contains(topic.name())
                && System.nanoTime() - deadline < 0) {
            LockSupport.parkNanos(PAUSE.toNanos());
        }
    }

    private static Function<Throwable, RuntimeException> failureTo(String action, Properties client) {
        String kafka = "Kafka at " + client.get(AdminClientConfig.BOOTSTRAP_SERVERS_CONFIG);
        return cause -> new KafkaException(
                cause instanceof TimeoutException
                        ? kafka + " does not answer"
                        : kafka + " would not " + action + ": " + cause.getMessage(),
                cause);
    }
}
