package dev.podium.job.rows.ledger;

import dev.podium.job.codec.Bytes;
import dev.podium.job.codec.Decoder;
import dev.podium.job.codec.Encoder;
import dev.podium.job.rows.store.AgendaEntries;
import dev.podium.job.shuffle.Candidate;
import dev.podium.job.shuffle.Delta;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Something that is due to happen to a row. The agenda adds up the deltas of entries that have the same key, so the key has all
 * that must keep two apart.
 *
 * <pre>
 * key = bytes(the row's key) bytes(row) count(action, plus 4 before an operand) number(instant)
 *         bytes(the operand, if the row keeps each) raw(the candidate, if the row keeps each or it is marked as adding nothing)
 * value = a Delta, without what the key has
 * </pre>
 *
 * @param instant for {@code ENTER} and {@code DROP} the bucket; for {@code DEPART} the last leaving to apply; else 0
 */
record AgendaEntry(Bytes key, Bytes row, Action action, long instant, Delta delta) {
    /** The store keeps these by their place here. */
    enum Action {
        /** Add the delta, which takes back a bucket that leaves. */
        LEAVE,
        /** Add the delta of a bucket that enters, and plan its leaving. */
        ENTER,
        /** Apply the row's {@link DelayedLeavings}. The delta only counts the edges that wait, so that the entry goes with the last. */
        DEPART,
        /** Remove the row, if its period is past its retention. The delta is not used. */
        DROP
    }

    private static final List<Action> ACTIONS = List.of(Action.values());
    private static final int WITH_OPERAND = 4;

    static AgendaEntry read(AgendaEntries entries, int number) {
        Decoder in = new Decoder(entries.key(number));
        Bytes key = new Bytes(in.bytes());
        Bytes row = new Bytes(in.bytes());
        int action = in.size();
        long instant = in.number();
        Delta value = Delta.read(entries.value(number));
        Delta delta = action < WITH_OPERAND ? value : value.withOperand(new Bytes(in.bytes()));
        return new AgendaEntry(
                key,
                row,
                ACTIONS.get(action % WITH_OPERAND),
                instant,
                in.isAtEnd() ? delta : delta.with(new Candidate(new Bytes(in.rest()))));
    }

    @SuppressWarnings("EnumOrdinal")
    Bytes storedKey(Encoder out, CountingRule rule) {
        Bytes operand = rule.metric().keepsOperands() ? delta.operand() : null;
        out.bytes(key.array())
                .bytes(row.array())
                .size(action.ordinal() + (operand == null ? 0 : WITH_OPERAND))
                .number(instant);
        if (operand != null) {
            out.bytes(operand.array());
        }
        Candidate candidate = delta.candidate();
        return (candidate != null && keepsApart(rule, candidate)
                        ? out.raw(candidate.bytes().array())
                        : out)
                .take();
    }

    Bytes storedValue(Encoder out, CountingRule rule) {
        Candidate candidate = delta.candidate();
        Delta value = candidate != null && keepsApart(rule, candidate) ? delta.with(null) : delta;
        (rule.metric().keepsOperands() ? value.withOperand(null) : value).write(out);
        return out.take();
    }

    /** Without erased properties. Null if its row is erased, or if it would bring an erased value. */
    @Nullable
    AgendaEntry through(ErasureFilter filter) {
        return filter.bars(key, row) || (action == Action.ENTER && filter.bars(delta.operand()))
                ? null
                : new AgendaEntry(key, row, action, instant, filter.strip(delta));
    }

    private static boolean keepsApart(CountingRule rule, Candidate candidate) {
        return rule.keepsCandidates() || candidate.addsNothing();
    }
}
