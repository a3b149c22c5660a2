package dev.podium.reader;

import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Where a value stands in a ranking, or why it does not, all as of one moment.
 *
 * @param position null unless it is ranked
 * @param size how many rows the ranking has, also beyond {@code keep}
 * @param beyond the ranking's {@code keep}, if the value was not found and may be among the rows past that; else null
 */
public record Standing(
        @Nullable Position position,
        long size,
        @Nullable Integer beyond,
        @Nullable Instant asOf,
        List<Problem> problems,
        @Nullable Period period)
        implements Answer {}
