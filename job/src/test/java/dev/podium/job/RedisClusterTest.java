package dev.podium.job;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.podium.core.declaration.Declarations;
import dev.podium.core.layout.Keys;
import dev.podium.core.layout.Progress;
import dev.podium.job.plan.Clock;
import dev.podium.local.LocalRedisCluster;
import dev.podium.local.RedisProcess;
import io.lettuce.core.MigrateArgs;
import io.lettuce.core.RedisClient;
import io.lettuce.core.RedisURI;
import io.lettuce.core.api.sync.RedisCommands;
import io.lettuce.core.cluster.SlotHash;
import io.lettuce.core.cluster.api.sync.RedisClusterCommands;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.function.Consumer;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** The whole job on three masters with a replica each. Its URI names only the first master. */
class RedisClusterTest extends OnAFreshTopic {
    private final LocalRedisCluster cluster = LocalRedisCluster.startWithReplicas(Servers.folder("cluster"));
    private final List<RedisProcess> nodes = cluster.nodes();
    private final RedisClient client = RedisClient.create();
    private final List<PurchaseEvent> events = Shop.purchases(new Random(5), 1500).stream()
            .sorted(Comparator.comparingLong(PurchaseEvent::time))
            .toList();
    private Declarations declarations;
    private int sent;

    @AfterEach
    void stop() {
        client.shutdown();
        cluster.close();
    }

    @Test
    void eachMasterFailsOverAndStaysDeadAndThenATaskRestarts() throws Exception {
        try (LiveJob job = start()) {
            for (RedisProcess master : nodes.subList(0, 3)) {
                onCluster(redis -> {
                    for (int user = 0; user < 20; user++) {
                        redis.zadd(Shop.key("gaps", "nobody" + user), 1.0, "ghost");
                    }
                });
                send(150);
                master.kill();
                send(150);
                awaitExact(job);
            }
            assertThat(job.restarts()).isZero();

            job.failATask();
            send(150);
            awaitExact(job);
            assertThat(job.restarts()).isOne();
        }
    }

    @Test
    void slotsMoveWhileRowsAreWritten() throws Exception {
        try (LiveJob job = start()) {
            List<RedisCommands<String, String>> masters = nodes.subList(0, 3).stream()
                    .map(node -> client.connect(RedisURI.create(node.uri())).sync())
                    .toList();
            List<List<Integer>> slots = new ArrayList<>();
            // Podium's own keys, which sort first, and then some of rows.
            masters.forEach(master -> slots.add(master.keys("*").stream()
                    .sorted()
                    .map(key -> SlotHash.getSlot(key.getBytes(UTF_8)))
                    .distinct()
                    .limit(12)
                    .toList()));
            assertThat(slots).allSatisfy(own -> assertThat(own).hasSize(12));

            for (int from = 0; from < 3; from++) {
                for (int slot : slots.get(from)) {
                    move(slot, masters.get(from), masters.get((from + 1) % 3), nodes.get((from + 1) % 3));
                }
            }

            send(100);
            awaitExact(job);
            assertThat(job.restarts()).isZero();
        }
    }

    /** As {@code redis-cli --cluster reshard} does, with events before and after the keys go. */
    private void move(int slot, RedisCommands<String, String> from, RedisCommands<String, String> to, RedisProcess at)
            throws Exception {
        String target = to.clusterMyId();
        to.clusterSetSlotImporting(slot, from.clusterMyId());
        from.clusterSetSlotMigrating(slot, target);
        send(10);
        for (String key : from.clusterGetKeysInSlot(slot, 1000)) {
            from.migrate("127.0.0.1", at.port(), 0, 10_000, MigrateArgs.Builder.key(key));
            send(5);
        }
        to.clusterSetSlotNode(slot, target);
        from.clusterSetSlotNode(slot, target);
    }

    private LiveJob start() throws Exception {
        declarations = Shop.everything(topic.name, "IMMUTABLE_EDGE");
        LiveJob job = new LiveJob(Clock.EVENT);
        job.redisUri = cluster.uri();
        job.start(declarations, 2, null);
        send(300);
        awaitExact(job);
        return job;
    }

    private void send(int count) throws Exception {
        topic.send(events.subList(sent, sent + count));
        sent += count;
    }

    /** Redis has the rows of a recount, and an {@code asOf} that says so. */
    private void awaitExact(LiveJob job) {
        long now = events.get(sent - 1).time();
        View wanted = Recount.of(declarations, events.subList(0, sent), now);
        LiveJob.eventually()
                .pollInterval(Duration.ofMillis(500))
                .ignoreExceptions()
                .untilAsserted(() -> {
                    job.checkpoint();
                    onCluster(redis -> {
                        assertThat(View.of(redis).differencesFrom(wanted)).isEmpty();
                        assertThat(Progress.parse(redis.hget(Keys.PROGRESS, job.runId))
                                        .asOf())
                                .isEqualTo(now);
                    });
                });
    }

    private void onCluster(Consumer<RedisClusterCommands<String, String>> call) {
        FailingRedis.Cluster.onSurvivors(cluster, redis -> {
            call.accept(redis);
            return true;
        });
    }
}
