package dev.podium.job.shuffle;

import dev.podium.job.codec.Bytes;
import dev.podium.job.internals.Emitter;
import dev.podium.job.internals.KeyGroups;
import java.util.List;
import org.apache.flink.util.OutputTag;

/** Where a stage's deltas go: to the rows stage, or first to the lookup stage. */
public final class DeltaOutputs {
    public static final OutputTag<RowInput> LOOKUPS = new OutputTag<>("lookups", RowInput.type());

    final DeltaBatcher rows;
    final DeltaBatcher lookups;
    private final Emitter<RowInput> stage;

    /** {@code keys} has one for each subtask of the stages that follow. */
    public DeltaOutputs(Emitter<RowInput> stage, KeyGroups keyGroups, List<Bytes> keys) {
        this.stage = stage;
        this.rows = new DeltaBatcher(stage::emit, keyGroups, keys);
        this.lookups = new DeltaBatcher(this::toLookups, keyGroups, keys);
    }

    void toLookups(RowInput input) {
        stage.emit(LOOKUPS, input);
    }

    /** Must precede each barrier. */
    public void flush() {
        rows.flush();
        lookups.flush();
    }
}
