package dev.podium.job.shuffle;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toMap;

import dev.podium.core.declaration.Aggregation;
import dev.podium.core.declaration.AggregationId;
import dev.podium.core.declaration.Fields;
import dev.podium.core.declaration.Table;
import dev.podium.core.layout.Counts;
import dev.podium.core.layout.Keys;
import dev.podium.events.Edge;
import dev.podium.events.FanOut;
import dev.podium.job.codec.Encoder;
import dev.podium.job.plan.Plan;
import dev.podium.kafka.Sweep;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** Turns the edges of one table into deltas for the rows that they count in. Not thread-safe. */
public final class DeltaRouter {
    private final FanOut fanOut;
    private final List<DeltaRoute> routes = new ArrayList<>();

    /** {@code passed} gives {@link dev.podium.job.plan.Clock#surelyPassed}. An event that had left its window by then gives no delta. */
    public DeltaRouter(Table table, List<Plan> plans, DeltaOutputs batches, LongSupplier passed) {
        Map<AggregationId, Plan> byId =
                plans.stream().collect(toMap(plan -> plan.declared().id(), plan -> plan));
        this.fanOut = new FanOut(table);
        for (Aggregation aggregation : table.aggregations()) {
            routes.add(new DeltaRoute(
                    table, fanOut, routes.size(), requireNonNull(byId.get(aggregation.id())), batches, passed));
        }
    }

    /** Reads the fields of a live edge. */
    public Edge edge(@Nullable Object[] values) {
        return fanOut.read(values);
    }

    /** How many aggregations the table has. */
    public int size() {
        return routes.size();
    }

    public DeltaRoute route(int aggregation) {
        return routes.get(aggregation);
    }

    /** What it has seen since it was made. */
    public Counts routing() {
        return routes.stream().map(DeltaRoute::routing).reduce(Counts.NONE, Counts::plus);
    }

    public static RowInput recompute(Aggregation aggregation, Sweep sweep) {
        RowAddress address = RowAddress.of(
                new Encoder(),
                Plan.tag(aggregation.id()),
                aggregation.shards(),
                aggregation.global() ? Fields.GLOBAL : Keys.escape(sweep.entity()),
                sweep.splits().isEmpty() ? "" : "|" + Keys.join(sweep.splits()),
                sweep.member());
        return new RowInput.Recompute(address.key(), address.row());
    }
}
