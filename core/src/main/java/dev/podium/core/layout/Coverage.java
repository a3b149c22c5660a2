package dev.podium.core.layout;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonAlias;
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
 * @param gaps those that it has had from its first count
 * @param feeders the same of the other tables that add {@code into} it with a history, by their full names
 */
public record Coverage(
        boolean filling,
        @Nullable Long keptAsOf,
        @Nullable Cut history,
        @JsonAlias("gap") List<Gap> gaps,
        Map<String, Cut> feeders) {
    public static final Coverage WHOLE_TOPIC = new Coverage(false, null, null, List.of(), Map.of());

    public Coverage {
        gaps = requireNonNullElse(gaps, List.of());
        feeders = requireNonNullElse(feeders, Map.of());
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

    /** The same, once a backfill has completed it. */
    public Coverage complete() {
        return new Coverage(false, null, history, gaps, feeders);
    }

    /** The same, of rows that are kept while a backfill makes their successors. */
    public Coverage keptAt(@Nullable Long asOf) {
        return new Coverage(true, asOf, history, gaps, feeders);
    }
}
