package dev.podium.job.edges;

import dev.podium.job.codec.Bytes;
import dev.podium.job.codec.RecordType;
import org.apache.flink.api.common.typeinfo.TypeInformation;

/** What an edge stage takes. */
public sealed interface EdgeInput
        permits EdgeChange, EdgeInput.HiddenNotice, EdgeInput.BackfillDone, EdgeInput.Truncated {
    Bytes stem();

    static TypeInformation<EdgeInput> wireType() {
        return RecordType.of(EdgeInput.class, new EdgeInputWire());
    }

    /** Brings the notice at an offset of the topic of hidden values. Its stem only picks a key group. */
    record HiddenNotice(Bytes stem, long offset, Bytes notice) implements EdgeInput {}

    /** Its stem only picks a key group. */
    record Truncated(Bytes stem, Truncate truncate, boolean replayed) implements EdgeInput {}

    /** Says that a backfill brings no more from one of so many subtasks. Its stem only picks a key group. */
    record BackfillDone(Bytes stem, int subtask, int subtasks) implements EdgeInput {}
}
