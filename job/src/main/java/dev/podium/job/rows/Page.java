package dev.podium.job.rows;

import dev.podium.job.codec.Bytes;
import dev.podium.job.codec.Decoder;
import dev.podium.job.codec.Encoder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * Some of the entries of one key that are due at one instant. See {@link Agenda}.
 *
 * <pre>
 * count(entries) { bytes(row) count(action) number(instant) decimal(sum) number(count) optional(candidate) }...
 * </pre>
 */
final class Page {
    static final int CAPACITY = 64;
    private static final int BYTES_ON_HEAP = 260;

    final Shard shard;
    final Id id;

    /** Whether the store has a value and a timer for it. */
    boolean stored;

    /** Whether it differs from what the store has. */
    boolean dirty;

    private final List<Entry> entries = new ArrayList<>(2);
    private int[] hashes = new int[2];
    private int weight = BYTES_ON_HEAP;

    /** Page 0 comes first, and each page has sixteen children that take what it has no room for. */
    record Id(long due, long number) {
        Id child(int branch) {
            return new Id(due, number * 16 + 1 + branch);
        }
    }

    Page(Shard shard, Id id) {
        this.shard = shard;
        this.id = id;
    }

    /** Merges an entry with its like, or else appends it. Returns false if that takes room which the page lacks. */
    boolean add(Entry entry, int hash) {
        int size = entries.size();
        for (int i = 0; i < size; i++) {
            if (hashes[i] == hash && entries.get(i).mergesWith(entry, shard.plan.keepsCandidates)) {
                Entry merged = entries.get(i).plus(entry);
                weight += merged.weight() - entries.set(i, merged).weight();
                dirty = true;
                return true;
            }
        }
        if (size == CAPACITY) {
            return false;
        }
        append(entry, hash);
        dirty = true;
        return true;
    }

    List<Entry> entries() {
        return entries;
    }

    int weight() {
        return weight;
    }

    Bytes encode(Encoder out) {
        out.count(entries.size());
        entries.forEach(entry -> entry.write(out));
        return out.take();
    }

    static Page decode(Shard shard, Id id, Bytes stored) {
        Decoder in = new Decoder(stored);
        Page page = new Page(shard, id);
        for (int left = in.size(); left > 0; left--) {
            Entry entry = Entry.read(in);
            page.append(entry, entry.mergeHash(shard.plan.keepsCandidates));
        }
        page.stored = true;
        return page;
    }

    private void append(Entry entry, int hash) {
        if (entries.size() == hashes.length) {
            hashes = Arrays.copyOf(hashes, hashes.length * 2);
        }
        hashes[entries.size()] = hash;
        entries.add(entry);
        weight += entry.weight();
    }
}
