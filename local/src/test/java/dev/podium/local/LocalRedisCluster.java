package dev.podium.local;

import static org.awaitility.Awaitility.await;

import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** A Redis Cluster of three masters on loopback. Other modules' tests reach it through this module's test jar. */
public final class LocalRedisCluster implements AutoCloseable {
    private static final int MASTERS = 3;
    private static final int SLOTS = 16_384;

    private final List<LocalRedis> nodes = new ArrayList<>();

    private LocalRedisCluster() {}

    /** Starts the nodes, each with these options, and waits until every one serves. */
    public static LocalRedisCluster start(Path dir, String... options) {
        LocalRedisCluster cluster = new LocalRedisCluster();
        try {
            for (int i = 0; i < MASTERS; i++) {
                cluster.addMaster(dir.resolve("node-" + i), options);
            }
            cluster.awaitReady();
            return cluster;
        } catch (RuntimeException e) {
            cluster.close();
            throw e;
        }
    }

    private void addMaster(Path dir, String... options) {
        int bus = Ports.free();
        List<String> all =
                new ArrayList<>(List.of("--cluster-enabled", "yes", "--cluster-port", Integer.toString(bus)));
        all.addAll(List.of(options));
        LocalRedis node = LocalRedis.start(dir, 0, all.toArray(String[]::new));
        int index = nodes.size();
        nodes.add(node);
        Resp.call(node, "CLUSTER SET-CONFIG-EPOCH " + (index + 1));
        Resp.call(node, "CLUSTER ADDSLOTSRANGE " + index * SLOTS / MASTERS + " " + ((index + 1) * SLOTS / MASTERS - 1));
        for (LocalRedis earlier : nodes.subList(0, index)) {
            Resp.call(earlier, "CLUSTER MEET 127.0.0.1 " + node.port() + " " + bus);
        }
    }

    /** Waits until every node serves, as is needed after one has restarted. */
    public void awaitReady() {
        await().atMost(Duration.ofSeconds(60))
                .until(() -> nodes.stream()
                        .allMatch(node -> Resp.call(node, "CLUSTER INFO").contains("cluster_state:ok")));
    }

    /** Returns the URI of the first node. */
    public String uri() {
        return nodes.get(0).uri();
    }

    public List<LocalRedis> nodes() {
        return List.copyOf(nodes);
    }

    @Override
    public void close() {
        nodes.forEach(LocalRedis::kill);
    }
}
