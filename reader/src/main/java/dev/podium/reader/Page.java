package dev.podium.reader;

import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Consecutive rows of a ranking, in its order. Unless it declares another, the largest metric is first, and ties descend by value.
 *
 * @param cursor leads to the next page through {@link Ranking#after}; null on the last. It is safe in a URL
 * @param asOf every event that had reached Kafka by then is in these rows; null if the job has not said so
 * @param problems empty if the answer is whole and fresh
 * @param period null unless the ranking has periods
 */
public record Page(
        List<Row> rows,
        @Nullable String cursor,
        @Nullable Instant asOf,
        List<Problem> problems,
        @Nullable Period period)
        implements Answer {}
