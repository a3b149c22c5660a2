package dev.podium.core.declaration;

import dev.podium.core.window.BucketFormat;
import dev.podium.core.window.Buckets;
import java.math.BigDecimal;
import java.time.ZoneId;
import java.time.ZoneOffset;
import org.jspecify.annotations.Nullable;

/**
 * The field that holds an event's time, and how it is read and cut into buckets.
 *
 * @param name what {@code ranges} calls the bucket
 * @param format that of days, if it has seasons
 * @param unit of numeric times
 * @param pattern of text times that are not ISO
 * @param writtenIn the zone of times that name none, numbers included; null if it is not declared
 */
public record BucketField(
        String field,
        String name,
        BucketFormat format,
        Buckets buckets,
        Unit unit,
        @Nullable TimePattern pattern,
        @Nullable ZoneId writtenIn) {

    /** What a numeric time counts. */
    public enum Unit {
        SECOND("1e3"),
        MILLISECOND("1"),
        MICROSECOND("1e-3"),
        NANOSECOND("1e-6"),
        DAY("864e5");

        private final BigDecimal millis;

        Unit(String millis) {
            this.millis = new BigDecimal(millis);
        }

        public BigDecimal toMillis(BigDecimal time) {
            return time.multiply(millis);
        }
    }

    public ZoneId zone() {
        return buckets.zone();
    }

    /** Whether its zone ever differs from UTC. */
    public boolean isLocal() {
        return !zone().normalized().equals(ZoneOffset.UTC);
    }

    public BucketField withoutWrittenIn() {
        return new BucketField(field, name, format, buckets, unit, pattern, null);
    }

    public String writtenInHint() {
        return "give the bucket writtenIn: " + zone()
                + " if the column holds that zone's local time, or writtenIn: UTC";
    }
}
