package dev.podium.reader;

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
 */
public record RollupRow(@Nullable Instant start, Map<String, String> dimensionValues, BigDecimal sum, long count) {}
