package dev.podium.job.rows.publish;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.podium.core.Json;
import dev.podium.core.layout.Health;
import dev.podium.core.layout.Progress;
import dev.podium.core.layout.Scoring;
import dev.podium.job.codec.Bytes;
import dev.podium.job.codec.Encoder;
import dev.podium.job.codec.SharedState;
import dev.podium.job.rows.ledger.RowTotal;
import dev.podium.job.rows.store.BTree;
import dev.podium.job.rows.store.CachedKey;
import dev.podium.job.rows.store.Generation;
import dev.podium.job.rows.store.RowSlot;
import dev.podium.job.rows.store.RowState;
import dev.podium.job.rows.store.StateScan;
import dev.podium.job.shuffle.FeedInput;
import dev.podium.job.shuffle.RowAddress;
import dev.podium.sink.write.RowChange;
import java.io.IOException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import org.apache.flink.api.common.TaskInfo;
import org.jspecify.annotations.Nullable;

/**
 * Tells the feed of the first rows of each shard of a sorted set that has changed. A key with one block has so few rows that they are simply
 * read. A larger one has them in order, as for {@code keep}.
 *
 * <p>A ranking is followed only once the job has caught up and its rows are whole. A pass then gives the feed all its sets. Behind a long backlog the same holds for a ranking with one shard and no
 * close, since nearly each of its events would make a record of a state that is long past.
 */
public final class LeaderWatch implements StateScan.Visitor, AutoCloseable {
    /** A busy set is looked at no more often. */
    private static final long PAUSE_MILLIS = 200;

    private static final long LONG_BACKLOG_MILLIS = 10_000;

    private final List<Publication> publications;
    private final RowState state;
    private final BTree tree;
    private final LongSupplier now;
    private final Consumer<FeedInput> feed;
    private final List<Bytes> subtasks;
    private final TaskInfo task;
    private final Encoder encoder = new Encoder();
    private final BitSet followed = new BitSet();
    private final BitSet passing = new BitSet();

    /** Those that were followed before the backlog. No pass finds a set that has emptied, so their removals are still told. */
    private final BitSet paused = new BitSet();

    /** The splits of the changed rows of the key that is being drained. */
    private final List<Bytes> changed = new ArrayList<>();

    private Map<Bytes, Set<Bytes>> waiting = new HashMap<>();
    private @Nullable StateScan pass;
    private @Nullable Progress told;
    private long lookedAt;
    private @Nullable Long backlogSince;

    /**
     * @param announced for each publication, how many rows to follow
     * @param subtasks a key for each of the feed's
     */
    public LeaderWatch(
            List<Publication> publications,
            List<Integer> announced,
            RowState state,
            LongSupplier now,
            Consumer<FeedInput> feed,
            List<Bytes> subtasks,
            TaskInfo task) {
        this.publications = publications;
        this.state = state;
        this.tree = state.tree();
        this.now = now;
        this.feed = feed;
        this.subtasks = subtasks;
        this.task = task;
        for (Publication publication : publications) {
            publication.announced = announced.get(publication.index);
            if (publication.announced > 0) {
                state.rows.touchOnGrowth(publication.index);
            }
        }
    }

    public void setBacklog(boolean backlog, long wallTime) {
        backlogSince = !backlog ? null : backlogSince == null ? Long.valueOf(wallTime) : backlogSince;
    }

    void changed(CachedKey cached, Bytes splits, boolean removed) {
        int index = cached.generation.index();
        if ((followed.get(index) || (removed && paused.get(index)))
                && (changed.isEmpty() || !changed.get(changed.size() - 1).equals(splits))) {
            changed.add(splits);
        }
    }

    void endOfKey(CachedKey cached) throws IOException {
        if (changed.isEmpty()) {
            return;
        }
        if (cached.blockCount() == 1 && publications.get(cached.generation.index()).shards == 1) {
            send(cached, new HashSet<>(changed));
        } else {
            waiting.computeIfAbsent(cached.key, first -> new HashSet<>()).addAll(changed);
        }
        changed.clear();
    }

    /** Sends what has waited for long enough. All changes must have been drained. */
    public void flush(long wallTime) throws IOException {
        if (backlogSince != null && wallTime - backlogSince >= LONG_BACKLOG_MILLIS && pass == null) {
            followed.stream()
                    .filter(index -> publications.get(index).shards == 1
                            && !publications.get(index).entry.closes())
                    .forEach(paused::set);
            followed.andNot(paused);
        }
        if (Math.abs(wallTime - lookedAt) >= PAUSE_MILLIS) {
            lookedAt = wallTime;
            flush();
        }
    }

    public void flush() throws IOException {
        if (waiting.isEmpty()) {
            return;
        }
        Map<Bytes, Set<Bytes>> due = waiting;
        waiting = new HashMap<>();
        for (Map.Entry<Bytes, Set<Bytes>> key : due.entrySet()) {
            send(state.key(key.getKey()), key.getValue());
            state.trim();
        }
    }

    /** Does a slice of a pass, if one is called for. Returns whether more is ready to be done. */
    @SuppressWarnings("ReferenceEquality") // Each reading of the progress is passed on.
    public boolean step(@Nullable Progress progress, int slice) throws Exception {
        if (progress != null
                && progress != told
                && publications.stream().anyMatch(publication -> publication.announced > 0)) {
            told = progress;
            begin(progress);
        }
        if (pass == null) {
            return false;
        }
        state.changes.drain();
        if (pass.step(slice) >= slice) {
            return true;
        }
        pass = null;
        flush();
        passing.stream()
                .forEach(index -> subtasks.forEach(key -> feed.accept(new FeedInput.Whole(
                        key, index, task.getIndexOfThisSubtask(), task.getNumberOfParallelSubtasks()))));
        passing.clear();
        return false;
    }

    private void begin(Progress progress) throws IOException {
        if (SharedState.isFirst(task)) {
            String json = Json.write(progress);
            subtasks.forEach(key -> feed.accept(new FeedInput.Reported(key, json)));
        }
        if (pass != null) {
            return;
        }
        for (Publication publication : publications) {
            if (publication.announced > 0
                    && !publication.withheld
                    && !followed.get(publication.index)
                    && !(paused.get(publication.index) && backlogSince != null)
                    && Health.of(
                                    publication.entry.covering(
                                            publication.entry.coverage().complete()),
                                    progress,
                                    progress.writtenAt())
                            .isCaughtUp()) {
                passing.set(publication.index);
            }
        }
        followed.or(passing);
        paused.andNot(passing);
        pass = passing.isEmpty() ? null : new StateScan(state, List.of(StateScan.Part.ROWS), this);
    }

    @Override
    public boolean wants(Generation generation) {
        return passing.get(generation.index());
    }

    @Override
    public int block(CachedKey cached, int number) throws IOException {
        List<Bytes> names = state.rows.names(cached, number);
        names.forEach(name -> changed(cached, new Bytes(RowAddress.splitsOf(name)), false));
        endOfKey(cached);
        return names.size();
    }

    private void send(CachedKey cached, Set<Bytes> sets) throws IOException {
        Publication publication = publications.get(cached.generation.index());
        Scoring scoring = publication.entry.scoring();
        Map<Bytes, List<Bytes>> few = cached.blockCount() == 1 ? read(cached, publication, sets) : null;
        Bytes key = RowAddress.of(
                        encoder, cached.generation.tag(), 1, new String(RowAddress.entityOf(cached.key), UTF_8), "", "")
                .key();
        for (Bytes splits : sets) {
            List<Bytes> first = few == null
                    ? new KeptRows(tree, encoder, cached, splits, scoring).first(publication.announced)
                    : FeedInput.first(
                            few.getOrDefault(splits, new ArrayList<>()), scoring.ascending(), publication.announced);
            first.forEach(row -> encoder.bytes(row.array()));
            feed.accept(new FeedInput.Leaders(
                    key, splits, RowAddress.shardOf(cached.key), now.getAsLong(), encoder.take()));
        }
    }

    private Map<Bytes, List<Bytes>> read(CachedKey cached, Publication publication, Set<Bytes> sets)
            throws IOException {
        Map<Bytes, List<Bytes>> bySplits = new HashMap<>(2);
        for (RowSlot slot : state.rows.slots(cached, 0)) {
            Bytes splits = new Bytes(RowAddress.splitsOf(slot.name()));
            RowChange shown = sets.contains(splits)
                    ? publication.show(slot, new RowTotal(slot), RowAddress.memberOf(slot.name()))
                    : null;
            if (shown != null) {
                Bytes place = KeptRows.place(shown, publication.entry.scoring(), encoder);
                bySplits.computeIfAbsent(splits, first -> new ArrayList<>())
                        .add(encoder.raw(place.array()).raw(shown.value()).take());
            }
        }
        return bySplits;
    }

    @Override
    public void close() {
        if (pass != null) {
            pass.close();
        }
    }
}
