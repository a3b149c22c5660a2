package dev.podium.reader;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.podium.core.declaration.AggregationId;
import dev.podium.core.layout.CatalogEntry;
import dev.podium.core.layout.Keys;
import dev.podium.core.layout.Progress;
import io.lettuce.core.cluster.api.async.RedisClusterAsyncCommands;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The declarations and progress in Redis, kept for a second. A read takes its listing before it asks for any data, so
 * the data is never older than the {@code asOf} that comes with it. The copy ends early if by its
 * progress a job has just become stale: the job may be dead, or may have reported since.
 */
final class Catalog {
    private static final long KEEP_NANOS = Duration.ofSeconds(1).toNanos();

    /** A master that does not answer fails the reads of its own rows, and must not hold up the others. */
    private static final long RECEIPT_MILLIS = 500;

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
        return read.apply(listing)
                .thenCompose(answer -> confirm(listing)
                        .thenCompose(stays -> stays
                                ? completedFuture(answer)
                                : findFresh(selection.id())
                                        .thenCompose(later -> read(
                                                selection,
                                                later.in(requireNonNull(listing.period())
                                                        .name()),
                                                read))));
    }

    /** To follow a read. False if its period is final, and by the present report of its run no longer. It fails as {@link #checkKept} does. */
    CompletableFuture<Boolean> confirm(Listing listing) {
        Period period = listing.period();
        CompletableFuture<Boolean> stays = period == null || !period.isFinal()
                ? completedFuture(true)
                : redis.call(commands ->
                        commands.hget(Keys.PROGRESS, listing.entry().run()).thenApply(listing::staysFinal));
        return stays.thenCombine(checkKept(listing), (same, kept) -> same);
    }

    /** Of the period that was read, if there is one. */
    CompletableFuture<Void> checkKept(Listing listing) {
        Period period = listing.period();
        return period == null ? completedFuture(null) : checkKept(listing, period.from());
    }

    /** To follow a read. It fails if the job has dropped the bucket or period since its last report, so that it was read as empty. */
    CompletableFuture<Void> checkKept(Listing listing, Instant start) {
        CatalogEntry entry = listing.entry();
        return !listing.expiresByItsRun()
                ? completedFuture(null)
                : redis.call(commands -> commands.zrevrangeWithScores(Keys.clock(entry.run()), 0, 0))
                        .thenAccept(latest -> {
                            long now = latest.isEmpty()
                                    ? Long.MIN_VALUE
                                    : (long) latest.get(0).getScore();
                            if (start.toEpochMilli() < now && start.toEpochMilli() < entry.oldestKept(now)) {
                                throw new UnavailableException(
                                        "the " + entry.id() + " no longer has " + start
                                                + ", whose retention has passed since its job last reported",
                                        null);
                            }
                        });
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
                                    (catalogs, progress) -> Listings.parse(catalogs, progress, readAt))
                            .thenCompose(listings -> heldToReceipts(listings, commands, readAt))));
            copy = current;
        }
        return current.listings;
    }

    private static CompletionStage<Listings> heldToReceipts(
            Listings listings, RedisClusterAsyncCommands<String, String> commands, long readAt) {
        Map<String, Progress> runs = listings.runs();
        if (runs.values().stream().allMatch(progress -> progress.masters().isEmpty())) {
            return completedFuture(listings);
        }
        Map<String, Progress> held = new ConcurrentHashMap<>();
        return Futures.each(
                        runs.entrySet(),
                        run -> Futures.each(run.getValue().masters(), tag -> receipt(commands, run.getKey(), tag))
                                .thenAccept(receipts -> held.put(
                                        run.getKey(),
                                        run.getValue()
                                                .heldTo(receipts.stream()
                                                        .flatMap(Optional::stream)
                                                        .toList()))))
                .thenApply(done -> listings.with(held, readAt));
    }

    /** Empty if the master does not answer. */
    private static CompletionStage<Optional<String>> receipt(
            RedisClusterAsyncCommands<String, String> commands, String run, int tag) {
        return commands.hget(Keys.receipt(run, tag), Keys.RECEIVED)
                .thenApply(receipt -> Optional.of(requireNonNullElse(receipt, "")))
                .exceptionally(down -> Optional.empty())
                .toCompletableFuture()
                .completeOnTimeout(Optional.empty(), RECEIPT_MILLIS, TimeUnit.MILLISECONDS);
    }
}
