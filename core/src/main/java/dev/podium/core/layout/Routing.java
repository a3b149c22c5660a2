package dev.podium.core.layout;

import com.fasterxml.jackson.annotation.JsonInclude;
import org.jspecify.annotations.Nullable;

/**
 * What the stages have seen as they made one aggregation's deltas. Instants are epoch milliseconds.
 *
 * @param earliest of the times that were offered to a ranking with periods, in a season or not
 * @param late how many events and changes came after the close of their period or stretch
 * @param found how often a lookup had a row for some events
 * @param missed how often it had none
 * @param tried an identity for which it had none, if one is known
 */
public record Routing(
        long earliest,
        long latest,
        long late,
        long found,
        long missed,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable String tried) {
    public static final Routing NONE = new Routing(Long.MAX_VALUE, Long.MIN_VALUE, 0, 0, 0, null);

    public static Routing ofLookups(long found, long missed, @Nullable String tried) {
        return new Routing(NONE.earliest, NONE.latest, 0, found, missed, tried);
    }

    Routing withoutValues() {
        return new Routing(earliest, latest, late, found, missed, null);
    }

    public Routing plus(Routing other) {
        return new Routing(
                Math.min(earliest, other.earliest),
                Math.max(latest, other.latest),
                late + other.late,
                found + other.found,
                missed + other.missed,
                found + other.found > 0 ? null : tried == null ? other.tried : tried);
    }
}
