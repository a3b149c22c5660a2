package dev.podium.reader;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonProperty;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The answer to a rollup query. {@code total} is always {@code sealed} plus {@code open}.
 *
 * @param rows by start, and then largest sum first. Of equal sums the greater values come first, as in a ranking
 * @param sealed the buckets before the watermark
 * @param open the others
 * @param watermark never past the first instant of the range that may lack events. Null while {@code asOf} is, and then
 *     everything is open
 * @param asOf as on a {@link Page}
 * @param problems empty if the range that was read is whole and fresh
 * @param adjustments what reached the range after it had closed, which all other figures leave out; null without {@code close}
 * @param isFinal whether the range has closed, so that only its adjustments can change
 */
public record RollupResult(
        List<RollupRow> rows,
        Totals total,
        Totals sealed,
        Totals open,
        @Nullable Instant watermark,
        @Nullable Instant asOf,
        List<Problem> problems,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable Totals adjustments,
        @JsonProperty("final") boolean isFinal)
        implements Answer {

    /** An exact sum, and the number of events in it. */
    public record Totals(BigDecimal sum, long count) {}
}
