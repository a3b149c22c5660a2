package dev.podium.cli;

import static dev.podium.cli.DocumentedUsers.redisUri;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.podium.cli.commands.HttpApi;
import dev.podium.cli.runtime.LocalFlink;
import dev.podium.core.declaration.Declarations;
import dev.podium.job.plan.Clock;
import dev.podium.job.plan.Consent;
import dev.podium.job.plan.Run;
import dev.podium.job.source.KafkaInput;
import dev.podium.kafka.TopicTail;
import dev.podium.kafka.Topics;
import dev.podium.local.LocalKafka;
import dev.podium.local.LocalRedisCluster;
import dev.podium.local.LocalRedisSentinel;
import dev.podium.local.RedisProcess;
import dev.podium.reader.Podium;
import dev.podium.server.ApiServer;
import dev.podium.sink.link.RedisTarget;
import io.lettuce.core.RedisClient;
import io.lettuce.core.api.sync.RedisCommands;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.function.Function;
import org.apache.flink.configuration.Configuration;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.common.acl.AccessControlEntry;
import org.apache.kafka.common.acl.AclBinding;
import org.apache.kafka.common.acl.AclOperation;
import org.apache.kafka.common.acl.AclPermissionType;
import org.apache.kafka.common.resource.PatternType;
import org.apache.kafka.common.resource.ResourcePattern;
import org.apache.kafka.common.resource.ResourceType;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The job, the server and the commands against each kind of Redis and a Kafka with TLS and SASL, all with the least ACLs. */
class SecuredServersTest {
    private static final Declarations DECLARATIONS = Declarations.read(Orders.DECLARATIONS);
    private static final Topics TOPICS = new Topics(Topics.DEFAULT_PREFIX);

    /** What Lettuce sends as it connects, and does without. */
    private static final String TRIED_IN_PASSING =
            ".* (client.setinfo|client.maint_notifications|cluster.myid)|server client.setname";

    private static LocalKafka kafka;
    private static Path operatorConfig;
    private static Orders orders;

    @TempDir
    Path dir;

    @BeforeAll
    static void startKafka(@TempDir Path shared) throws Exception {
        kafka = DocumentedUsers.startKafka(shared.resolve("kafka"), Map.of());
        operatorConfig = DocumentedUsers.kafkaConfig(shared, kafka, "operator");
        orders = new Orders(shared, operatorConfig);
        orders.send(1000);
    }

    @AfterAll
    static void stopKafka() {
        kafka.close();
    }

    @Test
    void clusterIsRefilledWhenOneMasterIsFlushed() throws Exception {
        try (LocalRedisCluster cluster = LocalRedisCluster.start(dir, DocumentedUsers.redisOptions());
                LocalFlink flink = startFlink()) {
            submit(flink, cluster.uri(), false);
            orders.assertRanked(redisUri(cluster.uri(), "server"));

            RedisProcess flushed = cluster.nodes().get(1);
            List<String> lost = asAdmin(flushed.uri(), redis -> redis.keys("topk.rank:*"));
            assertThat(lost).isNotEmpty();
            asAdmin(flushed.uri(), RedisCommands::flushall);

            orders.assertRanked(redisUri(cluster.uri(), "server"));
            orders.assertVerified(redisUri(cluster.uri(), "operator"));
            cluster.nodes().forEach(node -> assertNothingDenied(node.uri()));
        }
    }

    @Test
    void laggingReplicaIsMadeExactAfterASentinelFailover() throws Exception {
        try (LocalRedisSentinel servers = LocalRedisSentinel.start(dir, DocumentedUsers.redisOptions());
                LocalFlink flink = startFlink()) {
            submit(flink, servers.uri(), false);
            orders.assertRanked(redisUri(servers.uri(), "server"));
            servers.stallReplica();
            orders.send(1000);
            orders.assertRanked(redisUri(servers.uri(), "server"));

            servers.master().kill();

            orders.assertRanked(redisUri(servers.uri(), "server"));
            orders.assertVerified(redisUri(servers.uri(), "operator"));
        }
    }

    @Test
    void everyPartWorksOverTls() throws Exception {
        try (TlsRedis redis = TlsRedis.start(dir.resolve("redis"))) {
            Map<String, String> server = Map.of("PODIUM_REDIS", redisUri(redis.uri(), "server"));
            Map<String, String> operator = Map.of("PODIUM_REDIS", redisUri(redis.uri(), "operator"));
            asAdmin(redis.uri(), admin -> admin.zadd("topk.rank:{shop|purchases|ever|__GLOBAL__}", 1, "unowned"));
            try (LocalFlink flink = startFlink()) {
                submit(flink, redis.uri(), true);
                orders.assertRanked(server.get("PODIUM_REDIS"));
                writeThroughTheApi(server.get("PODIUM_REDIS"));
                Path broken = Files.writeString(dir.resolve("broken.jsonl"), "{\"id\": \"cut short\n");
                Outcome.podium("send", "-c", Orders.DECLARATIONS, "--kafka-config", operatorConfig, broken)
                        .endedWith(3);
                assertThat(Outcome.podium("rejected", "--kafka-config", operatorConfig)
                                .endedWith(0)
                                .out())
                        .contains("broken JSON");
                try (TopicTail feed = new TopicTail(DocumentedUsers.kafkaClient(kafka, "operator"), TOPICS.moves())) {
                    feed.seek(Instant.EPOCH);
                    await().atMost(PodiumProcess.PATIENCE)
                            .until(() -> feed.poll().iterator().hasNext());
                }
                Outcome.podium(operator, "republish").endedWith(0);
                Outcome.podium(server, "status", "--wait").endedWith(0);
            }
            orders.assertVerified(operator.get("PODIUM_REDIS"));
            Outcome.podium(server, "top", "ever").endedWith(0);
            Outcome.podium(operator, "drop", "ever", "--yes").endedWith(0);
            assertNothingDenied(redis.uri());

            assertThat(Outcome.podium(server, "drop", "week {*|", "--yes").refusal(1))
                    .contains("NOPERM")
                    .doesNotContain(DocumentedUsers.PASSWORD);
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        bootstrap.servers | localhost:PORT | SSL handshake failed
        sasl.jaas.config  | org.apache.kafka.common.security.plain.PlainLoginModule required username="job" password="guess"; | Invalid username or password
        """)
    void aKafkaWhoseCertificateNamesAnotherHostOrThatRefusesTheLoginIsNamedWithTheCause(
            String key, String value, String cause) throws Exception {
        Map<String, String> wrong = Map.of(key, value.replace("PORT", Integer.toString(kafka.port())));
        Properties client = DocumentedUsers.kafkaClient(kafka, "job");
        client.putAll(wrong);

        assertThatThrownBy(() -> KafkaInput.prepare(client, DECLARATIONS, TOPICS, "podium", "earliest"))
                .hasMessageContainingAll("Kafka at", cause)
                .hasMessageNotContainingAny(DocumentedUsers.PASSWORD, "guess");
    }

    @Test
    void aJobThatMayNotUseTheTopicOfHiddenValuesIsRefused() throws Exception {
        Topics restricted = new Topics("restricted.");
        try (Admin admin = Admin.create(DocumentedUsers.kafkaClient(kafka, "admin"))) {
            List<String> own = List.of(restricted.control(), restricted.rejected(), restricted.moves());
            admin.createAcls(own.stream()
                            .map(topic -> new AclBinding(
                                    new ResourcePattern(ResourceType.TOPIC, topic, PatternType.LITERAL),
                                    new AccessControlEntry("User:job", "*", AclOperation.ALL, AclPermissionType.ALLOW)))
                            .toList())
                    .all()
                    .get();
        }
        Properties client = DocumentedUsers.kafkaClient(kafka, "job");

        await().untilAsserted(() -> assertThatThrownBy(
                        () -> KafkaInput.prepare(client, DECLARATIONS, restricted, "podium", "earliest"))
                .hasMessageContainingAll(
                        "does not let the job create or read the topic restricted.hidden", "docs/guides/security.md"));
    }

    @Test
    void aJobThatMayNotSeeTheSettingsOfATopicOfEdgesIsRefused() throws Exception {
        Declarations unseen = Declarations.parse(
                "d.yaml", "tables: [{database: shop, table: unseen, schema: {type: MULTI_EDGE}, groups: [{topk: k}]}]");
        try (Admin admin = Admin.create(DocumentedUsers.kafkaClient(kafka, "admin"))) {
            admin.createTopics(List.of(new NewTopic("shop.unseen", 1, (short) 1)))
                    .all()
                    .get();
            admin.createAcls(List.of(new AclBinding(
                            new ResourcePattern(ResourceType.TOPIC, "shop.unseen", PatternType.LITERAL),
                            new AccessControlEntry("User:job", "*", AclOperation.READ, AclPermissionType.ALLOW))))
                    .all()
                    .get();
        }
        Properties client = DocumentedUsers.kafkaClient(kafka, "job");

        await().untilAsserted(() -> assertThatThrownBy(
                        () -> KafkaInput.prepare(client, unseen, TOPICS, "podium", "earliest"))
                .hasMessageContainingAll("see the settings of the topic shop.unseen", "docs/guides/security.md"));
    }

    /** The writes change no row. */
    private static void writeThroughTheApi(String uri) throws Exception {
        Map<String, String> items = Map.of("aggregate", """
            {"database": "shop", "table": "purchases", "type": "DELETE", "edge": {"id": "absent"}}\
            """, "hide", """
            {"field": "item", "value": "absent"}\
            """, "sweep", """
            {"type": "TOPK", "item": {"database": "shop", "table": "purchases", "topk": "ever", "topkDimensionValue": "x"}}\
            """);
        try (Podium reader = Podium.connect(uri);
                ApiServer api = HttpApi.on(HttpApi.LOOPBACK, 0, reader, Map.of())
                        .writes(DECLARATIONS, DocumentedUsers.kafkaClient(kafka, "server"), TOPICS)
                        .start()) {
            for (String route : items.keySet()) {
                HttpRequest request = HttpRequest.newBuilder(
                                URI.create("http://127.0.0.1:" + api.port() + "/aggregations/v1/" + route))
                        .header("Content-Type", "application/json")
                        .POST(HttpRequest.BodyPublishers.ofString("{\"items\": [" + items.get(route) + "]}"))
                        .build();
                assertThat(HttpClient.newHttpClient()
                                .send(request, HttpResponse.BodyHandlers.ofString())
                                .body())
                        .contains("\"status\":\"OK\"");
            }
        }
    }

    private LocalFlink startFlink() throws Exception {
        return LocalFlink.start(
                dir,
                Configuration.fromMap(Map.of(
                        "parallelism.default", "2",
                        "execution.checkpointing.interval", "300ms",
                        "restart-strategy.type", "none")));
    }

    private static void submit(LocalFlink flink, String uri, boolean replace) throws Exception {
        RedisTarget target = new RedisTarget(redisUri(uri, "job"), "podium", replace);
        flink.submit(
                "podium",
                KafkaInput.prepare(
                        DocumentedUsers.kafkaClient(kafka, "job"), DECLARATIONS, TOPICS, "podium", "earliest"),
                new Run(Run.newId(), DECLARATIONS, Clock.WALL, target, Consent.NONE, Duration.ofMillis(200)));
    }

    private static void assertNothingDenied(String uri) {
        List<Map<String, Object>> denied = asAdmin(uri, redis -> redis.aclLog(128));
        assertThat(denied)
                .map(entry -> entry.get("username") + " " + entry.get("object"))
                .allMatch(call -> call.matches(TRIED_IN_PASSING));
    }

    private static <T> T asAdmin(String uri, Function<RedisCommands<String, String>, T> call) {
        try (RedisClient client = RedisClient.create(uri)) {
            return call.apply(client.connect().sync());
        }
    }
}
