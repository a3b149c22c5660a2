package dev.podium.job.rows.store;

import dev.podium.job.codec.Bytes;
import dev.podium.job.codec.Encoder;
import dev.podium.job.codec.PackedMap;
import java.io.IOException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.stream.IntStream;

/**
 * A hash table of one key's rows, whose buckets are {@link Block}s.
 *
 * <p>RocksDB charges mostly per value, so a few dozen rows share one. To keep blocks small however many rows a key has, the table uses
 * linear hashing: whenever a block overflows, one block is added at the end, and takes over about half the rows of one older block.
 * Finding a row so reads two blocks at most: block 0 for the size of the table, and then the row's own.
 */
public final class RowTable {
    private final RowCache cache;
    private final ChangedRows changes;
    private final BitSet ordered = new BitSet();
    private final Encoder noValue = new Encoder();

    RowTable(RowCache cache, ChangedRows changes) {
        this.cache = cache;
        this.changes = changes;
    }

    public RowSlot find(CachedKey cached, Bytes name) throws IOException {
        Block block = cache.block(cached, blockOf(name, cached.blockCount));
        return new RowSlot(cached, name, block, block.rows.find(name));
    }

    /** Takes what an encoder has built as a row's value. */
    public void put(RowSlot slot, Encoder value) throws IOException {
        put(slot, value, slot.isNew() ? ChangedRows.ADDED : changed(slot));
    }

    public void remove(RowSlot slot) throws IOException {
        if (!slot.isNew()) {
            put(slot, noValue, changed(slot));
        } else if (slot.place() != PackedMap.ABSENT) {
            slot.block().rows.remove(slot.place());
            cache.changed(slot.cached(), slot.block(), 0);
        }
    }

    /** Replaces the value of a row that is being drained. With an empty one the row goes. */
    public void amend(RowSlot slot, Encoder value) {
        int before = slot.block().weight();
        slot.block().rows.put(slot.place(), slot.name(), value);
        cache.changed(slot.cached(), slot.block(), slot.block().weight() - before);
    }

    /** Has a row as it is, or its absence, given among the changes, as one that is not new. */
    public void touch(RowSlot slot) throws IOException {
        if (slot.place() == PackedMap.ABSENT) {
            put(slot, noValue, ChangedRows.TOUCHED);
        } else {
            slot.block().rows.setMark(slot.place(), ChangedRows.TOUCHED);
            changes.queue(slot.cached(), slot.block());
        }
    }

    /** Has all rows of a generation's key given among the changes when the key outgrows its first block. */
    public void touchOnGrowth(int generation) {
        ordered.set(generation);
    }

    /** A block's rows, to be read before any is changed. */
    public List<RowSlot> slots(CachedKey cached, int number) throws IOException {
        Block block = cache.block(cached, number);
        List<RowSlot> slots = new ArrayList<>(block.rows.size());
        for (int place = 0; place < block.rows.size(); place++) {
            slots.add(new RowSlot(cached, block.rows.key(place), block, place));
        }
        return slots;
    }

    /** The names of a block's rows. */
    public List<Bytes> names(CachedKey cached, int number) throws IOException {
        PackedMap rows = cache.block(cached, number).rows;
        return IntStream.range(0, rows.size()).mapToObj(rows::key).toList();
    }

    /** Has every row of a block given among the changes. Returns how many it has. */
    public int touchBlock(CachedKey cached, int number) throws IOException {
        Block block = cache.block(cached, number);
        for (int place = 0; place < block.rows.size(); place++) {
            if (block.rows.mark(place) == ChangedRows.DRAINED) {
                block.rows.setMark(place, ChangedRows.CHANGED);
            }
        }
        changes.queue(cached, block);
        return block.rows.size();
    }

    private void put(RowSlot slot, Encoder value, int mark) throws IOException {
        Block block = slot.block();
        int before = block.weight();
        int length = block.rows.length();
        block.rows.setMark(block.rows.put(slot.place(), slot.name(), value), mark);
        changes.queue(slot.cached(), block);
        cache.changed(slot.cached(), block, block.weight() - before);
        if ((slot.place() == PackedMap.ABSENT && block.isCrowded())
                || (block.rows.length() > length && block.isHeavy())) {
            grow(slot.cached());
        }
    }

    private static int changed(RowSlot slot) {
        return slot.isTouched() ? ChangedRows.TOUCHED : ChangedRows.CHANGED;
    }

    private void grow(CachedKey cached) throws IOException {
        if (cached.blockCount == 1 && ordered.get(cached.generation.index())) {
            touchBlock(cached, 0);
        }
        Block older = cache.block(cached, cached.blockCount - Integer.highestOneBit(cached.blockCount));
        Block added = cache.block(cached, cached.blockCount);
        cache.setBlockCount(cached, cached.blockCount + 1);
        int before = added.weight();
        for (int place = older.rows.size() - 1; place >= 0; place--) {
            if (blockOf(older.rows.key(place), cached.blockCount) == added.number) {
                older.rows.move(place, added.rows);
            }
        }
        cache.changed(cached, older, 0);
        cache.changed(cached, added, added.weight() - before);
        if (older.queued) {
            changes.queue(cached, added);
        }
    }

    private static int blockOf(Bytes name, int blocks) {
        int half = Integer.highestOneBit(blocks);
        int number = (int) name.spread() & (2 * half - 1);
        return number < blocks ? number : number - half;
    }
}
