package dev.podium.core.window;

import java.time.DateTimeException;
import java.time.Instant;
import java.util.NoSuchElementException;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** What the buckets of a ranking with periods are called. */
public record PeriodNames(BucketFormat format, Buckets buckets) {
    /** Null for the time between two seasons. */
    public @Nullable String name(long bucket) {
        if (buckets.hasSeasons()) {
            return buckets.seasons().stream()
                    .filter(season -> season.from() == bucket)
                    .map(Season::name)
                    .findFirst()
                    .orElse(null);
        }
        // A local hour may occur twice.
        return buckets.grain().followsCalendar()
                ? format.name(buckets.date(bucket))
                : Instant.ofEpochMilli(bucket).toString();
    }

    /** Undoes {@link #name}. Null if no bucket has that name. */
    public @Nullable Long start(String name) {
        try {
            long start = buckets.grain().followsCalendar()
                    ? bucket(name).orElseThrow()
                    : buckets.start(Instant.parse(name).toEpochMilli());
            return name.equals(name(start)) ? start : null;
        } catch (DateTimeException | NoSuchElementException unknown) {
            return null;
        }
    }

    /** The bucket with a season's name, or with a literal in the format. */
    public OptionalLong bucket(String name) {
        return buckets.hasSeasons()
                ? buckets.seasons().stream()
                        .filter(season -> season.name().equals(name))
                        .mapToLong(Season::from)
                        .findFirst()
                : format.parse(name, buckets);
    }
}
