package dev.podium.job.rows;

import dev.podium.job.codec.Bytes;
import dev.podium.job.codec.Decoder;
import dev.podium.job.codec.PackedMap;
import dev.podium.job.route.Address;
import dev.podium.sink.Rows;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The rows that Redis has yet to be told of. However often one changes meanwhile, only its last state is sent.
 *
 * <p>A row waits as a mark on its entry in the cache. Only a removal, which has no entry, takes room of its own.
 */
final class Outbox {
    private static final int COMMAND_BYTES = 32 * 1024;
    private static final int REMOVAL_BYTES_ON_HEAP = 96;

    // The marks of rows.
    private static final int SENT = 0;
    private static final int WAITS_AND_IS_NEW = 1;
    private static final int WAITS_AND_IS_IN_REDIS = 2;

    private final Consumer<Rows> sink;
    private final Set<Shard> shards = new LinkedHashSet<>();
    private final long capacity;
    private long weight;

    /** The capacity is the heap that removals may take. */
    Outbox(Consumer<Rows> sink, long capacity) {
        this.capacity = capacity;
        this.sink = sink;
    }

    /** Whether Redis may have a row that has just been read. */
    boolean isInRedis(Shard shard, Row row) {
        if (row.place == PackedMap.ABSENT) {
            return shard.removed.contains(row.name);
        }
        int mark = row.block.rows.mark(row.place);
        return mark == SENT ? shard.plan.isShown(row) : mark == WAITS_AND_IS_IN_REDIS;
    }

    /** Queues a row that is now at a place in its block. */
    void add(Shard shard, Row row, int place) {
        if (row.place == PackedMap.ABSENT && row.inRedis && shard.removed.remove(row.name)) {
            weight -= removalWeight(row);
        }
        row.block.rows.setMark(place, row.inRedis ? WAITS_AND_IS_IN_REDIS : WAITS_AND_IS_NEW);
        queue(shard, row.block);
    }

    /** Queues every row of a block. */
    void addAll(Shard shard, Block block) {
        for (int place = 0; place < block.rows.size(); place++) {
            if (block.rows.mark(place) == SENT) {
                block.rows.setMark(place, WAITS_AND_IS_IN_REDIS);
            }
        }
        queue(shard, block);
    }

    /** Queues the removal of a row that no block has. */
    void remove(Shard shard, Row row) {
        if (row.inRedis && shard.removed.add(row.name)) {
            queue(shard);
            weight += removalWeight(row);
            if (weight >= capacity) {
                flush();
            }
        }
    }

    /** Notes that a block may have rows that wait. */
    void queue(Shard shard, Block block) {
        if (!block.queued) {
            block.queued = true;
            shard.queuedBlocks.add(block);
            queue(shard);
        }
    }

    void flush() {
        shards.forEach(this::send);
        shards.clear();
        weight = 0;
    }

    /** Sends what waits of one key, before the cache lets go of it. */
    void flush(Shard shard) {
        if (shards.remove(shard)) {
            send(shard);
        }
    }

    private static int removalWeight(Row row) {
        return REMOVAL_BYTES_ON_HEAP + row.name.length();
    }

    private void queue(Shard shard) {
        if (!shard.queued) {
            shard.queued = true;
            shards.add(shard);
        }
    }

    private void send(Shard shard) {
        Parcel parcel = new Parcel(shard);
        for (Block block : shard.queuedBlocks) {
            for (int place = 0; place < block.rows.size(); place++) {
                int mark = block.rows.mark(place);
                if (mark != SENT) {
                    block.rows.setMark(place, SENT);
                    Row row = new Row(block.rows.key(place), block, place);
                    if (shard.plan.isShown(row)) {
                        parcel.add(row.name, row);
                    } else if (mark == WAITS_AND_IS_IN_REDIS) {
                        parcel.add(row.name, null);
                    }
                }
            }
            block.queued = false;
        }
        shard.queuedBlocks.clear();
        if (!shard.removed.isEmpty()) {
            shard.removed.forEach(name -> parcel.add(name, null));
            // Clearing would keep the set's table at its largest size.
            shard.removed = new HashSet<>();
        }
        shard.queued = false;
        parcel.send();
    }

    /** Groups the rows of one key by their sorted set, into commands of bounded size. */
    private final class Parcel {
        private final Shard shard;
        private final Map<Bytes, List<Rows.Row>> bySplits = new HashMap<>(2);
        private int bytes;

        Parcel(Shard shard) {
            this.shard = shard;
        }

        /** Null removes the row. */
        void add(Bytes name, @Nullable Row row) {
            Decoder parts = new Decoder(name);
            List<Rows.Row> rows = bySplits.computeIfAbsent(new Bytes(parts.bytes()), splits -> new ArrayList<>());
            Rows.Row written = row == null ? Rows.Row.removed(parts.rest()) : shard.plan.shown(row, parts.rest());
            rows.add(written);
            bytes += written.bytes();
            if (bytes >= COMMAND_BYTES) {
                send();
            }
        }

        void send() {
            byte[] entity = Address.entityOf(shard.key);
            bySplits.forEach((splits, rows) -> sink.accept(
                    new Rows(shard.plan.redisKey(entity, splits.array()), shard.plan.entry.hasHash(), rows)));
            bySplits.clear();
            bytes = 0;
        }
    }
}
