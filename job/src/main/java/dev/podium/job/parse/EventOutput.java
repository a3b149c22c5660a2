package dev.podium.job.parse;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import dev.podium.core.Json;
import dev.podium.core.declaration.Declarations;
import dev.podium.core.declaration.Table;
import dev.podium.core.layout.Counts;
import dev.podium.core.window.Closing;
import dev.podium.events.Edge;
import dev.podium.events.Event;
import dev.podium.events.Mentions;
import dev.podium.events.RejectedEvent;
import dev.podium.events.Rejection;
import dev.podium.formats.messages.EventParser;
import dev.podium.job.backfill.BackfillFeed;
import dev.podium.job.edges.EdgeInput;
import dev.podium.job.internals.Stage;
import dev.podium.job.manifest.Manifest;
import dev.podium.job.plan.Clock;
import dev.podium.job.plan.Plan;
import dev.podium.job.shuffle.Arrival;
import dev.podium.job.shuffle.DeltaOutputs;
import dev.podium.job.shuffle.DeltaRouter;
import dev.podium.job.shuffle.RowInput;
import dev.podium.job.source.Message;
import dev.podium.kafka.Sweep;
import dev.podium.kafka.hidden.HiddenLists;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import org.apache.flink.api.common.accumulators.LongCounter;
import org.jspecify.annotations.Nullable;

/** Where what has been read goes, from the source or from a backfill: events to their tables' stages, and their times to the clock. */
final class EventOutput implements BackfillFeed.Target {
    private final Broadcaster broadcaster;
    private final Declarations declarations;
    private final Stage<?, RowInput> output;
    private final EventClockTicker ticker;
    private final Clock clock;
    private final LongCounter ahead;
    private final Set<String> binaryTopics;
    private final IdentityHashMap<Table, TableDispatcher> dispatchers = new IdentityHashMap<>();

    EventOutput(
            Declarations declarations,
            Manifest manifest,
            HiddenLists lists,
            Stage<?, RowInput> output,
            DeltaOutputs batches,
            Broadcaster broadcaster,
            EventClockTicker ticker,
            Clock clock,
            LongCounter ahead) {
        this.broadcaster = broadcaster;
        this.declarations = declarations;
        this.output = output;
        this.ticker = ticker;
        this.clock = clock;
        this.ahead = ahead;
        List<Plan> plans = Plan.of(declarations, clock);
        this.binaryTopics = declarations.tables().stream()
                .filter(table -> !table.serialization().isJson())
                .map(Table::topic)
                .collect(toSet());
        declarations
                .tables()
                .forEach(table -> dispatchers.put(
                        table,
                        new TableDispatcher(
                                table,
                                manifest,
                                lists,
                                output,
                                new DeltaRouter(table, plans, batches, () -> clock.surelyPassed(output.wallTime())),
                                broadcaster)));
    }

    /** {@code reached} is an instant before which the message did not come. */
    void fromSource(Message message, Event event, Arrival arrival, long reached) {
        observe(event);
        dispatcher(event).fromSource(message, event, arrival, reached);
    }

    @Override
    public boolean fromBackfill(Message message, Event event, Arrival arrival) throws RejectedEvent {
        long reached = message.file() != null || !clock.closes()
                ? Closing.ON_TIME
                : Closing.arrival(arrival.timestamp(), message.timestamp(), clock.wallTime(output.wallTime()));
        boolean offered = dispatcher(event).fromBackfill(message, event, arrival, reached);
        if (offered) {
            observe(event);
        }
        return offered;
    }

    /** The parser is null for a record of Podium's own topics. All go under one key, which keeps their order. */
    @Override
    public void setAside(Message message, RejectedEvent why, @Nullable EventParser parser) {
        if (parser != null && why.tables().isEmpty()) {
            why.of(parser.tables());
        }
        boolean binary = binaryTopics.contains(message.topic()) && message.file() == null;
        output.emit(new RowInput.SetAside(
                broadcaster.firstKey(),
                Rejection.of(message.origin(), why, message.text(), binary).toJson(),
                Rejection.ofErased(message.origin(), why).toJson(),
                Json.write(parser == null ? new Mentions() : message.mentions(parser))));
    }

    @Override
    public void filled(int subtask, int subtasks) {
        ticker.tick();
        broadcaster.toRows(key -> new RowInput.BackfillDone(key, subtask, subtasks));
        broadcaster.toEdges(table -> true, key -> new EdgeInput.BackfillDone(key, subtask, subtasks));
    }

    Counts routing() {
        return dispatchers.values().stream().map(TableDispatcher::routing).reduce(Counts.NONE, Counts::plus);
    }

    void sweep(Sweep sweep) {
        // The row is recomputed as of now, so the clock must get there first.
        ticker.tick();
        declarations.aggregations().stream()
                .filter(aggregation -> aggregation.id().equals(sweep.aggregation()))
                .forEach(aggregation -> output.emit(DeltaRouter.recompute(aggregation, sweep)));
    }

    private void observe(Event event) {
        if (clock.followsEvents()) {
            Edge edge = event.edge();
            if (edge.latestTime(Long.MAX_VALUE) > clock.horizon()) {
                ahead.add(1);
            }
            ticker.observe(Math.min(edge.latestTime(), edge.latestTime(clock.horizon())));
        }
    }

    private TableDispatcher dispatcher(Event event) {
        return requireNonNull(dispatchers.get(event.table()));
    }
}
