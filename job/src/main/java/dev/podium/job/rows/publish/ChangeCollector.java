package dev.podium.job.rows.publish;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.podium.core.layout.Keys;
import dev.podium.core.layout.Scoring;
import dev.podium.job.codec.Bytes;
import dev.podium.job.codec.Encoder;
import dev.podium.job.rows.ledger.RowTotal;
import dev.podium.job.rows.store.BTree;
import dev.podium.job.rows.store.CachedKey;
import dev.podium.job.rows.store.ChangedRows;
import dev.podium.job.rows.store.RowSlot;
import dev.podium.job.rows.store.RowState;
import dev.podium.job.rows.store.RowTable;
import dev.podium.job.shuffle.RowAddress;
import dev.podium.sink.scan.MemberScan;
import dev.podium.sink.write.RowChange;
import dev.podium.sink.write.RowChanges;
import dev.podium.sink.write.SetChanges;
import dev.podium.sink.write.Write;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Turns the changed rows of a key into writes, grouped by their sorted set and of bounded size. */
public final class ChangeCollector implements ChangedRows.Reader {
    private static final int COMMAND_BYTES = 32 * 1024;

    private final List<Publication> publications;
    private final RowTable rows;
    private final BTree tree;
    private final LeaderWatch leaders;
    private final Consumer<Write> sink;
    private final Encoder encoder = new Encoder();
    private Map<Bytes, List<RowChange>> bySplits = new HashMap<>(2);
    private Map<Bytes, KeptRows> keptBySplits = new HashMap<>(2);
    private int bytes;
    private boolean resyncing;

    /** The publications are by the index of their generation. */
    public ChangeCollector(List<Publication> publications, RowState state, LeaderWatch leaders, Consumer<Write> sink) {
        this.leaders = leaders;
        this.publications = publications;
        this.rows = state.rows;
        this.tree = state.tree();
        this.sink = sink;
    }

    @Override
    public void row(RowSlot slot) throws IOException {
        Publication publication = publication(slot.cached());
        if (publication.withheld) {
            return;
        }
        Bytes splits = new Bytes(RowAddress.splitsOf(slot.name()));
        byte[] value = RowAddress.memberOf(slot.name());
        RowTotal total = new RowTotal(slot);
        RowChange shown = publication.show(slot, total, value);
        boolean orders =
                publication.keeps || (publication.announced > 0 && slot.cached().blockCount() > 1);
        leaders.changed(slot.cached(), splits, shown == null);
        if (orders || total.place != null) {
            reorder(
                    slot,
                    total,
                    splits,
                    value,
                    shown != null && orders ? KeptRows.place(shown, publication.entry.scoring(), encoder) : null);
        }
        if (!publication.keeps && (shown != null || !slot.isNew())) {
            add(slot.cached(), splits, shown == null ? RowChange.removed(value) : shown);
        }
    }

    @Override
    public void endOfKey(CachedKey cached) throws IOException {
        if (!keptBySplits.isEmpty()) {
            for (Map.Entry<Bytes, KeptRows> set : keptBySplits.entrySet()) {
                KeptRows kept = set.getValue();
                addLeaders(cached, set.getKey(), kept);
                if (publication(cached).keeps && (resyncing || kept.leavesOutOthers())) {
                    count(cached, set.getKey(), kept.leftOut());
                }
            }
            keptBySplits = new HashMap<>(2);
        }
        send(cached);
        leaders.endOfKey(cached);
    }

    /** While a resync runs, Redis may lack what has not changed. */
    void setResyncing(boolean running) {
        resyncing = running;
    }

    /** Has Redis put right where it has a row that it should not have, or in a form that it should not. */
    void check(RowSlot slot, String member, MemberScan.Found found) throws IOException {
        Publication publication = publication(slot.cached());
        Scoring scoring = publication.entry.scoring();
        Bytes splits = new Bytes(RowAddress.splitsOf(slot.name()));
        byte[] value = RowAddress.memberOf(slot.name());
        RowTotal total = new RowTotal(slot);
        RowChange shown = publication.show(slot, total, value);
        if ((found.suffix().equals(Keys.PROPERTIES_SUFFIX) && !publication.entry.hasHash())
                || (found.suffix().equals(Keys.TIMES_SUFFIX) && !scoring.hasPrefixes())) {
            // An earlier declaration had this hash, and Redis had lost the catalog that said so.
            sink.accept(new SetChanges(
                    found.key().getBytes(UTF_8),
                    true,
                    found.suffix().equals(Keys.TIMES_SUFFIX) ? scoring : null,
                    List.of(RowChange.removed(value))));
            rows.touch(slot);
        } else if (scoring.hasPrefixes()
                && !found.inHash()
                && (shown == null || !member.startsWith(scoring.prefix(shown.since())))) {
            // The hash of times, by which a write finds the old member, may not know of this one.
            sink.accept(
                    SetChanges.plain(found.key().getBytes(UTF_8), List.of(RowChange.removed(member.getBytes(UTF_8)))));
            rows.touch(slot);
        } else if (shown == null
                || slot.isNew()
                || (publication.keeps
                        && !new KeptRows(tree, encoder, slot.cached(), splits, scoring).leads(total.place, value))) {
            // A new row may come to nothing before it is sent, and its removal must then be sent all the same.
            rows.touch(slot);
        }
    }

    /** Removes a count of rows beyond {@code keep} where there are none. Any other is written with its rows. */
    void checkCount(CachedKey cached, Bytes splits) throws IOException {
        Publication publication = publication(cached);
        if (!publication.keeps
                || new KeptRows(tree, encoder, cached, splits, publication.entry.scoring()).leftOut() == 0) {
            count(cached, splits, 0);
        }
    }

    private void reorder(RowSlot slot, RowTotal total, Bytes splits, byte[] value, @Nullable Bytes place)
            throws IOException {
        Publication publication = publication(slot.cached());
        KeptRows set = keptBySplits.get(splits);
        if (set == null) {
            set = new KeptRows(tree, encoder, slot.cached(), splits, publication.entry.scoring());
            keptBySplits.put(splits, set);
        }
        set.move(value, total.place, place, publication.keeps && slot.isTouched());
        if (!Objects.equals(place, total.place)) {
            total.place = place;
            rows.amend(slot, total.write(encoder));
        }
    }

    private void addLeaders(CachedKey cached, Bytes splits, KeptRows set) throws IOException {
        for (Map.Entry<Bytes, KeptRows.Standing> news : set.finish().entrySet()) {
            byte[] value = news.getKey().array();
            RowChange shown = null;
            if (news.getValue().leads()) {
                RowSlot slot = rows.find(
                        cached, encoder.bytes(splits.array()).raw(value).take());
                shown = publication(cached).show(slot, new RowTotal(slot), value);
            }
            add(cached, splits, shown == null ? RowChange.removed(value) : shown);
        }
    }

    private void count(CachedKey cached, Bytes splits, long leftOut) {
        send(cached);
        String key = Keys.BEYOND + publication(cached).key(cached.key, splits);
        byte[] shard = Integer.toString(RowAddress.shardOf(cached.key)).getBytes(UTF_8);
        sink.accept(SetChanges.plain(
                key.getBytes(UTF_8),
                List.of(leftOut == 0 ? RowChange.removed(shard) : RowChange.of(shard, (double) leftOut, null))));
    }

    private void add(CachedKey cached, Bytes splits, RowChange member) {
        bySplits.computeIfAbsent(splits, first -> new ArrayList<>()).add(member);
        bytes += member.bytes();
        if (bytes >= COMMAND_BYTES) {
            send(cached);
        }
    }

    private void send(CachedKey cached) {
        if (bySplits.isEmpty()) {
            return;
        }
        byte[] entity = RowAddress.entityOf(cached.key);
        bySplits.forEach((splits, members) ->
                sink.accept(new RowChanges(cached.generation.index(), entity, splits.array(), members)));
        // A map that has once been large would take long to clear for every later key.
        bySplits = new HashMap<>(2);
        bytes = 0;
    }

    private Publication publication(CachedKey cached) {
        return publications.get(cached.generation.index());
    }
}
