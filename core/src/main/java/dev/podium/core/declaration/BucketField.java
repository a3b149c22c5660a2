package dev.podium.core.declaration;

import dev.podium.core.window.BucketFormat;
import dev.podium.core.window.Buckets;
import java.math.BigDecimal;
import java.time.ZoneId;
import org.jspecify.annotations.Nullable;

/**
 * The field that holds an event's time, and how it is read and cut into buckets.
 *
 * @param name what {@code ranges} calls the bucket
 * @param unit of numeric times
 * @param pattern of text times that are not ISO
 */
public record BucketField(
        String field,
        String name,
        BucketFormat format,
        ZoneId zone,
        Unit unit,
        @Nullable TimePattern pattern) {

    /** What a numeric time counts. */
    public enum Unit {
        SECOND(3),
        MILLISECOND(0),
        MICROSECOND(-3),
        NANOSECOND(-6);

        private final int powerOfTen;

        Unit(int powerOfTen) {
            this.powerOfTen = powerOfTen;
        }

        public BigDecimal toMillis(BigDecimal time) {
            return time.scaleByPowerOfTen(powerOfTen);
        }
    }

    public Buckets buckets() {
        return new Buckets(format.grain(), zone);
    }
}
