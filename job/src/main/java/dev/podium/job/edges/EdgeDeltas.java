package dev.podium.job.edges;

import static java.util.Objects.requireNonNull;

import dev.podium.core.declaration.Table;
import dev.podium.events.Edge;
import dev.podium.job.codec.Bytes;
import dev.podium.job.manifest.Manifest;
import dev.podium.job.shuffle.Arrival;
import dev.podium.job.shuffle.DeltaRoute;
import dev.podium.job.shuffle.DeltaRouter;
import dev.podium.job.shuffle.LookedUpRoute;
import dev.podium.job.shuffle.LookedUpRow;
import dev.podium.job.shuffle.RowInput;
import java.util.Arrays;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Tells the rows stage of each difference in what an edge counts: it retracts the old delta, and sends the new one. {@link EdgeClosing} does that for aggregations that close. */
final class EdgeDeltas {
    private final DeltaRouter router;

    /** Of each of the table's aggregations. */
    private final int[] generations;

    /** What an edge counts at one moment. The values are null unless it is live. */
    @SuppressWarnings("ArrayRecordComponent")
    record Counted(@Nullable Object @Nullable [] values, Arrival arrival, GenerationRange range) {
        Counted(EdgeHistory history) {
            this(history.liveValues(), history.changed(), history.range);
        }

        Counted gone() {
            return new Counted(null, arrival, range);
        }
    }

    EdgeDeltas(Table table, Manifest manifest, DeltaRouter router) {
        this.router = router;
        this.generations =
                table.aggregations().stream().mapToInt(manifest::generation).toArray();
    }

    void send(Bytes stem, Bytes ending, Counted before, Counted after) {
        if (Arrays.equals(before.values, after.values) && before.range.equals(after.range)) {
            return;
        }
        Edge earlier = before.values == null ? null : router.edge(before.values);
        Edge later = after.values == null ? null : router.edge(after.values);
        for (int i = 0; i < router.size(); i++) {
            DeltaRoute route = router.route(i);
            if (route.closes()) {
                continue;
            }
            LookedUpRoute lookedUp = route.lookedUp();
            if (lookedUp != null) {
                LookedUpRow.Piece row =
                        lookedUp.piece(Long.MIN_VALUE, after.range.has(generations[i]) ? after.values : null);
                if (!row.equals(
                        lookedUp.piece(Long.MIN_VALUE, before.range.has(generations[i]) ? before.values : null))) {
                    lookedUp.send(stem, ending, Long.MIN_VALUE, LookedUpRow.of(Stream.of(row)));
                }
                continue;
            }
            int had = earlier == null || !before.range.has(generations[i]) ? 0 : route.parts(earlier);
            int has = later == null || !after.range.has(generations[i]) ? 0 : route.parts(later);
            for (int part = 0; part < Math.max(had, has); part++) {
                replace(
                        route,
                        part < had ? route.add(requireNonNull(earlier), part, before.arrival, false) : null,
                        part < has ? route.add(requireNonNull(later), part, after.arrival, false) : null);
            }
        }
    }

    private static void replace(DeltaRoute route, RowInput.@Nullable Add was, RowInput.@Nullable Add is) {
        if (was != null && !was.equals(is)) {
            route.send(was.negated());
        }
        if (is != null && !is.equals(was)) {
            route.send(is);
        }
    }
}
