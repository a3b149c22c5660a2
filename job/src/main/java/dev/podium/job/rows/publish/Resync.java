package dev.podium.job.rows.publish;

import dev.podium.job.codec.Bytes;
import dev.podium.job.codec.Encoder;
import dev.podium.job.rows.store.CachedKey;
import dev.podium.job.rows.store.Generation;
import dev.podium.job.rows.store.RowState;
import dev.podium.job.rows.store.StateScan;
import dev.podium.job.shuffle.RowAddress;
import dev.podium.sink.link.RedisTarget;
import dev.podium.sink.scan.MemberScan;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Makes some publications in Redis equal to one subtask's state, whatever Redis holds, in slices beside live events.
 *
 * <p>It writes every stored row again, and looks up every member that Redis has, to remove those that are no rows. Both
 * take a row's state at the moment they reach it, and go through the same collector as live changes, so they never undo one.
 * On the way it removes the state of aggregations that are no longer declared.
 */
public final class Resync implements StateScan.Visitor, AutoCloseable {
    private final RowState state;
    private final ChangeCollector collector;
    private final List<Publication> publications;
    private final @Nullable MemberScan members;
    private final StateScan scan;
    private final Encoder encoder = new Encoder();

    public Resync(
            RowState state,
            ChangeCollector collector,
            List<Publication> publications,
            boolean dropping,
            RedisTarget redis,
            Consumer<Throwable> onFailure)
            throws IOException {
        this.state = state;
        this.collector = collector;
        this.publications = publications;
        collector.setResyncing(true);
        this.scan =
                new StateScan(state, dropping ? List.of(StateScan.Part.values()) : List.of(StateScan.Part.ROWS), this);
        this.members = publications.isEmpty()
                ? null
                : new MemberScan(
                        redis,
                        publications.stream()
                                .map(publication -> publication.entry)
                                .toList(),
                        key -> owner(key)
                                .filter(owner -> owner.shards > 1
                                        || state.owns(owner.address(new Encoder(), key, "")
                                                .key()))
                                .isPresent(),
                        onFailure);
    }

    /** Handles about so many rows. Returns how many it did, which is fewer when it is done or waits for Redis. */
    int step(int most) throws Exception {
        int done = scan.step(most);
        for (MemberScan.Found found; members != null && done < most && (found = members.poll()) != null; ) {
            Publication owner = owner(found.key()).orElseThrow();
            if (found.counts()) {
                probeCounts(owner, found);
            } else {
                probe(owner, found);
            }
            done += found.members().size() + 1;
        }
        return done;
    }

    boolean isDone() throws IOException {
        boolean done = scan.isDone() && (members == null || members.isDone());
        if (done) {
            state.changes.drain();
            collector.setResyncing(false);
        }
        return done;
    }

    @Override
    public boolean wants(Generation generation) {
        return publications.stream().anyMatch(publication -> publication.index == generation.index());
    }

    @Override
    public int block(CachedKey cached, int number) throws IOException {
        return state.rows.touchBlock(cached, number);
    }

    private void probeCounts(Publication owner, MemberScan.Found found) throws IOException {
        for (String shard : found.members()) {
            Bytes key = owner.stored(encoder, found.key(), Integer.parseInt(shard));
            if (state.owns(key)) {
                collector.checkCount(state.key(key), owner.splits(found.key()));
                state.trim();
            }
        }
    }

    private void probe(Publication owner, MemberScan.Found found) throws IOException {
        for (String member : found.members()) {
            RowAddress address = owner.address(
                    encoder,
                    found.key(),
                    found.inHash() ? member : owner.entry.scoring().value(member));
            if (state.owns(address.key())) {
                collector.check(state.rows.find(state.key(address.key()), address.row()), member, found);
                state.trim();
            }
        }
    }

    /** Empty for a key that only starts like one of these. */
    private Optional<Publication> owner(String key) {
        return publications.stream().filter(publication -> publication.has(key)).findFirst();
    }

    @Override
    public void close() {
        if (members != null) {
            members.close();
        }
        scan.close();
    }
}
