package dev.podium.job.plan;

import java.io.Serializable;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** Where {@code now} comes from. */
public final class Clock implements Serializable {
    private static final long serialVersionUID = 1L;
    private static final long NONE = Long.MIN_VALUE;
    private static final long MOST_SKEW_MILLIS = 3_600_000;

    /** The system time alone, whatever the events say. */
    public static final Clock WALL = new Clock(Source.SYSTEM, Long.MIN_VALUE, NONE, false);

    /** The greatest time, up to the year 2200, in any event that was read and not rejected. */
    public static final Clock EVENT = new Clock(Source.EVENTS, Long.MIN_VALUE, Long.MAX_VALUE, false);

    /** For tests: only a message that gives the time moves it. */
    public static final Clock BY_HAND = new Clock(Source.FIXED, Long.MIN_VALUE, NONE, false);

    private enum Source {
        SYSTEM,
        EVENTS,
        FIXED
    }

    private final Source source;
    private final long start;
    private final long horizon;
    private final boolean exact;
    private final Shift shift;

    /** Gives the time that a wall clock shows at a system time. It never goes back. */
    public interface Shift extends Serializable {
        long of(long systemTime);
    }

    private Clock(Source source, long start, long horizon, boolean exact) {
        this(source, start, horizon, exact, systemTime -> systemTime);
    }

    private Clock(Source source, long start, long horizon, boolean exact, Shift shift) {
        this.shift = shift;
        this.source = source;
        this.start = start;
        this.horizon = horizon;
        this.exact = exact;
    }

    /** For a result that is exact at one instant: the given one, or else the greatest event time that is not ahead of this machine's. */
    public static Clock exact(@Nullable Instant now) {
        return now == null
                ? new Clock(Source.EVENTS, Long.MIN_VALUE, System.currentTimeMillis(), true)
                : new Clock(Source.FIXED, now.toEpochMilli(), NONE, true);
    }

    /** For tests: a wall clock that they can set forward. */
    public static Clock shifted(Shift shift) {
        return new Clock(Source.SYSTEM, Long.MIN_VALUE, NONE, false, shift);
    }

    /** What the wall clock shows at a system time. */
    public long wallTime(long systemTime) {
        return shift.of(systemTime);
    }

    public boolean followsSystem() {
        return source == Source.SYSTEM;
    }

    public boolean followsEvents() {
        return source == Source.EVENTS;
    }

    /** Whether periods close by it. One that follows events, or stands at one instant, says nothing of when a record came. */
    public boolean closes() {
        return source == Source.SYSTEM || (source == Source.FIXED && !exact);
    }

    /** An instant that {@code now} has passed in every task, if that can be told from one task's system time. */
    public long surelyPassed(long systemTime) {
        return followsSystem() ? wallTime(systemTime) - MOST_SKEW_MILLIS : Long.MIN_VALUE;
    }

    /** Where it follows events, no time after this moves it. One mistyped year would else empty every window. */
    public long horizon() {
        return horizon;
    }

    /** {@code now} before the clock has moved; {@link Long#MIN_VALUE} unless it is fixed. */
    public long start() {
        return start;
    }

    /** Whether every refresh is on time, whatever {@code refreshAfterMillis} says. */
    public boolean isExact() {
        return exact;
    }
}
