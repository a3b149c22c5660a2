package dev.podium.cli.verify;

import static java.util.Objects.requireNonNull;

import dev.podium.cli.runtime.SpillFiles;
import dev.podium.core.declaration.Aggregation;
import dev.podium.core.declaration.Feed;
import dev.podium.core.declaration.Fields;
import dev.podium.core.declaration.Group;
import dev.podium.core.declaration.LookedUp;
import dev.podium.core.declaration.Table;
import dev.podium.core.window.Closing;
import dev.podium.events.Contribution;
import dev.podium.events.Edge;
import dev.podium.events.Event;
import dev.podium.events.FanOut;
import dev.podium.events.Join;
import dev.podium.events.Readings;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Turns the events of one table into their parts in the rows of some of its aggregations. */
final class TableRecount {

    private final String name = UUID.randomUUID().toString();
    private final Table table;
    private final FanOut fanOut;
    private final int slots;
    private final List<EdgeReplay.Change> truncates = new ArrayList<>();
    private final List<EdgeReplay.Change> truncatesMeanwhile = new ArrayList<>();
    private final int[] counted;

    /** By aggregation; null unless it closes. */
    private final @Nullable Closing[] closings;

    /** By aggregation: the edge that is being replayed has been counted for the times before this. */
    private final long[] countedBefore;

    private final Removals removals;
    private final SpillFiles<EdgeReplay.Change> changes;
    private final RecountedParts parts;
    private final Omissions omissions;
    private @Nullable String identity;
    private EdgeReplay replay = new EdgeReplay(0);
    private long neverInserted;

    /** Of the change that last made the edge what it is, while a row is being explained. */
    private @Nullable String origin;

    TableRecount(
            Table table,
            List<Aggregation> aggregations,
            Predicate<Aggregation> closes,
            Removals removals,
            SpillFiles<EdgeReplay.Change> changes,
            RecountedParts parts,
            Omissions omissions) {
        this.omissions = omissions;
        this.table = table;
        this.slots = new Readings(table).slots().size();
        this.fanOut = new FanOut(table);
        this.counted =
                aggregations.stream().mapToInt(table.aggregations()::indexOf).toArray();
        this.closings = table.aggregations().stream()
                .<@Nullable Closing>map(aggregation -> closes.test(aggregation) ? aggregation.closing() : null)
                .toArray(Closing[]::new);
        this.countedBefore = new long[closings.length];
        this.removals = removals;
        this.changes = changes;
        this.parts = parts;
    }

    /**
     * @param lane events of one lane come in their order of arrival; between lanes that order is unknown
     * @param meanwhile whether it arrived while Redis was being read
     */
    void add(Event event, String lane, InputPosition arrival, boolean meanwhile) {
        String edge = event.identity();
        if (edge == null) {
            noteSkips(event.edge(), arrival.origin());
            for (int i : counted) {
                long firstOpen = firstOpen(i, arrival);
                count(
                        i,
                        event.edge(),
                        part -> new RecountedParts.Counting(
                                lane, part.time() >= firstOpen, true, meanwhile, arrival.origin()));
            }
        } else if (event.type() == Event.Type.TRUNCATE) {
            (meanwhile ? truncatesMeanwhile : truncates).add(EdgeReplay.Change.of(event, arrival, false, meanwhile));
        } else {
            changes.add(
                    EdgeReplay.Change.of(event, arrival, removals.deletes(event), meanwhile),
                    name,
                    edge,
                    arrival.sortable());
        }
    }

    /** Counts the edges, once the last event has been added. Returns how many were changed but never inserted. */
    long finish() {
        changes.forEach(name, change -> {
            if (!change.edge().equals(identity)) {
                countEdge();
                identity = change.edge();
                replay = new EdgeReplay(slots);
                Arrays.fill(countedBefore, Long.MIN_VALUE);
            }
            for (int i : counted) {
                // What has closed by now keeps the edge as it is before this change.
                long firstOpen = firstOpen(i, change.arrival());
                if (firstOpen > countedBefore[i]) {
                    countUpTo(i, firstOpen, insertedEdge(), false);
                }
            }
            markIf(change.meanwhile());
            if (parts.focus == null) {
                replay.apply(change);
            } else {
                explain(parts.focus, change);
            }
            markIf(change.meanwhile());
        });
        countEdge();
        return neverInserted;
    }

    private void explain(RowFocus focus, EdgeReplay.Change change) {
        @Nullable Object[] before = replay.fields();
        Edge earlier = insertedEdge();
        replay.apply(change);
        if (!Arrays.equals(before, replay.fields())) {
            noteGone(
                    focus,
                    earlier,
                    (replay.fields() == null ? "it was deleted or erased at " : "it was changed at ")
                            + change.arrival().origin());
            origin = change.arrival().origin();
        }
    }

    private void noteGone(RowFocus focus, @Nullable Edge edge, String reason) {
        for (int i : counted) {
            for (int place = 0; edge != null && place < fanOut.parts(i, edge); place++) {
                Edge part = fanOut.part(i, edge, place);
                // What a closed period keeps is listed as counting.
                if (isNamed(i, part) && (closings[i] == null || fanOut.time(i, part) >= countedBefore[i])) {
                    focus.leaveOut(String.valueOf(origin), fanOut.time(i, part), fanOut.amount(i, part), reason);
                }
            }
        }
    }

    private boolean isNamed(int index, Edge part) {
        Aggregation aggregation = table.aggregations().get(index);
        return parts.focus != null
                && !(aggregation instanceof LookedUp)
                && parts.focus.isNamedBy(table, aggregation, part, fanOut.time(index, part));
    }

    private void countEdge() {
        if (identity != null && !replay.wasInserted()) {
            neverInserted++;
        }
        markIf(truncatesMeanwhile.stream().anyMatch(replay::isEndedBy));
        Edge edge = insertedEdge();
        boolean live = truncates.stream().noneMatch(replay::isEndedBy);
        noteSkips(live ? edge : null, origin);
        if (parts.focus != null && !live) {
            noteGone(parts.focus, edge, "a truncate ended it");
        }
        for (int i : counted) {
            countUpTo(i, Long.MAX_VALUE, edge, live);
        }
    }

    /** Counts the edge as it is, for the times before one that it has yet to be counted for. A truncate ends it from where that was in time. */
    private void countUpTo(int index, long time, @Nullable Edge edge, boolean present) {
        long from = countedBefore[index];
        long to = truncates.stream()
                .filter(replay::isEndedBy)
                .mapToLong(truncate -> firstOpen(index, truncate.arrival()))
                .reduce(time, Math::min);
        countedBefore[index] = time;
        offer(index, edge, from, to, present, false);
        count(
                index,
                edge,
                part -> new RecountedParts.Counting(
                        lane(index, part), part.time() >= from && part.time() < to, present, false, origin));
    }

    private void markIf(boolean meanwhile) {
        for (int i : meanwhile ? counted : new int[0]) {
            offer(i, insertedEdge(), 0, 0, false, true);
            count(i, insertedEdge(), part -> RecountedParts.MOVING);
        }
    }

    private void offer(int index, @Nullable Edge edge, long from, long to, boolean present, boolean meanwhile) {
        if (edge != null && table.aggregations().get(index) instanceof LookedUp given) {
            parts.offer(
                    given.consumer(),
                    requireNonNull(identity),
                    new RecountedParts.Looked(
                            from,
                            to,
                            Edge.texts(edge.values(), Fields.slots(given.fields(), table.fields())),
                            present,
                            meanwhile));
        }
    }

    private void count(int index, @Nullable Edge edge, Function<Contribution, RecountedParts.Counting> how) {
        Aggregation aggregation = table.aggregations().get(index);
        Join join = fanOut.join(index);
        for (int place = 0; edge != null && place < fanOut.parts(index, edge); place++) {
            Edge element = fanOut.part(index, edge, place);
            Contribution part = removals.dropsAmount(aggregation, element) ? null : fanOut.contribution(index, element);
            if (part != null && join != null) {
                parts.hold(
                        new Feed(table, aggregation), join, removals, part, how.apply(part), isNamed(index, element));
            } else if (part != null) {
                parts.count(
                        aggregation,
                        removals.shown(aggregation, () -> removals.names(aggregation, element), part),
                        how.apply(part));
            }
        }
    }

    /** The order of edges is unknown, so each would be a lane. Those that a row would show alike can share one. */
    private String lane(int index, Contribution part) {
        return (table.aggregations().get(index).group().type() == Group.Type.LAST
                        ? part.amount() + " " + part.tieBreak() + " "
                        : "")
                + part.properties();
    }

    private long firstOpen(int index, InputPosition arrival) {
        Closing closing = closings[index];
        return closing == null ? Long.MIN_VALUE : closing.firstOpen(arrival.reached());
    }

    private void noteSkips(@Nullable Edge edge, @Nullable String from) {
        for (int i : counted) {
            for (int place = 0; edge != null && place < fanOut.parts(i, edge); place++) {
                Edge part = fanOut.part(i, edge, place);
                String missing = fanOut.missingField(i, part);
                if (parts.focus != null && isNamed(i, part)) {
                    explainSkip(parts.focus, i, part, missing, String.valueOf(from));
                }
                if (missing != null) {
                    omissions.skip(table.aggregations().get(i).id(), missing);
                }
            }
        }
    }

    private void explainSkip(RowFocus focus, int index, Edge part, @Nullable String missing, String from) {
        Aggregation aggregation = table.aggregations().get(index);
        Contribution given = fanOut.contribution(index, part);
        String reason = missing != null
                ? "it lacks a usable " + missing
                : given == null
                        ? Optional.ofNullable(fanOut.failedFilter(index, part))
                                .map(field -> "its " + field + " does not pass ranges")
                                .orElse("it is in no season")
                        : removals.dropsAmount(aggregation, part)
                                        || (fanOut.join(index) == null
                                                && removals.shown(
                                                                aggregation,
                                                                () -> removals.names(aggregation, part),
                                                                given)
                                                        == null)
                                ? RowFocus.REMOVED
                                : null;
        if (reason != null) {
            focus.leaveOut(from, fanOut.time(index, part), fanOut.amount(index, part), reason);
        }
    }

    /** Whether or not a truncate has ended it. */
    private @Nullable Edge insertedEdge() {
        @Nullable Object[] fields = replay.fields();
        return fields == null ? null : fanOut.read(removals.withoutErasedElements(fields));
    }
}
