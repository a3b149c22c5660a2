package dev.podium.server;

import static java.util.Objects.requireNonNullElse;

import dev.podium.core.Text;
import dev.podium.reader.Interval;
import dev.podium.reader.Rollup;
import dev.podium.reader.RollupResult;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.format.DateTimeParseException;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The body of a rollup query. */
record RollupRequest(
        @Nullable String entity,
        @Nullable String from,
        @Nullable String to,
        @Nullable Map<String, @Nullable String> dimensionValues,
        @Nullable List<String> groupBy,
        @Nullable String interval,
        @Nullable Integer limit) {

    RollupResult run(Rollup whole) {
        Rollup rollup = entity == null ? whole : whole.of(entity);
        if (dimensionValues != null) {
            for (Map.Entry<String, @Nullable String> filter : dimensionValues.entrySet()) {
                rollup = rollup.where(filter.getKey(), requireNonNullElse(filter.getValue(), ""));
            }
        }
        if (groupBy != null) {
            rollup = rollup.groupBy(groupBy);
        }
        if (interval != null) {
            rollup = rollup.interval(Refusal.oneOf(Interval.class, interval, "interval"));
        }
        if (limit != null) {
            rollup = rollup.limit(limit);
        }
        return rollup.between(instant(from, "from"), instant(to, "to"));
    }

    static Instant instant(@Nullable String text, String place) {
        String given = Refusal.required(text, place);
        try {
            OffsetDateTime time = OffsetDateTime.parse(given);
            if (time.getYear() < 1 || time.getYear() > 9999) {
                throw Refusal.bad(place + " must lie in the years 1 to 9999");
            }
            return time.toInstant();
        } catch (DateTimeParseException unreadable) {
            throw Refusal.bad(place + " is " + Text.quoted(given)
                    + "; write an instant with its offset, as in 2026-01-01T00:00:00Z");
        }
    }
}
