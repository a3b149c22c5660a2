package dev.podium.local;

import static org.awaitility.Awaitility.await;

import java.nio.file.Path;
import java.time.Duration;
import java.util.List;

/** A master, its replica, and a Sentinel that fails over within a second or two of the master's end. */
public record LocalRedisSentinel(LocalRedis master, LocalRedis replica, LocalRedis sentinel) implements AutoCloseable {
    private static final Duration PATIENCE = Duration.ofSeconds(60);

    /** Starts the master and the replica with these options. */
    public static LocalRedisSentinel start(Path dir, String... options) {
        LocalRedis master = LocalRedis.start(dir.resolve("master"), 0, options);
        LocalRedis replica = LocalRedis.start(dir.resolve("replica"), 0, options);
        Resp.call(master, "CONFIG SET repl-diskless-sync no");
        Resp.call(replica, "REPLICAOF 127.0.0.1 " + master.port());
        await().atMost(PATIENCE).until(() -> Resp.call(replica, "INFO").contains("master_link_status:up"));
        LocalRedis sentinel = LocalRedis.startSentinel(
                dir.resolve("sentinel"),
                0,
                "sentinel monitor main 127.0.0.1 " + master.port() + " 1",
                "sentinel down-after-milliseconds main 1000",
                "sentinel failover-timeout main 3000");
        await().atMost(PATIENCE)
                .until(() -> Resp.call(sentinel, "SENTINEL REPLICAS main").contains("master-link-status\n$2\nok"));
        return new LocalRedisSentinel(master, replica, sentinel);
    }

    public String uri() {
        return "redis-sentinel://127.0.0.1:" + sentinel.port() + "#main";
    }

    /** Lets the replica catch up, and then cuts it off from the master. */
    public void stallReplica() {
        Resp.call(master, "SET stalled 1");
        await().atMost(PATIENCE)
                .until(() -> Resp.call(replica, "EXISTS stalled").equals(":1"));
        Resp.call(master, "ACL SETUSER default -psync -sync");
        Resp.call(master, "CLIENT KILL TYPE replica");
    }

    @Override
    public void close() {
        List.of(sentinel, replica, master).forEach(LocalRedis::kill);
    }
}
