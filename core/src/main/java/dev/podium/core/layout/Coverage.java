package dev.podium.core.layout;

import static java.util.Objects.requireNonNullElse;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Which events a ranking or rollup counts, where that is not simply its whole topic. Instants are epoch milliseconds.
 *
 * @param filling whether a backfill has yet to complete it. Redis then has no rows of it, or those from before a change,
 *     and the rest of its catalog entry describes those
 * @param keptAsOf while it is filling, the {@code asOf} of the rows from before
 * @param history null unless it counts the table's history
 * @param feeders the same of the other tables that add {@code into} it with a history, by their full names
 */
public record Coverage(
        boolean filling,
        @Nullable Long keptAsOf,
        @Nullable Cut history,
        @Nullable Gap gap,
        Map<String, Cut> feeders) {
    public static final Coverage WHOLE_TOPIC = new Coverage(false, null, null, null);

    public Coverage {
        feeders = requireNonNullElse(feeders, Map.of());
    }

    public Coverage(boolean filling, @Nullable Long keptAsOf, @Nullable Cut history, @Nullable Gap gap) {
        this(filling, keptAsOf, history, gap, Map.of());
    }

    /**
     * Where the history ends and the topic takes over.
     *
     * @param until how far the files reach; null if they are taken to cover any loss
     * @param field null on a table with an identity, which needs no cut by time
     * @param ends by partition: a record before this offset counts only if its time is not before {@code until}
     * @param files a checksum of the files' names and sizes
     */
    public record Cut(@Nullable Long until, @Nullable String field, List<Long> ends, long files) {}

    /**
     * The topic had lost records that would count, and no history covers them.
     *
     * @param since about the time of the oldest event that was left
     * @param until when all that was lost has left the window; null if it never does
     */
    public record Gap(long since, @Nullable Long until) {
        /** Whether the rows lack events at the given {@code asOf}. */
        public boolean isOpen(@Nullable Long asOf) {
            return until == null || asOf == null || asOf < until;
        }

        /** What a ranking lacks that has both. */
        public Gap and(Gap other) {
            return new Gap(
                    Math.max(since, other.since),
                    until == null || other.until == null ? null : Math.max(until, other.until));
        }
    }

    /** The same, of rows that are kept while a backfill makes their successors. */
    public Coverage keptAt(@Nullable Long asOf) {
        return new Coverage(true, asOf, history, gap, feeders);
    }
}
