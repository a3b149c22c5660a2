package dev.podium.core.window;

import java.time.DayOfWeek;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.temporal.TemporalAdjusters;
import java.time.zone.ZoneOffsetTransition;
import java.util.List;
import java.util.stream.LongStream;

/**
 * Cuts time into buckets of one grain in one zone. A bucket is named by the instant at which it starts.
 *
 * <p>Buckets never overlap and leave no gap. An hour that the clocks repeat is two buckets.
 *
 * @param seasons earliest first. If there are any, they are the buckets, and so are the stretches around them
 */
public record Buckets(Grain grain, ZoneId zone, StartsAt startsAt, List<Season> seasons) {
    /** Where the stretch after the last season ends. It leaves room to add any length of time. */
    private static final long FAR = Long.MAX_VALUE / 4;

    public Buckets(Grain grain, ZoneId zone) {
        this(grain, zone, StartsAt.USUAL, List.of());
    }

    public boolean hasSeasons() {
        return !seasons.isEmpty();
    }

    /** Those of a grain that this one {@link Grain#makesUp}. */
    public Buckets makingUp(Grain other) {
        return new Buckets(other, zone, startsAt, seasons);
    }

    /** Whether both cut time at the same instants. */
    public boolean cutsLike(Buckets other) {
        return grain == other.grain
                && zone.normalized().equals(other.zone.normalized())
                && startsAt.equals(other.startsAt)
                && seasons.equals(other.seasons);
    }

    /** The bucket that holds an instant. */
    public long start(long instant) {
        if (hasSeasons()) {
            return edges().filter(edge -> edge <= instant).max().orElse(-FAR);
        }
        if (grain.followsCalendar()) {
            return startOf(date(instant));
        }
        long start = instant - sinceRoundTime(instant);
        ZoneOffsetTransition last = zone.getRules().previousTransition(Instant.ofEpochMilli(instant + 1));
        return last == null ? start : Math.max(start, last.getInstant().toEpochMilli());
    }

    /** The first instant after a bucket, which is the next bucket. */
    public long end(long bucket) {
        if (hasSeasons()) {
            return edges().filter(edge -> edge > bucket).min().orElse(FAR);
        }
        if (grain.followsCalendar()) {
            LocalDate first = firstDay(date(bucket));
            return dayStart(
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
        return instant >= dayStart(next)
                ? next
                : startsAt.minutes() > 0 && instant < dayStart(date) ? date.minusDays(1) : date;
    }

    /** A start that the clocks skip is the moment when they do, and one that they repeat is its first time. */
    long dayStart(LocalDate date) {
        LocalDateTime start = date.atTime(startsAt.time());
        ZoneOffsetTransition change = zone.getRules().getTransition(start);
        return (change != null && change.isGap()
                        ? change.getInstant()
                        : start.atZone(zone).toInstant())
                .toEpochMilli();
    }

    /** The day, week or month bucket that holds a date. */
    long startOf(LocalDate date) {
        return dayStart(firstDay(date));
    }

    private LocalDate firstDay(LocalDate date) {
        return switch (grain) {
            case MONTH -> date.minusDays(startsAt.days()).withDayOfMonth(1 + startsAt.days());
            case WEEK -> date.with(TemporalAdjusters.previousOrSame(DayOfWeek.MONDAY.plus(startsAt.days())));
            default -> date;
        };
    }

    private LongStream edges() {
        return seasons.stream().flatMapToLong(season -> LongStream.of(season.from(), season.to()));
    }

    private long sinceRoundTime(long instant) {
        long offset = zone.getRules().getOffset(Instant.ofEpochMilli(instant)).getTotalSeconds() * 1000L;
        return Math.floorMod(instant + offset, grain.millis());
    }
}
