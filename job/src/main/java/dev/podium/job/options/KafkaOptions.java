package dev.podium.job.options;

import dev.podium.core.declaration.Declarations;
import dev.podium.core.declaration.Table;
import dev.podium.formats.schemas.Schemas;
import dev.podium.kafka.Topics;
import java.io.IOException;
import java.io.Reader;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.Properties;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** Which Kafka to use, and how to reach it. */
public final class KafkaOptions {
    public static final String SERVERS = "bootstrap.servers";

    @Spec
    private CommandSpec spec;

    @Option(
            names = "--kafka",
            paramLabel = "HOST:PORT",
            description = "Kafka's bootstrap servers. Or set PODIUM_KAFKA.")
    private @Nullable String servers;

    @Option(
            names = "--kafka-config",
            paramLabel = "FILE",
            description = "Kafka client properties, as for SASL or TLS. Or set PODIUM_KAFKA_CONFIG.")
    private @Nullable Path file;

    @Option(
            names = "--topic-prefix",
            paramLabel = "PREFIX",
            description = "How Podium's own topics are named (default: podium.). Or set PODIUM_TOPIC_PREFIX.")
    private String topicPrefix = Topics.DEFAULT_PREFIX;

    @Option(
            names = "--schema-registry",
            paramLabel = "URL",
            description = "Where the schemas of Avro and Protobuf records are. Or set PODIUM_SCHEMA_REGISTRY.")
    private @Nullable String registry;

    /** The client properties. Empty if neither the option nor the file names any servers. */
    public Optional<Properties> client() {
        Properties client = read();
        return client.containsKey(SERVERS) ? Optional.of(client) : Optional.empty();
    }

    /** The client properties, with these servers unless others are named. */
    public Properties clientOr(String fallback) {
        Properties client = read();
        client.putIfAbsent(SERVERS, fallback);
        return client;
    }

    /** The client properties for servers that need no others. */
    public static Properties plain(String servers) {
        Properties client = new Properties();
        client.setProperty(SERVERS, servers);
        return client;
    }

    /** For reading the tables' topics. */
    public Schemas schemas(Declarations declarations) {
        return schemas(declarations.tables());
    }

    public Schemas schemas(List<Table> tables) {
        try {
            return Schemas.of(tables, registry);
        } catch (IllegalArgumentException unusable) {
            throw CommandFailure.wrongUsage(String.valueOf(unusable.getMessage()));
        }
    }

    public Topics topics() {
        if (!topicPrefix.matches("[\\w.-]{0,200}")) {
            throw CommandFailure.wrongUsage(
                    "--topic-prefix may have up to 200 letters, digits, dots, hyphens and underscores.");
        }
        return new Topics(topicPrefix);
    }

    private Properties read() {
        Properties client = new Properties();
        if (file != null) {
            try (Reader text = Files.newBufferedReader(file)) {
                client.load(text);
            } catch (IOException | IllegalArgumentException unreadable) {
                throw CommandFailure.wrongUsage("--kafka-config " + file + " cannot be read: "
                        + (unreadable instanceof NoSuchFileException ? "no such file" : unreadable));
            }
        }
        if (servers != null) {
            if (!servers.matches("[^,@]+:\\d{1,5}(,[^,@]+:\\d{1,5})*")) {
                throw CommandFailure.wrongUsage(
                        "--kafka (or PODIUM_KAFKA) must be HOST:PORT, or several joined by commas.");
            }
            Object filed = client.setProperty(SERVERS, servers);
            if (filed != null
                    && !parts(filed.toString()).equals(parts(servers))
                    && isTyped("--kafka-config")
                    && !isTyped("--kafka")) {
                throw CommandFailure.wrongUsage(
                        "--kafka-config and PODIUM_KAFKA name different servers. Unset the variable, or choose with --kafka.");
            }
        }
        return client;
    }

    private static List<String> parts(String servers) {
        return Stream.of(servers.split(",")).map(String::strip).sorted().toList();
    }

    private boolean isTyped(String option) {
        return !spec.findOption(option).originalStringValues().isEmpty();
    }
}
