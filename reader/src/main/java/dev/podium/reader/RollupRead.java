package dev.podium.reader;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.podium.core.layout.CatalogEntry;
import dev.podium.core.layout.Cell;
import dev.podium.core.layout.Keys;
import dev.podium.core.window.Buckets;
import io.lettuce.core.KeyValue;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CompletionStage;

/**
 * One rollup query. Each round trip fetches the totals of one page of cells and lists the next, and a page is added up and
 * dropped before another is fetched.
 */
final class RollupRead {
    /** For the pages in flight, and the rows that one page may add. */
    private static final long PAGE_BYTES = 1024L * CellPage.SIZE;

    private final Redis redis;
    private final ReadMemory memory;
    private final Listing listing;
    private final String key;
    private final Instant from;
    private final Instant to;
    private final Combinations combinations;
    private final RollupSums sums;

    RollupRead(
            Redis redis,
            ReadMemory memory,
            Listing listing,
            KeySelection selection,
            Grouping grouping,
            Instant from,
            Instant to) {
        CatalogEntry entry = listing.entry();
        Buckets buckets = requireNonNull(entry.rollup()).buckets();
        this.redis = redis;
        this.memory = memory;
        this.listing = listing;
        this.key = selection.key(listing);
        this.from = from;
        this.to = to;
        grouping.fields().forEach(field -> KeySelection.checkField(entry, field));
        Integer limit = grouping.limit();
        if (limit != null) {
            ReadLimits.checkLimit(limit);
        }
        Interval interval = grouping.interval();
        Buckets intervals = interval == null ? null : RollupRange.intervals(entry.id(), buckets, interval);
        RollupRange.check(listing, buckets, from, to);
        this.combinations = new Combinations(selection.values(), grouping.fields());
        this.sums = new RollupSums(
                grouping,
                intervals,
                listing.watermark(from, to),
                requireNonNull(entry.rollup()).close() != null);
    }

    CompletionStage<RollupResult> run() {
        return memory.lend(claim -> redis.call(commands -> new CellPage.Range(commands, key, from, to)
                .first()
                .thenCompose(page -> addUp(page, claim))
                .thenApplyAsync(
                        done -> sums.result(listing.asOf(), listing.problems(from, to), listing.isFinal(from, to)),
                        redis.workers())));
    }

    /** Adds up a page and all that follow it. */
    private CompletionStage<Void> addUp(CellPage page, ReadMemory.Claim claim) {
        if (page.members().isEmpty()) {
            return completedFuture(null);
        }
        return claim.raiseTo(sums.bytes() + (page.isLast() ? 0 : PAGE_BYTES))
                .thenComposeAsync(admitted -> fetch(page), redis.workers())
                .thenCompose(next -> addUp(next, claim));
    }

    /** Adds up one page, and gives the next. */
    private CompletionStage<CellPage> fetch(CellPage page) {
        String[] wanted = page.members().stream().filter(combinations::wants).toArray(String[]::new);
        CompletionStage<List<KeyValue<String, String>>> totals = wanted.length == 0
                ? completedFuture(List.of())
                : page.range().commands().hmget(key + Keys.PROPERTIES_SUFFIX, wanted);
        CompletionStage<CellPage> next = page.next();
        return totals.thenAcceptAsync(this::add, redis.workers()).thenCompose(added -> next);
    }

    /** A cell that was removed between the two commands has no totals, and no longer counts. */
    private void add(List<KeyValue<String, String>> cells) {
        for (KeyValue<String, String> cell : cells) {
            if (cell.hasValue()) {
                String member = cell.getKey();
                sums.add(
                        Cell.start(member),
                        Cell.isOfAdjustments(member),
                        combinations.groupOf(member).orElseThrow(),
                        Cell.Totals.parse(cell.getValue()));
            }
        }
        if (sums.bytes() > memory.mostForOne()) {
            throw new InvalidReadException(listing.entry().id() + " has more rows in this range than fit in the "
                    + ReadLimits.count(memory.mostForOne() >> 20)
                    + " MiB that one answer may take; group by less, ask for"
                    + " a longer interval or a shorter range, or give Java more heap");
        }
    }
}
