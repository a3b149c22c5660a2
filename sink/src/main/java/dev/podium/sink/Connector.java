package dev.podium.sink;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.lettuce.core.ClientOptions;
import io.lettuce.core.RedisClient;
import io.lettuce.core.RedisException;
import io.lettuce.core.RedisURI;
import io.lettuce.core.SocketOptions;
import io.lettuce.core.TimeoutOptions;
import io.lettuce.core.api.StatefulRedisConnection;
import io.lettuce.core.cluster.RedisClusterURIUtil;
import io.lettuce.core.cluster.models.partitions.ClusterPartitionParser;
import io.lettuce.core.cluster.models.partitions.RedisClusterNode;
import io.lettuce.core.resource.ClientResources;
import io.netty.resolver.DefaultAddressResolverGroup;
import java.net.URI;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/** Finds the masters behind a URI: standalone, by Sentinel, or of a Cluster. */
final class Connector implements AutoCloseable {
    static final Duration TIMEOUT = Duration.ofSeconds(10);

    private final List<RedisURI> given;
    private final RedisClient client;

    /** The Cluster's nodes as last seen, so that the given ones need not stay up. */
    private List<RedisURI> known = List.of();

    Connector(String uri) {
        this.given = parse(uri);
        this.client = RedisClient.create(ClientResources.builder()
                .addressResolverGroup(DefaultAddressResolverGroup.INSTANCE)
                .build());
        client.setOptions(ClientOptions.builder()
                .autoReconnect(false)
                .timeoutOptions(TimeoutOptions.create())
                .socketOptions(SocketOptions.builder()
                        .connectTimeout(TIMEOUT)
                        .keepAlive(true)
                        .build())
                .build());
    }

    /** One URI for each host that it lists. The error does not repeat the text, which may hold a password. */
    static List<RedisURI> parse(String uri) {
        try {
            return uri.contains("-sentinel://") || uri.contains("socket://")
                    ? List.of(RedisURI.create(uri))
                    : RedisClusterURIUtil.toRedisURIs(URI.create(uri));
        } catch (IllegalArgumentException | IllegalStateException malformed) {
            throw new IllegalArgumentException(
                    "the Redis URI is malformed; write it as redis://[[user:]password@]host:port");
        }
    }

    Masters connect(String name) {
        RedisException failure = null;
        for (RedisURI seed : Stream.concat(given.stream(), known.stream()).toList()) {
            try {
                return connect(seed, name);
            } catch (RedisException unusable) {
                failure = requireNonNullElse(failure, unusable);
            }
        }
        throw requireNonNull(failure);
    }

    private Masters connect(RedisURI seed, String name) {
        List<Masters.Master> opened = new ArrayList<>();
        try {
            Masters.Master first = new Masters.Master(open(seed, name), List.of());
            opened.add(first);
            if (!"1".equals(first.info().get("cluster_enabled"))) {
                return new Masters(opened);
            }
            List<RedisClusterNode> nodes =
                    List.copyOf(ClusterPartitionParser.parse(first.sync().clusterNodes()));
            opened.remove(0).connection().close();
            known = nodes.stream().map(node -> address(seed, node)).toList();
            for (RedisClusterNode node : nodes) {
                if (!node.getSlots().isEmpty()) {
                    opened.add(new Masters.Master(open(address(seed, node), name), node.getSlots()));
                }
            }
            if (opened.isEmpty()) {
                throw new RedisException("the Cluster has no master with slots");
            }
            return new Masters(opened);
        } catch (RuntimeException failure) {
            new Masters(opened).close();
            throw failure;
        }
    }

    private StatefulRedisConnection<String, String> open(RedisURI uri, String name) {
        uri.setClientName(name);
        uri.setTimeout(TIMEOUT);
        uri.getSentinels().forEach(sentinel -> sentinel.setTimeout(TIMEOUT));
        return client.connect(uri);
    }

    /** A node that has met no other does not know its own address. */
    private static RedisURI address(RedisURI seed, RedisClusterNode node) {
        RedisURI own = node.getUri();
        return own == null
                ? seed
                : RedisURI.builder(seed)
                        .withHost(own.getHost())
                        .withPort(own.getPort())
                        .build();
    }

    @Override
    public void close() {
        client.shutdownAsync(0, TIMEOUT.toSeconds(), TimeUnit.SECONDS)
                .exceptionally(stuck -> null)
                .join();
        client.getResources().shutdown(0, TIMEOUT.toSeconds(), TimeUnit.SECONDS).awaitUninterruptibly();
    }
}
