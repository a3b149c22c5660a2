package dev.podium.cli;

import dev.podium.kafka.Topics;
import dev.podium.kafka.hidden.HiddenTopic;
import dev.podium.local.LocalKafka;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.common.acl.AccessControlEntry;
import org.apache.kafka.common.acl.AclBinding;
import org.apache.kafka.common.acl.AclOperation;
import org.apache.kafka.common.acl.AclPermissionType;
import org.apache.kafka.common.resource.PatternType;
import org.apache.kafka.common.resource.ResourcePattern;
import org.apache.kafka.common.resource.ResourceType;

/** The users {@code job}, {@code server} and {@code operator}, with exactly the rights that docs/guides/security.md gives them. */
final class DocumentedUsers {
    static final String PASSWORD = "hunter2";

    private static final String LOGIN = "org.apache.kafka.common.security.plain.PlainLoginModule required"
            + " username=\"%s\" password=\"" + PASSWORD + "\"";

    private DocumentedUsers() {}

    /** Words for Redis's command line. */
    static String[] redisOptions(String... more) throws IOException {
        Stream<String> users = documented("ACL SETUSER (.*)")
                .map(line -> "--user " + line.group(1).replace("PASSWORD", PASSWORD))
                .flatMap(Pattern.compile(" ")::splitAsStream);
        return Stream.concat(Stream.of(more), users).toArray(String[]::new);
    }

    static String redisUri(String uri, String user) {
        return uri.replace("://", "://" + user + ":" + PASSWORD + "@");
    }

    /** A broker with TLS, SASL and ACLs, and any more settings. The table's topic has three partitions. */
    static LocalKafka startKafka(Path dir, Map<String, String> more) throws Exception {
        StringBuilder users = new StringBuilder(LOGIN.formatted("admin"));
        Stream.of("admin", "job", "server", "operator")
                .forEach(user -> users.append(" user_%s=\"%s\"".formatted(user, PASSWORD)));
        Map<String, String> settings = new HashMap<>(Map.of(
                "listener.security.protocol.map", "CLIENT:SASL_SSL,CONTROLLER:PLAINTEXT",
                "sasl.enabled.mechanisms", "PLAIN",
                "sasl.mechanism.inter.broker.protocol", "PLAIN",
                "listener.name.client.plain.sasl.jaas.config", users + ";",
                "authorizer.class.name", "org.apache.kafka.metadata.authorizer.StandardAuthorizer",
                // The controller's listener has no SASL.
                "super.users", "User:admin;User:ANONYMOUS"));
        settings.putAll(KafkaCertificate.presented());
        settings.putAll(KafkaCertificate.trusted());
        settings.putAll(more);
        LocalKafka kafka = LocalKafka.start(dir, 0, settings);
        try (Admin admin = Admin.create(kafkaClient(kafka, "admin"))) {
            admin.createAcls(acls()).all().get();
            admin.createTopics(List.of(HiddenTopic.definition(new Topics(Topics.DEFAULT_PREFIX).hidden(), 1)))
                    .all()
                    .get();
            admin.createTopics(Stream.of("shop.purchases", "podium.control", "podium.rejected", "podium.moves")
                            .map(name ->
                                    new NewTopic(name, Optional.of(name.startsWith("shop") ? 3 : 1), Optional.empty()))
                            .toList())
                    .all()
                    .get();
        }
        return kafka;
    }

    static Properties kafkaClient(LocalKafka kafka, String user) {
        Properties client = new Properties();
        client.setProperty("bootstrap.servers", kafka.bootstrap());
        client.setProperty("security.protocol", "SASL_SSL");
        client.putAll(KafkaCertificate.trusted());
        client.setProperty("sasl.mechanism", "PLAIN");
        client.setProperty("sasl.jaas.config", LOGIN.formatted(user) + ";");
        return client;
    }

    static Path kafkaConfig(Path dir, LocalKafka kafka, String user) throws IOException {
        return kafkaConfig(dir, kafka, user, Map.of());
    }

    static Path kafkaConfig(Path dir, LocalKafka kafka, String user, Map<String, String> changes) throws IOException {
        Properties client = kafkaClient(kafka, user);
        client.putAll(changes);
        Path file = Files.createTempFile(dir, user, ".properties");
        try (Writer text = Files.newBufferedWriter(file)) {
            client.store(text, null);
        }
        return file;
    }

    private static List<AclBinding> acls() throws IOException {
        return documented("\\| `(\\w+)` \\| (\\w+) \\| (topic|group) \\| `(.+?)` \\|.*")
                .map(row -> new AclBinding(
                        new ResourcePattern(ResourceType.fromString(row.group(3)), row.group(4), PatternType.LITERAL),
                        new AccessControlEntry(
                                "User:" + row.group(1),
                                "*",
                                AclOperation.fromString(row.group(2).replaceAll("\\B(?=[A-Z])", "_")),
                                AclPermissionType.ALLOW)))
                .toList();
    }

    private static Stream<MatchResult> documented(String line) throws IOException {
        return Pattern.compile("(?m)^" + line + "$")
                .matcher(Files.readString(Outcome.HOME.resolve("docs/guides/security.md")))
                .results();
    }
}
