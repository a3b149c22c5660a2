package dev.podium.job.rows.ledger;

import static java.util.Objects.requireNonNull;

import dev.podium.job.codec.Bytes;
import dev.podium.job.rows.store.RowSlot;
import dev.podium.job.shuffle.Delta;
import dev.podium.job.shuffle.OperandFormat;
import java.io.IOException;
import java.util.function.UnaryOperator;

/** The amount of the edge with the least operand, as {@link OperandFormat} orders them. This class keeps only that one operand, which is
 * enough where the best edge is always the last to stop counting. */
public class BestMetric implements Metric {
    final OperandFormat form;

    public BestMetric(OperandFormat form) {
        this.form = form;
    }

    @Override
    public void add(RowSlot slot, RowTotal total, Delta delta, long leaves) throws IOException {
        total.best = total.count == 0 ? null : OperandFormat.least(total.best, delta.operand());
    }

    /** Rewrites the operands that it keeps beside the total. Only what follows an operand's {@link OperandFormat#name} may change. */
    void rewriteOperands(RowSlot slot, RowTotal total, UnaryOperator<Bytes> rewrite) throws IOException {}

    @Override
    public boolean ranks(RowTotal total) {
        return total.best != null;
    }

    @Override
    public double score(RowTotal total) {
        return form.amount(requireNonNull(total.best));
    }

    @Override
    public long since(RowTotal total) {
        return form.tie(requireNonNull(total.best));
    }
}
