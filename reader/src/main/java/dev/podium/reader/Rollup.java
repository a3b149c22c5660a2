package dev.podium.reader;

import java.time.Instant;
import java.util.List;
import java.util.concurrent.CompletionStage;

/**
 * A query of a rollup, built step by step and run by {@link #between}. It is immutable, so it can be kept and shared.
 *
 * <pre>{@code
 * podium.rollup("billing", "calls", "usage").of("acme").groupBy(List.of("model")).between(january, february)
 * }</pre>
 */
public final class Rollup {
    private final Redis redis;
    private final Catalog catalog;
    private final ReadMemory memory;
    private final KeySelection selection;
    private final Grouping grouping;

    Rollup(Redis redis, Catalog catalog, ReadMemory memory, KeySelection selection, Grouping grouping) {
        this.redis = redis;
        this.catalog = catalog;
        this.memory = memory;
        this.selection = selection;
        this.grouping = grouping;
    }

    /** Picks the entity. A global rollup ignores it. */
    public Rollup of(String entity) {
        return new Rollup(redis, catalog, memory, selection.withEntity(entity), grouping);
    }

    /** Counts only events with this value of a dimension. Those that lack the field have the empty string. */
    public Rollup where(String field, String value) {
        return new Rollup(redis, catalog, memory, selection.where(field, value), grouping);
    }

    /** Gives a row for each combination of these dimensions' values. */
    public Rollup groupBy(List<String> fields) {
        return with(new Grouping(List.copyOf(fields), grouping.interval(), grouping.limit()));
    }

    /** Gives rows for each interval, which must be made of whole buckets. */
    public Rollup interval(Interval interval) {
        return with(new Grouping(grouping.fields(), interval, grouping.limit()));
    }

    /** Keeps only the first rows, from 1 to 10,000 of them. The totals stay whole. */
    public Rollup limit(int limit) {
        return with(new Grouping(grouping.fields(), grouping.interval(), limit));
    }

    /**
     * Adds up {@code [from, to)}. Both must be edges of buckets, within the rollup's retention. The time grows with the
     * entity's cells in the range, one for each bucket and combination of dimensions. The memory grows only with
     * the answer's rows, and an answer that would take more than a fifth of the heap is refused.
     */
    public RollupResult between(Instant from, Instant to) {
        return Futures.await(betweenAsync(from, to));
    }

    /** The twin of {@link #between}. */
    public CompletionStage<RollupResult> betweenAsync(Instant from, Instant to) {
        return catalog.find(selection.id()).thenCompose(listing -> read(listing, from, to));
    }

    /** The watermark is from before the first cell was read. If it no longer holds after the last, the query starts again. */
    private CompletionStage<RollupResult> read(Listing listing, Instant from, Instant to) {
        return new RollupRead(redis, memory, listing, selection, grouping, from, to)
                .run()
                .thenCompose(result -> catalog.findFresh(selection.id())
                        .thenCompose(later -> listing.isConfirmedBy(later, from, to)
                                ? catalog.checkKept(listing, from).thenApply(kept -> result)
                                : read(later, from, to)));
    }

    /** Some entities that have cells, as {@link Ranking#samples} finds them. */
    public List<Sample> samples(int limit) {
        return Futures.await(samplesAsync(limit));
    }

    /** The twin of {@link #samples}. */
    public CompletionStage<List<Sample>> samplesAsync(int limit) {
        return Sampler.find(redis, catalog, selection, limit);
    }

    /** Its declaration and progress, at most about a second old. */
    public Declared describe() {
        return Futures.await(describeAsync());
    }

    /** The twin of {@link #describe}. */
    public CompletionStage<Declared> describeAsync() {
        return catalog.find(selection.id()).thenApply(Listing::describe);
    }

    private Rollup with(Grouping other) {
        return new Rollup(redis, catalog, memory, selection, other);
    }
}
