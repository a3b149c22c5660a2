package dev.podium.job.rows;

import dev.podium.core.layout.CatalogEntry;
import dev.podium.core.layout.Counts;
import dev.podium.events.Edge;
import dev.podium.job.backfill.BackfillEnd;
import dev.podium.job.codec.Decoder;
import dev.podium.job.codec.SharedState;
import dev.podium.job.erasure.HiddenState;
import dev.podium.job.erasure.RowErasure;
import dev.podium.job.internals.CacheSize;
import dev.podium.job.internals.EarlyFlush;
import dev.podium.job.internals.KeyedState;
import dev.podium.job.internals.Pulse;
import dev.podium.job.internals.Stage;
import dev.podium.job.manifest.Manifest;
import dev.podium.job.manifest.ManifestExchange;
import dev.podium.job.manifest.StartPlanner;
import dev.podium.job.migration.ManifestMigration;
import dev.podium.job.migration.RowMigration;
import dev.podium.job.plan.Plan;
import dev.podium.job.plan.Run;
import dev.podium.job.progress.SubtaskReport;
import dev.podium.job.rows.ledger.Ledger;
import dev.podium.job.rows.ledger.RowOperands;
import dev.podium.job.rows.publish.ChangeCollector;
import dev.podium.job.rows.publish.LeaderWatch;
import dev.podium.job.rows.publish.Publication;
import dev.podium.job.rows.publish.Resync;
import dev.podium.job.rows.publish.ResyncScheduler;
import dev.podium.job.rows.publish.RunClock;
import dev.podium.job.rows.store.CachedKey;
import dev.podium.job.rows.store.RowState;
import dev.podium.job.shuffle.FeedInput;
import dev.podium.job.shuffle.HeldDeltas;
import dev.podium.job.shuffle.RowInput;
import dev.podium.job.source.HiddenInput;
import dev.podium.job.source.TopicPast;
import dev.podium.sink.fence.Mark;
import dev.podium.sink.write.Write;
import java.io.IOException;
import java.util.List;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.metrics.Counter;
import org.apache.flink.metrics.MetricGroup;
import org.apache.flink.runtime.state.StateInitializationContext;
import org.apache.flink.runtime.state.StateSnapshotContext;
import org.apache.flink.util.OutputTag;
import org.jspecify.annotations.Nullable;

/**
 * Runs the {@link Ledger} in a Flink task, and decides when its work is done.
 *
 * <p>Deltas are applied as they come, or behind a backlog in sorted batches. All else happens in a {@link Pulse}'s bounded slices, so that
 * events and checkpoints pass in between: refreshes, the resync, hiding and erasing. A slice ends by sending the rows
 * that changed, unless they are held behind a backlog.
 */
@SuppressWarnings("NullAway.Init") // Flink sets an operator up through initializeState and open.
public final class RowOperator extends Stage<RowInput, Write> implements HeldDeltas.Target {
    /** A line of JSON for each rejected event. */
    public static final OutputTag<String> REJECTED = new OutputTag<>("rejected", Types.STRING);

    private static final long serialVersionUID = 1L;
    /** How many rows a slice of work handles. Live events wait for one, and old ones would crowd out too small a one. */
    private static final int LIVE_SLICE = 1024;

    private static final int BACKLOG_SLICE = 8192;

    private final Run run;
    private final @Nullable TopicPast past;
    private final ManifestExchange manifests;
    private final HiddenInput hidden;
    private final String submission = Run.newId();
    private final boolean hasFeed;

    private transient SharedState<Manifest> manifestState;
    private transient Manifest manifest;
    private transient HiddenState hiddenState;
    private transient Leases leases;
    private transient RowState state;
    private transient List<RowPlan> plans;
    private transient HeldDeltas held;
    private transient Ledger ledger;
    private transient ResyncScheduler resyncs;
    private transient RunClock runClock;
    private transient LeaderWatch leaders;
    private transient RowErasure erasure;
    private transient BackfillEnd backfillEnd;
    private transient Pulse pulse;
    private transient EarlyFlush earlyFlush;
    private transient Mark sent;
    private transient Counter lateCorrections;
    private transient boolean backlog;
    private transient boolean followsDeltas;

    private transient long flushedAt;

    public RowOperator(
            Run run, @Nullable TopicPast past, HiddenInput hidden, boolean hasFeed, ManifestExchange manifests) {
        this.hasFeed = hasFeed;
        this.run = run;
        this.past = past;
        this.hidden = hidden;
        this.manifests = manifests;
    }

    @Override
    public void initializeState(StateInitializationContext context) throws Exception {
        manifestState = new SharedState<>(context, "manifest", Manifest.class, ManifestMigration::upgrade);
        Manifest before = ManifestMigration.withFirstGaps(Manifest.merge(run, manifestState.restored()), run);
        hiddenState = new HiddenState(context, hidden, run.declarations().tables());
        manifest = StartPlanner.agree(
                        run, before, past, manifests, context(), run.clock().wallTime(wallTime()))
                .asFarAs(before);
        leases = new Leases(context, context(), submission);
    }

    @Override
    public void open() throws Exception {
        KeyedState keyed = keyedState();
        long heapBytes = CacheSize.bytes(context()) / (run.declarations().hasLookups() ? 2 : 1);
        List<Plan> declared = Plan.of(run.declarations(), run.clock());
        List<CatalogEntry> catalog = manifest.catalog(run);
        state = new RowState(
                keyed,
                keyGroups(),
                manifest.generations(declared),
                (generation, one, other, sum) ->
                        plans.get(generation.index()).rule().add(one, other, sum),
                heapBytes / 5 * 4);
        held = new HeldDeltas(keyGroups(), heapBytes / 5, this);
        RowOperands operands = new RowOperands(state.tree());
        plans = declared.stream()
                .map(plan -> RowPlan.of(plan, catalog.get(plan.index()), operands))
                .toList();
        ledger = new Ledger(state, plans.stream().map(RowPlan::rule).toList(), manifest.now());

        List<Publication> publications =
                plans.stream().map(RowPlan::publication).toList();
        boolean wall = run.clock().followsSystem();
        // Buckets begin on whole seconds, and the wall clock would otherwise be written with every slice.
        runClock = new RunClock(
                publications,
                wall && past != null,
                manifest.run(),
                task(),
                wall ? () -> ledger.now() / 1000 * 1000 : ledger::now,
                this::write);
        leaders = new LeaderWatch(
                publications,
                declared.stream()
                        .map(plan -> hasFeed ? plan.declared().standings().announced() : 0)
                        .toList(),
                state,
                ledger::now,
                input -> emit(FeedInput.OUTPUT, input),
                keyGroups().keysOfSubtasks(parallelismsDownstream()),
                task());
        ChangeCollector collector = new ChangeCollector(publications, state, leaders, runClock);
        // No row may reach the sink before a fence, and the resync of this start writes them all.
        new RowMigration(keyed, state).run(manifestState.restored());
        state.changes.sendTo(collector);

        resyncs = new ResyncScheduler(
                leases.acquire(run, manifest, manifestState.restored().isEmpty(), keyed, this::fail),
                publications,
                manifest.dropping(),
                (some, dropping) -> new Resync(state, collector, some, dropping, run.redis(), this::fail),
                runClock);
        erasure = new RowErasure(hiddenState, run, state, ledger, publications, resyncs, this::write, this::fail);
        backfillEnd = new BackfillEnd();
        followsDeltas = !run.clock().isExact() || !run.declarations().hasLookups();
        resyncs.restart();

        MetricGroup metrics = metrics();
        lateCorrections = metrics.counter("lateCorrections");
        metrics.gauge("cacheBytes", this::cacheBytes);
        metrics.gauge("cacheEvictions", state::evictions);
        metrics.gauge("resyncing", () -> isResyncing() ? 1 : 0);
        earlyFlush = new EarlyFlush(this, state::writeBackAll);
        pulse = new Pulse(this, this::workAndFlush);
    }

    @Override
    protected void process(RowInput input) throws Exception {
        pulse.noteInput();
        if (input instanceof RowInput.Batch batch) {
            if (backlog) {
                held.hold(batch);
            } else {
                for (Decoder adds = new Decoder(batch.adds()); !adds.isAtEnd(); ) {
                    add(RowInput.Add.read(adds.part()));
                }
            }
        } else if (input instanceof RowInput.Recompute recompute) {
            advance(Edge.NO_TIME);
            ledger.recompute(state.key(recompute.key()), recompute.row());
        } else if (input instanceof RowInput.Tick tick) {
            ledger.advanceTo(tick.time());
        } else if (input instanceof RowInput.HiddenNotice heard) {
            erasure.hear(heard);
        } else if (input instanceof RowInput.SetAside event) {
            emit(REJECTED, erasure.rejection(event));
        } else if (input instanceof RowInput.BackfillDone share
                && backfillEnd.isReached(share.subtask(), share.subtasks())
                && manifest.backfill() != null) {
            manifest = manifest.filled();
            erasure.endBackfill();
            resyncs.release(manifest.catalog(run));
        }
        state.trim();
    }

    @Override
    public void add(RowInput.Add add) throws Exception {
        // A lookup gives the start of a bucket, which may lie before the horizon when its events do not.
        advance(followsDeltas ? add.time() : Edge.NO_TIME);
        CachedKey cached = state.key(add.key());
        ledger.add(cached, add);
        if (resyncs.isSealed(cached.generation, add.time())) {
            lateCorrections.inc(Math.max(1, Math.abs(add.delta().count())));
        }
        state.trim();
    }

    @Override
    public void endOfKey() throws IOException {
        state.writeBackRows();
    }

    private void advance(long eventTime) throws Exception {
        if (run.clock().followsSystem()) {
            ledger.advanceTo(run.clock().wallTime(wallTime()));
        } else if (run.clock().followsEvents() && eventTime <= run.clock().horizon() && Edge.movesClock(eventTime)) {
            ledger.advanceTo(eventTime);
        }
    }

    private boolean workAndFlush() throws Exception {
        long wallTime = wallTime();
        boolean more = work();
        if (!backlog || wallTime - flushedAt >= Run.BACKLOG_HOLD_MILLIS) {
            flush();
        }
        if (!backlog) {
            state.writeBackSome(wallTime, BACKLOG_SLICE);
        }
        return more;
    }

    /** Does a slice of each kind of work. Returns whether more is ready to be done. */
    private boolean work() throws Exception {
        advance(Edge.NO_TIME);
        int slice = backlog || pulse.isIdle() ? BACKLOG_SLICE : LIVE_SLICE;
        boolean refreshed = ledger.refresh(slice);
        boolean erased = !erasure.step(slice / 4);
        if (resyncs.step(slice)) {
            // A resync queues rows far faster than events do, so they are not held even behind a backlog.
            state.changes.drain();
            return true;
        }
        return leaders.step(resyncs.progress(), slice) || !refreshed || !erased;
    }

    @Override
    protected void onBacklog(boolean now) throws Exception {
        backlog = now;
        leaders.setBacklog(now, wallTime());
        if (!backlog) {
            pulse.noteInput();
            held.applyAll();
        }
    }

    @Override
    protected void drain() throws Exception {
        held.applyAll();
        while (true) {
            boolean more = work();
            flush();
            if (!more && resyncs.isSettled()) {
                return;
            }
            Thread.sleep(more ? 0 : Pulse.TURN_MILLIS);
        }
    }

    @Override
    protected void beforeBarrier() throws Exception {
        earlyFlush.plan(backlog);
        held.applyAll();
        work();
        flush();
        leaders.flush();
        state.writeBackAll();
        int subtask = task().getIndexOfThisSubtask();
        emit(SubtaskReport.OUTPUT, SubtaskReport.of("rows " + subtask, erasure.unfinished(), Counts.NONE));
        emit(
                SubtaskReport.OUTPUT,
                SubtaskReport.of(new SubtaskReport.Written(
                        subtask, sent, resyncs.isSettled(), ledger.refreshedTo(), resyncs.unpublished())));
    }

    private void flush() throws Exception {
        held.applyAll();
        runClock.tell();
        state.changes.drain();
        leaders.flush(wallTime());
        flushNow();
        flushedAt = wallTime();
    }

    @Override
    public void snapshotState(StateSnapshotContext context) throws Exception {
        Manifest own = manifest.at(ledger.now(), resyncs.isDropping());
        manifestState.store(SharedState.isFirst(task()) ? own : own.withoutAggregations());
        leases.snapshot();
        erasure.snapshot(task());
    }

    @Override
    public void close() throws Exception {
        if (erasure != null) {
            erasure.close();
        }
        if (leaders != null) {
            leaders.close();
        }
        if (resyncs != null) {
            resyncs.close();
        }
        super.close();
    }

    public long cacheBytes() {
        return state.heapBytes();
    }

    boolean isResyncing() {
        return !resyncs.isSettled();
    }

    private void write(Write write) {
        sent = write instanceof Write.NewFence next
                ? new Mark(next.fence(), 0)
                : sent.plus(write.rows().size());
        emit(write);
    }
}
