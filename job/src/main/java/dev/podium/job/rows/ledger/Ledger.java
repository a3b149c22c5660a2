package dev.podium.job.rows.ledger;

import static java.util.Objects.requireNonNull;

import dev.podium.core.window.Span;
import dev.podium.job.codec.Bytes;
import dev.podium.job.codec.Encoder;
import dev.podium.job.plan.WindowSchedule;
import dev.podium.job.rows.store.AgendaEntries;
import dev.podium.job.rows.store.AgendaLog;
import dev.podium.job.rows.store.CachedKey;
import dev.podium.job.rows.store.Generation;
import dev.podium.job.rows.store.RowSlot;
import dev.podium.job.rows.store.RowState;
import dev.podium.job.rows.store.RowTable;
import dev.podium.job.shuffle.Candidate;
import dev.podium.job.shuffle.Delta;
import dev.podium.job.shuffle.RowInput;
import dev.podium.job.shuffle.SecondSum;
import java.io.IOException;
import java.math.BigDecimal;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The arithmetic of rows.
 *
 * <p>A row is only its present total. Adding an event to it also puts the opposite delta on the {@link AgendaLog agenda}, due when
 * the event's bucket leaves the window; an event whose bucket has yet to enter goes on the agenda whole. So an event
 * touches one row and appends one entry however long the window is, and expiry touches only the rows that expire. A row
 * of one period has a single entry, which removes it whole.
 *
 * <p>Whether a bucket is in the window is always judged at {@code now}, even while due entries wait to be applied. Deltas
 * add up in any order, so rows are right as soon as those entries are through.
 */
public final class Ledger {
    /** How many operands a row that goes whole gives up at once. */
    private static final int CLEARED_AT_ONCE = 1024;

    private static final Delta ONE_EDGE = new Delta(BigDecimal.ZERO, 1, null);

    private final RowState state;
    private final RowTable rows;
    private final List<CountingRule> rules;
    private final @Nullable ErasureFilter[] filters;
    private final RunnersUp runnersUp;
    private final RowOperands operands;
    private final DelayedLeavings leavings;
    private final Encoder encoder = new Encoder();
    private final long mostLag;
    private long now;
    private long caughtUpAt;
    private long clearings;
    private long refreshedTo = Long.MIN_VALUE;

    /** The rules are by the index of their generation. */
    public Ledger(RowState state, List<CountingRule> rules, long now) {
        this.state = state;
        this.rows = state.rows;
        this.rules = rules;
        this.filters = new ErasureFilter[rules.size()];
        this.runnersUp = new RunnersUp(state.tree());
        this.operands = new RowOperands(state.tree());
        this.leavings = new DelayedLeavings(state);
        this.now = now;
        this.caughtUpAt = now;
        this.mostLag = rules.stream()
                .mapToLong(rule -> rule.metric().mostLagMillis())
                .min()
                .orElseThrow();
    }

    public long now() {
        return now;
    }

    /** The last {@code now} at which nothing was due. */
    public long refreshedTo() {
        return refreshedTo;
    }

    /** The clock never moves back. After a leap it may refresh, so no key of the cache may be held meanwhile. */
    public void advanceTo(long instant) throws Exception {
        if (instant > now) {
            now = instant;
            if (mostLag != Long.MAX_VALUE && now - mostLag > caughtUpAt) {
                refresh(Integer.MAX_VALUE);
            }
        }
    }

    /** From here on it filters what is added to a generation, and what falls due in it. */
    public void setFilter(int generation, @Nullable ErasureFilter filter) {
        filters[generation] = filter;
    }

    @Nullable
    ErasureFilter filter(Generation generation) {
        return filters[generation.index()];
    }

    public void add(CachedKey cached, RowInput.Add add) throws Exception {
        ErasureFilter filter = filter(cached.generation);
        if (filter != null
                && (filter.bars(cached.key, add.row())
                        || filter.bars(add.delta().operand()))) {
            return;
        }
        Delta delta = filter == null ? add.delta() : filter.strip(add.delta());
        CountingRule rule = rule(cached);
        if (!rule.schedule().onTime) {
            depart(cached, add.row(), now);
        }
        if (delta.isZero()) {
            return;
        }
        WindowSchedule.Placement bucket = rule.schedule().place(add.time());
        for (Span span : bucket.spans()) {
            if (span.enters() > now) {
                defer(
                        cached.generation,
                        span.enters(),
                        new AgendaEntry(cached.key, add.row(), AgendaEntry.Action.ENTER, bucket.start(), delta));
            } else {
                admit(cached, add.row(), delta, bucket, span);
            }
        }
    }

    /** Brings a row up to now, and has it given among the changes even if nothing has changed. */
    public void recompute(CachedKey cached, Bytes name) throws Exception {
        depart(cached, name, now);
        rows.touch(rows.find(cached, name));
    }

    /** Applies about so many of the entries that are due. Returns whether none is left. */
    public boolean refresh(int most) throws Exception {
        for (int applied = 0; applied < most; ) {
            AgendaEntries due = state.agenda.takeDue(now);
            if (due == null) {
                refreshedTo = now;
                caughtUpAt = now;
                return true;
            }
            long cleared = clearings;
            apply(due);
            applied += 1 + due.size() + (int) (clearings - cleared) * CLEARED_AT_ONCE;
        }
        return false;
    }

    private void apply(AgendaEntries entries) throws Exception {
        ErasureFilter filter = filter(entries.generation);
        for (int number = 0; number < entries.size(); number++) {
            if (entries.isCancelled(number)) {
                continue;
            }
            AgendaEntry stored = AgendaEntry.read(entries, number);
            AgendaEntry entry = filter == null ? stored : stored.through(filter);
            if (entry != null) {
                apply(entry, entries.due);
                state.trim();
            }
        }
    }

    void defer(Generation generation, long due, AgendaEntry entry) {
        CountingRule rule = rules.get(generation.index());
        state.agenda.add(generation, due, entry.storedKey(encoder, rule), entry.storedValue(encoder, rule));
    }

    void apply(AgendaEntry entry, long due) throws Exception {
        CachedKey cached = state.key(entry.key());
        switch (entry.action()) {
            case LEAVE -> {
                RowSlot slot = rows.find(cached, entry.row());
                RowTotal total = new RowTotal(slot);
                change(slot, total, entry.delta(), due);
                store(slot, total);
            }
            case DEPART -> depart(cached, entry.row(), entry.instant());
            case DROP -> drop(cached, entry);
            case ENTER -> {
                if (!rule(cached).schedule().onTime) {
                    // A bucket that returns to a window with gaps may not have left yet.
                    depart(cached, entry.row(), due);
                }
                WindowSchedule.Placement bucket = rule(cached).schedule().place(entry.instant());
                for (Span span : bucket.spans()) {
                    if (span.leaves() > due) {
                        admit(cached, entry.row(), entry.delta(), bucket, span);
                        break;
                    }
                }
            }
        }
    }

    /** Counts a delta whose bucket has entered, unless it has also left, and plans its leaving. */
    private void admit(CachedKey cached, Bytes name, Delta given, WindowSchedule.Placement bucket, Span span)
            throws Exception {
        long leaves = span.leaves();
        if (leaves <= now || given.isZero()) {
            return;
        }
        Delta delta = rule(cached).metric().inBucket(bucket.start(), given);
        RowSlot slot = rows.find(cached, name);
        RowTotal total = new RowTotal(slot);
        PeriodDrops drops = rule(cached).drops();
        if (drops != null && slot.value() == null) {
            planDrop(cached, name, bucket.start(), drops.due(leaves, now));
        }
        change(slot, total, delta, leaves);
        if (drops == null && leaves != Span.NEVER) {
            planLeaving(slot, total, delta, bucket, leaves);
        }
        store(slot, total);
    }

    private void planLeaving(RowSlot slot, RowTotal total, Delta delta, WindowSchedule.Placement bucket, long leaves)
            throws Exception {
        CountingRule rule = rule(slot.cached());
        Delta leaving = rule.leaving(delta);
        if (rule.schedule().onTime) {
            defer(
                    slot.cached().generation,
                    leaves,
                    new AgendaEntry(slot.cached().key, slot.name(), AgendaEntry.Action.LEAVE, 0, leaving));
            return;
        }
        leavings.add(slot, total, leaves, leaving);
        long due = rule.schedule().departure(bucket, leaves);
        if (due != Span.NEVER) {
            Delta edges = new Delta(BigDecimal.ZERO, delta.count(), null);
            defer(
                    slot.cached().generation,
                    due,
                    new AgendaEntry(slot.cached().key, slot.name(), AgendaEntry.Action.DEPART, leaves, edges));
        }
    }

    private void planDrop(CachedKey cached, Bytes name, long bucket, long due) {
        defer(cached.generation, due, new AgendaEntry(cached.key, name, AgendaEntry.Action.DROP, bucket, ONE_EDGE));
    }

    private void drop(CachedKey cached, AgendaEntry entry) throws IOException {
        RowSlot slot = rows.find(cached, entry.row());
        if (slot.value() == null) {
            return;
        }
        CountingRule rule = rule(cached);
        long leaves = rule.schedule().place(entry.instant()).spans().get(0).leaves();
        if (leaves > now) {
            planDrop(
                    cached,
                    entry.row(),
                    entry.instant(),
                    requireNonNull(rule.drops()).due(leaves, now));
        } else if (!clear(slot, CLEARED_AT_ONCE)) {
            clearings++;
            planDrop(cached, entry.row(), entry.instant(), leaves);
        }
    }

    /** Empties a row, and takes up to so many of its operands and runners-up out of the tree. Returns whether that was all. */
    boolean clear(RowSlot slot, long most) throws IOException {
        RowTotal total = new RowTotal(slot).emptied();
        operands.clear(slot, total, most);
        runnersUp.clear(slot, total, most);
        store(slot, total);
        return total.operands == 0 && total.runnersUp == 0;
    }

    private void depart(CachedKey cached, Bytes name, long upTo) throws Exception {
        RowSlot slot = rows.find(cached, name);
        RowTotal total = new RowTotal(slot);
        if (total.nextDeparture <= upTo) {
            leavings.take(slot, total, upTo, (delta, leaves) -> change(slot, total, delta, leaves));
            store(slot, total);
        }
    }

    void change(RowSlot slot, RowTotal total, Delta delta, long leaves) throws Exception {
        CountingRule rule = rule(slot.cached());
        total.count += delta.count();
        total.second = SecondSum.plus(total.second, delta.second());
        HolderProperties holders = rule.holders();
        if (holders != null && holders.serves(rule, total)) {
            holders.add(slot, total, delta, leaves);
        } else {
            rule.metric().add(slot, total, delta, leaves);
            pickProperties(slot, rule, total, delta);
        }
    }

    /** Has a row carry the properties of its newest edge. Its count has the delta already. */
    private void pickProperties(RowSlot slot, CountingRule rule, RowTotal total, Delta delta) throws IOException {
        Candidate offered = delta.candidate();
        // An amount of 0 offers its properties as any other does.
        Candidate candidate = offered == null ? null : offered.addingNothing(false);
        if (!rule.keepsCandidates()) {
            total.winner = total.count == 0 ? null : Candidate.newer(total.winner, candidate);
        } else if (candidate != null && delta.count() != 0) {
            runnersUp.add(slot, total, candidate, delta.count());
        }
    }

    void store(RowSlot slot, RowTotal total) throws IOException {
        if (total.isEmpty()) {
            rows.remove(slot);
        } else {
            rows.put(slot, total.write(encoder));
        }
    }

    CountingRule rule(CachedKey cached) {
        return rules.get(cached.generation.index());
    }
}
