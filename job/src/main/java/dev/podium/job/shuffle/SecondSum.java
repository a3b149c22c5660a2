package dev.podium.job.shuffle;

import dev.podium.job.codec.Decoder;
import dev.podium.job.codec.Encoder;
import java.math.BigDecimal;
import org.jspecify.annotations.Nullable;

/**
 * The sum of the field that decides a tie between sums, and how many edges have that field. Null stands for nothing.
 *
 * <pre>
 * decimal(sum) number(count)
 * </pre>
 */
public record SecondSum(BigDecimal sum, long count) {
    public static SecondSum read(Decoder in) {
        return new SecondSum(in.decimal(), in.number());
    }

    public void write(Encoder out) {
        out.decimal(sum).number(count);
    }

    public static @Nullable SecondSum plus(@Nullable SecondSum one, @Nullable SecondSum other) {
        if (one == null || other == null) {
            return one == null ? other : one;
        }
        SecondSum both = new SecondSum(one.sum.add(other.sum), one.count + other.count);
        return both.count == 0 && both.sum.signum() == 0 ? null : both;
    }

    SecondSum negated() {
        return new SecondSum(sum.negate(), -count);
    }
}
