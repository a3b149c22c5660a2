package dev.podium.events;

import dev.podium.core.layout.Cell;
import java.math.BigDecimal;
import org.jspecify.annotations.Nullable;

/**
 * What one edge adds to one row. The row is the sorted-set member {@code member} under the key made of the
 * aggregation, {@code entity} and {@code splits}; for a rollup it is a cell.
 *
 * @param aggregation the aggregation's place in its table
 * @param entity escaped as in the key
 * @param splits the rest of the key: each split value and any period, escaped and led by a bar
 * @param amount with its weight
 * @param distinct the value that {@code DISTINCT} counts; else null
 * @param tieBreak the number of {@code ties.by}; null if it has none
 * @param properties one JSON object, or null if the ranking carries none
 */
public record Contribution(
        int aggregation,
        String entity,
        String splits,
        String member,
        long time,
        BigDecimal amount,
        @Nullable String distinct,
        @Nullable String properties,
        @Nullable BigDecimal tieBreak) {
    public Contribution withProperties(@Nullable String others) {
        return new Contribution(aggregation, entity, splits, member, time, amount, distinct, others, tieBreak);
    }

    /** The same in a rollup's adjustments. */
    public Contribution asAdjustment() {
        return new Contribution(
                aggregation, entity, splits, Cell.adjustments(member), time, amount, distinct, properties, tieBreak);
    }
}
