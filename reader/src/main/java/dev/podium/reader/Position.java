package dev.podium.reader;

import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Where a value stands in a ranking. Place, size and order are those of one moment.
 *
 * @param place counted from 1
 * @param size how many rows the ranking has, also beyond {@code keep}
 * @param rows the value's row between its neighbours
 * @param asOf as on a {@link Page}
 * @param problems empty if the answer is whole and fresh
 * @param period as on a {@link Page}
 */
public record Position(
        long place,
        long size,
        List<Row> rows,
        @Nullable Instant asOf,
        List<Problem> problems,
        @Nullable Period period) implements Answer {
    /** 100 times the share of the rows that are at this place or behind it. The first has 100. */
    public double percentile() {
        return 100.0 * (size - place + 1) / size;
    }
}
