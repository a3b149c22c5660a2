package dev.podium.job.edges;

import static java.util.Objects.requireNonNullElse;

import dev.podium.core.declaration.Aggregation;
import dev.podium.core.declaration.Table;
import dev.podium.events.Edge;
import dev.podium.events.Event;
import dev.podium.job.codec.Bytes;
import dev.podium.job.manifest.Manifest;
import dev.podium.job.shuffle.DeltaRoute;
import dev.podium.job.shuffle.DeltaRouter;
import dev.podium.job.shuffle.LookedUpRoute;
import dev.podium.job.shuffle.LookedUpRow;
import dev.podium.job.shuffle.RowInput;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Closing in an edge stage. An aggregation that closes counts an edge by its {@link EdgeTimeline}. A rollup's adjustments are what the
 * edge gives as it is now, less what it gave as each stretch closed.
 */
final class EdgeClosing {
    private final DeltaRouter router;
    private final int fields;
    private final Table table;
    /** By generation. */
    private final Map<Integer, Closer> closers = new TreeMap<>();

    /** Several groups of the table may add to one ranking. {@code filled} is whether the backfill that was under way at the start is for it. */
    private record Closer(List<DeltaRoute> routes, boolean filled) {}

    /** How often each delta counts, in rows and in adjustments. */
    private record Sums(Map<RowInput.Add, Integer> rows, Map<RowInput.Add, Integer> adjustments) {}

    EdgeClosing(Table table, Manifest manifest, DeltaRouter router, int fields) {
        this.router = router;
        this.fields = fields;
        this.table = table;
        for (int i = 0; i < router.size(); i++) {
            Aggregation aggregation = table.aggregations().get(i);
            if (router.route(i).closes()) {
                closers.computeIfAbsent(
                                manifest.generation(aggregation),
                                first -> new Closer(new ArrayList<>(), manifest.isFilling(table, aggregation)))
                        .routes
                        .add(router.route(i));
            }
        }
    }

    boolean isNeeded() {
        return !closers.isEmpty();
    }

    /**
     * Sends the differences that a change, the truncates and a cleaning make.
     *
     * @param change null in a pass
     * @param filling whether a backfill is under way
     */
    void revise(
            Bytes stem,
            Bytes ending,
            EdgeHistory edge,
            @Nullable EdgeChange change,
            boolean filling,
            Truncates truncates,
            Consumer<EdgeHistory> clean) {
        Map<Integer, EdgeTimeline> revised = new TreeMap<>();
        closers.forEach((generation, closer) -> {
            List<DeltaRoute> routes = closer.routes;
            EdgeTimeline timeline = requireNonNullElse(edge.timelines.get(generation), new EdgeTimeline(fields));
            List<Runnable> differences = routes.stream()
                    .map(route -> route.lookedUp() != null
                            ? watchRow(route.lookedUp(), stem, ending, timeline)
                            : watchDeltas(route, timeline, change != null))
                    .toList();
            timeline.layers().values().forEach(clean);
            if (change != null && (closer.filled || !change.replayed())) {
                apply(change, timeline, routes, filling && closer.filled);
            }
            truncates
                    .covering(stem, ending, generation)
                    .forEach(truncate ->
                            timeline.truncate(truncate, routes.get(0).firstOpen(truncate.reached())));
            differences.forEach(Runnable::run);
            timeline.forgetOldest();
            if (!timeline.layers().isEmpty()) {
                revised.put(generation, timeline);
            }
        });
        edge.timelines = revised;
    }

    private void apply(EdgeChange change, EdgeTimeline timeline, List<DeltaRoute> routes, boolean filling) {
        long firstOpen = routes.get(0).firstOpen(change.reached());
        if (!timeline.knows(firstOpen) && shouldBeKnown(change, filling)) {
            Edge edge = router.edge(change.values());
            routes.forEach(route -> route.noteUnseen(edge, firstOpen));
        }
        timeline.apply(change, firstOpen, filling);
    }

    /** Whether the edge has had an earlier change, which the job has read by now if it ever will. */
    private boolean shouldBeKnown(EdgeChange change, boolean filling) {
        return change.preexisting()
                && change.type() == Event.Type.INSERT
                && (!filling || (change.replayed() && table.history() == null));
    }

    /** What it returns sends how the timeline differs by then. */
    private Runnable watchDeltas(DeltaRoute route, EdgeTimeline timeline, boolean ofChange) {
        Sums sums = add(route, timeline, -1, new Sums(new LinkedHashMap<>(), new LinkedHashMap<>()));
        return () -> send(route, add(route, timeline, 1, sums), ofChange);
    }

    private static Runnable watchRow(LookedUpRoute route, Bytes stem, Bytes ending, EdgeTimeline timeline) {
        Supplier<LookedUpRow> row = () -> LookedUpRow.of(timeline.layers().entrySet().stream()
                .map(layer -> route.piece(layer.getKey(), layer.getValue().liveValues())));
        LookedUpRow before = row.get();
        return () -> {
            LookedUpRow after = row.get();
            // An edge that schema.retention has forgotten begins anew, and earlier times keep the row that they had.
            before.firstDifference(after).ifPresent(from -> route.send(stem, ending, from, after));
        };
    }

    private Sums add(DeltaRoute route, EdgeTimeline timeline, int sign, Sums sums) {
        timeline.layers().forEach((firstOpen, layer) -> {
            @Nullable Object[] values = layer.liveValues();
            if (values == null) {
                return;
            }
            Edge edge = router.edge(values);
            Long end = timeline.layers().higherKey(firstOpen);
            for (int part = 0, parts = route.parts(edge); part < parts; part++) {
                RowInput.Add add = route.add(edge, part, layer.changed(), false);
                if (add == null) {
                    continue;
                }
                boolean asClosed = add.time() >= firstOpen && (end == null || add.time() < end);
                boolean asNow = end == null;
                if (asClosed) {
                    sums.rows.merge(add, sign, Integer::sum);
                }
                RowInput.Add adjustment = asClosed == asNow ? null : route.add(edge, part, layer.changed(), true);
                if (adjustment != null) {
                    sums.adjustments.merge(adjustment, asNow ? sign : -sign, Integer::sum);
                }
            }
        });
        return sums;
    }

    private static void send(DeltaRoute route, Sums sums, boolean ofChange) {
        send(route, sums.rows);
        if (route.keepsAdjustments()) {
            send(route, sums.adjustments);
        }
        if (ofChange && sums.adjustments.values().stream().anyMatch(times -> times != 0)) {
            route.countLate();
        }
    }

    private static void send(DeltaRoute route, Map<RowInput.Add, Integer> sums) {
        sums.forEach((add, times) -> {
            for (int i = Math.abs(times); i > 0; i--) {
                route.send(times > 0 ? add : add.negated());
            }
        });
    }
}
