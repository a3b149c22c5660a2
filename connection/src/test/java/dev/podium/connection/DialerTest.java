package dev.podium.connection;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.podium.local.LocalRedisCluster;
import dev.podium.local.Ports;
import dev.podium.local.RedisProcess;
import io.lettuce.core.RedisException;
import io.lettuce.core.TimeoutOptions;
import io.lettuce.core.api.StatefulRedisConnection;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DialerTest {
    @TempDir
    Path dir;

    @Test
    void aLaterDialerFindsTheClusterWithoutItsSeedButTakesNoStrangerAtANodesAddress() {
        try (LocalRedisCluster cluster = LocalRedisCluster.start(dir)) {
            List<RedisProcess> nodes = cluster.nodes();
            assertThat(masters(cluster.uri())).isEqualTo(3);

            nodes.get(0).kill();
            assertThat(masters(cluster.uri())).isEqualTo(3);

            cluster.close();
            try (RedisProcess single = RedisProcess.start(
                            dir.resolve("single"), nodes.get(1).port());
                    RedisProcess other = RedisProcess.start(
                            dir.resolve("other"),
                            nodes.get(2).port(),
                            "--cluster-enabled",
                            "yes",
                            "--cluster-port",
                            "" + Ports.free())) {
                other.call("CLUSTER ADDSLOTSRANGE 0 16383");
                assertThat(List.of(masters(single.uri()), masters(other.uri()))).containsExactly(0, 1);

                assertThatThrownBy(() -> masters(cluster.uri()))
                        .isInstanceOf(RedisException.class)
                        .hasMessageContaining(Integer.toString(nodes.get(0).port()));
            }
        }
    }

    @Test
    void aNewProcessGetsPastADeadNodeIfTheUriListsAnother() {
        try (LocalRedisCluster cluster = LocalRedisCluster.start(dir)) {
            cluster.nodes().get(0).kill();

            assertThat(masters(cluster.uri() + ",127.0.0.1:"
                            + cluster.nodes().get(1).port()))
                    .isEqualTo(3);
        }
    }

    @Test
    void dialersShareTheirThreadsUntilTheLastIsClosed() {
        try (RedisProcess redis = RedisProcess.start(dir, 0)) {
            List<Dialer> dialers =
                    Stream.generate(() -> dialer(redis.uri())).limit(5).toList();
            List<StatefulRedisConnection<String, String>> connections = dialers.stream()
                    .map(dialer -> dialer.dial(null, connection -> connection, cluster -> null))
                    .toList();
            assertThat(connections.stream()
                            .map(StatefulRedisConnection::getResources)
                            .distinct())
                    .hasSize(1);

            dialers.subList(1, 5).forEach(Dialer::close);
            dialers.get(1).close();
            assertThat(connections.get(0).sync().ping()).isEqualTo("PONG");
            assertThat(lettuceThreads()).isPositive();

            dialers.get(0).close();
            await().until(() -> lettuceThreads() == 0);
            assertThat(masters(redis.uri())).isZero();
        }
    }

    @Test
    void aRefusedPasswordIsNamedHoweverFastRedisAnswers() {
        try (RedisProcess redis = RedisProcess.start(dir, 0, "--user", "job", "on", ">right");
                Dialer dialer = dialer(redis.uri().replace("//", "//job:wrong@"))) {
            for (int attempt = 0; attempt < 300; attempt++) {
                assertThatThrownBy(() -> dialer.dial(null, connection -> 0, cluster -> 0))
                        .rootCause()
                        .hasMessageContaining("WRONGPASS");
            }
        }
    }

    @Test
    void aConnectionWithAPasswordTakesItsFirstCommand() {
        try (RedisProcess redis = RedisProcess.start(dir, 0, "--user", "job", "on", ">right", "+@all");
                Dialer dialer = dialer(redis.uri().replace("//", "//job:right@"))) {
            for (int attempt = 0; attempt < 1000; attempt++) {
                StatefulRedisConnection<String, String> made = dialer.dial(null, single -> single, cluster -> null);
                assertThat(made.sync().ping()).isEqualTo("PONG");
                Dialer.close(made);
            }
        }
    }

    private static long lettuceThreads() {
        return Thread.getAllStackTraces().keySet().stream()
                .filter(thread -> thread.getName().startsWith("lettuce-"))
                .count();
    }

    /** 0 for a server that is no part of a Cluster. */
    private static int masters(String uri) {
        try (Dialer dialer = dialer(uri)) {
            return dialer.dial(
                    null, connection -> 0, cluster -> cluster.masters().size());
        }
    }

    private static Dialer dialer(String uri) {
        return new Dialer(RedisAddress.parse(uri), Duration.ofSeconds(10), TimeoutOptions.create());
    }
}
