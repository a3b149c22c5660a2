package dev.podium.reader;

import static java.util.concurrent.CompletableFuture.completedFuture;

import io.lettuce.core.RedisChannelHandler;
import io.lettuce.core.api.StatefulConnection;
import io.lettuce.core.api.StatefulRedisConnection;
import io.lettuce.core.cluster.api.StatefulRedisClusterConnection;
import io.lettuce.core.cluster.api.async.RedisClusterAsyncCommands;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;

/** Opens connections to Redis. Only one thread at a time opens one. */
interface Connector {
    Link open();

    /** Names the server in a message, without credentials. */
    default String name() {
        return "Redis";
    }

    default void close() {}

    /** An open connection, to one server or to a Cluster. */
    record Link(
            StatefulConnection<String, String> connection,
            RedisClusterAsyncCommands<String, String> commands,
            boolean cluster) {
        static Link of(StatefulRedisConnection<String, String> connection, Duration timeout) {
            connection.setTimeout(timeout);
            return new Link(connection, connection.async(), false);
        }

        static Link of(StatefulRedisClusterConnection<String, String> connection, Duration timeout) {
            connection.setTimeout(timeout);
            return new Link(connection, connection.async(), true);
        }

        /** Lettuce logs a warning if a connection is closed twice. */
        synchronized CompletableFuture<Void> close() {
            return connection instanceof RedisChannelHandler<?, ?> handler && handler.isClosed()
                    ? completedFuture(null)
                    : connection.closeAsync();
        }
    }
}
