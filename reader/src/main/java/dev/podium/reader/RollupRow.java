package dev.podium.reader;

import com.fasterxml.jackson.annotation.JsonInclude;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One row of a {@link RollupResult}.
 *
 * @param start of its interval; null if the query has none
 * @param dimensionValues of the fields that the query groups by, spelled as it spells them
 * @param count of events
 * @param adjustments as in the result
 */
public record RollupRow(
        @Nullable Instant start,
        Map<String, String> dimensionValues,
        BigDecimal sum,
        long count,
        @JsonInclude(JsonInclude.Include.NON_NULL) RollupResult.@Nullable Totals adjustments) {}
