package dev.podium.local;

import static org.awaitility.Awaitility.await;

import java.nio.file.Path;
import java.time.Duration;
import java.util.List;

/** A master, its replica, and a Sentinel that fails over about five seconds after the master's end. */
public record LocalRedisSentinel(RedisProcess master, RedisProcess replica, RedisProcess sentinel)
        implements AutoCloseable {
    private static final Duration PATIENCE = Duration.ofSeconds(60);

    /** Starts the master and the replica with these options. */
    public static LocalRedisSentinel start(Path dir, String... options) {
        RedisProcess master = RedisProcess.start(dir.resolve("master"), 0, options);
        RedisProcess replica = RedisProcess.start(dir.resolve("replica"), 0, options);
        master.call("CONFIG SET repl-diskless-sync no");
        replica.call("REPLICAOF 127.0.0.1 " + master.port());
        await().atMost(PATIENCE).until(() -> replica.call("INFO").contains("master_link_status:up"));
        RedisProcess sentinel = RedisProcess.startSentinel(
                dir.resolve("sentinel"),
                0,
                "sentinel monitor main 127.0.0.1 " + master.port() + " 1",
                // Sentinel never promotes a replica that had been cut off for ten times as long.
                "sentinel down-after-milliseconds main 5000",
                "sentinel failover-timeout main 3000");
        await().atMost(PATIENCE)
                .until(() -> sentinel.call("SENTINEL REPLICAS main").contains("master-link-status\n$2\nok"));
        return new LocalRedisSentinel(master, replica, sentinel);
    }

    public String uri() {
        return "redis-sentinel://127.0.0.1:" + sentinel.port() + "#main";
    }

    /** Lets the replica catch up, and then cuts it off from the master. */
    public void stallReplica() {
        master.call("SET stalled 1");
        await().atMost(PATIENCE).until(() -> replica.call("EXISTS stalled").equals(":1"));
        master.call("ACL SETUSER default -psync -sync");
        master.call("CLIENT KILL TYPE replica");
    }

    @Override
    public void close() {
        List.of(sentinel, replica, master).forEach(RedisProcess::kill);
    }
}
