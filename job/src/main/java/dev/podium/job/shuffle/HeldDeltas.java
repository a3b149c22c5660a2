package dev.podium.job.shuffle;

import dev.podium.job.codec.Bytes;
import dev.podium.job.codec.Decoder;
import dev.podium.job.codec.PackedList;
import dev.podium.job.internals.KeyGroups;
import org.jspecify.annotations.Nullable;

/**
 * The deltas that wait behind a backlog, so that they can be applied a key group at a time and in the order of their keys. Each
 * key is then read, sent and written once for all its deltas, and each write to RocksDB lands beside the one before.
 */
public final class HeldDeltas {
    private final KeyGroups keyGroups;
    private final long capacity;
    private final Target target;
    private final @Nullable PackedList[] byKeyGroup;

    /** Key groups take turns, so each is applied when it has waited longest. */
    private int next;

    private long weight;

    public interface Target {
        void add(RowInput.Add add) throws Exception;

        /** Follows the last delta of each key. */
        void endOfKey() throws Exception;
    }

    public HeldDeltas(KeyGroups keyGroups, long capacity, Target target) {
        this.keyGroups = keyGroups;
        this.capacity = capacity;
        this.target = target;
        this.byKeyGroup = new PackedList[keyGroups.count()];
    }

    /** Applies others if it has no room. */
    public void hold(RowInput.Batch batch) throws Exception {
        for (Decoder adds = new Decoder(batch.adds()); !adds.isAtEnd(); ) {
            Decoder add = adds.part();
            int group = keyGroups.ofHash(add.copy().hashBytes());
            PackedList held = byKeyGroup[group];
            if (held == null) {
                held = new PackedList();
                byKeyGroup[group] = held;
            } else {
                weight -= held.weight();
            }
            held.add(add);
            weight += held.weight();
        }
        applyDownTo(capacity);
    }

    public void applyAll() throws Exception {
        applyDownTo(0);
    }

    private void applyDownTo(long bytes) throws Exception {
        for (; weight > bytes; next = (next + 1) % byKeyGroup.length) {
            PackedList held = byKeyGroup[next];
            if (held != null) {
                byKeyGroup[next] = null;
                weight -= held.weight();
                apply(held);
            }
        }
    }

    private void apply(PackedList held) throws Exception {
        Bytes key = null;
        for (int number : held.sorted()) {
            RowInput.Add add = RowInput.Add.read(held.get(number));
            if (key != null && !key.equals(add.key())) {
                target.endOfKey();
            }
            key = add.key();
            target.add(add);
        }
        target.endOfKey();
    }
}
