package dev.podium.core.layout;

import dev.podium.core.declaration.Periods;
import dev.podium.core.window.BucketFormat;
import dev.podium.core.window.Buckets;
import dev.podium.core.window.PeriodNames;
import dev.podium.core.window.Season;
import dev.podium.core.window.StartsAt;
import java.time.Duration;
import java.time.ZoneId;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A ranking's {@link Periods}, as the catalog has them.
 *
 * @param closeAfterMillis null also on a clock that closes nothing
 * @param wallClock whether {@code now} is the wall clock's, rather than its run's
 */
public record PeriodTerms(
        String format,
        String timezone,
        StartsAt startsAt,
        List<Season> seasons,
        @Nullable Long retentionMillis,
        @Nullable Long closeAfterMillis,
        boolean wallClock) {
    static PeriodTerms of(Periods periods, boolean wallClock, boolean closes) {
        Buckets buckets = periods.names().buckets();
        Duration retention = periods.retention();
        Duration closeAfter = closes ? periods.closeAfter() : null;
        return new PeriodTerms(
                periods.names().format().toString(),
                buckets.zone().getId(),
                buckets.startsAt(),
                buckets.seasons(),
                retention == null ? null : retention.toMillis(),
                closeAfter == null ? null : closeAfter.toMillis(),
                wallClock);
    }

    public PeriodNames names() {
        BucketFormat known = BucketFormat.of(format)
                .orElseThrow(() -> new IllegalArgumentException("no bucket has the format " + format));
        return new PeriodNames(known, new Buckets(known.grain(), ZoneId.of(timezone), startsAt, seasons));
    }
}
