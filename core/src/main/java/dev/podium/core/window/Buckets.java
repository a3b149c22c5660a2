package dev.podium.core.window;

import java.time.DayOfWeek;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.time.zone.ZoneOffsetTransition;

/**
 * Cuts time into buckets of one grain in one zone. A bucket is named by the instant at which it starts.
 *
 * <p>Buckets never overlap and leave no gap. An hour that the clocks repeat is two buckets.
 */
public record Buckets(Grain grain, ZoneId zone) {

    /** The bucket that holds an instant. */
    public long start(long instant) {
        if (grain.followsCalendar()) {
            return startOf(date(instant));
        }
        long start = instant - sinceRoundTime(instant);
        ZoneOffsetTransition last = zone.getRules().previousTransition(Instant.ofEpochMilli(instant + 1));
        return last == null ? start : Math.max(start, last.getInstant().toEpochMilli());
    }

    /** The first instant after a bucket, which is the next bucket. */
    public long end(long bucket) {
        if (grain.followsCalendar()) {
            LocalDate first = firstDay(date(bucket));
            return midnight(
                    switch (grain) {
                        case MONTH -> first.plusMonths(1);
                        case WEEK -> first.plusWeeks(1);
                        default -> first.plusDays(1);
                    });
        }
        long end = bucket - sinceRoundTime(bucket) + grain.millis();
        ZoneOffsetTransition next = zone.getRules().nextTransition(Instant.ofEpochMilli(bucket));
        return next == null ? end : Math.min(end, next.getInstant().toEpochMilli());
    }

    /** Never goes back: where clocks do so across midnight, the time that returns belongs to the new day. */
    LocalDate date(long instant) {
        LocalDate date = LocalDate.ofInstant(Instant.ofEpochMilli(instant), zone);
        LocalDate next = date.plusDays(1);
        return instant >= midnight(next) ? next : date;
    }

    long midnight(LocalDate date) {
        return date.atStartOfDay(zone).toInstant().toEpochMilli();
    }

    /** The day, week or month bucket that holds a date. */
    long startOf(LocalDate date) {
        return midnight(firstDay(date));
    }

    private LocalDate firstDay(LocalDate date) {
        return switch (grain) {
            case MONTH -> date.withDayOfMonth(1);
            case WEEK -> date.with(DayOfWeek.MONDAY);
            default -> date;
        };
    }

    private long sinceRoundTime(long instant) {
        long offset = zone.getRules().getOffset(Instant.ofEpochMilli(instant)).getTotalSeconds() * 1000L;
        return Math.floorMod(instant + offset, grain.millis());
    }
}
