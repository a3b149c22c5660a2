package dev.podium.job.shuffle;

import dev.podium.job.codec.Bytes;
import dev.podium.job.codec.Decoder;
import dev.podium.job.codec.Encoder;
import dev.podium.job.codec.RecordType;
import org.apache.flink.api.common.typeinfo.TypeInformation;

/** What the rows stage takes, and the lookup stage before it. */
public sealed interface RowInput {

    Bytes key();

    static TypeInformation<RowInput> type() {
        return RecordType.of(RowInput.class, new RowInputWire());
    }

    /** Adds a delta to a row for as long as the bucket of its time is in the window. */
    record Add(Bytes key, Bytes row, long time, Delta delta) {
        /** It is the last part of a value. */
        public static Add read(Decoder in) {
            return new Add(new Bytes(in.bytes()), new Bytes(in.bytes()), in.fixed(), Delta.read(in));
        }

        public Add negated() {
            return new Add(key, row, time, delta.negated(true));
        }

        public void write(Encoder out) {
            delta.write(out.bytes(key.array()).bytes(row.array()).fixed(time));
        }
    }

    /** Some {@link Add}s for one subtask, each as a part. Its key only picks that subtask. */
    record Batch(Bytes key, Bytes adds) implements RowInput {}

    /** Brings a row up to now, and writes it to Redis again. */
    record Recompute(Bytes key, Bytes row) implements RowInput {}

    /** Brings the notice at an offset of the topic of hidden values. Its key only picks a key group. */
    record HiddenNotice(Bytes key, long offset, Bytes notice) implements RowInput {}

    /**
     * Brings a rejected event to where it is known what is erased. Its key only picks a key group.
     *
     * @param whole its line of JSON
     * @param bare the line that takes its place if an erased value is among the {@code mentions}, which are JSON too
     */
    record SetAside(Bytes key, String whole, String bare, String mentions) implements RowInput {}

    /** Gives the lookup stage a row as it is from a time on. */
    record Looked(Bytes key, long from, LookedUpRow row) implements RowInput {}

    /** Tells the lookup stage the identity that a key stands for. */
    record Tried(Bytes key, String identity) implements RowInput {}

    /** Moves the event clock. Its key only picks a key group. */
    record Tick(Bytes key, long time) implements RowInput {}

    /** Says that a completed checkpoint covers the share of the backfill that one of so many subtasks reads. Its key only picks a key group. */
    record BackfillDone(Bytes key, int subtask, int subtasks) implements RowInput {}
}
