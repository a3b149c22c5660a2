package dev.podium.sink;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.podium.core.layout.Keys;
import io.lettuce.core.RedisException;
import io.lettuce.core.api.StatefulRedisConnection;
import io.lettuce.core.api.sync.RedisCommands;
import io.lettuce.core.cluster.SlotHash;
import io.lettuce.core.cluster.models.partitions.ClusterPartitionParser;
import io.lettuce.core.cluster.models.partitions.RedisClusterNode;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.stream.IntStream;

/**
 * One connection to each master: the only one, or all of a Cluster's.
 *
 * <p>They never reconnect or follow a redirect by themselves, since that could reorder writes or pass a fence. After
 * any failure the caller closes them and starts again from a {@link Connector}.
 */
final class Masters implements AutoCloseable {
    private final List<Master> all;
    private final Master[] bySlot = new Master[SlotHash.SLOT_COUNT];

    /** The tag is the least number that hashes to one of its slots. */
    record Master(StatefulRedisConnection<String, String> connection, List<Integer> slots, int tag) {
        Master(StatefulRedisConnection<String, String> connection, List<Integer> slots) {
            this(connection, slots, tagIn(slots));
        }

        RedisCommands<String, String> sync() {
            return connection.sync();
        }

        String leaseKey(String run) {
            return Keys.lease(run, tag);
        }

        /** The fields of {@code INFO}. */
        Map<String, String> info() {
            Map<String, String> info = new HashMap<>();
            sync().info()
                    .lines()
                    .map(line -> line.split(":", 2))
                    .filter(pair -> pair.length == 2)
                    .forEach(pair -> info.put(pair[0], pair[1]));
            return info;
        }

        private static int tagIn(List<Integer> slots) {
            Set<Integer> owned = new HashSet<>(slots);
            return IntStream.iterate(0, tag -> tag + 1)
                    .filter(tag -> owned.isEmpty() || owned.contains(SlotHash.getSlot(Integer.toString(tag))))
                    .findFirst()
                    .orElseThrow();
        }
    }

    /** A server that is no Cluster is one master with no slots. */
    Masters(List<Master> masters) {
        this.all = masters.stream().sorted(Comparator.comparingInt(Master::tag)).toList();
        all.forEach(master -> master.slots.forEach(slot -> bySlot[slot] = master));
    }

    List<Master> all() {
        return all;
    }

    Master of(byte[] key) {
        Master master = all.size() == 1 ? all.get(0) : bySlot[SlotHash.getSlot(key)];
        if (master == null) {
            throw new RedisException("no master of the Cluster serves slot " + SlotHash.getSlot(key));
        }
        return master;
    }

    RedisCommands<String, String> at(String key) {
        return of(key.getBytes(UTF_8)).sync();
    }

    /**
     * Changes when a master has restarted or been replaced, and so may have lost writes.
     *
     * @throws RedisException if these are no longer the masters
     */
    String identity() {
        StringBuilder identity = new StringBuilder();
        for (Master master : all) {
            Map<String, String> info = master.info();
            if (!"master".equals(info.get("role"))) {
                throw new RedisException("the server is a replica");
            }
            if (!master.slots.isEmpty() && !master.slots.equals(ownSlots(master))) {
                throw new RedisException("slots of the Cluster have moved");
            }
            identity.append(info.get("run_id"))
                    .append(info.get("master_replid"))
                    .append(master.slots.hashCode());
        }
        return UUID.nameUUIDFromBytes(identity.toString().getBytes(UTF_8)).toString();
    }

    private static List<Integer> ownSlots(Master master) {
        return ClusterPartitionParser.parse(master.sync().clusterNodes()).stream()
                .filter(node -> node.is(RedisClusterNode.NodeFlag.MYSELF))
                .flatMap(node -> node.getSlots().stream())
                .toList();
    }

    @Override
    public void close() {
        all.forEach(master -> master.connection
                .closeAsync()
                .exceptionally(alreadyBroken -> null)
                .join());
    }
}
