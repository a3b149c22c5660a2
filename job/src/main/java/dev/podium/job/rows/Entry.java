package dev.podium.job.rows;

import dev.podium.job.codec.Bytes;
import dev.podium.job.codec.Decoder;
import dev.podium.job.codec.Encoder;
import dev.podium.job.route.Delta;
import java.util.List;
import java.util.Objects;

/**
 * Something that is due to happen to a row.
 *
 * @param instant for {@code ENTER} the bucket; for {@code DEPART} the last leaving to apply; else 0
 */
record Entry(Bytes row, Action action, long instant, Delta delta) {

    /** The store keeps these by their place here. */
    enum Action {
        /** Add the delta, which takes back a bucket that leaves. */
        LEAVE,
        /** Add the delta of a bucket that enters, and plan its leaving. */
        ENTER,
        /** Apply the row's departures. */
        DEPART
    }

    private static final List<Action> ACTIONS = List.of(Action.values());
    private static final int BYTES_ON_HEAP = 120;

    /** Equal for entries that {@link #mergesWith} each other. */
    int mergeHash(boolean byCandidate) {
        return (row.hashCode() * 31 + Long.hashCode(instant)) * 31
                + (byCandidate ? Objects.hashCode(delta.candidate()) : 0);
    }

    boolean mergesWith(Entry other, boolean byCandidate) {
        return action == other.action
                && instant == other.instant
                && row.equals(other.row)
                && (!byCandidate || Objects.equals(delta.candidate(), other.delta.candidate()));
    }

    Entry plus(Entry other) {
        return new Entry(row, action, instant, delta.plus(other.delta));
    }

    int weight() {
        return BYTES_ON_HEAP + row.length() + Row.weight(delta.candidate());
    }

    void write(Encoder out) {
        delta.write(out.bytes(row.array()).count(ACTIONS.indexOf(action)).number(instant));
    }

    static Entry read(Decoder in) {
        return new Entry(new Bytes(in.bytes()), ACTIONS.get(in.size()), in.number(), Delta.read(in));
    }
}
