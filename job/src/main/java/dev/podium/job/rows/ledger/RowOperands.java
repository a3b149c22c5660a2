package dev.podium.job.rows.ledger;

import static java.util.Objects.requireNonNull;

import dev.podium.job.codec.Bytes;
import dev.podium.job.codec.Decoder;
import dev.podium.job.codec.Encoder;
import dev.podium.job.rows.store.BTree;
import dev.podium.job.rows.store.RowSlot;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/**
 * What rows keep in one region of their key's {@link BTree}, in byte order: a metric's operands, or the runners-up for their properties. A row's total says how many it has.
 *
 * <pre>
 * count(region) bytes(row) raw(a name)  to  what is kept under it
 * </pre>
 */
public final class RowOperands {
    /** Is below every name. */
    static final Bytes FIRST = new Bytes(new byte[0]);

    private final BTree tree;
    private final BTree.Region region;
    private final Encoder encoder = new Encoder();

    public RowOperands(BTree tree) {
        this(tree, BTree.Region.OPERANDS);
    }

    RowOperands(BTree tree, BTree.Region region) {
        this.tree = tree;
        this.region = region;
    }

    @Nullable
    Decoder get(RowSlot slot, Bytes name) throws IOException {
        return tree.seek(slot.cached(), key(slot, name));
    }

    void put(RowSlot slot, RowTotal total, Bytes name, Bytes value) throws IOException {
        resize(total, get(slot, name) == null ? 1 : 0);
        tree.set(encoder.raw(value.array()));
    }

    /** Returns whether it was there. */
    boolean remove(RowSlot slot, RowTotal total, Bytes name) throws IOException {
        boolean present = get(slot, name) != null;
        tree.remove();
        resize(total, present ? -1 : 0);
        return present;
    }

    /** Adds to the number under a name, and returns it. It may be negative for a moment, if a retraction comes first. */
    long count(RowSlot slot, RowTotal total, Bytes name, long change) throws IOException {
        return count(slot, total, name, change, FIRST.array());
    }

    /** The same, where something follows the number. */
    long count(RowSlot slot, RowTotal total, Bytes name, long change, byte[] rest) throws IOException {
        Decoder stored = get(slot, name);
        long count = change + (stored == null ? 0 : stored.number());
        resize(total, (count == 0 ? 0 : 1) - (stored == null ? 0 : 1));
        if (count == 0) {
            tree.remove();
        } else {
            tree.set(encoder.number(count).raw(rest));
        }
        return count;
    }

    @Nullable
    Bytes after(RowSlot slot, Bytes name) throws IOException {
        get(slot, name);
        return nameIn(slot, tree.higher());
    }

    @Nullable
    Bytes before(RowSlot slot, Bytes name) throws IOException {
        get(slot, name);
        return nameIn(slot, tree.lower());
    }

    /** Takes out up to so many. */
    void clear(RowSlot slot, RowTotal total, long most) throws IOException {
        for (long left = Math.min(most, region == BTree.Region.OPERANDS ? total.operands : total.runnersUp);
                left > 0;
                left--) {
            remove(slot, total, requireNonNull(after(slot, FIRST)));
        }
    }

    private void resize(RowTotal total, int by) {
        if (region == BTree.Region.OPERANDS) {
            total.operands += by;
        } else {
            total.runnersUp += by;
        }
    }

    private @Nullable Bytes nameIn(RowSlot slot, @Nullable Bytes key) {
        Bytes start = key(slot, FIRST);
        return key != null && key.startsWith(start) ? key.from(start.length()) : null;
    }

    private Bytes key(RowSlot slot, Bytes name) {
        return region.begin(encoder)
                .bytes(slot.name().array())
                .raw(name.array())
                .take();
    }
}
