package dev.podium.job.rows;

import dev.podium.job.codec.Bytes;
import dev.podium.job.codec.Decoder;
import dev.podium.job.route.Address;
import dev.podium.sink.Rows;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** The rows that Redis has yet to be told of. However often one changes meanwhile, only its last state is sent. */
final class Outbox {
    private static final int COMMAND_BYTES = 32 * 1024;

    private final Consumer<Rows> sink;
    private final List<Shard> shards = new ArrayList<>();
    private final long capacity;
    private long weight;

    /** The capacity is in bytes of the rows, which are mostly the cache's own. */
    Outbox(Consumer<Rows> sink, long capacity) {
        this.capacity = capacity;
        this.sink = sink;
    }

    void add(Shard shard, Row row) {
        if (!row.queued) {
            row.queued = true;
            if (shard.queuedRows.isEmpty()) {
                shards.add(shard);
                weight += Shard.BYTES_ON_HEAP;
            }
            shard.queuedRows.add(row);
            weight += row.weight();
            if (weight >= capacity) {
                flush();
            }
        }
    }

    /** Sends the row, or its removal, even if Redis should not have it. */
    void force(Shard shard, Row row) {
        row.inRedis = true;
        add(shard, row);
    }

    /** A key that was evicted and read again is here twice, the older first, so its last state still goes last. */
    void flush() {
        shards.forEach(this::flush);
        shards.clear();
        weight = 0;
    }

    private void flush(Shard shard) {
        byte[] entity = Address.entityOf(shard.key);
        Map<Bytes, List<Rows.Row>> bySplits = new HashMap<>(2);
        for (Row row : shard.queuedRows) {
            row.queued = false;
            boolean wasInRedis = row.inRedis;
            row.inRedis = shard.plan.isShown(row);
            if (wasInRedis || row.inRedis) {
                Decoder name = new Decoder(row.name);
                bySplits.computeIfAbsent(new Bytes(name.bytes()), splits -> new ArrayList<>())
                        .add(shard.plan.shown(row, name.rest()));
            }
        }
        shard.queuedRows.clear();
        bySplits.forEach((splits, rows) -> {
            byte[] key = shard.plan.redisKey(entity, splits.array());
            int from = 0;
            int bytes = 0;
            for (int to = 1; to <= rows.size(); to++) {
                bytes += rows.get(to - 1).bytes();
                if (bytes >= COMMAND_BYTES || to == rows.size()) {
                    sink.accept(new Rows(key, shard.plan.entry.hasHash(), rows.subList(from, to)));
                    from = to;
                    bytes = 0;
                }
            }
        });
    }
}
