package dev.podium.job.rows.ledger;

import dev.podium.job.codec.Decoder;
import dev.podium.job.codec.Encoder;
import dev.podium.job.plan.WindowSchedule;
import dev.podium.job.shuffle.Delta;
import org.jspecify.annotations.Nullable;

/**
 * How the rows of one generation are counted.
 *
 * @param keepsCandidates whether a row must know all its candidates. Otherwise its newest event is always the last to
 *     leave, and the winner is enough
 * @param drops null unless each row is of one period, and goes whole
 * @param holders null unless a row carries the properties of the edge that holds its metric
 */
public record CountingRule(
        Metric metric,
        WindowSchedule schedule,
        boolean keepsCandidates,
        @Nullable HolderProperties holders,
        @Nullable PeriodDrops drops) {
    /** Writes the sum of the values of two agenda entries, or nothing if they cancel. */
    public void add(Decoder one, Decoder other, Encoder out) {
        Delta sum = holders == null
                ? Delta.read(one).plus(Delta.read(other))
                : holders.plus(Delta.read(one), Delta.read(other));
        if (!sum.isZero()) {
            sum.write(out);
        }
    }

    /** What takes a delta back when its bucket leaves. */
    Delta leaving(Delta delta) {
        Delta negated = delta.negated(keepsCandidates);
        return delta.operand() == null || metric.keepsOperands() ? negated : negated.withOperand(null);
    }
}
