package dev.podium.core.window;

import java.time.Instant;
import java.time.LocalDate;
import java.util.Locale;

/** One side of a comparison with the bucket. */
public sealed interface Bound {

    /** The bucket that this bound means at an instant. */
    long at(long now, Buckets buckets);

    /** The first instant from which this bound means the given bucket or a later one. */
    long reaches(long bucket, Buckets buckets);

    /** A bucket given as a literal. */
    record Fixed(long bucket) implements Bound {
        @Override
        public long at(long now, Buckets buckets) {
            return bucket;
        }

        @Override
        public long reaches(long other, Buckets buckets) {
            return bucket >= other ? Span.BEGINNING : Span.NEVER;
        }

        @Override
        public String toString() {
            return Instant.ofEpochMilli(bucket).toString();
        }
    }

    /** {@code now}, moved by a number of units. */
    record Relative(long amount, Grain unit) implements Bound {
        @Override
        public long at(long now, Buckets buckets) {
            return followsCalendar(buckets)
                    ? buckets.startOf(move(buckets.date(now), amount))
                    : buckets.start(now + millis());
        }

        @Override
        public long reaches(long bucket, Buckets buckets) {
            if (!followsCalendar(buckets)) {
                return bucket - millis();
            }
            // Not the bucket's own date, since a date that the zone skipped means this bucket too.
            LocalDate first = buckets.date(bucket - 1).plusDays(1);
            LocalDate today = move(first, -amount);
            // Moving by months clips to a short month's last day, so moving back again can fall short.
            return buckets.dayStart(move(today, amount).isBefore(first) ? today.plusDays(1) : today);
        }

        /** As {@code ranges} writes it. */
        @Override
        public String toString() {
            return amount == 0 ? "now" : String.format(Locale.ROOT, "now%+d%c", amount, unit.letter());
        }

        /** The distance from now, with the longest months and without summer time. */
        long millis() {
            return amount * unit.millis();
        }

        private boolean followsCalendar(Buckets buckets) {
            return unit.followsCalendar() && buckets.grain().followsCalendar();
        }

        private LocalDate move(LocalDate date, long units) {
            return switch (unit) {
                case MONTH -> date.plusMonths(units);
                case WEEK -> date.plusWeeks(units);
                default -> date.plusDays(units);
            };
        }
    }
}
