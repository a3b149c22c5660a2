package dev.podium.job.rows.ledger;

import static java.util.Objects.requireNonNull;

import dev.podium.core.window.Span;
import dev.podium.job.codec.Bytes;
import dev.podium.job.codec.Decoder;
import dev.podium.job.codec.Encoder;
import dev.podium.job.rows.store.AgendaEntries;
import dev.podium.job.rows.store.CachedKey;
import dev.podium.job.rows.store.Generation;
import dev.podium.job.rows.store.RowSlot;
import dev.podium.job.rows.store.RowState;
import dev.podium.job.rows.store.RowTable;
import dev.podium.job.rows.store.StateScan;
import dev.podium.job.shuffle.Delta;
import java.math.BigDecimal;
import java.util.List;
import java.util.Map;
import org.apache.flink.api.common.state.MapState;

/**
 * Takes out of the state what an {@link ErasureFilter} does not let through. The {@link Ledger} filters all that comes in or falls
 * due, so one pass over all {@link StateScan.Part}s, in their order, leaves nothing.
 */
public final class RowEraser implements StateScan.Visitor {
    private final RowState state;
    private final RowTable rows;
    private final Ledger ledger;
    private final RowOperands operands;
    private final RunnersUp runnersUp;
    private final Encoder encoder = new Encoder();

    public RowEraser(RowState state, Ledger ledger) {
        this.state = state;
        this.rows = state.rows;
        this.ledger = ledger;
        this.operands = new RowOperands(state.tree());
        this.runnersUp = new RunnersUp(state.tree());
    }

    @Override
    public boolean wants(Generation generation) {
        return ledger.filter(generation) != null;
    }

    /** An entry's candidate may be part of its key, so one that is stripped is deferred anew. */
    @Override
    public boolean takesOut(AgendaEntries entries, int number) throws Exception {
        ErasureFilter filter = requireNonNull(ledger.filter(entries.generation));
        AgendaEntry stored = AgendaEntry.read(entries, number);
        AgendaEntry entry = stored.through(filter);
        if (entry != null && filter.bars(entry.delta().operand())) {
            // A value that is to count nowhere leaves now.
            ledger.apply(entry, entries.due);
        } else if (stored.equals(entry)) {
            return false;
        } else if (entry != null) {
            ledger.defer(entries.generation, entries.due, entry);
        }
        return true;
    }

    @Override
    public int leavings(CachedKey cached, Bytes row) throws Exception {
        ErasureFilter filter = requireNonNull(ledger.filter(cached.generation));
        MapState<Bytes, Bytes> leavings = state.leavings(cached, row);
        if (filter.bars(cached.key, row)) {
            leavings.clear();
            return 0;
        }
        int size = 0;
        for (Map.Entry<Bytes, Bytes> leaving : leavings.entries()) {
            filter.strip(Delta.read(new Decoder(leaving.getValue()))).write(encoder);
            Bytes stripped = encoder.take();
            if (!stripped.equals(leaving.getValue())) {
                leaving.setValue(stripped);
            }
            size++;
        }
        return size;
    }

    @Override
    public int block(CachedKey cached, int number) throws Exception {
        ErasureFilter filter = requireNonNull(ledger.filter(cached.generation));
        List<Bytes> names = rows.names(cached, number);
        for (Bytes name : names) {
            RowSlot slot = rows.find(cached, name);
            if (slot.value() == null) {
                continue;
            }
            RowTotal total = new RowTotal(slot);
            if (filter.bars(cached.key, name)) {
                ledger.clear(slot, Long.MAX_VALUE);
            } else {
                if (filter.stripsAny()) {
                    runnersUp.strip(slot, total, filter);
                    HolderProperties holders = ledger.rule(cached).holders();
                    if (holders != null && total.operands > 0) {
                        holders.strip(slot, total, filter);
                    }
                }
                boolean stripped = total.strip(filter);
                if (removeOperands(slot, total, filter) || stripped) {
                    ledger.store(slot, total);
                }
            }
        }
        return names.size();
    }

    /** Takes out the operands that never leave. Those that do went with their entries on the agenda. Returns whether there were any. */
    private boolean removeOperands(RowSlot slot, RowTotal total, ErasureFilter filter) throws Exception {
        long before = total.operands;
        // A row may have millions of operands, and so may the filter. It goes through the fewer.
        if (filter.barredOperands().size() < total.operands) {
            for (Bytes operand : filter.barredOperands()) {
                removeOperand(slot, total, operand);
            }
        } else if (total.operands > 0) {
            for (Bytes operand = operands.after(slot, RowOperands.FIRST);
                    operand != null;
                    operand = operands.after(slot, operand)) {
                if (filter.bars(operand)) {
                    removeOperand(slot, total, operand);
                }
            }
        }
        return total.operands != before;
    }

    private void removeOperand(RowSlot slot, RowTotal total, Bytes operand) throws Exception {
        Decoder edges = operands.get(slot, operand);
        if (edges != null) {
            ledger.change(
                    slot, total, new Delta(BigDecimal.ZERO, -edges.number(), null).withOperand(operand), Span.NEVER);
        }
    }
}
