package dev.podium.core.event;

import java.math.BigDecimal;
import org.jspecify.annotations.Nullable;

/** The fields of an event or a live edge, with its times and amounts read. {@link FanOut} makes and uses them. */
public final class Edge {
    /** The time of an event that has none. It is before every other. */
    public static final long NO_TIME = Long.MIN_VALUE;

    final @Nullable String[] values;

    /** For each group of the table. */
    final long[] times;

    /** For each group of the table; null where a factor is missing. */
    final @Nullable BigDecimal[] amounts;

    Edge(@Nullable String[] values, long[] times, @Nullable BigDecimal[] amounts) {
        this.values = values;
        this.times = times;
        this.amounts = amounts;
    }

    /** In the order of {@code Table.fields()}. Null is a field that is not named; empty is one named with no value. */
    public @Nullable String[] values() {
        return values;
    }

    /** A field's value, which is empty if the field is not named. */
    static String text(@Nullable String[] values, int slot) {
        String value = values[slot];
        return value == null ? "" : value;
    }

    /** The greatest of its times, or {@link #NO_TIME}. */
    public long latestTime() {
        long latest = NO_TIME;
        for (long time : times) {
            latest = Math.max(latest, time);
        }
        return latest;
    }
}
