package dev.podium.core.window;

import java.time.Duration;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;

/** The length of a bucket. */
public enum Grain {
    SECOND('s', Duration.ofSeconds(1)),
    MINUTE('m', Duration.ofMinutes(1)),
    HOUR('h', Duration.ofHours(1)),
    DAY('d', Duration.ofDays(1)),
    WEEK('w', Duration.ofDays(7)),
    MONTH('M', Duration.ofDays(31));

    private final char letter;
    private final long millis;

    Grain(char letter, Duration length) {
        this.letter = letter;
        this.millis = length.toMillis();
    }

    /** The grain that {@code now-7d} or {@code 400d} names by its last letter. */
    public static Grain of(char letter) {
        return Arrays.stream(values())
                .filter(grain -> grain.letter == letter)
                .findFirst()
                .orElseThrow();
    }

    public char letter() {
        return letter;
    }

    /** The length of the longest bucket, summer time aside. */
    public long millis() {
        return millis;
    }

    /** Whether buckets start at a local time of day, and so vary in length. */
    public boolean followsCalendar() {
        return compareTo(DAY) >= 0;
    }

    /** The grains whose buckets consist of whole buckets of this one, shortest first. A week can span two months. */
    public List<Grain> makesUp() {
        return this == WEEK ? List.of(WEEK) : List.copyOf(EnumSet.range(this, MONTH));
    }

    public String word() {
        return name().toLowerCase(Locale.ROOT);
    }
}
