package dev.podium.job.lookups;

import static java.util.Objects.requireNonNull;

import dev.podium.core.window.Span;
import dev.podium.job.codec.Bytes;
import dev.podium.job.codec.Decoder;
import dev.podium.job.codec.Encoder;
import dev.podium.job.erasure.LookupErasure;
import dev.podium.job.rows.store.AgendaEntries;
import dev.podium.job.rows.store.CachedKey;
import dev.podium.job.rows.store.Generation;
import dev.podium.job.rows.store.RowSlot;
import dev.podium.job.rows.store.RowState;
import dev.podium.job.rows.store.RowTable;
import dev.podium.job.rows.store.StateScan;
import dev.podium.job.shuffle.Delta;
import dev.podium.job.shuffle.LookedUpRow;
import dev.podium.job.shuffle.RowAddress;
import dev.podium.job.shuffle.RowInput;
import java.io.IOException;
import java.util.List;
import java.util.Objects;

/**
 * The state of the lookup stage. Each key has one looked-up row, and the deltas that name it, summed by the rest of their address and their
 * bucket. A delta goes on at once, to where the row puts it. A change of the row sends each sum negated to its old address and again to its new
 * one, a block at a time. A sum is dropped when its bucket has left the window.
 *
 * <pre>
 * rows    RowMove.NAME to a RowMove; a HeldSum's name to count(side) Delta
 * agenda  bytes(key) raw(name) to number(how often it was put there): a sum when it leaves, and a move at once
 * </pre>
 */
final class HeldSums implements StateScan.Visitor {
    /** Before every leaving. */
    private static final long AT_ONCE = Long.MIN_VALUE + 1;

    private final RowState state;
    private final RowTable rows;

    /** By the index of their generation, and then by their place among its joins. */
    private final List<List<JoinPlan>> joins;

    private final Encoder encoder = new Encoder();
    private long now;

    HeldSums(RowState state, List<List<JoinPlan>> joins, long now) {
        this.state = state;
        this.rows = state.rows;
        this.joins = joins;
        this.now = now;
    }

    /** Adds up two values of the agenda. */
    static void addUp(Generation generation, Decoder one, Decoder other, Encoder sum) {
        long both = one.number() + other.number();
        if (both != 0) {
            sum.number(both);
        }
    }

    void advanceTo(long instant) {
        now = Math.max(now, instant);
    }

    void add(RowInput.Add add) throws IOException {
        CachedKey cached = state.key(add.key());
        JoinPlan join = join(cached);
        HeldSum sum = join.sumOf(add);
        LookupErasure erasure = join.erasure;
        long leaves = join.leaves(sum.bucket());
        if (leaves <= now
                || add.delta().isZero()
                || (erasure != null && erasure.bars(sum.names(), add.delta().operand()))) {
            return;
        }
        Delta delta = erasure == null ? add.delta() : erasure.strip(add.delta());
        RowMove move = move(cached);
        if (delta.count() > 0) {
            join.tally(move.target().present());
        }
        RowSlot slot = rows.find(cached, join.name(sum, delta));
        Decoder stored = slot.value();
        if (stored == null) {
            join.send(sum, delta, move.target());
            put(slot, move.side(), delta);
            plan(cached, slot.name(), leaves, 1);
            return;
        }
        int side = stored.size();
        Delta before = Delta.read(stored);
        Delta after = join.plus(before, delta);
        if (Objects.equals(before.candidate(), after.candidate())
                && Objects.equals(before.operand(), after.operand())) {
            join.send(sum, delta.with(after.candidate()).withOperand(after.operand()), move.on(side));
        } else {
            // The rows stage counts all events of a sum as its best, so that a move takes back just what was given.
            join.send(sum, before.negated(true), move.on(side));
            join.send(sum, after, move.on(side));
        }
        if (after.isZero()) {
            rows.remove(slot);
            plan(cached, slot.name(), leaves, -1);
        } else {
            put(slot, side, after);
        }
    }

    void change(RowInput.Looked looked) throws IOException {
        CachedKey cached = state.key(looked.key());
        RowMove move = move(cached);
        change(cached, move, move.latest().followedBy(looked.from(), looked.row()));
    }

    void noteTried(RowInput.Tried tried) throws IOException {
        CachedKey cached = state.key(tried.key());
        if (move(cached).latest().present() == null) {
            join(cached).noteTried(tried.identity());
        }
    }

    private void change(CachedKey cached, RowMove move, LookedUpRow row) throws IOException {
        JoinPlan join = join(cached);
        LookedUpRow kept = row.without(time -> join.isOverBefore(time, now));
        RowMove next = move.toward(join.erasure == null ? kept : join.erasure.strip(kept));
        if (move.isUnderWay()) {
            store(cached, next);
        } else if (next.isUnderWay()) {
            step(cached, next);
        }
    }

    /** Moves the sums of one block, and returns how many it has. Rows only ever go to a later block, so none is missed. */
    private int step(CachedKey cached, RowMove move) throws IOException {
        JoinPlan join = join(cached);
        List<Bytes> names = rows.names(cached, move.nextBlock());
        for (Bytes name : names) {
            RowSlot slot = rows.find(cached, name);
            Decoder stored = name.equals(RowMove.NAME) ? null : slot.value();
            if (stored != null && stored.size() != move.side()) {
                Delta delta = Delta.read(stored);
                join.move(HeldSum.named(name), delta, requireNonNull(move.origin()), move.target());
                put(slot, move.side(), delta);
            }
        }
        RowMove next = move.stepped(cached.blockCount());
        store(cached, next);
        if (next.isUnderWay()) {
            plan(cached, RowMove.NAME, AT_ONCE, 1);
        }
        return names.size();
    }

    /** Moves about so many sums. Returns whether no move is left. */
    boolean finishMoves(int most) throws Exception {
        return applyDue(AT_ONCE, most);
    }

    /** Drops about so many sums that have left. Returns whether none is left. */
    boolean expire(int most) throws Exception {
        return applyDue(now, most);
    }

    private boolean applyDue(long upTo, int most) throws Exception {
        for (int done = 0; done < most; done++) {
            AgendaEntries due = state.agenda.takeDue(upTo);
            if (due == null) {
                return true;
            }
            for (int number = 0; number < due.size(); number++) {
                if (!due.isCancelled(number)) {
                    Decoder entry = new Decoder(due.key(number));
                    done += apply(state.key(new Bytes(entry.bytes())), new Bytes(entry.rest()));
                    state.trim();
                }
            }
        }
        return false;
    }

    private int apply(CachedKey cached, Bytes name) throws IOException {
        if (name.equals(RowMove.NAME)) {
            RowMove move = move(cached);
            return move.isUnderWay() ? step(cached, move) : 0;
        }
        RowSlot slot = rows.find(cached, name);
        // The end of a season may have moved since.
        long leaves = join(cached).leaves(HeldSum.named(name).bucket());
        if (slot.value() != null && leaves > now) {
            plan(cached, name, leaves, 1);
        } else if (slot.value() != null) {
            rows.remove(slot);
        }
        return 1;
    }

    @Override
    public boolean wants(Generation generation) {
        return joins.get(generation.index()).stream().anyMatch(join -> join.erasure != null);
    }

    @Override
    public boolean takesOut(AgendaEntries entries, int number) {
        Decoder entry = new Decoder(entries.key(number));
        JoinPlan join = joins.get(entries.generation.index()).get(RowAddress.shardOf(new Bytes(entry.bytes())));
        Bytes name = new Bytes(entry.rest());
        return !name.equals(RowMove.NAME)
                && requireNonNull(join.erasure).bars(HeldSum.named(name).names(), HeldSum.distinctIn(name));
    }

    /** Takes the erased values out of a block. */
    @Override
    public int block(CachedKey cached, int number) throws IOException {
        LookupErasure erasure = requireNonNull(join(cached).erasure);
        List<Bytes> names = rows.names(cached, number);
        for (Bytes name : names) {
            RowSlot slot = rows.find(cached, name);
            Decoder stored = slot.value();
            if (stored != null && name.equals(RowMove.NAME)) {
                RowMove move = RowMove.read(stored);
                change(cached, move, move.latest());
            } else if (stored != null) {
                int side = stored.size();
                Delta delta = Delta.read(stored);
                if (erasure.bars(HeldSum.named(name).names(), delta.operand())) {
                    rows.remove(slot);
                } else if (!erasure.strip(delta).equals(delta)) {
                    put(slot, side, erasure.strip(delta));
                }
            }
        }
        return names.size();
    }

    private JoinPlan join(CachedKey cached) {
        return joins.get(cached.generation.index()).get(RowAddress.shardOf(cached.key));
    }

    private RowMove move(CachedKey cached) throws IOException {
        return RowMove.read(rows.find(cached, RowMove.NAME).value());
    }

    private void store(CachedKey cached, RowMove move) throws IOException {
        RowSlot slot = rows.find(cached, RowMove.NAME);
        if (move.isNothing()) {
            rows.remove(slot);
        } else {
            rows.put(slot, move.write(encoder));
        }
    }

    private void put(RowSlot slot, int side, Delta delta) throws IOException {
        delta.write(encoder.size(side));
        rows.put(slot, encoder);
    }

    private void plan(CachedKey cached, Bytes name, long due, int times) {
        if (due != Span.NEVER) {
            state.agenda.add(
                    cached.generation,
                    due,
                    encoder.bytes(cached.key.array()).raw(name.array()).take(),
                    encoder.number(times).take());
        }
    }
}
