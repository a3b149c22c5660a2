package dev.podium.events;

import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The fields of an event, a live edge or an array's element, with its times and amounts read. {@link FanOut} makes and uses them. */
public final class Edge {
    /** The time of an event that has none. It is before every other. */
    public static final long NO_TIME = Long.MIN_VALUE;

    /** Stands, in state too, for a value that cannot be read. Unlike a missing one, it is no split and passes no filter. */
    public static final String UNREADABLE = "\uffff\ufdd0";

    private static final Edge[][] NO_ARRAYS = {};

    final @Nullable Object[] values;

    /** For each group of the table. */
    final long[] times;

    /** For each group of the table; null where a factor is missing. */
    final @Nullable BigDecimal[] amounts;

    /** For each array that the table unnests. */
    final Edge[][] elements;

    /** For each aggregation that pairs its elements, once that has asked. */
    Edge @Nullable [][] pairs;

    /** Whether some value is {@link #UNREADABLE}. */
    final boolean gaps;

    Edge(@Nullable Object[] values, int groups, int arrays) {
        this.values = values;
        this.times = new long[groups];
        this.amounts = new BigDecimal[groups];
        this.elements = arrays == 0 ? NO_ARRAYS : new Edge[arrays][];
        boolean unreadable = false;
        for (Object value : values) {
            unreadable |= UNREADABLE.equals(value);
        }
        this.gaps = unreadable;
    }

    /**
     * In the order of {@link Readings#slots}. Null and empty both mean missing, but in a change of an edge null leaves the
     * field as it is, and empty clears it.
     */
    public @Nullable Object[] values() {
        return values;
    }

    /** What a deletion leaves: no fields, and the times. */
    Edge cleared() {
        Object[] none = new Object[values.length];
        Arrays.fill(none, "");
        Edge cleared = new Edge(none, times.length, elements.length);
        System.arraycopy(times, 0, cleared.times, 0, times.length);
        Arrays.fill(cleared.elements, new Edge[0]);
        return cleared;
    }

    /** The same element, with some values of another in some slots. */
    Edge with(int[] slots, Edge other, int[] from) {
        @Nullable Object[] both = values.clone();
        for (int i = 0; i < slots.length; i++) {
            both[slots[i]] = other.values[from[i]];
        }
        Edge pair = new Edge(both, times.length, 0);
        System.arraycopy(times, 0, pair.times, 0, times.length);
        System.arraycopy(amounts, 0, pair.amounts, 0, amounts.length);
        return pair;
    }

    public static List<String> texts(@Nullable Object[] values, int[] slots) {
        List<String> texts = new ArrayList<>(slots.length);
        for (int slot : slots) {
            texts.add(text(values, slot));
        }
        return texts;
    }

    /** A field's value, which is empty if the field is not named. */
    public static String text(@Nullable Object[] values, int slot) {
        Object value = values[slot];
        return value == null ? "" : Values.text(value);
    }

    /** The greatest of its own and its elements' times that {@link #movesClock}, or {@link #NO_TIME}. */
    public long latestTime() {
        return latestTime(Times.END_MILLIS - 1);
    }

    /** The greatest of its own and its elements' times that is not after an instant, or {@link #NO_TIME}. */
    public long latestTime(long upTo) {
        long latest = NO_TIME;
        for (long time : times) {
            if (time <= upTo) {
                latest = Math.max(latest, time);
            }
        }
        for (Edge[] array : elements) {
            for (Edge element : array) {
                latest = Math.max(latest, element.latestTime(upTo));
            }
        }
        return latest;
    }

    /** Gives an action what it has in a slot, and what its elements have there instead. */
    public void forEachValue(int slot, Consumer<String> action) {
        action.accept(text(values, slot));
        for (Edge[] array : elements) {
            for (Edge element : array) {
                if (!Objects.equals(element.values[slot], values[slot])) {
                    action.accept(text(element.values, slot));
                }
            }
        }
    }

    /** A time past 2200 is a placeholder, such as 9999-12-31. As {@code now} it would empty every window for good. */
    public static boolean movesClock(long time) {
        return time < Times.END_MILLIS;
    }
}
