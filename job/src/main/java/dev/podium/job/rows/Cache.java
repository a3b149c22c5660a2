package dev.podium.job.rows;

import dev.podium.job.codec.Bytes;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A write-back cache in front of the {@link Store}, bounded by an estimate of its bytes on the heap.
 *
 * <p>Whole keys are written back and evicted, and only between instructions. So whoever holds a shard, block or page
 * during one can rely on it.
 */
final class Cache {
    private final Store store;
    private final Plans plans;
    private final Outbox outbox;
    private final long capacity;
    private final Map<Bytes, Shard> shards = new LinkedHashMap<>(1024, 0.75f, true);

    /** In the order in which they became dirty. */
    private final Set<Shard> dirty = new LinkedHashSet<>();

    private final UntimedPages untimed = new UntimedPages();

    private long weight;
    private long evictions;
    private long wallTime;

    Cache(Store store, Plans plans, Outbox outbox, long capacity) {
        this.outbox = outbox;
        this.store = store;
        this.plans = plans;
        this.capacity = capacity;
    }

    Shard shard(Bytes key) throws IOException {
        Shard shard = shards.get(key);
        if (shard == null) {
            shard = new Shard(key, plans.of(key));
            shards.put(key, shard);
            grow(shard, Shard.BYTES_ON_HEAP + key.length());
            block(shard, 0);
        }
        return shard;
    }

    Block block(Shard shard, int number) throws IOException {
        Block block = shard.blocks.get(number);
        if (block == null) {
            block = store.readBlock(shard, number);
            shard.blocks.put(number, block);
            grow(shard, block.weight());
        }
        return block;
    }

    /** An empty one if there is none yet, which the caller must then fill. */
    Page page(Shard shard, Page.Id id) throws IOException {
        Page page = shard.pages.get(id);
        if (page == null) {
            page = store.readPage(shard, id);
            shard.pages.put(id, page);
            grow(shard, page.weight());
            if (!page.stored) {
                untimed.add(page);
            }
        }
        return page;
    }

    void changed(Shard shard, Block block, int grownBy) {
        if (!block.dirty) {
            block.dirty = true;
            shard.dirtyBlocks.add(block);
        }
        changed(shard, grownBy);
    }

    void changed(Shard shard, int grownBy) {
        grow(shard, grownBy);
        if (!shard.dirty) {
            shard.dirty = true;
            shard.dirtySince = wallTime;
            dirty.add(shard);
        }
    }

    void setBlockCount(Shard shard, int count) throws IOException {
        shard.blockCount = count;
        changed(shard, block(shard, 0), 0);
    }

    /** The earliest page that is due by an instant and that no timer will bring up, or null. */
    @Nullable
    Page untimedPage(long now) {
        return untimed.due(now);
    }

    /** Lets go of a page that has been applied or written. */
    void forget(Page page) {
        page.shard.pages.remove(page.id);
        grow(page.shard, -page.weight());
        if (!page.stored) {
            untimed.remove(page);
        }
    }

    /** Evicts the keys that were used least lately, until the cache is within its capacity. */
    void trim() throws IOException {
        while (weight > capacity) {
            Shard eldest = shards.values().iterator().next();
            writeBack(eldest);
            shards.remove(eldest.key);
            weight -= eldest.weight;
            evictions++;
        }
    }

    /** Tells the cache the time, by which it knows how long keys have been dirty. */
    void setWallTime(long millis) {
        wallTime = millis;
    }

    /** Writes back the keys that became dirty before an instant, oldest first, until about so many values are written. */
    void writeBack(long dirtyBefore, long most) throws IOException {
        for (long written = 0;
                written < most && !dirty.isEmpty() && dirty.iterator().next().dirtySince < dirtyBefore; ) {
            written += writeBack(dirty.iterator().next());
        }
    }

    void writeBackAll() throws IOException {
        writeBack(Long.MAX_VALUE, Long.MAX_VALUE);
    }

    long weight() {
        return weight;
    }

    long evictions() {
        return evictions;
    }

    private int writeBack(Shard shard) throws IOException {
        outbox.flush(shard);
        if (shard.blockCount > 1 && shard.dirtyBlocks.stream().anyMatch(block -> block.rows.size() == 0)) {
            shrink(shard);
        }
        int values = shard.dirtyBlocks.size() + shard.pages.size();
        for (Block block : shard.dirtyBlocks) {
            store.write(shard, block);
            block.dirty = false;
        }
        shard.dirtyBlocks.clear();
        for (Page page : List.copyOf(shard.pages.values())) {
            if (page.dirty) {
                store.write(page);
            }
            forget(page);
        }
        shard.dirty = false;
        dirty.remove(shard);
        return values;
    }

    /** Gives up the empty blocks at the end, so that a key without rows stores nothing. */
    private void shrink(Shard shard) throws IOException {
        while (shard.blockCount > 1 && block(shard, shard.blockCount - 1).rows.size() == 0) {
            setBlockCount(shard, shard.blockCount - 1);
        }
    }

    private void grow(Shard shard, int bytes) {
        shard.weight += bytes;
        weight += bytes;
    }
}
