package dev.podium.job.lookups;

import static java.util.stream.Collectors.toSet;

import dev.podium.core.layout.CatalogEntry;
import dev.podium.core.layout.Counts;
import dev.podium.job.erasure.HiddenState;
import dev.podium.job.erasure.LookupErasure;
import dev.podium.job.erasure.StateCleaning;
import dev.podium.job.internals.CacheSize;
import dev.podium.job.internals.EarlyFlush;
import dev.podium.job.internals.Pulse;
import dev.podium.job.internals.Stage;
import dev.podium.job.manifest.Manifest;
import dev.podium.job.manifest.ManifestExchange;
import dev.podium.job.plan.Plan;
import dev.podium.job.plan.Run;
import dev.podium.job.progress.SubtaskReport;
import dev.podium.job.rows.store.RowState;
import dev.podium.job.rows.store.StateScan;
import dev.podium.job.shuffle.DeltaBatcher;
import dev.podium.job.shuffle.HeldDeltas;
import dev.podium.job.shuffle.RowInput;
import dev.podium.job.source.HiddenInput;
import dev.podium.kafka.hidden.HiddenLists;
import dev.podium.kafka.hidden.Notice;
import java.io.IOException;
import java.util.List;
import java.util.stream.Stream;
import org.apache.flink.runtime.state.StateInitializationContext;
import org.apache.flink.runtime.state.StateSnapshotContext;

/** Runs {@link HeldSums} in a Flink task. Moves, expiry and erasing happen in a {@link Pulse}'s slices, and {@code asOf} waits for the moves. */
@SuppressWarnings("NullAway.Init") // Flink sets an operator up through initializeState and open.
public final class LookupOperator extends Stage<RowInput, RowInput> implements HeldDeltas.Target, StateCleaning.Owner {
    private static final long serialVersionUID = 1L;

    private static final int LIVE_SLICE = 512;
    private static final int BACKLOG_SLICE = 8192;

    private final Run run;
    private final HiddenInput hidden;
    private final ManifestExchange manifests;

    private transient List<JoinPlan> joins;
    private transient RowState state;
    private transient DeltaBatcher batches;
    private transient HeldDeltas held;
    private transient HeldSums sums;
    private transient StateCleaning cleaning;
    private transient List<CatalogEntry> catalog;
    private transient EarlyFlush earlyFlush;
    private transient Pulse pulse;
    private transient boolean backlog;
    private transient boolean moving;

    public LookupOperator(Run run, HiddenInput hidden, ManifestExchange manifests) {
        this.run = run;
        this.hidden = hidden;
        this.manifests = manifests;
    }

    @Override
    public void initializeState(StateInitializationContext context) throws Exception {
        Manifest manifest = manifests.await(context());
        List<Plan> plans = Plan.of(run.declarations(), run.clock());
        long heapBytes = CacheSize.bytes(context()) / 2;
        batches = new DeltaBatcher(this::emit, keyGroups(), keyGroups().keysOfSubtasks(parallelismsDownstream()));
        List<List<JoinPlan>> byPlan = plans.stream()
                .map(plan -> plan.joins().stream()
                        .map(feed -> new JoinPlan(plan, feed, batches))
                        .toList())
                .toList();
        joins = byPlan.stream().flatMap(List::stream).toList();
        state = new RowState(
                keyedState(), keyGroups(), manifest.generations(plans), HeldSums::addUp, heapBytes / 5 * 4);
        held = new HeldDeltas(keyGroups(), heapBytes / 5, this);
        sums = new HeldSums(state, byPlan, manifest.now());
        catalog = manifest.catalog(run);
        cleaning = new StateCleaning(
                context,
                new HiddenState(context, hidden, run.declarations().tables()),
                joins.stream()
                        .map(join -> manifest.generation(join.plan.declared()))
                        .collect(toSet()),
                this);
        earlyFlush = new EarlyFlush(this, state::writeBackAll);
    }

    @Override
    public void open() {
        pulse = new Pulse(this, () -> {
            // The rows stage takes longer over a move than this one does, and live events would queue behind it.
            boolean waits = moving && !backlog && isAheadOfNext();
            boolean more = work(!waits);
            if (waits) {
                pulse.retrySoon();
            }
            if (!backlog) {
                state.writeBackSome(wallTime(), BACKLOG_SLICE);
            }
            beforeFlush();
            flushNow();
            return more;
        });
    }

    @Override
    protected void process(RowInput input) throws Exception {
        pulse.noteInput();
        flushSoon();
        if (input instanceof RowInput.Batch batch) {
            held.hold(batch);
            if (!backlog) {
                held.applyAll();
            }
        } else if (input instanceof RowInput.Looked looked) {
            sums.change(looked);
        } else if (input instanceof RowInput.Tried tried) {
            sums.noteTried(tried);
        } else if (input instanceof RowInput.Tick tick) {
            sums.advanceTo(tick.time());
        } else if (input instanceof RowInput.HiddenNotice heard) {
            cleaning.hear(heard.offset(), heard.notice());
        }
        state.trim();
    }

    @Override
    public void add(RowInput.Add add) throws IOException {
        sums.add(add);
        state.trim();
    }

    @Override
    public void endOfKey() throws IOException {
        if (backlog) {
            state.writeBackRows();
        }
    }

    @Override
    public void readLists(HiddenLists lists) {
        joins.forEach(join -> join.erasure =
                new LookupErasure(join.consumer, catalog.get(join.plan.index()), join.plan.feeds(), lists));
    }

    @Override
    public void follow(Notice change) {
        joins.stream().flatMap(join -> Stream.ofNullable(join.erasure)).forEach(erasure -> erasure.follow(change));
    }

    @Override
    public StateScan beginPass() throws IOException {
        return new StateScan(state, List.of(StateScan.Part.values()), sums);
    }

    /** Does a slice of each kind of work. Returns whether more is ready to be done. */
    private boolean work(boolean moves) throws Exception {
        if (run.clock().followsSystem()) {
            sums.advanceTo(run.clock().wallTime(wallTime()));
        }
        int slice = backlog ? BACKLOG_SLICE : LIVE_SLICE;
        boolean cleans = cleaning.step(slice);
        if (moves) {
            moving = !sums.finishMoves(slice);
        }
        // Moves come first on the agenda, so expiry waits for them.
        boolean more = (moving ? moves : !sums.expire(slice)) || cleans;
        state.changes.drain();
        return more;
    }

    @Override
    protected void onBacklog(boolean now) throws Exception {
        backlog = now;
        if (!backlog) {
            held.applyAll();
        }
        announceBacklog(backlog);
    }

    @Override
    public void beforeFlush() {
        batches.flush();
    }

    @Override
    protected void drain() throws Exception {
        held.applyAll();
        do {
            work(true);
        } while (moving);
    }

    @Override
    protected void beforeBarrier() throws Exception {
        earlyFlush.plan(backlog);
        held.applyAll();
        work(true);
        batches.flush();
        state.writeBackAll();
        emit(
                SubtaskReport.OUTPUT,
                SubtaskReport.of(
                        "lookups " + task().getIndexOfThisSubtask(),
                        cleaning.unfinished(moving),
                        joins.stream().map(JoinPlan::routing).reduce(Counts.NONE, Counts::plus)));
    }

    @Override
    public void snapshotState(StateSnapshotContext context) throws Exception {
        cleaning.snapshot(task());
    }

    @Override
    public void close() throws Exception {
        if (cleaning != null) {
            cleaning.close();
        }
        super.close();
    }
}
