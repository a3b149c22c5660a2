package dev.podium.job.rows;

import dev.podium.job.codec.Bytes;
import dev.podium.job.codec.Decoder;
import dev.podium.job.codec.Encoder;
import dev.podium.job.route.Candidate;
import dev.podium.job.route.Delta;
import java.util.List;

/**
 * Something that is due to happen to a row. Entries with the same key merge by adding their deltas.
 *
 * <pre>
 * key = bytes(row) count(action) number(instant) raw(the candidate's stamp, if the row keeps candidates apart)
 * </pre>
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

    static Entry of(Bytes key, Delta delta) {
        Decoder in = new Decoder(key);
        return new Entry(new Bytes(in.bytes()), ACTIONS.get(in.size()), in.number(), delta);
    }

    Bytes key(Encoder out, boolean byCandidate) {
        out.bytes(row.array()).size(ACTIONS.indexOf(action)).number(instant);
        Candidate candidate = delta.candidate();
        return (byCandidate && candidate != null ? out.raw(candidate.stamp().array()) : out).take();
    }
}
