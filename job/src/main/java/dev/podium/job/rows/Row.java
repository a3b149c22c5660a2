package dev.podium.job.rows;

import dev.podium.core.window.Span;
import dev.podium.job.codec.Bytes;
import dev.podium.job.codec.Decoder;
import dev.podium.job.codec.Encoder;
import dev.podium.job.codec.PackedMap;
import dev.podium.job.route.Candidate;
import java.math.BigDecimal;
import org.jspecify.annotations.Nullable;

/**
 * One row as it counts now.
 *
 * <pre>
 * decimal(sum) number(count) optional(winner) count(candidates) count(0 | 1, number(next departure))
 * </pre>
 */
final class Row {
    final Bytes name;

    /** Where it was read from; the place is {@link PackedMap#ABSENT} for a new one. */
    final Block block;

    final int place;

    BigDecimal sum = BigDecimal.ZERO;

    /** How many edges count in it. */
    long count;

    @Nullable
    Candidate winner;

    /** How many candidates the store holds for it. */
    long candidates;

    /** The earliest leaving among the {@link Departures} that the store holds for it. */
    long nextDeparture = Span.NEVER;

    /** Whether Redis may have it. */
    boolean inRedis;

    Row(Bytes name, Block block, int place) {
        this.name = name;
        this.block = block;
        this.place = place;
        if (place != PackedMap.ABSENT) {
            Decoder in = block.rows.value(place);
            sum = in.decimal();
            count = in.number();
            winner = Candidate.read(in);
            candidates = in.count();
            nextDeparture = in.size() == 0 ? Span.NEVER : in.number();
        }
    }

    boolean isEmpty() {
        return count == 0 && sum.signum() == 0 && candidates == 0 && nextDeparture == Span.NEVER;
    }

    Encoder write(Encoder out) {
        Candidate.write(winner, out.decimal(sum).number(count));
        out.count(candidates);
        return nextDeparture == Span.NEVER ? out.size(0) : out.size(1).number(nextDeparture);
    }
}
