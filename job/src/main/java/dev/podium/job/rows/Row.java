package dev.podium.job.rows;

import dev.podium.core.window.Span;
import dev.podium.job.codec.Bytes;
import dev.podium.job.codec.Decoder;
import dev.podium.job.codec.Encoder;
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
    private static final int BYTES_ON_HEAP = 190;

    final Bytes name;
    BigDecimal sum = BigDecimal.ZERO;

    /** How many edges count in it. */
    long count;

    @Nullable
    Candidate winner;

    /** How many candidates the store holds for it. */
    long candidates;

    /** The earliest leaving among the {@link Departures} that the store holds for it. */
    long nextDeparture = Span.NEVER;

    /** Whether the store has a value for it. */
    boolean stored;

    /** Whether it differs from what the store has. */
    boolean dirty;

    /** Whether it waits in the {@link Outbox}. */
    boolean queued;

    /** Whether Redis may have it. */
    boolean inRedis;

    Row(Bytes name) {
        this.name = name;
    }

    boolean isEmpty() {
        return count == 0 && sum.signum() == 0 && candidates == 0 && nextDeparture == Span.NEVER;
    }

    int weight() {
        return BYTES_ON_HEAP + name.length() + weight(winner);
    }

    static int weight(@Nullable Candidate candidate) {
        return candidate == null ? 0 : 56 + candidate.bytes().length();
    }

    Bytes encode(Encoder out) {
        Candidate.write(winner, out.decimal(sum).number(count));
        out.count(candidates);
        return (nextDeparture == Span.NEVER ? out.count(0) : out.count(1).number(nextDeparture)).take();
    }

    static Row decode(Bytes name, Bytes stored) {
        Decoder in = new Decoder(stored);
        Row row = new Row(name);
        row.sum = in.decimal();
        row.count = in.number();
        row.winner = Candidate.read(in);
        row.candidates = in.count();
        row.nextDeparture = in.count() == 0 ? Span.NEVER : in.number();
        row.stored = true;
        return row;
    }
}
