package dev.podium.reader;

import dev.podium.core.Decimals;
import java.math.BigDecimal;

/**
 * Where a value stands in another ranking. See {@link Ranking#versus}.
 *
 * @param position counted from 1
 */
public record Place(long position, double metric) {
    /** As {@link Row#decimalMetric}. */
    public BigDecimal decimalMetric() {
        return Decimals.shortest(metric);
    }
}
