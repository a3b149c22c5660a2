package dev.podium.reader;

import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A ranking or a rollup as Redis lists it: what it counts, who owns it and how fresh it is. A later release may add
 * components to it and to its parts, so only the accessors are for callers.
 *
 * @param entity the field that names its entities; null if it is global
 * @param dimension the ranked field; null for a rollup
 * @param splits the fields that split a ranking, or a rollup's dimensions, in declared order
 * @param properties the fields that a row carries
 * @param dedupeFields the identity of the table's edges; none if every event counts
 * @param description the declaration in words, a sentence an item
 * @param buckets null for a ranking
 * @param job the name of the job that owns it
 * @param run the id of the run that owns it
 * @param since when it began to count, if it was added with {@code --from-now}
 * @param asOf every event that had reached Kafka by then is in Redis. Null before the job first says so, and while
 *     a resync is under way
 * @param counted how many insertions had the fields that it needs
 * @param skipped how many lacked one
 * @param warning set if it has skipped every event
 * @param status null until its run has written its progress
 * @param backfill null unless a backfill has yet to complete it
 * @param gap null unless it may lack events that would still count; the latest such stretch, if there are several
 * @param metric null for a rollup
 * @param problems those of a ranking's window, or of all that a rollup keeps
 * @param hasPeriods whether it is one ranking for each period
 * @param late how many events and changes came after their period or stretch had closed; null unless it closes
 */
public record Declared(
        String database,
        String table,
        String name,
        @Nullable String entity,
        @Nullable String dimension,
        List<String> splits,
        List<String> properties,
        List<String> dedupeFields,
        List<String> description,
        @Nullable Buckets buckets,
        String job,
        String run,
        @Nullable Instant since,
        @Nullable Instant asOf,
        long counted,
        long skipped,
        @Nullable String warning,
        @Nullable RunStatus status,
        @Nullable Backfill backfill,
        @Nullable Gap gap,
        @Nullable Metric metric,
        List<Problem> problems,
        boolean hasPeriods,
        @Nullable Long late)
        implements Answer {

    /**
     * What a ranking's rows are ordered by.
     *
     * @param type its group's, such as {@code MAX}. Release 1 lists a {@code COUNT} as a {@code SUM}
     * @param ascending whether the least comes first
     * @param halfLife null unless it fades
     * @param keep how many rows a read can reach; null for all
     * @param tieBreak the field whose number decides among equal metrics, if any does
     */
    public record Metric(
            String type,
            boolean ascending,
            @Nullable Duration halfLife,
            @Nullable Integer keep,
            @Nullable String tieBreak) {}

    /**
     * How far the counting of a new or changed ranking or rollup has come.
     *
     * @param share of the history and the topic that has been read, from 0 to 1. At 1 its rows are being written. Null
     *     if the run's last report does not name it: the job is starting, or has given it up
     * @param showsOldRows whether reads, {@code asOf} and the description are still those from before the change
     */
    public record Backfill(@Nullable Double share, boolean showsOldRows) {}

    /**
     * What an incomplete ranking or rollup lacks.
     *
     * @param since it counts the events from about this time on
     * @param until when all that was lost has left its window; null if it never does
     */
    public record Gap(Instant since, @Nullable Instant until) {}

    /**
     * How a rollup cuts and keeps time.
     *
     * @param grain how long a bucket is
     * @param oldest the first bucket within its retention; null if there is no bound
     * @param watermark all buckets before it are sealed. Null while {@code asOf} is, or if the earliest may lack events.
     *     A query of a range after a gap has a later one
     * @param startDay how many days after Monday a week starts, or after its first day a month
     * @param startMinute how many minutes after midnight a day starts
     */
    public record Buckets(
            Interval grain,
            ZoneId zone,
            @Nullable Instant oldest,
            @Nullable Instant watermark,
            int startDay,
            int startMinute) {}

    /** Whether it is a rollup, and not a ranking. */
    public boolean isRollup() {
        return buckets != null;
    }

    /** Returns {@code database.table.name}. */
    public String fullName() {
        return database + "." + table + "." + name;
    }
}
