package dev.podium.job.progress;

import dev.podium.core.layout.Counts;
import dev.podium.job.closing.ArrivalBound;
import dev.podium.job.coverage.Bookmark;
import dev.podium.job.erasure.Unfinished;
import dev.podium.sink.fence.Fence;
import dev.podium.sink.fence.Mark;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What one checkpoint covers. Once it is complete, all of this is in Redis unless a resync was running.
 *
 * @param takenAt on the wall clock
 * @param watermark null unless the input is a user's streams
 */
record CheckpointSummary(
        long takenAt,
        Map<String, Long> positions,
        Map<String, Bookmark> bookmarks,
        SubtaskReport.@Nullable Watermark watermark,
        Counts counts,
        Map<String, String> uncounted,
        List<SubtaskReport.Written> written,
        double backfillShare,
        List<Unfinished> pending,
        List<Map<String, ArrivalBound>> arrivals) {
    /** How many erased values some subtask may still have. */
    int erasing() {
        return pending.stream().mapToInt(Unfinished::erasing).max().orElse(0);
    }

    /** Whether a hidden value or a move of a lookup has yet to reach Redis. */
    boolean holdsAsOf() {
        return pending.stream().anyMatch(Unfinished::holdsAsOf);
    }

    /** The aggregations that some subtask has yet to write after a backfill. */
    List<String> unpublished() {
        return written.stream()
                .flatMap(part -> part.unpublished().stream())
                .distinct()
                .sorted()
                .toList();
    }

    List<Mark> marks() {
        return written.stream().map(SubtaskReport.Written::mark).toList();
    }

    List<Fence> fences() {
        return marks().stream().map(Mark::fence).toList();
    }

    /** Whether no resync was running. */
    boolean isSettled() {
        return written.stream().allMatch(SubtaskReport.Written::settled);
    }

    /** The instant up to which every subtask has refreshed its state; {@link Long#MIN_VALUE} before the clock has moved. */
    long clock() {
        return written.stream()
                .mapToLong(SubtaskReport.Written::refreshedTo)
                .min()
                .orElse(Long.MIN_VALUE);
    }

    /** The same of the rows in Redis. Null during a resync, or before the clock has moved. */
    @Nullable
    Long refreshedTo() {
        return !isSettled() || clock() == Long.MIN_VALUE ? null : clock();
    }
}
