package dev.podium.core.layout;

import dev.podium.core.Json;
import dev.podium.core.declaration.AggregationId;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How far a run has come. Instants are epoch milliseconds.
 *
 * @param clock {@code wall} or {@code event} for a job on Kafka, and {@code files} for one that ends with its input
 * @param asOf every event that had reached Kafka by then is checkpointed and in Redis; on the event clock, the
 *     {@code now} of the last checkpoint. Null before the first, and while Redis is being refilled
 * @param writtenAt on the wall clock
 * @param lag how many offsets of Kafka lay beyond the last checkpoint; null for files, during a refill, or if unknown
 * @param aggregations those that the run keeps up to date, by their field in the catalog
 */
public record Progress(
        int format,
        String job,
        String clock,
        @Nullable Long asOf,
        long writtenAt,
        @Nullable Long lag,
        Counts counts,
        List<String> aggregations) {

    /** Throws {@link NewerFormatException} if a later release wrote it in a format that this one cannot read. */
    public static Progress parse(String json) {
        NewerFormatException.check(Keys.PROGRESS, json);
        return Json.read(json, Progress.class);
    }

    /** Null also for an aggregation that the run's declarations no longer have. */
    public @Nullable Long asOf(AggregationId id) {
        return aggregations.contains(Keys.field(id)) ? asOf : null;
    }

    public boolean readsFiles() {
        return clock.equals("files");
    }

    public boolean onWallClock() {
        return clock.equals("wall");
    }
}
