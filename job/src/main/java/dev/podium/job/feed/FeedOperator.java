package dev.podium.job.feed;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toMap;
import static java.util.stream.Collectors.toSet;

import dev.podium.core.Json;
import dev.podium.core.declaration.AggregationId;
import dev.podium.core.layout.CatalogEntry;
import dev.podium.core.layout.Counts;
import dev.podium.core.layout.Progress;
import dev.podium.job.codec.Bytes;
import dev.podium.job.codec.SharedState;
import dev.podium.job.erasure.HiddenState;
import dev.podium.job.erasure.StateCleaning;
import dev.podium.job.internals.CacheSize;
import dev.podium.job.internals.Pulse;
import dev.podium.job.internals.Stage;
import dev.podium.job.manifest.Manifest;
import dev.podium.job.manifest.ManifestExchange;
import dev.podium.job.plan.Plan;
import dev.podium.job.plan.Run;
import dev.podium.job.progress.SubtaskReport;
import dev.podium.job.rows.store.AgendaEntries;
import dev.podium.job.rows.store.CachedKey;
import dev.podium.job.rows.store.Generation;
import dev.podium.job.rows.store.Generations;
import dev.podium.job.rows.store.RowState;
import dev.podium.job.rows.store.StateScan;
import dev.podium.job.shuffle.FeedInput;
import dev.podium.job.source.HiddenInput;
import dev.podium.job.source.MovesOutput;
import dev.podium.kafka.Announcement;
import dev.podium.kafka.hidden.HiddenLists;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.apache.flink.runtime.state.StateInitializationContext;
import org.apache.flink.runtime.state.StateSnapshotContext;
import org.jspecify.annotations.Nullable;

/**
 * Runs the {@link LeaderBoard} in a Flink task. The {@link WaitingBoards} are not in the state: once a ranking is whole after a start, a pass looks at each of its sets.
 *
 * <p>It emits each record as JSON, unless it writes them to a topic.
 */
@SuppressWarnings("NullAway.Init") // Flink sets an operator up through initializeState and open.
public final class FeedOperator extends Stage<FeedInput, String> implements StateCleaning.Owner {
    private static final long serialVersionUID = 1L;

    private static final int SLICE = 2048;

    private final Run run;
    private final MovesOutput target;
    private final HiddenInput hidden;
    private final ManifestExchange manifests;

    private transient Map<Integer, FollowedRanking> rankings;
    private transient SharedState<Long> writtenTo;
    private transient RowState state;
    private transient LeaderBoard boards;
    private transient StateCleaning cleaning;
    private transient Pulse pulse;

    private transient WaitingBoards waiting;

    private transient @Nullable MovesWriter writer;
    private transient @Nullable Progress progress;
    private transient @Nullable StateScan opening;

    public FeedOperator(Run run, MovesOutput target, HiddenInput hidden, ManifestExchange manifests) {
        this.run = run;
        this.target = target;
        this.hidden = hidden;
        this.manifests = manifests;
    }

    @Override
    public void initializeState(StateInitializationContext context) throws Exception {
        Manifest manifest = manifests.await(context());
        List<CatalogEntry> catalog = manifest.catalog(run);
        rankings = Plan.of(run.declarations(), run.clock()).stream()
                .filter(plan -> plan.declared().standings().announced() > 0)
                .collect(toMap(Plan::index, plan -> new FollowedRanking(plan, catalog.get(plan.index()))));
        // What was announced outlives a backfill, so a ranking's state goes by its name alone.
        List<Generation> generations = rankings.values().stream()
                .map(ranking ->
                        new Generation(ranking.plan.index(), ranking.plan.tag(), (int) (ranking.plan.tag() >>> 1)))
                .toList();
        state = new RowState(
                keyedState(),
                keyGroups(),
                new Generations(generations),
                (generation, one, other, sum) -> sum.raw(one),
                CacheSize.bytes(context()) / 4);
        boards = new LeaderBoard(state, rankings, manifest.now(), this::write);
        waiting = new WaitingBoards();
        cleaning = new StateCleaning(
                context,
                new HiddenState(context, hidden, run.declarations().tables()),
                generations.stream().map(Generation::number).collect(toSet()),
                this);
        writtenTo = new SharedState<>(context, "written-to", Long.class);
    }

    @Override
    public void open() throws IOException {
        Properties client = target.client();
        if (client != null) {
            writer = new MovesWriter(client, target.topic());
            // Without state it goes on from all that an earlier job has announced.
            long since = writtenTo.restored().stream().min(Long::compare).orElse(0L);
            Map<AggregationId, FollowedRanking> byId =
                    rankings.values().stream().collect(toMap(ranking -> ranking.entry.id(), ranking -> ranking));
            writer.readSince(since, (record, fields) -> {
                FollowedRanking ranking = byId.get(record.id());
                if (ranking != null) {
                    boards.recall(ranking, record, fields);
                }
            });
        }
        pulse = new Pulse(this, this::work);
    }

    @Override
    protected void process(FeedInput input) throws Exception {
        pulse.noteInput();
        if (input instanceof FeedInput.Leaders leaders) {
            take(leaders);
            announceDue(wallTime(), 2);
        } else if (input instanceof FeedInput.Whole whole) {
            FollowedRanking ranking = requireNonNull(rankings.get(whole.aggregation()));
            ranking.whole.set(whole.subtask());
            if (ranking.whole.cardinality() == whole.subtasks()) {
                ranking.open = true;
                closeOpening();
                opening = new StateScan(
                        state, List.of(StateScan.Part.ROWS), new Pass(any -> any.open && !any.surveyed, this::queue));
            }
        } else if (input instanceof FeedInput.Reported reported) {
            progress = Progress.parse(reported.progress());
        } else if (input instanceof FeedInput.HiddenNotice heard) {
            cleaning.hear(heard.offset(), heard.notice());
        }
        state.trim();
    }

    private void take(FeedInput.Leaders leaders) throws IOException {
        FollowedRanking ranking = rankingOf(leaders.key());
        LeaderBoard.Board board = new LeaderBoard.Board(leaders.key(), leaders.splits());
        boards.advanceTo(leaders.now());
        if (ranking.storesNoLeaders()) {
            waiting.add(board, leaders.rows(), wallTime());
        } else {
            boards.take(leaders);
            queue(board);
        }
    }

    private void queue(LeaderBoard.Board board) {
        if (rankingOf(board.key()).open) {
            waiting.add(board, null, wallTime());
        }
    }

    private FollowedRanking rankingOf(Bytes key) {
        return requireNonNull(rankings.get(state.generations.ofKey(key).index()));
    }

    /** Does a slice of each kind of work. Returns whether more is ready to be done. */
    private boolean work() throws Exception {
        boolean more = cleaning.step(SLICE);
        if (!waiting.areMany()) {
            if (opening != null && opening.step(SLICE) < SLICE) {
                closeOpening();
                rankings.values().forEach(ranking -> ranking.surveyed = ranking.open);
            }
            Long closed = progress == null ? null : progress.closedThrough();
            more |= opening != null || (closed != null && boards.takeClosed(closed, this::queue));
        }
        more |= announceDue(wallTime(), SLICE);
        state.changes.drain();
        state.writeBackSome(wallTime(), SLICE);
        flushNow();
        return more;
    }

    /** Returns whether more are due. */
    private boolean announceDue(long dueBy, int most) throws IOException {
        if (run.clock().followsSystem()) {
            boards.advanceTo(run.clock().wallTime(wallTime()));
        }
        return waiting.takeDue(dueBy, most, (board, leaders) -> {
            boards.announce(board, leaders, progress);
            state.trim();
        });
    }

    private void write(String key, Announcement record, long fields) {
        if (writer == null) {
            emit(Json.write(record));
        } else {
            writer.write(key, Json.write(record), fields);
        }
    }

    @Override
    public void readLists(HiddenLists lists) {
        rankings.values().forEach(ranking -> ranking.readLists(lists));
    }

    @Override
    public StateScan beginPass() throws IOException {
        return new StateScan(state, List.of(StateScan.Part.values()), new Pass(ranking -> true, board -> {}));
    }

    @Override
    protected void drain() throws IOException {
        announceDue(Long.MAX_VALUE, Integer.MAX_VALUE);
    }

    @Override
    protected void beforeBarrier() throws Exception {
        work();
        if (writer != null) {
            writer.flush();
        }
        state.writeBackAll();
        emit(
                SubtaskReport.OUTPUT,
                SubtaskReport.of("feed " + task().getIndexOfThisSubtask(), cleaning.unfinished(false), Counts.NONE));
    }

    @Override
    public void snapshotState(StateSnapshotContext context) throws Exception {
        cleaning.snapshot(task());
        writtenTo.store(System.currentTimeMillis());
    }

    private void closeOpening() {
        if (opening != null) {
            opening.close();
            opening = null;
        }
    }

    @Override
    public void close() throws Exception {
        closeOpening();
        if (cleaning != null) {
            cleaning.close();
        }
        if (writer != null) {
            writer.close();
        }
        super.close();
    }

    /** Cleans the sets of some rankings, and hands each on. */
    private final class Pass implements StateScan.Visitor {
        private final Predicate<FollowedRanking> wanted;
        private final Consumer<LeaderBoard.Board> action;

        Pass(Predicate<FollowedRanking> wanted, Consumer<LeaderBoard.Board> action) {
            this.wanted = wanted;
            this.action = action;
        }

        @Override
        public boolean wants(Generation generation) {
            return wanted.test(requireNonNull(rankings.get(generation.index())));
        }

        @Override
        public int block(CachedKey cached, int number) throws IOException {
            return boards.clean(cached, number, action);
        }

        @Override
        public boolean takesOut(AgendaEntries entries, int number) {
            FollowedRanking ranking = requireNonNull(rankings.get(entries.generation.index()));
            LeaderBoard.Board board = LeaderBoard.board(entries, number);
            return ranking.parts(board.splits()) == null || ranking.isErased(board.key(), board.splits(), "");
        }
    }
}
