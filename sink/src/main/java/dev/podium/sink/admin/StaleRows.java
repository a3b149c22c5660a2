package dev.podium.sink.admin;

import static java.util.Objects.requireNonNull;

import dev.podium.core.layout.CatalogEntry;
import dev.podium.core.layout.Keys;
import dev.podium.sink.catalog.Catalogs;
import dev.podium.sink.link.Link;
import dev.podium.sink.link.Masters;
import dev.podium.sink.link.RedisTarget;
import dev.podium.sink.link.Worker;
import dev.podium.sink.scan.StoredMember;
import io.lettuce.core.api.sync.RedisCommands;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Takes hidden and erased values out of those of a run's keys that it no longer writes: the old rows of an aggregation that a
 * backfill is replacing, and the rows of one that is no longer declared. No state stands behind them, so it works on Redis
 * alone, in the background.
 */
public final class StaleRows implements AutoCloseable {
    private final RedisTarget target;
    private final String run;
    private final Function<CatalogEntry, Optional<Censor>> censors;
    private final Consumer<Throwable> onFailure;
    private final Semaphore news = new Semaphore(0);
    private final AtomicLong asked = new AtomicLong();
    private volatile long done;
    private @Nullable Worker worker;
    private boolean backfillEnded;

    /** Judges what Redis has under one aggregation. */
    public interface Censor {
        /** The member's score or the field's value as it is to be, or null if it is to go. A score never changes. */
        @Nullable
        String revise(StoredMember stored);
    }

    /** {@code censors} has none for an aggregation that is to be left alone. It is called from another thread. */
    public StaleRows(
            RedisTarget target,
            String run,
            Function<CatalogEntry, Optional<Censor>> censors,
            Consumer<Throwable> onFailure) {
        this.target = target;
        this.run = run;
        this.censors = censors;
        this.onFailure = onFailure;
    }

    /** Has a pass made that begins after this call. Returns a number for {@link #isDone}. */
    public long askForPass() {
        long number = asked.incrementAndGet();
        if (worker == null) {
            worker = new Worker("podium-stale-rows", onFailure, this::work);
        }
        news.release();
        return number;
    }

    public boolean isDone(long pass) {
        return done >= pass;
    }

    /** From its return on, the keys of a backfill's aggregations are left alone, since new rows are about to be written there. */
    public synchronized void endBackfill() {
        backfillEnded = true;
    }

    private void work() throws InterruptedException {
        while (true) {
            news.acquire();
            news.drainPermits();
            long pass = asked.get();
            try (Link link = new Link(target.uri(), "take hidden and erased values out of old rows")) {
                link.insist(() -> pass(link.masters()));
            }
            done = pass;
        }
    }

    private boolean pass(Masters masters) throws InterruptedException {
        for (CatalogEntry entry : Catalogs.all(masters)) {
            Censor censor = entry.run().equals(run) ? censors.apply(entry).orElse(null) : null;
            for (String head : censor == null ? List.<String>of() : entry.heads()) {
                StoredMember.forEach(masters, head, stored -> {
                    // A count of rows beyond keep has the names of its set's key, and no ranked value.
                    String revised = requireNonNull(censor)
                            .revise(
                                    head.equals(entry.head())
                                            ? stored
                                            : new StoredMember(
                                                    stored.key().substring(Keys.BEYOND.length()), "", stored.value()));
                    if (!stored.value().equals(revised)) {
                        write(masters.at(stored.key()), entry, stored, revised);
                    }
                });
            }
        }
        return true;
    }

    private synchronized void write(
            RedisCommands<String, String> redis, CatalogEntry entry, StoredMember stored, @Nullable String revised) {
        if (backfillEnded && entry.coverage().filling()) {
            return;
        }
        if (stored.key().equals(Keys.setOf(stored.key()))) {
            redis.zrem(stored.key(), stored.member());
        } else if (revised == null) {
            redis.hdel(stored.key(), stored.member());
        } else {
            redis.hset(stored.key(), stored.member(), revised);
        }
    }

    @Override
    public void close() {
        if (worker != null) {
            worker.close();
        }
    }
}
