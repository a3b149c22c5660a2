package dev.podium.reader;

/** A length of time on the calendar of a rollup's zone. A week starts on Monday, unless the bucket's {@code startsAt} says otherwise. */
public enum Interval {
    SECOND,
    MINUTE,
    HOUR,
    DAY,
    WEEK,
    MONTH
}
