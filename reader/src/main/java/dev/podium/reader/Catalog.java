package dev.podium.reader;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.podium.core.declaration.AggregationId;
import dev.podium.core.layout.Keys;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The declarations and progress in Redis, kept for a second. A read takes its listing before it asks for any data, so
 * the data is never older than the {@code asOf} that comes with it. The copy ends early if by its
 * progress a job has just become stale: the job may be dead, or may have reported since.
 */
final class Catalog {
    private static final long KEEP_NANOS = Duration.ofSeconds(1).toNanos();

    private final Redis redis;
    private volatile @Nullable Copy copy;

    private record Copy(long askedAt, CompletableFuture<Listings> listings) {}

    Catalog(Redis redis) {
        this.redis = redis;
    }

    CompletableFuture<Listing> find(AggregationId id) {
        long now = System.nanoTime();
        return askedSince(now - KEEP_NANOS).thenCompose(kept -> {
            Listing listing = kept.readable().get(id);
            return listing != null && !listing.isOutdatedAt(System.currentTimeMillis())
                    ? completedFuture(listing)
                    : askedSince(now).thenApply(all -> all.require(id, redis.name()));
        });
    }

    /** In the period that is picked. */
    CompletableFuture<Listing> find(KeySelection selection) {
        return find(selection.id()).thenApply(listing -> listing.in(selection.period()));
    }

    /** Runs a read of a ranking. One that says its period is final is made again if Redis has lost data since the copy was taken. */
    <T> CompletionStage<T> read(KeySelection selection, Function<Listing, CompletionStage<T>> read) {
        return find(selection).thenCompose(listing -> read(selection, listing, read));
    }

    private <T> CompletionStage<T> read(
            KeySelection selection, Listing listing, Function<Listing, CompletionStage<T>> read) {
        Period period = listing.period();
        if (period == null || !period.isFinal()) {
            return read.apply(listing);
        }
        return read.apply(listing)
                .thenCompose(answer -> redis.call(commands -> commands.hget(
                                        Keys.PROGRESS, listing.entry().run())
                                .thenApply(listing::staysFinal))
                        .thenCompose(stays -> stays
                                ? completedFuture(answer)
                                : findFresh(selection.id())
                                        .thenCompose(later -> read(selection, later.in(period.name()), read))));
    }

    CompletableFuture<Listings> fresh() {
        return askedSince(System.nanoTime());
    }

    /** As it is now, not from the copy. */
    CompletableFuture<Listing> findFresh(AggregationId id) {
        return fresh().thenApply(all -> all.require(id, redis.name()));
    }

    /** Threads that find the copy too old at the same moment may each load it, which is harmless. */
    private CompletableFuture<Listings> askedSince(long nanos) {
        Copy current = copy;
        if (current == null || current.askedAt - nanos < 0 || current.listings.isCompletedExceptionally()) {
            long readAt = System.currentTimeMillis();
            current = new Copy(
                    System.nanoTime(),
                    redis.call(commands -> Futures.each(List.of(Keys.FORMER_CATALOG, Keys.CATALOG), commands::hgetall)
                            .thenCombine(
                                    commands.hgetall(Keys.PROGRESS),
                                    (catalogs, progress) -> Listings.parse(catalogs, progress, readAt))));
            copy = current;
        }
        return current.listings;
    }
}
