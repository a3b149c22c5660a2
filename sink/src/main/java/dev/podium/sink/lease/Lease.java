package dev.podium.sink.lease;

import dev.podium.core.layout.CatalogEntry;
import dev.podium.core.layout.Progress;
import dev.podium.sink.catalog.Lineage;
import dev.podium.sink.catalog.Ownership;
import dev.podium.sink.catalog.ProgressBoard;
import dev.podium.sink.fence.Fence;
import dev.podium.sink.link.Link;
import dev.podium.sink.link.Masters;
import dev.podium.sink.link.RedisTarget;
import dev.podium.sink.link.Refusal;
import dev.podium.sink.link.Worker;
import io.lettuce.core.RedisException;
import java.time.Duration;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One subtask's hold on Redis: its run owns the aggregations, and it is the one writer of its key groups.
 *
 * <p>A thread checks every second that each master is the same server and still has the lease. If not, Redis may have
 * lost rows, so it records the lease again under a new {@link Fence}. A new fence tells the subtask to resync.
 */
public final class Lease implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Lease.class);

    private static final Duration WAIT_FOR_FIRST_SUBTASK = Duration.ofMillis(50);

    private final Link link;
    private final Ownership ownership;
    private final String job;
    private final String flinkJob;
    private volatile Fence fence;
    private volatile @Nullable Progress progress;
    private volatile @Nullable List<CatalogEntry> unlisted;
    private @Nullable Worker watch;
    private int claims;
    private boolean formerKeysRemoved;

    private Lease(RedisTarget target, List<CatalogEntry> entries, Claimant claimant) {
        this.link = new Link(target.uri(), "hold the lease");
        this.ownership = new Ownership(entries, target.replace(), claimant.firstKeyGroup() == 0, claimant.lineages());
        this.flinkJob = claimant.flinkJob();
        this.job = target.job();
        this.fence = new Fence(ownership.run(), claimant.firstKeyGroup(), claimant.lastKeyGroup(), 0, "", "");
        link.speakFor(ownership.run());
    }

    /**
     * Waits for Redis, and for the subtask with key group 0 to take the aggregations.
     *
     * @param onFailure told, from another thread, if the aggregations or the key groups pass to someone else
     * @throws Refusal if another run owns an aggregation, or Redis may evict keys
     */
    public static Lease acquire(
            RedisTarget target, List<CatalogEntry> entries, Claimant claimant, Consumer<Throwable> onFailure)
            throws InterruptedException {
        Lease lease = new Lease(target, entries, claimant);
        try {
            lease.link.insist(() -> lease.begin(claimant.fresh()));
        } catch (InterruptedException | RuntimeException failure) {
            lease.close();
            throw failure;
        }
        lease.watch = new Worker("podium-lease", onFailure, lease::watch);
        return lease;
    }

    public Fence fence() {
        return fence;
    }

    /** What the run is to keep in its state, by the aggregations' fields in the catalog. */
    public Map<String, Lineage> lineages() {
        return ownership.lineages();
    }

    /** The run's, as last seen in Redis under the present fence. */
    public @Nullable Progress progress() {
        return progress;
    }

    /** Has the catalog list the same aggregations anew, once a backfill has completed them. It happens within a second or so. */
    public void relist(List<CatalogEntry> entries) {
        unlisted = entries;
    }

    /** Whether {@link #relist} has had its effect. */
    public boolean isListed() {
        return unlisted == null;
    }

    private Fence begin(boolean fresh) throws InterruptedException {
        Masters masters = link.masters();
        String identity = masters.identity();
        masters.evictingPolicy().ifPresent(policy -> {
            throw new Refusal("Redis has " + evicts(policy));
        });
        if (fence.firstKeyGroup() == 0) {
            ownership.take(masters, fresh);
        }
        while (!ownership.isTaken(masters)) {
            Thread.sleep(WAIT_FOR_FIRST_SUBTASK.toMillis());
        }
        // The clock keeps ranks in order even when Redis has lost the earlier ones.
        return claim(masters, Math.max(fence.highestRank(masters) + 1, System.currentTimeMillis()), identity);
    }

    private void watch() throws InterruptedException {
        while (true) {
            Thread.sleep(Fence.POLL.toMillis());
            link.insist(this::check);
        }
    }

    private Fence check() throws InterruptedException {
        Masters masters = link.masters();
        String identity = masters.identity();
        Fence held = fence;
        if (!identity.equals(held.masters())) {
            // At once: a Cluster's node that has restarted refuses keys for 2 s, so this comes before any read of what
            // it has lost.
            ProgressBoard.withdraw(masters, held.run(), job);
        }
        ownership.keep(masters);
        List<CatalogEntry> next = unlisted;
        if (next != null && ownership.relist(masters, next)) {
            unlisted = null;
            formerKeysRemoved = false;
        }
        masters.evictingPolicy().ifPresent(policy -> {
            // Without leases no progress is recorded, and every subtask resyncs once the policy is mended.
            Fence.revoke(masters, held.run());
            ProgressBoard.withdraw(masters, held.run(), job);
            throw new RedisException("it has " + evicts(policy));
        });
        if (identity.equals(held.masters()) && held.isRecorded(masters) && !ownership.isBehind(masters)) {
            if (!formerKeysRemoved) {
                ownership.removeFormerKeys(masters);
                formerKeysRemoved = true;
            }
            progress = ProgressBoard.read(masters, held.run()).orElse(null);
            return held;
        }
        if (held.hasPassedFrom(flinkJob, masters)) {
            // A restart would take the lease back, and the two jobs would go on undoing each other's rows.
            throw new Refusal(
                    "Another job has been started from this run's state, and writes its rankings now, so this one"
                            + " ends. To keep both, give each a Redis or a database of its own.");
        }
        if (held.highestRank(masters) > held.rank()) {
            throw new IllegalStateException("A later writer has taken over from this one");
        }
        if (held.firstKeyGroup() == 0) {
            LOG.warn("Redis has restarted, failed over, lost data or asked for a republish; writing every row again");
        }
        ownership.mend(masters);
        return claim(masters, held.rank(), identity);
    }

    private Fence claim(Masters masters, long rank, String identity) throws InterruptedException {
        Fence next = new Fence(
                fence.run(),
                fence.firstKeyGroup(),
                fence.lastKeyGroup(),
                rank,
                HexFormat.of().toHexDigits(++claims) + "-" + flinkJob,
                identity);
        next.record(masters);
        // A run that replaces this one may have revoked the lease just before it was recorded.
        ownership.keep(masters);
        next.endWriters(masters, rank - 1);
        ProgressBoard.withdraw(masters, next.run(), job);
        progress = null;
        formerKeysRemoved = false;
        fence = next;
        return next;
    }

    private static String evicts(String policy) {
        return "maxmemory-policy " + policy
                + ", under which it may drop rows unnoticed; set it to noeviction or a volatile-* policy";
    }

    @Override
    public void close() {
        if (watch != null) {
            watch.close();
        }
        link.close();
    }
}
