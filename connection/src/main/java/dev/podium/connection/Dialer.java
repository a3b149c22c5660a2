package dev.podium.connection;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.podium.core.Causes;
import io.lettuce.core.ClientOptions;
import io.lettuce.core.RedisClient;
import io.lettuce.core.RedisCommandExecutionException;
import io.lettuce.core.RedisConnectionException;
import io.lettuce.core.RedisException;
import io.lettuce.core.RedisURI;
import io.lettuce.core.SocketOptions;
import io.lettuce.core.SslOptions;
import io.lettuce.core.TimeoutOptions;
import io.lettuce.core.api.StatefulRedisConnection;
import io.lettuce.core.cluster.ClusterClientOptions;
import io.lettuce.core.cluster.RedisClusterClient;
import io.lettuce.core.resource.ClientResources;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Finds what is behind an address: one server, given or named by Sentinel, or a Cluster. Its connections never
 * reconnect by themselves. One thread at a time uses it.
 */
public final class Dialer implements AutoCloseable {
    /**
     * Each Cluster as this process last saw it, so that the nodes in its URI need not stay up. It outlives every
     * connection, since a task that restarts has closed them all.
     */
    private static final Map<String, Cluster> KNOWN = new ConcurrentHashMap<>();

    /**
     * What Lettuce says in place of Redis's refusal, such as of a password, if that came before it began to listen. That is
     * rare even on a busy machine, so asking again finds the cause.
     */
    private static final String CAUSE_LOST = "RedisHandshakeHandler not registered";

    private static final int ATTEMPTS = 20;

    private final RedisAddress address;
    private final Duration timeout;
    private final ClientOptions options;
    private final ClientResources resources = SharedResources.hold();
    private final RedisClient client = RedisClient.create(resources);
    private final AtomicBoolean closed = new AtomicBoolean();

    /** A server to ask. If it is not in the URI, {@code known} is the Cluster in which it was seen. */
    private record Entrance(RedisURI uri, @Nullable Cluster known) {}

    /** The timeout is for connecting and for synchronous commands. The options may extend it to all. */
    public Dialer(RedisAddress address, Duration timeout, TimeoutOptions commands) {
        this.address = address;
        this.timeout = timeout;
        this.options = ClientOptions.builder()
                .autoReconnect(false)
                // The index speeds up taking commands out of the middle, which only a client that retries them does.
                .useHashIndexQueue(false)
                .timeoutOptions(commands)
                .socketOptions(SocketOptions.builder()
                        .connectTimeout(timeout)
                        .keepAlive(true)
                        .build())
                .build();
    }

    /**
     * Tries the servers in the URI and then the known nodes, until one of the functions can use what a server says.
     *
     * @param name for {@code CLIENT LIST}
     * @param single takes over a connection that has the address's database selected
     * @throws RedisException the first failure, if no server will do
     * @throws NoSuchDatabaseException if the address names a database that is not there
     */
    public <T> T dial(
            @Nullable String name,
            Function<StatefulRedisConnection<String, String>, T> single,
            Function<Cluster, T> clustered) {
        RedisException failure = null;
        for (Entrance entrance : entrances()) {
            try {
                return enter(entrance, name, single, clustered);
            } catch (RedisException unusable) {
                failure = requireNonNullElse(failure, unusable);
            }
        }
        throw requireNonNull(failure);
    }

    /** A connection to one node. */
    public StatefulRedisConnection<String, String> open(Cluster cluster, Cluster.Node node, String name) {
        return open(node.uri(address.seeds(timeout).get(0)), cluster.tls(), name);
    }

    /** A client that follows the Cluster by itself. Its caller shuts it down before this is closed. */
    public RedisClusterClient follow(Cluster cluster, ClusterClientOptions.Builder following) {
        List<RedisURI> given = address.seeds(timeout);
        Stream<RedisURI> seen = cluster.masters().stream().map(node -> node.uri(given.get(0)));
        RedisClusterClient follower = RedisClusterClient.create(
                resources, Stream.concat(given.stream(), seen).toList());
        follower.setOptions(following
                .timeoutOptions(options.getTimeoutOptions())
                .socketOptions(options.getSocketOptions())
                .sslOptions(cluster.tls())
                .build());
        return follower;
    }

    private List<Entrance> entrances() {
        List<RedisURI> given = address.seeds(timeout);
        List<Entrance> all = new ArrayList<>();
        given.forEach(seed -> all.add(new Entrance(seed, null)));
        Cluster known = KNOWN.get(address.toString());
        if (known != null) {
            known.nodes().forEach(node -> all.add(new Entrance(node.uri(given.get(0)), known)));
        }
        return all;
    }

    private <T> T enter(
            Entrance entrance,
            @Nullable String name,
            Function<StatefulRedisConnection<String, String>, T> single,
            Function<Cluster, T> clustered) {
        Cluster known = entrance.known;
        StatefulRedisConnection<String, String> connection =
                open(entrance.uri, known == null ? SslOptions.create() : known.tls(), name);
        Cluster cluster;
        try {
            if (known == null && !connection.sync().info("cluster").contains("cluster_enabled:1")) {
                select(connection);
                KNOWN.remove(address.toString());
                return single.apply(connection);
            }
            String host = known == null ? requireNonNullElse(entrance.uri.getHost(), "") : known.host();
            cluster = Cluster.parse(host, entrance.uri, connection.sync().clusterNodes());
        } catch (RuntimeException failure) {
            close(connection);
            throw failure;
        }
        close(connection);
        check(cluster, known);
        KNOWN.put(address.toString(), cluster);
        return clustered.apply(cluster);
    }

    private void select(StatefulRedisConnection<String, String> connection) {
        try {
            if (address.database() != 0) {
                connection.sync().select(address.database());
            }
        } catch (RedisCommandExecutionException refused) {
            throw String.valueOf(refused.getMessage()).contains("out of range")
                    ? new NoSuchDatabaseException(address.database(), "the server has fewer; name a lower one")
                    : refused;
        }
    }

    private void check(Cluster cluster, @Nullable Cluster known) {
        if (address.database() != 0) {
            throw new NoSuchDatabaseException(
                    address.database(),
                    "the server is part of a Cluster, which has only database 0; leave the number out");
        }
        if (known != null && !cluster.overlaps(known)) {
            throw new RedisException("a node's address has passed to another Cluster");
        }
        if (cluster.masters().isEmpty()) {
            throw new RedisException("the Cluster has no master with slots");
        }
    }

    private StatefulRedisConnection<String, String> open(RedisURI uri, SslOptions tls, @Nullable String name) {
        if (name != null) {
            uri.setClientName(name);
        }
        client.setOptions(options.mutate().sslOptions(tls).build());
        for (int attempt = 1; ; attempt++) {
            try {
                return client.connect(uri);
            } catch (RedisConnectionException failure) {
                if (attempt == ATTEMPTS
                        || !CAUSE_LOST.equals(Causes.root(failure).getMessage())) {
                    throw failure;
                }
            }
        }
    }

    /** Waits even in a thread that is interrupted, and does not mind a connection that is broken. */
    public static void close(StatefulRedisConnection<String, String> connection) {
        connection.closeAsync().exceptionally(alreadyBroken -> null).join();
    }

    @Override
    public void close() {
        if (!closed.getAndSet(true)) {
            client.shutdownAsync(0, timeout.toMillis(), TimeUnit.MILLISECONDS)
                    .exceptionally(stuck -> null)
                    .join();
            SharedResources.release(resources);
        }
    }
}
