package dev.podium.core.layout;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonAlias;
import dev.podium.core.Json;
import dev.podium.core.declaration.AggregationId;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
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
 * @param missing by an aggregation's field in the catalog, the gaps that have opened since its first count
 * @param closedThrough what closes by then is final, unless it has a gap; null if nothing is
 * @param masters on a Cluster, the tag of each master. Each has been given a {@link Keys#receipt} for this report
 * @param uncounted by the same field, a sentence on the events that have lately been rejected or skipped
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
        @JsonAlias("gaps") Map<String, List<Gap>> missing,
        Map<String, String> uncounted,
        Pace pace,
        @Nullable Long closedThrough,
        List<Integer> masters) {

    private static final long ASSUMED_INTERVAL_MILLIS = 30_000;
    private static final long USUAL_CHECKPOINT_WAIT_MILLIS = 20_000;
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

    /**
     * Whether the run keeps up.
     *
     * @param resyncing whether it has yet to write every row, after a start or a loss, or since its files have not ended
     * @param behindMillis how long input has waited, beyond the wait for the next checkpoint. Null if it has never caught up
     * @param ended whether it has read all of an input that ends, so that no further report is due
     */
    public record Pace(boolean resyncing, @Nullable Long behindMillis, boolean ended) {
        public static final Pace RESYNCING = new Pace(true, null, false);
    }

    public Progress {
        // Earlier releases wrote none of these.
        warnings = requireNonNullElse(warnings, List.of());
        missing = requireNonNullElse(missing, Map.of());
        uncounted = requireNonNullElse(uncounted, Map.of());
        masters = requireNonNullElse(masters, List.of());
        pace = requireNonNullElse(
                pace,
                new Pace(
                        asOf == null,
                        asOf != null && clock.equals("wall")
                                ? Math.max(0, writtenAt - asOf - USUAL_CHECKPOINT_WAIT_MILLIS)
                                : 0,
                        clock.equals("files")));
    }

    /** Throws {@link NewerFormatException} if a later release wrote it in a format that this one cannot read. */
    public static Progress parse(String json) {
        NewerFormatException.check(Keys.PROGRESS, json, Keys.FORMAT);
        return Json.read(json, Progress.class);
    }

    /** That of a run which has yet to report. */
    public static Progress none(String job) {
        return new Progress(
                Keys.FORMAT,
                job,
                "unknown",
                null,
                0,
                null,
                Counts.NONE,
                List.of(),
                null,
                List.of(),
                null,
                null,
                Map.of(),
                Map.of(),
                Pace.RESYNCING,
                null,
                List.of());
    }

    /** The same without all that vouches for the rows. */
    public Progress withdrawn(String byJob, long at) {
        return new Progress(
                Keys.FORMAT,
                byJob,
                clock,
                null,
                at,
                null,
                counts,
                aggregations,
                null,
                warnings,
                backfill,
                erasure,
                missing,
                uncounted,
                Pace.RESYNCING,
                null,
                List.of());
    }

    public Progress on(List<Integer> tags) {
        return new Progress(
                format,
                job,
                clock,
                asOf,
                writtenAt,
                lag,
                counts,
                aggregations,
                intervalMillis,
                warnings,
                backfill,
                erasure,
                missing,
                uncounted,
                pace,
                closedThrough,
                tags);
    }

    /** Itself, or withdrawn if a master has lost what it speaks of. The receipts must have been read after it, and an empty one is missing. */
    public Progress heldTo(List<String> receipts) {
        return receipts.stream().allMatch(receipt -> !receipt.isEmpty() && Long.parseLong(receipt) >= writtenAt)
                ? this
                : withdrawn(job, writtenAt);
    }

    /** Null also for an aggregation that the run's declarations no longer have. */
    public @Nullable Long asOf(AggregationId id) {
        return aggregations.contains(Keys.field(id)) ? asOf : null;
    }

    /** Whether a run that does not end by itself should have reported again by then. */
    public boolean isOverdue(long now) {
        return !pace.ended && now - writtenAt > interval() + GRACE_MILLIS;
    }

    long interval() {
        return requireNonNullElse(intervalMillis, ASSUMED_INTERVAL_MILLIS);
    }

    /** The greatest time in any event of each table that has had one, by the table's full name. */
    public Map<String, Long> newest() {
        Map<String, Long> newest = new TreeMap<>();
        counts.tables().forEach((table, events) -> {
            if (events.newest() != Long.MIN_VALUE) {
                newest.put(table, events.newest());
            }
        });
        return newest;
    }

    public boolean readsFiles() {
        return clock.equals("files");
    }

    public boolean onWallClock() {
        return clock.equals("wall");
    }
}
