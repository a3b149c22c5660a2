package dev.podium.job.shuffle;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.podium.job.codec.Decoder;
import dev.podium.job.codec.Encoder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.function.LongPredicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A looked-up row, as the events of each time are to have it. Unless periods close, it is the same for all.
 *
 * <pre>
 * count(pieces) { count(from; 0 for the beginning) count(0 for no row | values + 1) text(value)... }...
 * </pre>
 *
 * @param pieces by time. Each differs from the one before, and there is no row before the first
 */
public record LookedUpRow(List<Piece> pieces) {
    public static final LookedUpRow NONE = new LookedUpRow(List.of());

    /** The values from a time on; null if there is no row then. */
    public record Piece(long from, @Nullable List<String> values) {}

    public static LookedUpRow of(Stream<Piece> byTime) {
        List<Piece> pieces = new ArrayList<>();
        byTime.forEachOrdered(piece -> {
            if (!Objects.equals(piece.values, pieces.isEmpty() ? null : pieces.get(pieces.size() - 1).values)) {
                pieces.add(piece);
            }
        });
        return new LookedUpRow(pieces);
    }

    public @Nullable List<String> at(long time) {
        for (int i = pieces.size() - 1; i >= 0; i--) {
            if (pieces.get(i).from <= time) {
                return pieces.get(i).values;
            }
        }
        return null;
    }

    public @Nullable List<String> present() {
        return at(Long.MAX_VALUE);
    }

    /** The earliest time at which another differs, if it ever does. */
    public OptionalLong firstDifference(LookedUpRow other) {
        return Stream.concat(pieces.stream(), other.pieces.stream())
                .mapToLong(Piece::from)
                .filter(time -> !Objects.equals(at(time), other.at(time)))
                .min();
    }

    /** This one before a time, and another from then on. As in storage, the times up to 0 are all the beginning. */
    public LookedUpRow followedBy(long from, LookedUpRow other) {
        long time = from > 0 ? from : Long.MIN_VALUE;
        return of(Stream.of(
                        pieces.stream().filter(piece -> piece.from < time),
                        Stream.of(new Piece(time, other.at(time))),
                        other.pieces.stream().filter(piece -> piece.from > time))
                .flatMap(some -> some));
    }

    /** Without the pieces that end at a time before which nothing counts any more. */
    public LookedUpRow without(LongPredicate isOverBefore) {
        int first = 0;
        while (first + 1 < pieces.size() && isOverBefore.test(pieces.get(first + 1).from)) {
            first++;
        }
        return first == 0 ? this : of(pieces.stream().skip(first));
    }

    public Encoder write(Encoder out) {
        out.size(pieces.size());
        for (Piece piece : pieces) {
            out.count(Math.max(0, piece.from)).size(piece.values == null ? 0 : piece.values.size() + 1);
            requireNonNullElse(piece.values, List.<String>of()).forEach(out::text);
        }
        return out;
    }

    public static LookedUpRow read(Decoder in) {
        Piece[] pieces = new Piece[in.size()];
        for (int i = 0; i < pieces.length; i++) {
            long from = in.count();
            int size = in.size() - 1;
            List<String> values = size < 0 ? null : new ArrayList<>(size);
            while (values != null && values.size() < size) {
                values.add(requireNonNull(in.text()));
            }
            pieces[i] = new Piece(from == 0 ? Long.MIN_VALUE : from, values);
        }
        return new LookedUpRow(Arrays.asList(pieces));
    }
}
