package dev.podium.job.rows.ledger;

import dev.podium.core.window.Span;
import dev.podium.job.codec.Bytes;
import dev.podium.job.codec.Decoder;
import dev.podium.job.codec.Encoder;
import dev.podium.job.rows.store.RowSlot;
import dev.podium.job.shuffle.Candidate;
import dev.podium.job.shuffle.SecondSum;
import java.math.BigDecimal;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * What one row counts now.
 *
 * <pre>
 * decimal(sum) number(count) optional(winner) count(unused) count(0 | 1, number(next departure))
 * and unless all of them are unset: optional(best) count(operands) number(exponent) optional(place) count(runners-up) [SecondSum]
 * </pre>
 */
public final class RowTotal {
    BigDecimal sum = BigDecimal.ZERO;
    long count;

    @Nullable
    Candidate winner;

    /** How many {@link RunnersUp} it has. */
    long runnersUp;

    /** The earliest leaving among the {@link DelayedLeavings} that the store holds for it. */
    long nextDeparture = Span.NEVER;

    /** The least of its operands, under a metric that is one edge's amount. */
    @Nullable
    Bytes best;

    /** How many {@link RowOperands} it has. */
    long operands;

    /** The power of two that a fading sum is to be multiplied by. */
    long exponent;

    @Nullable
    SecondSum second;

    /** Where it was last put in the order of a ranking with {@code keep}. The row stays until it is taken out there. */
    public @Nullable Bytes place;

    RowTotal() {}

    public RowTotal(RowSlot slot) {
        Decoder in = slot.value();
        if (in == null) {
            return;
        }
        sum = in.decimal();
        count = in.number();
        winner = Candidate.read(in);
        in.count();
        nextDeparture = in.size() == 0 ? Span.NEVER : in.number();
        if (!in.isAtEnd()) {
            best = optional(in);
            operands = in.count();
            exponent = in.number();
            place = optional(in);
            runnersUp = in.count();
            second = in.isAtEnd() ? null : SecondSum.read(in);
        }
    }

    public BigDecimal sum() {
        return sum;
    }

    /** How many edges count in it. */
    public long count() {
        return count;
    }

    /** The sum that decides its ties; null if none of its edges has that field. */
    public @Nullable BigDecimal secondSum() {
        return second == null || second.count() <= 0 ? null : second.sum();
    }

    /** The properties that it carries. */
    public @Nullable Candidate winner() {
        return winner;
    }

    /** To be followed by {@link RunnersUp#add} of every candidate that it has. */
    public void forgetWinner() {
        winner = null;
    }

    /** The same total with no edge in it. It has still to be taken out of its key's tree. */
    RowTotal emptied() {
        RowTotal empty = new RowTotal();
        empty.operands = operands;
        empty.runnersUp = runnersUp;
        empty.place = place;
        return empty;
    }

    /** Returns whether that has taken a property from it. */
    public boolean strip(ErasureFilter filter) {
        Candidate before = winner;
        winner = before == null ? null : filter.strip(before);
        return !Objects.equals(before, winner);
    }

    boolean isEmpty() {
        return count == 0
                && sum.signum() == 0
                && runnersUp == 0
                && nextDeparture == Span.NEVER
                && operands == 0
                && place == null
                && second == null;
    }

    /** Writes nothing if it is empty. */
    public Encoder write(Encoder out) {
        if (isEmpty()) {
            return out;
        }
        Candidate.write(winner, out.decimal(sum).number(count));
        out.size(0);
        if (nextDeparture == Span.NEVER) {
            out.size(0);
        } else {
            out.size(1).number(nextDeparture);
        }
        if (best != null || operands != 0 || exponent != 0 || place != null || runnersUp != 0 || second != null) {
            out.optional(best == null ? null : best.array())
                    .count(operands)
                    .number(exponent)
                    .optional(place == null ? null : place.array())
                    .count(runnersUp);
        }
        if (second != null) {
            second.write(out);
        }
        return out;
    }

    private static @Nullable Bytes optional(Decoder in) {
        byte[] bytes = in.optional();
        return bytes == null ? null : new Bytes(bytes);
    }
}
