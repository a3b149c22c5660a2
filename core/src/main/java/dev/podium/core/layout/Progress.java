package dev.podium.core.layout;

import static java.util.Objects.requireNonNullElse;

import dev.podium.core.Json;
import dev.podium.core.declaration.AggregationId;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * How far a run has come. Instants are epoch milliseconds.
 *
 * @param clock {@code wall} or {@code event} for a job on Kafka, and {@code files} for one that ends with its input
 * @param asOf every event that had reached Kafka by then is checkpointed and in Redis; on the event clock, the
 *     {@code now} of the last checkpoint. Null before the first, and during a resync
 * @param writtenAt on the wall clock
 * @param lag how many offsets of Kafka lay beyond the last checkpoint; null for files, during a resync, or if unknown
 * @param aggregations those that the run keeps up to date, by their field in the catalog
 * @param intervalMillis how soon the next report is due; null until a checkpoint after a start or a loss, and in
 *     release 1
 * @param warnings what is wrong with the run though it goes on, in sentences for people
 * @param backfill null unless one is under way
 * @param erasure null unless one is under way
 * @param gaps by an aggregation's field in the catalog, what Kafka deleted before the job had read it
 */
public record Progress(
        int format,
        String job,
        String clock,
        @Nullable Long asOf,
        long writtenAt,
        @Nullable Long lag,
        Counts counts,
        List<String> aggregations,
        @Nullable Long intervalMillis,
        List<String> warnings,
        @Nullable Backfill backfill,
        @Nullable Erasure erasure,
        Map<String, Coverage.Gap> gaps) {
    private static final long ASSUMED_INTERVAL_MILLIS = 60_000;
    private static final long GRACE_MILLIS = 15_000;

    /**
     * How far a backfill has come, as of the last checkpoint.
     *
     * @param aggregations those that it has yet to complete, by their field in the catalog
     * @param share of the history and the topics that it has read, from 0 to 1. At 1 the rows are being written
     */
    public record Backfill(List<String> aggregations, double share) {}

    /**
     * What is erased, but as of the last checkpoint may still be in the state or in Redis.
     *
     * @param waiting how many values, each once for every table and field
     */
    public record Erasure(int waiting) {}

    public Progress {
        // Release 1 wrote none.
        warnings = requireNonNullElse(warnings, List.of());
        gaps = requireNonNullElse(gaps, Map.of());
    }

    /** Throws {@link NewerFormatException} if a later release wrote it in a format that this one cannot read. */
    public static Progress parse(String json) {
        NewerFormatException.check(Keys.PROGRESS, json, Keys.FORMAT);
        return Json.read(json, Progress.class);
    }

    /** Null also for an aggregation that the run's declarations no longer have. */
    public @Nullable Long asOf(AggregationId id) {
        return aggregations.contains(Keys.field(id)) ? asOf : null;
    }

    /** Whether a run that does not end by itself should have reported again by then. */
    public boolean isOverdue(long now) {
        return !readsFiles()
                && now - writtenAt > requireNonNullElse(intervalMillis, ASSUMED_INTERVAL_MILLIS) + GRACE_MILLIS;
    }

    public boolean readsFiles() {
        return clock.equals("files");
    }

    public boolean onWallClock() {
        return clock.equals("wall");
    }
}
