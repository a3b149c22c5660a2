package dev.podium.job.shuffle;

import dev.podium.job.codec.Bytes;
import dev.podium.job.codec.Decoder;
import dev.podium.job.codec.Encoder;
import java.math.BigDecimal;
import org.jspecify.annotations.Nullable;

/**
 * A change to a row. Deltas add up in any order, so a retraction, or a bucket's leaving, is only another delta.
 *
 * <pre>
 * decimal(sum) number(count) [optional(empty) SecondSum] optional(candidate) raw(operand, if any)
 * </pre>
 *
 * @param count how many edges it adds; negative if it takes them away
 * @param candidate the properties of those edges, if the ranking carries any or needs its newest time
 * @param operand what a metric needs beside the sum. Of two the least stays, so a metric that needs both keeps them apart
 */
public record Delta(
        BigDecimal sum,
        long count,
        @Nullable Candidate candidate,
        @Nullable Bytes operand,
        @Nullable SecondSum second) {
    /** No candidate is empty. */
    private static final byte[] SECOND_FOLLOWS = {};

    public Delta(BigDecimal sum, long count, @Nullable Candidate candidate) {
        this(sum, count, candidate, null, null);
    }

    /** It is the last part of a value. */
    public static Delta read(Decoder in) {
        BigDecimal sum = in.decimal();
        long count = in.number();
        byte[] candidate = in.optional();
        SecondSum second = null;
        if (candidate != null && candidate.length == 0) {
            second = SecondSum.read(in);
            candidate = in.optional();
        }
        return new Delta(
                sum,
                count,
                candidate == null ? null : new Candidate(new Bytes(candidate)),
                in.isAtEnd() ? null : new Bytes(in.rest()),
                second);
    }

    public void write(Encoder out) {
        out.decimal(sum).number(count);
        if (second != null) {
            second.write(out.optional(SECOND_FOLLOWS));
        }
        Candidate.write(candidate, out);
        if (operand != null) {
            out.raw(operand.array());
        }
    }

    public Delta plus(Delta other) {
        return new Delta(
                sum.add(other.sum),
                count + other.count,
                Candidate.newer(candidate, other.candidate),
                OperandFormat.least(operand, other.operand),
                SecondSum.plus(second, other.second));
    }

    public Delta with(@Nullable Candidate other) {
        return new Delta(sum, count, other, operand, second);
    }

    public Delta withOperand(@Nullable Bytes other) {
        return new Delta(sum, count, candidate, other, second);
    }

    public Delta negated(boolean withCandidate) {
        return new Delta(
                sum.negate(),
                -count,
                withCandidate ? candidate : null,
                operand,
                second == null ? null : second.negated());
    }

    public boolean isZero() {
        return count == 0 && sum.signum() == 0 && second == null;
    }
}
