package dev.podium.core.declaration;

import dev.podium.core.window.Closing;
import dev.podium.core.window.PeriodNames;
import dev.podium.core.window.Window;
import java.time.Duration;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Makes a ranking one for each bucket.
 *
 * @param retention how long after its end a period is kept; null means for ever
 * @param closeAfter how long after its end a period becomes final; null means never
 */
public record Periods(
        PeriodNames names,
        @Nullable Duration retention,
        @Nullable Duration closeAfter) {
    public @Nullable Window window() {
        return retention == null ? null : Window.retaining(names.buckets(), retention);
    }

    public @Nullable Closing closing() {
        return closeAfter == null ? null : new Closing(names.buckets(), closeAfter.toMillis());
    }

    /** Reads the key of a ranking. */
    static Optional<Periods> parse(Section ranking, @Nullable BucketField bucket, Ranges ranges) {
        Section periods = ranking.section("periods", "retention", "closeAfter").orElse(null);
        if (periods == null) {
            return Optional.empty();
        }
        if (bucket == null) {
            ranking.error("periods makes a ranking for each bucket, so the group needs a field with a bucket");
            return Optional.empty();
        }
        if (ranges.window() != null) {
            ranking.error(
                    "periods cannot stand beside a bound on now in ranges; periods.retention says how long a period is kept");
        }
        for (String sliding : new String[] {"halfLife", "refreshAfterMillis"}) {
            if (ranking.has(sliding)) {
                ranking.error(
                        "periods cannot stand beside " + sliding + ", which is for a sliding window; leave one out");
            }
        }
        Duration retention = periods.length("retention").orElse(null);
        Duration closeAfter = periods.delay("closeAfter").orElse(null);
        if (retention != null && closeAfter != null && closeAfter.compareTo(retention) >= 0) {
            periods.error("closeAfter must be shorter than retention, or a period would be gone before it is final");
        }
        return Optional.of(new Periods(new PeriodNames(bucket.format(), bucket.buckets()), retention, closeAfter));
    }
}
