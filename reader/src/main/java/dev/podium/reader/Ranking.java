package dev.podium.reader;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.podium.core.layout.Coverage;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A ranking, narrowed step by step to one entity and one value of each field that splits it. It is immutable, so it can
 * be kept and shared. A read costs O(log N + K) for K of N rows, and one more command if the rows carry properties.
 */
public final class Ranking {
    private final Redis redis;
    private final Catalog catalog;
    private final KeySelection selection;

    Ranking(Redis redis, Catalog catalog, KeySelection selection) {
        this.redis = redis;
        this.catalog = catalog;
        this.selection = selection;
    }

    /** Picks the entity. A global ranking ignores it. */
    public Ranking of(String entity) {
        return new Ranking(redis, catalog, selection.withEntity(entity));
    }

    /** Picks the value of a field that splits the ranking. Events that lack the field are under the empty string. */
    public Ranking where(String field, String value) {
        return new Ranking(redis, catalog, selection.where(field, value));
    }

    /** Picks a period: by its name, by an instant in it, or as {@code now} or {@code now-1}. Without this a read is of {@code now}. */
    public Ranking period(String period) {
        return new Ranking(redis, catalog, selection.in(requireNonNull(period)));
    }

    /** The periods that have begun and are kept, newest first, from 1 to 10,000 of them. */
    public List<Period> periods(int limit) {
        return Futures.await(periodsAsync(limit));
    }

    /** The twin of {@link #periods}. */
    public CompletionStage<List<Period>> periodsAsync(int limit) {
        return catalog.find(selection.id()).thenApply(listing -> {
            ReadLimits.checkLimit(limit);
            return listing.periods(limit);
        });
    }

    /** The first rows, from 1 to 10,000 of them. */
    public Page top(int limit) {
        return Futures.await(topAsync(limit));
    }

    /** The twin of {@link #top}. */
    public CompletionStage<Page> topAsync(int limit) {
        return read(set -> set.top(limit));
    }

    /** As {@link #top}, but from the Nth row on. The first is 1. */
    public Page from(int row, int limit) {
        return Futures.await(fromAsync(row, limit));
    }

    /** The twin of {@link #from}. */
    public CompletionStage<Page> fromAsync(int row, int limit) {
        return read(set -> set.from(row, limit));
    }

    /**
     * The rows that rank below the end of an earlier page. While metrics move, a row that stays put is neither missed
     * nor repeated. The last page's cursor is null, and no rows follow it. Under {@code now} and {@code now-1} it stays in the first page's period.
     */
    public Page after(@Nullable String cursor, int limit) {
        return Futures.await(afterAsync(cursor, limit));
    }

    /** The twin of {@link #after}. */
    public CompletionStage<Page> afterAsync(@Nullable String cursor, int limit) {
        return CompletableFuture.completedFuture(cursor).thenCompose(text -> {
            Cursor last = text == null ? null : Cursor.decode(text);
            String began = last == null || !PeriodCalendar.moves(selection.period()) ? null : last.period();
            return (began == null ? this : period(began)).read(set -> set.after(last, limit));
        });
    }

    /** Where a value stands, with up to {@code around} rows on either side. Empty if it is not ranked; {@link #standing} then says more. */
    public Optional<Position> position(String value, int around) {
        return Futures.await(positionAsync(value, around));
    }

    /** The twin of {@link #position}. */
    public CompletionStage<Optional<Position>> positionAsync(String value, int around) {
        return standingAsync(value, around).thenApply(standing -> Optional.ofNullable(standing.position()));
    }

    /** As {@link #position}, with the size, the period and the problems also of a value that is not ranked. */
    public Standing standing(String value, int around) {
        return Futures.await(standingAsync(value, around));
    }

    /** The twin of {@link #standing}. */
    public CompletionStage<Standing> standingAsync(String value, int around) {
        return read(set -> set.standing(value, around));
    }

    /** The rows of just these values, up to 10,000 of them, in the ranking's order: a leaderboard of friends. */
    public Page among(Collection<String> values) {
        return Futures.await(amongAsync(values));
    }

    /** The twin of {@link #among}. */
    public CompletionStage<Page> amongAsync(Collection<String> values) {
        Set<String> distinct = new LinkedHashSet<>(values);
        return read(set -> set.among(distinct));
    }

    /**
     * Where some rows stand in another ranking of the table, for the same entity and split values: up or down since yesterday.
     * {@link #compare} also says what is wrong with either.
     *
     * @return by value; without those that the other does not rank
     * @throws UnavailableException also while the other is new and waits for its backfill
     */
    public Map<String, Place> versus(String other, List<Row> rows) {
        return Futures.await(versusAsync(other, rows));
    }

    /** The twin of {@link #versus}. */
    public CompletionStage<Map<String, Place>> versusAsync(String other, List<Row> rows) {
        return compareAsync(other, new Page(rows, null, null, List.of(), null)).thenApply(Comparison::places);
    }

    /** As {@link #versus} for the rows of a page, and with the {@code asOf} and the problems of both rankings. */
    public Comparison compare(String other, Page page) {
        return Futures.await(compareAsync(other, page));
    }

    /** The twin of {@link #compare}. */
    public CompletionStage<Comparison> compareAsync(String other, Page page) {
        return compare(other, null, page);
    }

    /** As {@link #compare(String, Page)}, with a period of this ranking or of another: up or down since last week. */
    public Comparison comparePeriod(String ranking, String period, Page page) {
        return Futures.await(comparePeriodAsync(ranking, period, page));
    }

    /** The twin of {@link #comparePeriod}. */
    public CompletionStage<Comparison> comparePeriodAsync(String ranking, String period, Page page) {
        return compare(ranking, requireNonNull(period), page);
    }

    private CompletionStage<Comparison> compare(String other, @Nullable String period, Page page) {
        KeySelection twin = selection.twin(other);
        return catalog.find(selection.id())
                .thenCompose(own -> catalog.find(twin.id()).thenCompose(theirs -> {
                    KeySelection.checkTwins(own.entry(), theirs.entry());
                    Period read = page.period() != null
                            ? page.period()
                            : own.in(selection.period()).period();
                    Listing narrowed = read == null || theirs.calendar() == null
                            ? theirs.in(period)
                            : theirs.alongside(
                                    own, requireNonNullElse(selection.period(), PeriodCalendar.NOW), read, period);
                    return compare(page, narrowed, twin.key(narrowed));
                }));
    }

    private CompletionStage<Comparison> compare(Page page, Listing theirs, String key) {
        Coverage coverage = theirs.entry().coverage();
        if (coverage.filling() && coverage.keptAsOf() == null) {
            throw new UnavailableException(
                    "a backfill has yet to complete the " + theirs.entry().id(), null);
        }
        List<String> values = page.rows().stream().map(Row::value).distinct().toList();
        Answer both = new CombinedAnswer(List.of(page, theirs));
        return redis.call(commands -> new RankedSet(commands, theirs, key).places(values))
                .thenCompose(places -> catalog.checkKept(theirs).thenApply(kept -> places))
                .thenApply(places -> new Comparison(places, both.asOf(), both.problems()));
    }

    /** The number of rows, also beyond {@code keep}. */
    public long size() {
        return Futures.await(sizeAsync());
    }

    /** The twin of {@link #size}. */
    public CompletionStage<Long> sizeAsync() {
        return read(RankedSet::size);
    }

    /** The first rows of each of up to 10,000 entities, in their order, in one pipelined batch. */
    public Map<String, Page> topOfEach(Collection<String> entities, int limit) {
        return Futures.await(topOfEachAsync(entities, limit));
    }

    /** The twin of {@link #topOfEach}. */
    public CompletionStage<Map<String, Page>> topOfEachAsync(Collection<String> entities, int limit) {
        Set<String> distinct = new LinkedHashSet<>(entities);
        return catalog.read(
                selection,
                listing -> new BatchRead(redis, listing, selection).top(distinct, limit, 0, BatchRead.MAX_ROWS));
    }

    /**
     * Some entities and split values that have rows, largest first; only those of the entity and the period, if one is picked. It
     * scans a bounded part of Redis's keys, so it suits a person looking around, and may miss some.
     */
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

    KeySelection selection() {
        return selection;
    }

    private <T> CompletionStage<T> read(Function<RankedSet, CompletionStage<T>> read) {
        return catalog.read(selection, listing -> {
            String key = selection.key(listing);
            return redis.call(commands -> read.apply(new RankedSet(commands, listing, key)));
        });
    }
}
