package dev.podium.job.edges;

import dev.podium.core.declaration.Aggregation;
import dev.podium.core.declaration.Periods;
import dev.podium.core.declaration.Table;
import dev.podium.core.window.Buckets;
import dev.podium.core.window.Closing;
import dev.podium.events.Edge;
import dev.podium.events.Event;
import dev.podium.job.coverage.Redated;
import dev.podium.job.manifest.Manifest;
import dev.podium.job.shuffle.DeltaRoute;
import dev.podium.job.shuffle.DeltaRouter;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Gathers, from one report to the next, the times to which updates move edges. Only the progress stage knows whether those may have lost changes. */
final class RedatingWatch {
    private final Table table;
    private final DeltaRouter router;
    private final int[] generations;
    private final @Nullable GenerationRange filled;
    private final Map<Kind, Redated> seen = new HashMap<>();

    /** Each stretch that closes is kept apart, so that those between two can be final. */
    private record Kind(int generation, boolean late, long stretch) {}

    RedatingWatch(Table table, Manifest manifest, DeltaRouter router, @Nullable GenerationRange filled) {
        this.table = table;
        this.router = router;
        this.generations =
                table.aggregations().stream().mapToInt(manifest::generation).toArray();
        this.filled = filled;
    }

    /** Takes the edge as it is before the change. */
    void watch(EdgeChange change, EdgeHistory history) {
        // An INSERT that leaves a value out keeps the old one, as an UPDATE does.
        if (change.type() == Event.Type.DELETE || history.oldestKeptBy(change) == Long.MAX_VALUE) {
            return;
        }
        Edge given = router.edge(change.values());
        // What a backfill brings is new to its generations, although the edge may have had it before.
        Edge known = change.replayed() ? null : router.edge(history.values());
        for (int i = 0; i < generations.length; i++) {
            DeltaRoute route = router.route(i);
            if (route.lookedUp() != null || (change.replayed() && (filled == null || !filled.has(generations[i])))) {
                continue;
            }
            Set<Long> before = known == null ? Set.of() : route.times(known);
            long firstOpen = route.firstOpen(change.reached());
            for (long time : route.times(given)) {
                boolean late = time < firstOpen;
                if (!before.contains(time) && (!late || route.keepsAdjustments())) {
                    note(i, keptSince(i, change, history, late ? Long.MAX_VALUE : time), time, late);
                }
            }
        }
    }

    /** What comes after a period has closed mends nothing in it, and a backfill may have read that first. */
    private long keptSince(int index, EdgeChange change, EdgeHistory history, long time) {
        if (!router.route(index).closes()) {
            return history.oldestKeptBy(change);
        }
        EdgeTimeline timeline = history.timelines.get(generations[index]);
        return timeline == null ? Long.MIN_VALUE : timeline.at(time).oldestKeptBy(change);
    }

    private void note(int index, long keptSince, long time, boolean late) {
        Aggregation aggregation = table.aggregations().get(index);
        Buckets buckets = late ? null : readBy(aggregation);
        // Gaps that all begin with the loss become one.
        long from = buckets == null ? Long.MIN_VALUE : buckets.start(time);
        long to = buckets == null ? time : buckets.end(from) - 1;
        seen.merge(
                new Kind(generations[index], late, aggregation.closing() == null ? 0 : from),
                new Redated(generations[index], table.fullName(), keptSince, from, to, late),
                Redated::plus);
    }

    /** Null if a read is of the whole window. */
    private static @Nullable Buckets readBy(Aggregation aggregation) {
        Closing closing = aggregation.closing();
        Periods periods = aggregation.periods();
        return closing != null
                ? closing.stretches()
                : periods != null ? periods.names().buckets() : aggregation.cells();
    }

    List<Redated> take() {
        List<Redated> taken = List.copyOf(seen.values());
        seen.clear();
        return taken;
    }
}
