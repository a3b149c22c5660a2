package dev.podium.job.shuffle;

import dev.podium.job.codec.Bytes;
import dev.podium.job.codec.RecordType;
import java.util.Comparator;
import java.util.List;
import org.apache.flink.util.OutputTag;

/** What the feed stage takes. */
public sealed interface FeedInput {
    OutputTag<FeedInput> OUTPUT = new OutputTag<>("leaders", RecordType.of(FeedInput.class, new FeedInputWire()));

    /** That of an entity's first shard in the rows stage, or one that only picks a key group. */
    Bytes key();

    /**
     * The first rows of one shard of a sorted set.
     *
     * @param rows each as {@code bytes(ordered(score) raw(member))}, so that their byte order is that of Redis
     */
    record Leaders(Bytes key, Bytes splits, int shard, long now, Bytes rows) implements FeedInput {}

    /** Says that one of so many subtasks has given all its sets of an aggregation, and gives each change from here on. */
    record Whole(Bytes key, int aggregation, int subtask, int subtasks) implements FeedInput {}

    /** Brings the run's progress, as JSON. */
    record Reported(Bytes key, String progress) implements FeedInput {}

    /** Brings the notice at an offset of the topic of hidden values. */
    record HiddenNotice(Bytes key, long offset, Bytes notice) implements FeedInput {}

    /** Sorts some rows of {@link Leaders}, and gives the first. */
    static List<Bytes> first(List<Bytes> rows, boolean ascending, int most) {
        rows.sort(ascending ? Comparator.naturalOrder() : Comparator.reverseOrder());
        return rows.subList(0, Math.min(most, rows.size()));
    }
}
