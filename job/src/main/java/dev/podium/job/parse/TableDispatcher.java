package dev.podium.job.parse;

import static java.util.Objects.requireNonNull;

import dev.podium.core.declaration.Table;
import dev.podium.core.layout.Counts;
import dev.podium.events.Edge;
import dev.podium.events.Event;
import dev.podium.events.RejectedEvent;
import dev.podium.job.edges.EdgeChange;
import dev.podium.job.edges.EdgeInput;
import dev.podium.job.edges.Truncate;
import dev.podium.job.erasure.ErasedAmounts;
import dev.podium.job.internals.Emitter;
import dev.podium.job.manifest.Manifest;
import dev.podium.job.shuffle.Arrival;
import dev.podium.job.shuffle.DeltaRoute;
import dev.podium.job.shuffle.DeltaRouter;
import dev.podium.job.shuffle.RowInput;
import dev.podium.job.source.Message;
import dev.podium.kafka.hidden.HiddenLists;
import org.apache.flink.util.OutputTag;
import org.jspecify.annotations.Nullable;

/** Sends one table's events on: to its edge stage if it has an identity, and else straight to their rows. */
final class TableDispatcher {
    private final Emitter<RowInput> output;
    private final @Nullable OutputTag<EdgeInput> edges;

    private final Broadcaster broadcaster;

    private final DeltaRouter router;
    private final EventAdmission admission;

    private final ErasedAmounts erasedAmounts;

    TableDispatcher(
            Table table,
            Manifest manifest,
            HiddenLists lists,
            Emitter<RowInput> output,
            DeltaRouter router,
            Broadcaster broadcaster) {
        this.broadcaster = broadcaster;

        this.output = output;
        this.edges = table.schema().hasIdentity() ? ParseOperator.changes(table) : null;
        this.router = router;
        this.admission = new EventAdmission(table, manifest);
        this.erasedAmounts = new ErasedAmounts(table, lists);
    }

    void fromSource(Message message, Event event, Arrival arrival, long reached) {
        if (edges != null) {
            toEdges(edges, event, arrival, reached, false);
            return;
        }
        for (int i = 0; i < router.size(); i++) {
            if (admission.fromSource(i, message, event)) {
                add(i, event, arrival, reached);
            }
        }
    }

    /** Returns whether any aggregation was offered it. */
    boolean fromBackfill(Message message, Event event, Arrival arrival, long reached) throws RejectedEvent {
        if (edges != null) {
            toEdges(edges, event, arrival, reached, true);
            return true;
        }
        boolean offered = false;
        for (int i = 0; i < router.size(); i++) {
            if (admission.fromBackfill(i, message, event)) {
                add(i, event, arrival, reached);
                offered = true;
            }
        }
        return offered;
    }

    Counts routing() {
        return router.routing();
    }

    private void toEdges(OutputTag<EdgeInput> stage, Event event, Arrival arrival, long reached, boolean replayed) {
        if (event.type() == Event.Type.TRUNCATE) {
            broadcaster.toEdges(
                    event.table().fullName()::equals,
                    key -> new EdgeInput.Truncated(key, Truncate.of(event, arrival, reached), replayed));
        } else {
            output.emit(stage, EdgeChange.of(event, arrival, reached, replayed));
        }
    }

    private void add(int aggregation, Event event, Arrival arrival, long reached) {
        Edge edge = event.edge();
        DeltaRoute route = router.route(aggregation);
        for (int part = 0, parts = route.parts(edge); part < parts; part++) {
            Edge counted = route.part(edge, part);
            RowInput.Add add = route.add(edge, part, arrival, false);
            if (add == null || erasedAmounts.areIn(aggregation, counted)) {
                continue;
            }
            if (add.time() >= route.firstOpen(reached)) {
                route.send(add);
            } else {
                route.countLate();
                if (route.keepsAdjustments()) {
                    route.send(requireNonNull(route.add(edge, part, arrival, true)));
                }
            }
        }
    }
}
