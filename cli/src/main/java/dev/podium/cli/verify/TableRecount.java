package dev.podium.cli.verify;

import dev.podium.core.declaration.Aggregation;
import dev.podium.core.declaration.Group;
import dev.podium.core.declaration.Table;
import dev.podium.core.layout.Keys;
import dev.podium.core.window.Closing;
import dev.podium.events.Contribution;
import dev.podium.events.Edge;
import dev.podium.events.Event;
import dev.podium.events.FanOut;
import dev.podium.events.Readings;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.UUID;
import java.util.function.Consumer;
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
    private final @Nullable String entity;
    private final SpillFiles<EdgeReplay.Change> changes;
    private final RowEvidence traces;
    private final Omissions omissions;
    private @Nullable String identity;
    private EdgeReplay replay = new EdgeReplay(0);
    private long neverInserted;

    /** With an entity, it counts only that entity's rows. */
    TableRecount(
            Table table,
            List<Aggregation> aggregations,
            Predicate<Aggregation> closes,
            @Nullable String entity,
            Removals removals,
            SpillFiles<EdgeReplay.Change> changes,
            RowEvidence traces,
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
        this.entity = entity == null ? null : Keys.escape(entity);
        this.removals = removals;
        this.changes = changes;
        this.traces = traces;
    }

    /**
     * @param lane events of one lane come in their order of arrival; between lanes that order is unknown
     * @param meanwhile whether it arrived while Redis was being read
     */
    void add(Event event, String lane, InputPosition arrival, boolean meanwhile) {
        String edge = event.identity();
        if (edge == null) {
            noteSkips(event.edge());
            for (int i : counted) {
                long firstOpen = firstOpen(i, arrival);
                forEachPart(i, event.edge(), part -> count(i, part, lane, part.time() >= firstOpen, true, meanwhile));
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
            countClosedBy(change);
            markIf(change.meanwhile());
            replay.apply(change);
            markIf(change.meanwhile());
        });
        countEdge();
        return neverInserted;
    }

    /** What has closed by the time of a change keeps the edge as it is before that change. */
    private void countClosedBy(EdgeReplay.Change change) {
        for (int i : counted) {
            long from = countedBefore[i];
            long to = firstOpen(i, change.arrival());
            if (to > from) {
                forEachPart(i, insertedEdge(), part -> {
                    if (part.time() >= from && part.time() < to && !isTruncated(i, part.time())) {
                        count(i, part, lane(i, part), true, false, false);
                    }
                });
                countedBefore[i] = to;
            }
        }
    }

    private void countEdge() {
        if (identity != null && !replay.wasInserted()) {
            neverInserted++;
        }
        markIf(truncatesMeanwhile.stream().anyMatch(replay::isEndedBy));
        Edge edge = insertedEdge();
        boolean live = truncates.stream().noneMatch(replay::isEndedBy);
        noteSkips(live ? edge : null);
        for (int i : counted) {
            forEachPart(
                    i,
                    edge,
                    part -> count(
                            i,
                            part,
                            lane(i, part),
                            part.time() >= countedBefore[i] && !isTruncated(i, part.time()),
                            live,
                            false));
        }
    }

    /** A part may count as its period closed, as things are now, or both. A rollup's adjustments are the difference. */
    private void count(int index, Contribution part, String lane, boolean asClosed, boolean asNow, boolean meanwhile) {
        Aggregation aggregation = table.aggregations().get(index);
        if (meanwhile) {
            mark(aggregation, part);
            return;
        }
        if (asClosed) {
            traces.count(aggregation, part, lane, false);
        }
        if (asClosed != asNow && aggregation.cells() != null) {
            traces.count(aggregation, part.asAdjustment(), lane, asClosed);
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

    /** Whether a truncate has ended the edge before the period of a time closed. */
    private boolean isTruncated(int index, long time) {
        return truncates.stream()
                .anyMatch(truncate -> firstOpen(index, truncate.arrival()) <= time && replay.isEndedBy(truncate));
    }

    private void noteSkips(@Nullable Edge edge) {
        for (int i : counted) {
            for (int place = 0; edge != null && place < fanOut.parts(i, edge); place++) {
                String missing = fanOut.missingField(i, fanOut.part(i, edge, place));
                if (missing != null) {
                    omissions.skip(table.aggregations().get(i).id(), missing);
                }
            }
        }
    }

    private void markIf(boolean meanwhile) {
        if (meanwhile) {
            Edge edge = insertedEdge();
            for (int i : counted) {
                forEachPart(i, edge, part -> mark(table.aggregations().get(i), part));
            }
        }
    }

    private void mark(Aggregation aggregation, Contribution part) {
        traces.markMoving(aggregation, part);
        if (aggregation.cells() != null && aggregation.closing() != null) {
            traces.markMoving(aggregation, part.asAdjustment());
        }
    }

    /** Whether or not a truncate has ended it. */
    private @Nullable Edge insertedEdge() {
        @Nullable Object[] fields = replay.fields();
        return fields == null ? null : fanOut.read(removals.withoutErasedElements(fields));
    }

    private void forEachPart(int index, @Nullable Edge edge, Consumer<Contribution> action) {
        for (int place = 0; edge != null && place < fanOut.parts(index, edge); place++) {
            Edge element = fanOut.part(index, edge, place);
            Contribution whole = fanOut.contribution(index, element);
            Contribution part =
                    whole == null ? null : removals.shown(table.aggregations().get(index), element, whole);
            if (part != null && (entity == null || entity.equals(part.entity()))) {
                action.accept(part);
            }
        }
    }
}
