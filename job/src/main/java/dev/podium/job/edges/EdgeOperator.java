package dev.podium.job.edges;

import dev.podium.core.declaration.Declarations;
import dev.podium.core.declaration.Fields;
import dev.podium.core.declaration.Table;
import dev.podium.events.Event;
import dev.podium.events.Readings;
import dev.podium.events.RejectedEvent;
import dev.podium.job.codec.Bytes;
import dev.podium.job.codec.SharedState;
import dev.podium.job.erasure.HiddenState;
import dev.podium.job.internals.CacheSize;
import dev.podium.job.internals.EarlyFlush;
import dev.podium.job.internals.KeyedState;
import dev.podium.job.internals.Stage;
import dev.podium.job.manifest.Manifest;
import dev.podium.job.manifest.ManifestExchange;
import dev.podium.job.migration.EdgeMigration;
import dev.podium.job.plan.Clock;
import dev.podium.job.plan.Plan;
import dev.podium.job.progress.SubtaskReport;
import dev.podium.job.shuffle.DeltaOutputs;
import dev.podium.job.shuffle.DeltaRouter;
import dev.podium.job.shuffle.RowInput;
import dev.podium.job.source.HiddenInput;
import java.io.IOException;
import java.util.List;
import org.apache.flink.runtime.state.StateInitializationContext;
import org.apache.flink.runtime.state.StateSnapshotContext;

/** Keeps the edges of one table, and tells rows of each difference in what an edge counts. */
@SuppressWarnings("NullAway.Init") // Flink sets an operator up through initializeState and open.
public final class EdgeOperator extends Stage<EdgeInput, RowInput> {
    private static final long serialVersionUID = 1L;

    /** A checkpoint waits while the cache is written back, so it is small unless events are old already. */
    private static final long LIVE_CACHE_BYTES = 2 << 20;

    private static final long BACKLOG_CACHE_BYTES = 32 << 20;

    /** How long events get between two slices of a pass. */
    private static final long TURN_MILLIS = 4;

    private final Declarations declarations;
    private final Clock clock;
    private final String database;
    private final String tableName;
    private final HiddenInput hidden;
    private final ManifestExchange manifests;

    private transient Table table;
    private transient SharedState<EdgeLayout> layoutState;
    private transient EdgeLayout layout;
    private transient EdgeStore edges;
    private transient DeltaOutputs batches;
    private transient DeltaRouter router;
    private transient EdgeDeltas deltas;
    private transient EdgeClosing closing;
    private transient RedatingWatch redating;
    private transient EdgeBackfill backfill;
    private transient EdgeErasure erasure;
    private transient Truncates truncates;
    private transient EdgePass pass;
    private transient EarlyFlush earlyFlush;
    private transient boolean backlog;
    private transient long cacheBytes;
    private transient boolean sliceScheduled;

    public EdgeOperator(
            Declarations declarations, Clock clock, Table table, HiddenInput hidden, ManifestExchange manifests) {
        this.clock = clock;
        this.declarations = declarations;
        this.database = table.database();
        this.tableName = table.name();
        this.hidden = hidden;
        this.manifests = manifests;
    }

    @Override
    public void initializeState(StateInitializationContext context) throws Exception {
        table = declarations.table(database, tableName).orElseThrow();
        Manifest manifest = manifests.await(context());
        backfill = new EdgeBackfill(table, manifest);
        erasure = new EdgeErasure(new HiddenState(context, hidden, List.of(table)), table);

        batches = new DeltaOutputs(this, keyGroups(), keyGroups().keysOfSubtasks(parallelismsDownstream()));
        router = new DeltaRouter(table, Plan.of(declarations, clock), batches, () -> clock.surelyPassed(wallTime()));
        deltas = new EdgeDeltas(table, manifest, router);
        redating = new RedatingWatch(table, manifest, router, backfill.filled);

        layoutState = new SharedState<>(context, "edge-fields", EdgeLayout.class);
        EdgeLayout restored = layoutState.restored().stream().findFirst().orElse(EdgeLayout.NONE);
        List<String> needed = new Readings(table).slots();
        closing = new EdgeClosing(table, manifest, router, needed.size());
        truncates = new Truncates(context, backfill.all, backfill.filled, closing.isNeeded());
        layout = restored.next(needed, backfill.filled);
        KeyedState.PlainValues stored =
                keyedState().plainValues("edges", table.schema().retention());
        if (EdgeMigration.isNeeded(restored.format())) {
            new EdgeMigration(table, layout.fields()).run(stored);
        }
        edges = new EdgeStore(stored, table.schema().retention(), keyGroups(), layout, needed, backfill.all);
        pass = new EdgePass(List.of(erasure, truncates), edges::stems, this::revise);
        earlyFlush = new EarlyFlush(this, edges::writeBackAll);
        sizeCache();
    }

    @Override
    public void open() {
        scheduleSlice();
    }

    @Override
    protected void process(EdgeInput input) throws IOException, RejectedEvent {
        flushSoon();
        if (input instanceof EdgeChange given) {
            EdgeChange change = erasure.filter(given);
            if (change != null) {
                edges.update(change, wallTime(), history -> apply(change, given.type(), history));
                edges.trimTo(cacheBytes);
            }
            return;
        }
        if (input instanceof EdgeInput.HiddenNotice heard) {
            erasure.hear(heard);
        } else if (input instanceof EdgeInput.Truncated truncated) {
            truncates.hear(truncated.truncate(), truncated.replayed());
        } else if (input instanceof EdgeInput.BackfillDone share) {
            backfill.hear(share);
        }
        scheduleSlice();
    }

    private void apply(EdgeChange change, Event.Type given, EdgeHistory history) {
        EdgeDeltas.Counted before = new EdgeDeltas.Counted(history);
        if (!change.replayed()) {
            erasure.clean(history);
        }
        redating.watch(change, history);
        backfill.apply(change, given, history);
        truncates.truncate(change.stem(), change.ending(), history);
        deltas.send(change.stem(), change.ending(), before, new EdgeDeltas.Counted(history));
        if (closing.isNeeded()) {
            closing.revise(
                    change.stem(), change.ending(), history, change, backfill.isUnderWay(), truncates, erasure::clean);
        }
    }

    private void scheduleSlice() {
        if (!sliceScheduled && pass.isNeeded()) {
            sliceScheduled = true;
            after(TURN_MILLIS, () -> {
                sliceScheduled = false;
                pass.step();
                flushSoon();
                scheduleSlice();
            });
        }
    }

    private void revise(Bytes stem) throws IOException {
        boolean versioned = table.schema().roles().containsKey(Fields.VERSION);
        edges.revise(stem, wallTime(), (ending, history) -> {
            EdgeDeltas.Counted before = new EdgeDeltas.Counted(history);
            boolean allowed = erasure.allows(stem, ending);
            // Without versions or closed periods, the truncate itself stands for the edge's deletion.
            boolean stays = (!truncates.truncate(stem, ending, history) || versioned || closing.isNeeded()) && allowed;
            erasure.clean(history);
            deltas.send(stem, ending, before, stays ? new EdgeDeltas.Counted(history) : before.gone());
            closing.revise(stem, ending, history, null, false, truncates, allowed ? erasure::clean : EdgeHistory::end);
            return stays;
        });
    }

    @Override
    protected void onBacklog(boolean now) {
        backlog = now;
        sizeCache();

        announceBacklog(backlog);
    }

    /** The tables with an identity together take at most half as much as the rows. */
    private void sizeCache() {
        long tables = declarations.tables().stream()
                .filter(one -> one.schema().hasIdentity())
                .count();
        cacheBytes = Math.min(
                backlog ? BACKLOG_CACHE_BYTES : LIVE_CACHE_BYTES, CacheSize.bytes(context()) / 2 / Math.max(1, tables));
    }

    @Override
    public void beforeFlush() {
        batches.flush();
    }

    @Override
    protected void beforeBarrier() throws IOException {
        earlyFlush.plan(backlog);
        pass.step();
        batches.flush();
        emit(
                SubtaskReport.OUTPUT,
                SubtaskReport.of(
                        table.fullName() + " " + task().getIndexOfThisSubtask(),
                        erasure.unfinished(truncates.isTruncating()),
                        router.routing(),
                        redating.take()));
    }

    @Override
    protected void drain() throws IOException {
        while (truncates.isTruncating()) {
            pass.step();
        }
    }

    @Override
    public void snapshotState(StateSnapshotContext context) throws Exception {
        edges.writeBackAll();
        truncates.snapshot();
        erasure.snapshot(task());
        layoutState.storeOnce(task(), layout);
    }

    @Override
    public void close() throws Exception {
        if (pass != null) {
            pass.close();
        }
        super.close();
    }
}
