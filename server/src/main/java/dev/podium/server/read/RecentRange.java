package dev.podium.server.read;

import static java.util.Objects.requireNonNull;

import dev.podium.core.window.Buckets;
import dev.podium.core.window.Grain;
import dev.podium.core.window.StartsAt;
import dev.podium.reader.Declared;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The last so many intervals of a rollup, as bounds that a query accepts. It spares the page the zone's calendar.
 *
 * @param openFrom the start of the interval that holds the watermark, if there is one
 */
record RecentRange(
        String interval,
        int count,
        Instant from,
        Instant to,
        @Nullable Instant openFrom) {
    private static final Map<Grain, Integer> COUNTS =
            Map.of(Grain.SECOND, 60, Grain.MINUTE, 60, Grain.HOUR, 48, Grain.DAY, 30, Grain.WEEK, 26, Grain.MONTH, 12);

    /** One for each interval that the rollup's buckets make up, shortest first. */
    static List<RecentRange> of(Declared.Buckets terms, Instant now) {
        Buckets own = new Buckets(
                Grain.valueOf(terms.grain().name()),
                terms.zone(),
                new StartsAt(terms.startDay(), terms.startMinute()),
                List.of());
        // The oldest bucket may be past retention by the time that the query arrives.
        long earliest = terms.oldest() == null
                ? Long.MIN_VALUE
                : Math.min(own.end(terms.oldest().toEpochMilli()), own.start(now.toEpochMilli()));
        return own.grain().makesUp().stream()
                .map(grain -> last(own.makingUp(grain), now.toEpochMilli(), earliest, terms.watermark()))
                .toList();
    }

    private static RecentRange last(Buckets intervals, long now, long earliest, @Nullable Instant watermark) {
        long from = intervals.start(now);
        long to = intervals.end(from);
        int count = 1;
        for (; count < requireNonNull(COUNTS.get(intervals.grain())) && from > earliest; count++) {
            from = intervals.start(from - 1);
        }
        return new RecentRange(
                intervals.grain().word(),
                count,
                Instant.ofEpochMilli(Math.max(from, earliest)),
                Instant.ofEpochMilli(to),
                watermark == null ? null : Instant.ofEpochMilli(intervals.start(watermark.toEpochMilli())));
    }
}
