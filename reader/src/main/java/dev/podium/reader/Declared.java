package dev.podium.reader;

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
 *     Redis is being refilled
 * @param counted how many insertions had the fields that it needs
 * @param skipped how many lacked one
 * @param warning set if it has skipped every event
 * @param status null until its run has written its progress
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
        @Nullable RunStatus status) {

    /**
     * How a rollup cuts and keeps time.
     *
     * @param grain how long a bucket is
     * @param oldest the first bucket within its retention; null if there is no bound
     * @param watermark buckets before it are sealed; null while {@code asOf} is
     */
    public record Buckets(
            Interval grain,
            ZoneId zone,
            @Nullable Instant oldest,
            @Nullable Instant watermark) {}

    /** Whether it is a rollup, and not a ranking. */
    public boolean isRollup() {
        return buckets != null;
    }

    /** Returns {@code database.table.name}. */
    public String fullName() {
        return database + "." + table + "." + name;
    }
}
