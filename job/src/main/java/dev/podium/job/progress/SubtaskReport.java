package dev.podium.job.progress;

import dev.podium.core.Json;
import dev.podium.core.layout.Counts;
import dev.podium.core.layout.Gap;
import dev.podium.job.closing.ArrivalBound;
import dev.podium.job.coverage.Bookmark;
import dev.podium.job.coverage.Redated;
import dev.podium.job.erasure.Unfinished;
import dev.podium.sink.fence.Mark;
import java.util.List;
import java.util.Map;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.util.OutputTag;
import org.jspecify.annotations.Nullable;

/** What a subtask says just before each checkpoint barrier: one of its parts. */
public record SubtaskReport(
        @Nullable Read read,
        @Nullable Written written,
        @Nullable Pending pending) {
    /** Reports are few, so they travel as JSON. */
    public static final OutputTag<String> OUTPUT = new OutputTag<>("reports", Types.STRING);

    /**
     * From the parsing stage: what it has read since it started.
     *
     * @param watermark what has reached it from a user's streams
     * @param arrivals by partition; none unless something closes
     */
    public record Read(
            int subtask,
            List<Stretch> stretches,
            Counts counts,
            @Nullable Share backfill,
            Watermark watermark,
            Map<String, ArrivalBound> arrivals) {}

    /**
     * The end of what has been read of one partition. No offset between {@code from} and the last record was passed over.
     *
     * @param orphanedAt the greatest timestamp of a tombstone that named no edge and followed a hole
     */
    public record Stretch(long from, Bookmark last, long orphanedAt) {}

    /** A watermark's time, and whether all streams have said since that they have nothing to give. */
    public record Watermark(long time, boolean idle) {
        public static final Watermark NONE = new Watermark(Long.MIN_VALUE, false);

        /** As Flink combines them: one that is idle holds no other back. */
        Watermark and(Watermark other) {
            if (idle != other.idle) {
                return idle ? other : this;
            }
            return new Watermark(idle ? Math.max(time, other.time) : Math.min(time, other.time), idle);
        }
    }

    /**
     * How much of its share of a backfill a subtask has read, as bytes.
     *
     * @param overtaken by generation, the gaps where Kafka deleted records before the backfill had read them
     */
    public record Share(long done, long all, Map<Integer, List<Gap>> overtaken) {}

    /**
     * From the rows stage.
     *
     * @param settled whether no resync is running
     * @param refreshedTo the last instant up to which every refresh has been applied
     * @param unpublished the aggregations that wait for a backfill, by their field in the catalog
     */
    public record Written(int subtask, Mark mark, boolean settled, long refreshedTo, List<String> unpublished) {}

    /**
     * From the rows stage and the edge stages.
     *
     * @param redated since its last report
     */
    public record Pending(String subtask, Unfinished work, Counts counts, List<Redated> redated) {}

    public static String of(String subtask, Unfinished work, Counts counts) {
        return of(subtask, work, counts, List.of());
    }

    public static String of(String subtask, Unfinished work, Counts counts, List<Redated> redated) {
        return Json.write(new SubtaskReport(null, null, new Pending(subtask, work, counts, redated)));
    }

    public static String of(Read read) {
        return Json.write(new SubtaskReport(read, null, null));
    }

    public static String of(Written written) {
        return Json.write(new SubtaskReport(null, written, null));
    }
}
