package dev.podium.reader;

import dev.podium.core.Text;
import io.lettuce.core.ClientOptions;
import io.lettuce.core.RedisClient;
import io.lettuce.core.RedisURI;
import io.lettuce.core.SocketOptions;
import io.lettuce.core.TimeoutOptions;
import io.lettuce.core.api.StatefulRedisConnection;
import io.lettuce.core.cluster.ClusterClientOptions;
import io.lettuce.core.cluster.ClusterTopologyRefreshOptions;
import io.lettuce.core.cluster.RedisClusterClient;
import io.lettuce.core.resource.ClientResources;
import io.lettuce.core.resource.Delay;
import io.netty.resolver.DefaultAddressResolverGroup;
import java.time.Duration;
import java.util.concurrent.TimeUnit;

/** Connects with clients of its own, and asks the server whether it is part of a Cluster. */
final class UriConnector implements Connector {
    private static final Duration TOPOLOGY_PERIOD = Duration.ofSeconds(5);

    /** Commands for a node that is down wait for it. Lettuce can reject them, but then also while a node connects. */
    private static final int QUEUED_COMMANDS = 250_000;

    private final RedisURI uri;
    private final ClientResources resources = ClientResources.builder()
            .addressResolverGroup(DefaultAddressResolverGroup.INSTANCE)
            .reconnectDelay(Delay.constant(Duration.ofMillis(500)))
            .build();
    private final RedisClient single;
    private final RedisClusterClient cluster;

    UriConnector(RedisURI uri) {
        this.uri = uri;
        ClientOptions options = ClientOptions.builder()
                .socketOptions(
                        SocketOptions.builder().connectTimeout(uri.getTimeout()).build())
                .timeoutOptions(TimeoutOptions.enabled())
                .build();
        single = RedisClient.create(resources, uri);
        // A lost connection is replaced at the next read. Only a Cluster's mends itself, node by node.
        single.setOptions(options.mutate().autoReconnect(false).build());
        cluster = RedisClusterClient.create(resources, uri);
        cluster.setOptions(ClusterClientOptions.builder(options)
                .requestQueueSize(QUEUED_COMMANDS)
                .topologyRefreshOptions(ClusterTopologyRefreshOptions.builder()
                        .enablePeriodicRefresh(TOPOLOGY_PERIOD)
                        .build())
                .build());
    }

    @Override
    public Link open() {
        StatefulRedisConnection<String, String> connection = single.connect();
        boolean standalone = false;
        try {
            standalone = !connection.sync().info("cluster").contains("cluster_enabled:1");
            return standalone ? Link.of(connection, uri.getTimeout()) : Link.of(cluster.connect(), uri.getTimeout());
        } finally {
            if (!standalone) {
                connection.close();
            }
        }
    }

    @Override
    public String name() {
        return uri.getSentinels().isEmpty()
                ? "Redis at " + uri.getHost() + ":" + uri.getPort()
                : "Redis master " + Text.quoted(uri.getSentinelMasterId());
    }

    @Override
    public void close() {
        single.shutdown();
        cluster.shutdown();
        resources.shutdown(0, 2, TimeUnit.SECONDS).awaitUninterruptibly();
    }
}
