package dev.podium.core.window;

import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** When a bucket's leaving is applied to a row that has no further event. */
public sealed interface Refresh {

    /** At the instant of leaving. */
    record OnTime() implements Refresh {}

    /** This long after the bucket's end. */
    record Delayed(long millis) implements Refresh {}

    /** Only by the row's next event or a sweep. */
    record Off() implements Refresh {}

    /** What {@code refreshAfterMillis} means on a window. */
    static Refresh of(@Nullable Long refreshAfterMillis, @Nullable Window window) {
        OptionalLong reach = window == null ? OptionalLong.empty() : window.reachMillis();
        if (refreshAfterMillis == null || reach.isEmpty()) {
            return new OnTime();
        }
        // A delay that long never ends, and would overflow when added to an instant.
        if (refreshAfterMillis <= 0 || refreshAfterMillis > Long.MAX_VALUE / 2) {
            return new Off();
        }
        return refreshAfterMillis <= reach.getAsLong() ? new OnTime() : new Delayed(refreshAfterMillis);
    }
}
