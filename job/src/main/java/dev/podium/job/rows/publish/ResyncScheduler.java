package dev.podium.job.rows.publish;

import dev.podium.core.layout.CatalogEntry;
import dev.podium.core.layout.Keys;
import dev.podium.core.layout.Progress;
import dev.podium.job.rows.store.Generation;
import dev.podium.sink.fence.Fence;
import dev.podium.sink.lease.Lease;
import dev.podium.sink.write.Write;
import java.io.IOException;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Keeps Redis equal to one subtask's state, by running a {@link Resync} under each new fence of its {@link Lease}. The
 * first fence comes with every start, so ghost rows, a lost Redis and an older savepoint all have the one cure.
 */
public final class ResyncScheduler implements AutoCloseable {
    private final Lease lease;
    private final List<Publication> publications;
    private final Starter start;
    private final Consumer<Write> sink;
    private Fence fence;
    private @Nullable Resync resync;
    private boolean dropping;

    /** Whether the resync is one that a fence called for, and not just the first of some publications. */
    private boolean whole;

    /** Whether the backfill is complete, so that its publications wait only for the catalog. */
    private boolean releasing;

    /** Those that a backfill has completed, and that no resync has yet written. */
    private List<Publication> released = List.of();

    /** Starts a resync, which also clears removed aggregations if told to. */
    public interface Starter {
        Resync resync(List<Publication> publications, boolean dropping) throws IOException;
    }

    public ResyncScheduler(
            Lease lease, List<Publication> publications, boolean dropping, Starter start, Consumer<Write> sink) {
        this.lease = lease;
        this.publications = publications;
        this.dropping = dropping;
        this.start = start;
        this.sink = sink;
        this.fence = lease.fence();
    }

    /** Hands the sink the lease's fence, and starts over. */
    public void restart() throws IOException {
        stopResync();
        fence = lease.fence();
        sink.accept(new Write.NewFence(
                fence,
                publications.stream().map(publication -> publication.entry).toList()));
        whole = true;
        resync = start.resync(
                publications.stream()
                        .filter(publication -> !publication.withheld)
                        .toList(),
                dropping);
    }

    /** Has the publications that were withheld listed as complete, and then written. */
    public void release(List<CatalogEntry> catalog) {
        lease.relist(catalog);
        releasing = true;
    }

    /** Those whose rows Redis does not have yet, by their field in the catalog. */
    public List<String> unpublished() {
        return publications.stream()
                .filter(publication -> publication.withheld || released.contains(publication))
                .map(publication -> Keys.field(publication.entry.id()))
                .toList();
    }

    /** Does a slice of the resync, if one is called for. Returns whether more is ready to be done. */
    public boolean step(int slice) throws Exception {
        if (!lease.fence().equals(fence)) {
            restart();
        }
        if (resync == null && releasing && lease.isListed()) {
            releasing = false;
            released = publications.stream()
                    .filter(publication -> publication.withheld)
                    .toList();
            released.forEach(publication -> publication.withheld = false);
            resync = start.resync(released, false);
        }
        if (resync == null) {
            return false;
        }
        boolean more = resync.step(slice) >= slice;
        if (resync.isDone()) {
            stopResync();
            dropping = false;
            whole = false;
            released = List.of();
        }
        return more;
    }

    public Fence fence() {
        return fence;
    }

    /** Whether every row has been sent under the present fence, but for those that are {@link #unpublished}. */
    public boolean isSettled() {
        return !whole;
    }

    /** The run's, as Redis last had it. Null while a resync is under way. */
    public @Nullable Progress progress() {
        return resync == null ? lease.progress() : null;
    }

    public boolean isDropping() {
        return dropping;
    }

    /** Whether readers have been told that the bucket of a time is sealed. */
    public boolean isSealed(Generation generation, long time) {
        Publication publication = publications.get(generation.index());
        Progress progress = lease.progress();
        Long asOf = progress == null ? null : progress.asOf();
        return asOf != null && !publication.withheld && publication.entry.isSealed(time, asOf);
    }

    private void stopResync() {
        if (resync != null) {
            resync.close();
            resync = null;
        }
    }

    @Override
    public void close() {
        stopResync();
        lease.close();
    }
}
