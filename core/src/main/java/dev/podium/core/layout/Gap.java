package dev.podium.core.layout;

import static java.util.Objects.requireNonNullElse;

import dev.podium.core.declaration.AggregationId;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A stretch of event times in which a ranking or rollup may lack events. Instants are epoch milliseconds.
 *
 * @param table whose events they are; null in what release 2 stored
 * @param from the earliest time that may be lacking; null if there is no such bound
 * @param since the latest. The events after it are counted
 * @param until when all of the stretch has left the window; null if it never does
 */
public record Gap(
        Cause cause,
        @Nullable String table,
        @Nullable Long from,
        long since,
        @Nullable Long until) {
    /** Beyond this many, the oldest two become one that spans both. */
    private static final int MOST = 16;

    /** The same for those of {@link Cause#REDATED}, which can come day after day with final periods between them. */
    private static final int MOST_REDATED = 256;

    /** Why the events are missing. */
    public enum Cause {
        /** Kafka deleted them before they were read, or lost them with a topic or the end of a partition. */
        LOST,
        /** Compaction may have removed tombstones before they were read. */
        COMPACTED,
        /** The job began with {@code --start}. */
        START,
        /** The ranking or rollup was added with {@code --from-now}. */
        FROM_NOW,
        /** An earlier count read them from a history that is no longer declared. */
        HISTORY,
        /** Changes of a table that is looked up are missing. They bear on events of every time from its start on. */
        LOOKED_UP,
        /** Lost records bear on these times only after they closed, so only a rollup's adjustments may lack them. */
        ADJUSTMENTS,
        /** A change log began with rows that were older than their first records, and these times had closed by then. */
        UNSEEN,
        /** Updates have moved edges to these times whose earlier changes may have been lost. */
        REDATED;

        /** Whether such a gap ends at the time of the records that are missing. */
        public boolean endsWithItsRecords() {
            return this != ADJUSTMENTS && this != UNSEEN && this != REDATED;
        }
    }

    public Gap {
        cause = requireNonNullElse(cause, Cause.LOST);
    }

    /** The same stretches, earliest first, with those that overlap or adjoin made one. */
    public static List<Gap> merged(Stream<Gap> gaps) {
        List<Gap> merged = new ArrayList<>();
        gaps.sorted(Comparator.comparingLong(Gap::first)).forEachOrdered(gap -> {
            int same = IntStream.range(0, merged.size())
                    .filter(i -> merged.get(i).continuesIn(gap))
                    .findFirst()
                    .orElse(-1);
            if (same < 0) {
                merged.add(gap);
            } else {
                merged.set(same, merged.get(same).through(gap));
            }
        });
        return Stream.concat(
                        atMost(MOST, merged.stream().filter(gap -> gap.cause != Cause.REDATED)),
                        atMost(MOST_REDATED, merged.stream().filter(gap -> gap.cause == Cause.REDATED)))
                .sorted(Comparator.comparingLong(Gap::first))
                .toList();
    }

    private static Stream<Gap> atMost(int most, Stream<Gap> gaps) {
        List<Gap> kept = new ArrayList<>(gaps.toList());
        while (kept.size() > most) {
            Gap oldest = kept.remove(0);
            kept.set(0, oldest.through(kept.get(0)));
        }
        return kept.stream();
    }

    public static List<Gap> merged(List<Gap> some, List<Gap> others) {
        return merged(Stream.concat(some.stream(), others.stream()));
    }

    /** Whether the rows lack events at the given {@code asOf}. */
    public boolean isOpen(@Nullable Long asOf) {
        return until == null || asOf == null || asOf < until;
    }

    /** Whether one of the others has the same cause, and all of its times. */
    public boolean isWithin(List<Gap> others) {
        return others.stream()
                .anyMatch(other -> other.cause == cause && other.first() <= first() && since <= other.since);
    }

    /** Whether it meets the times from {@code start}, up to but without {@code end}. */
    boolean touches(long start, long end) {
        return (cause == Cause.LOOKED_UP || start <= since) && first() < end;
    }

    /** Whether what came in time is missing. */
    boolean lacksTimelyEvents() {
        return cause != Cause.ADJUSTMENTS;
    }

    public long first() {
        return from == null ? Long.MIN_VALUE : from;
    }

    /** What is missing, and how to get it. */
    public String explain(AggregationId id) {
        String whose = table == null ? id.database() + "." + id.table() : table;
        // That of unseen rows is of whole periods, which people know by their ends.
        Instant end = Instant.ofEpochMilli(cause == Cause.UNSEEN ? since + 1 : since);
        String when = from == null ? "before " + end : "between " + Instant.ofEpochMilli(from) + " and " + end;
        return switch (cause) {
            case LOST -> whose + " lost events " + when + ". Declare a history that covers them, and backfill.";
            case COMPACTED ->
                whose + " may have lost deletions to compaction " + when
                        + ", so deleted rows may still count. Start the job with --backfill, and with a new export if the table has a history.";
            case START ->
                "--start left out the events of " + whose + " " + when
                        + ". To count them, start the job with --backfill and without --start.";
            case LOOKED_UP ->
                whose + " lacks changes from " + when
                        + ", so lookups may find old rows or none. Declare a history that covers them, and backfill.";
            case ADJUSTMENTS ->
                whose + " lost records, so adjustments may be missing for the closed times " + when
                        + ". The final totals are whole.";
            case UNSEEN ->
                whose + " has rows that were first seen after the times " + when
                        + " had closed, as happens with a snapshot. Declare an export of them as its history, and backfill.";
            case REDATED ->
                whose + " has rows that updates moved to times " + when
                        + ", and whose earlier events may be lost. Declare an export of them as its history, and backfill.";
            case HISTORY ->
                whose + " had events " + when
                        + " in a history that is no longer declared. Declare one that reaches as far, and backfill.";
            case FROM_NOW ->
                "--from-now left out the events of " + whose + " " + when
                        + ". To count them, start the job with --backfill.";
        };
    }

    private boolean continuesIn(Gap later) {
        return cause == later.cause && Objects.equals(table, later.table) && later.first() <= since + 1;
    }

    /** Of two causes it keeps the one that spares less. */
    private Gap through(Gap later) {
        return new Gap(
                cause == Cause.ADJUSTMENTS || later.cause == Cause.LOOKED_UP ? later.cause : cause,
                table,
                from,
                Math.max(since, later.since),
                until == null || later.until == null ? null : Math.max(until, later.until));
    }
}
