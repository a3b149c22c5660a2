package dev.podium.job.shuffle;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.podium.core.declaration.Aggregation;
import dev.podium.core.declaration.Group;
import dev.podium.core.declaration.Standings;
import dev.podium.events.Contribution;
import dev.podium.job.codec.Bytes;
import dev.podium.job.codec.Decoder;
import dev.podium.job.codec.Encoder;
import dev.podium.kafka.hidden.Notice;
import java.security.MessageDigest;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * What an edge offers a row whose metric is no sum. Where one edge gives the metric, its operand is the least in byte order.
 *
 * <pre>
 * MIN       ordered(amount), and with ties fixed(the time, or the rank of the second number)
 * MAX       the same of the negated amount
 * LAST      fixed(~time) fixed(~arrival timestamp) fixed(~arrival offset) ordered(amount), and with ties.by fixed(its rank)
 * DISTINCT  the first 16 bytes of the value's SHA-256, so that erasing finds it and the state holds no text
 * </pre>
 */
public final class OperandFormat {
    public static final int DISTINCT_BYTES = 16;

    private final Group.Type type;
    private final boolean earliest;
    private final Standings.@Nullable TieBreak tieBreak;
    private final Encoder encoder = new Encoder();
    private final MessageDigest digest = Notice.digest();

    /** Not thread-safe. */
    public OperandFormat(Aggregation aggregation) {
        this.type = aggregation.group().type();
        this.tieBreak = aggregation.standings().tieBreak();
        this.earliest = aggregation.standings().earliest();
    }

    /** Null if the metric needs only the amount. */
    @Nullable
    Bytes of(Contribution part, Arrival arrival) {
        return switch (type) {
            case COUNT, SUM, AVG -> null;
            case MIN, MAX -> {
                encoder.ordered(sign() * part.amount().doubleValue());
                yield earliest ? encoder.fixed(part.time()).take() : withTieBreak(part);
            }
            case LAST -> {
                encoder.fixed(~part.time())
                        .fixed(~arrival.timestamp())
                        .fixed(~arrival.offset())
                        .ordered(part.amount().doubleValue());
                yield withTieBreak(part);
            }
            case DISTINCT ->
                new Bytes(Arrays.copyOf(
                        digest.digest(requireNonNull(part.distinct()).getBytes(UTF_8)), DISTINCT_BYTES));
        };
    }

    private Bytes withTieBreak(Contribution part) {
        return (tieBreak == null ? encoder : encoder.fixed(tieBreak.rank(part.tieBreak()))).take();
    }

    /** Whether a tie goes by the row's newest time, which no operand tells. */
    boolean needsNewest() {
        return earliest && !type.picks();
    }

    /** Whether an amount of 0 must be told from the others, since it does not move the time that a tie goes by. */
    boolean marksZeros() {
        return earliest && type.adds();
    }

    /** That of an operand of a {@code MAX} or {@code MIN}. */
    public int length() {
        return earliest || tieBreak != null ? 2 * Long.BYTES : Long.BYTES;
    }

    /** What tells an operand from others: all but the properties that may follow it and a stamp, which erasing can change. */
    public Bytes name(Bytes operand) {
        return type.isExtreme() ? operand.upTo(length() + Candidate.STAMP_BYTES) : operand;
    }

    public double amount(Bytes operand) {
        return type == Group.Type.LAST
                ? new Decoder(operand.from(3 * Long.BYTES)).ordered()
                : sign() * new Decoder(operand).ordered() + 0.0;
    }

    /** What decides a tie. */
    public long tie(Bytes operand) {
        if (type != Group.Type.LAST) {
            return new Decoder(operand.from(Long.BYTES)).fixed();
        }
        return tieBreak == null ? ~new Decoder(operand).fixed() : new Decoder(operand.from(4 * Long.BYTES)).fixed();
    }

    public static @Nullable Bytes least(@Nullable Bytes one, @Nullable Bytes other) {
        return one == null || (other != null && other.compareTo(one) < 0) ? other : one;
    }

    private int sign() {
        return type == Group.Type.MAX ? -1 : 1;
    }
}
