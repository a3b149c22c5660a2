package dev.podium.reader;

import dev.podium.core.Decimals;
import java.math.BigDecimal;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One ranked value.
 *
 * @param place in the whole ranking, from 1
 * @param metric the double nearest to the exact metric; one that fades is as of the read
 * @param properties its additional properties, less those that are missing
 * @param tieBreak the double nearest to the number of {@code ties.by}; null if it has none
 */
public record Row(
        long place,
        String value,
        double metric,
        Map<String, String> properties,
        @Nullable Double tieBreak) {
    /** The metric as the shortest decimal that gives that double, which is the exact sum if that has up to 15 digits. */
    public BigDecimal decimalMetric() {
        return Decimals.shortest(metric);
    }

    /** As {@link #decimalMetric}. */
    public @Nullable BigDecimal decimalTieBreak() {
        return tieBreak == null ? null : Decimals.shortest(tieBreak);
    }
}
