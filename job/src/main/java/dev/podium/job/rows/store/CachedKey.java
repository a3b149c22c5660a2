package dev.podium.job.rows.store;

import dev.podium.job.codec.Bytes;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What the cache holds of one key: one entity of one aggregation, or one shard of it. */
public final class CachedKey {
    static final int BYTES_ON_HEAP = 300;

    public final Bytes key;
    public final Generation generation;

    final List<Block> dirtyBlocks = new ArrayList<>(1);

    /** The blocks with rows that wait among the {@link ChangedRows}. */
    final List<Block> queuedBlocks = new ArrayList<>(1);

    /** How many blocks its {@link RowTable} has, in the cache or not. */
    int blockCount = 1;

    long weight;

    /** How often it was asked for since it was last written back, up to a limit, and the wall time of the first. */
    int uses;

    long usedSince;

    /** Most keys have only block 0. */
    private @Nullable Block first;

    private Map<Integer, Block> others = Map.of();

    CachedKey(Bytes key, Generation generation) {
        this.key = key;
        this.generation = generation;
    }

    @Nullable
    Block block(int number) {
        return number == 0 ? first : others.get(number);
    }

    void add(Block block) {
        if (block.number == 0) {
            first = block;
        } else {
            others = others.isEmpty() ? new HashMap<>() : others;
            others.put(block.number, block);
        }
    }

    /** Not for block 0. */
    void remove(Block block) {
        others.remove(block.number);
    }

    public int blockCount() {
        return blockCount;
    }
}
