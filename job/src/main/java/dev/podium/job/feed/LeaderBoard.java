package dev.podium.job.feed;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.podium.core.layout.Keys;
import dev.podium.core.layout.Progress;
import dev.podium.core.window.Span;
import dev.podium.job.codec.Bytes;
import dev.podium.job.codec.Decoder;
import dev.podium.job.codec.Encoder;
import dev.podium.job.rows.store.AgendaEntries;
import dev.podium.job.rows.store.CachedKey;
import dev.podium.job.rows.store.RowSlot;
import dev.podium.job.rows.store.RowState;
import dev.podium.job.rows.store.RowTable;
import dev.podium.job.shuffle.FeedInput;
import dev.podium.job.shuffle.RowAddress;
import dev.podium.kafka.Announcement;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The state of the feed stage: for each sorted set, the first rows of its shards and what was last announced.
 *
 * <pre>
 * rows    bytes(splits) count(0)          to  Announced
 *         bytes(splits) count(shard + 1)  to  fixed(epoch) raw(the shard's first rows)
 * agenda  bytes(key) raw(splits), due when the set's period closes, and if it is empty then, when it is dropped
 * </pre>
 *
 * The rows stage gives all its sets anew after each start. That is an epoch, and what an earlier one gave counts for nothing.
 */
final class LeaderBoard {
    private static final int ANNOUNCED = -1;
    private static final Bytes PRESENT = new Bytes(new byte[] {1});

    private final RowState state;
    private final RowTable rows;
    private final Map<Integer, FollowedRanking> rankings;
    private final Output output;
    private final long epoch = UUID.randomUUID().getLeastSignificantBits();
    private final Encoder encoder = new Encoder();
    private long now;

    /** One sorted set. */
    record Board(Bytes key, Bytes splits) {}

    interface Output {
        /** Takes a set's key in Redis, and {@link Announced#fields}. */
        void write(String key, Announcement record, long fields);
    }

    /** The rankings are by their place in the declarations. */
    LeaderBoard(RowState state, Map<Integer, FollowedRanking> rankings, long now, Output output) {
        this.state = state;
        this.rows = state.rows;
        this.rankings = rankings;
        this.now = now;
        this.output = output;
    }

    FollowedRanking ranking(CachedKey cached) {
        return requireNonNull(rankings.get(cached.generation.index()));
    }

    void advanceTo(long instant) {
        now = Math.max(now, instant);
    }

    void take(FeedInput.Leaders leaders) throws IOException {
        CachedKey cached = state.key(leaders.key());
        FollowedRanking ranking = ranking(cached);
        Board board = new Board(cached.key, leaders.splits());
        setLeaders(
                cached,
                board,
                leaders.shard(),
                ranking.erased == null ? leaders.rows() : unerased(ranking, board, new Decoder(leaders.rows())));
    }

    private void setLeaders(CachedKey cached, Board board, int shard, Bytes leaders) throws IOException {
        RowSlot slot = slot(cached, board, shard);
        if (leaders.length() == 0) {
            rows.remove(slot);
        } else {
            rows.put(slot, encoder.fixed(epoch).raw(leaders.array()));
        }
    }

    /**
     * Writes a set's record, if its first rows differ from the last one's or its period has become final. After that one it has no other.
     *
     * @param given its first rows, unless they are stored
     */
    void announce(Board board, @Nullable Bytes given, @Nullable Progress progress) throws IOException {
        CachedKey cached = state.key(board.key);
        FollowedRanking ranking = ranking(cached);
        List<String> parts = ranking.parts(board.splits);
        Long start = parts == null ? null : ranking.start(parts);

        if (parts == null
                || !ranking.canHave(board.key)
                || ranking.isPastRetention(start, now)
                || ranking.isErased(board.key, board.splits, "")) {
            rows.remove(slot(cached, board, ANNOUNCED));
            return;
        }
        if (ranking.storesNoLeaders() && given != null) {
            rows.remove(slot(cached, board, 0));
        }
        Decoder last = slot(cached, board, ANNOUNCED).value();
        Announced said = last == null ? null : ranking.unerased(board.key, board.splits, Announced.read(last));
        if (last != null && said == null) {
            rows.remove(slot(cached, board, ANNOUNCED));
        }
        Announced before = requireNonNullElse(said, Announced.NOTHING);
        if (before.isFinal()) {
            return;
        }
        List<Announcement.Leader> top = ranking.top(
                given == null
                        ? leaders(cached, ranking, board)
                        : addAll(ranking, board, new Decoder(given), new ArrayList<>()),
                now);
        // A set without rows may still bear the name of a former entity.
        Announced after =
                Announced.of(ranking.isFinal(start, progress), top, top.isEmpty() ? before.fields() : ranking.fields);
        boolean hasHadRows = said != null || !top.isEmpty();
        if (after.isFinal() ? hasHadRows : !after.places().equals(before.places())) {
            String entity = FollowedRanking.entity(board.key);
            output.write(
                    ranking.entry.key(entity, parts),
                    ranking.announcement(entity, parts, top, before, after),
                    after.fields());
            setAnnounced(cached, board, after);
            if (after.isFinal() && top.isEmpty()) {
                // It has no rows whose dropping would bring it up again.
                recheckAt(ranking.passes(requireNonNull(start)), cached, board);
            }
        } else if (!top.isEmpty() && before.fields() != after.fields()) {
            setAnnounced(cached, board, after);
        }
        Long closes = ranking.closes(start);
        if (closes != null && !after.isFinal() && hasHadRows) {
            // One that has closed and is not final has a gap, which only a start can mend.
            long closed =
                    progress == null ? Long.MIN_VALUE : requireNonNullElse(progress.closedThrough(), Long.MIN_VALUE);
            if (closes > closed) {
                recheckAt(closes, cached, board);
            }
        }
    }

    private void recheckAt(long instant, CachedKey cached, Board board) throws IOException {
        if (instant != Span.NEVER) {
            state.agenda.add(
                    cached.generation,
                    instant,
                    encoder.bytes(board.key.array()).raw(board.splits.array()).take(),
                    PRESENT);
        }
    }

    /** Takes in a record that an earlier attempt wrote after the checkpoint that was restored. */
    void recall(FollowedRanking ranking, Announcement record, long fields) throws IOException {
        Bytes key = RowAddress.of(encoder, ranking.plan.tag(), 1, Keys.escape(record.entity()), "", "")
                .key();
        Bytes splits = state.owns(key) ? ranking.splits(record) : null;
        if (splits != null) {
            keepUnerased(state.key(key), new Board(key, splits), Announced.of(record.isFinal(), record.top(), fields));
            state.trim();
        }
    }

    /** Hands on some sets whose periods have closed by an instant. Returns false if there is none. */
    boolean takeClosed(long instant, Consumer<Board> action) throws Exception {
        AgendaEntries due = state.agenda.takeDue(instant);
        for (int number = 0; due != null && number < due.size(); number++) {
            if (!due.isCancelled(number)) {
                action.accept(board(due, number));
            }
        }
        return due != null;
    }

    static Board board(AgendaEntries entries, int number) {
        Decoder entry = new Decoder(entries.key(number));
        return new Board(new Bytes(entry.bytes()), new Bytes(entry.rest()));
    }

    /** Takes out of a block what is erased or of an earlier epoch, and hands on its sets. Returns how many values it had. */
    int clean(CachedKey cached, int number, Consumer<Board> action) throws IOException {
        FollowedRanking ranking = ranking(cached);
        List<Bytes> names = rows.names(cached, number);
        for (Bytes name : names) {
            Decoder parts = new Decoder(name);
            Board board = new Board(cached.key, new Bytes(parts.bytes()));
            int shard = parts.size() - 1;
            RowSlot slot = rows.find(cached, name);
            Decoder stored = slot.value();
            if (stored == null) {
                continue;
            }
            if (ranking.parts(board.splits) == null
                    || ranking.isErased(board.key, board.splits, "")
                    || (shard != ANNOUNCED && stored.fixed() != epoch)) {
                rows.remove(slot);
            } else if (shard == ANNOUNCED) {
                Announced said = Announced.read(stored);
                if (ranking.erased != null || said.fields() != ranking.fields) {
                    keepUnerased(cached, board, said);
                }
            } else if (ranking.erased != null) {
                setLeaders(cached, board, shard, unerased(ranking, board, stored));
            }
            action.accept(board);
        }
        return names.size();
    }

    private Bytes unerased(FollowedRanking ranking, Board board, Decoder leaders) {
        while (!leaders.isAtEnd()) {
            Bytes row = new Bytes(leaders.bytes());
            if (!ranking.isErased(board.key, board.splits, ranking.value(row))) {
                encoder.bytes(row.array());
            }
        }
        return encoder.take();
    }

    private List<Bytes> leaders(CachedKey cached, FollowedRanking ranking, Board board) throws IOException {
        List<Bytes> all = new ArrayList<>();
        for (int shard = 0; shard < ranking.shards; shard++) {
            Decoder stored = slot(cached, board, shard).value();
            if (stored != null && stored.fixed() == epoch) {
                addAll(ranking, board, stored, all);
            }
        }
        return all;
    }

    private List<Bytes> addAll(FollowedRanking ranking, Board board, Decoder leaders, List<Bytes> to) {
        for (Decoder kept = ranking.erased == null ? leaders : new Decoder(unerased(ranking, board, leaders));
                !kept.isAtEnd(); ) {
            to.add(new Bytes(kept.bytes()));
        }
        return to;
    }

    private void keepUnerased(CachedKey cached, Board board, Announced said) throws IOException {
        Announced kept = ranking(cached).unerased(board.key, board.splits, said);
        if (kept == null) {
            rows.remove(slot(cached, board, ANNOUNCED));
        } else {
            setAnnounced(cached, board, kept);
        }
    }

    private void setAnnounced(CachedKey cached, Board board, Announced announced) throws IOException {
        RowSlot slot = slot(cached, board, ANNOUNCED);
        // A set that has been emptied is still owed its final record.
        if (!announced.isFinal()
                && announced.places().isEmpty()
                && !ranking(cached).entry.closes()) {
            rows.remove(slot);
        } else {
            rows.put(slot, announced.write(encoder));
        }
    }

    private RowSlot slot(CachedKey cached, Board board, int shard) throws IOException {
        return rows.find(
                cached, encoder.bytes(board.splits.array()).size(shard + 1).take());
    }
}
