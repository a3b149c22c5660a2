package dev.podium.flink;

import dev.podium.sink.link.Refusal;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.flink.api.common.RuntimeExecutionMode;
import org.apache.flink.configuration.CheckpointingOptions;
import org.apache.flink.configuration.ConfigOption;
import org.apache.flink.configuration.ExecutionOptions;
import org.apache.flink.configuration.ReadableConfig;
import org.apache.flink.configuration.StateBackendOptions;
import org.apache.flink.configuration.StateChangelogOptions;
import org.apache.flink.core.execution.CheckpointingMode;
import org.apache.flink.state.rocksdb.EmbeddedRocksDBStateBackend.PriorityQueueStateType;
import org.apache.flink.state.rocksdb.RocksDBOptions;

/** The settings of a user's job that results depend on. */
final class Settings {
    private Settings() {}

    /** Names all that must change, if any must. */
    static Optional<String> refusal(ReadableConfig job) {
        List<String> changes = new ArrayList<>();
        if (job.getOptional(CheckpointingOptions.CHECKPOINTING_INTERVAL).isEmpty()) {
            changes.add(CheckpointingOptions.CHECKPOINTING_INTERVAL.key() + " to a time such as 10s");
        }
        need(job, ExecutionOptions.RUNTIME_MODE, RuntimeExecutionMode.STREAMING, changes);
        need(job, StateBackendOptions.STATE_BACKEND, "rocksdb", changes);
        need(job, RocksDBOptions.TIMER_SERVICE_FACTORY, PriorityQueueStateType.ROCKSDB, changes);
        need(job, StateChangelogOptions.ENABLE_STATE_CHANGE_LOG, false, changes);
        need(job, CheckpointingOptions.CHECKPOINTING_CONSISTENCY_MODE, CheckpointingMode.EXACTLY_ONCE, changes);
        need(job, CheckpointingOptions.ENABLE_UNALIGNED, false, changes);
        need(job, CheckpointingOptions.ENABLE_CHECKPOINTS_AFTER_TASKS_FINISH, true, changes);
        return changes.isEmpty()
                ? Optional.empty()
                : Optional.of("Podium's results would not hold under this job's settings. Set "
                        + String.join(", ", changes) + ".");
    }

    /** Fails the job for good, where any other exception would restart it. */
    static void checkRunning(ReadableConfig job) {
        refusal(job).ifPresent(reason -> {
            throw new Refusal(reason);
        });
    }

    private static <T> void need(ReadableConfig job, ConfigOption<T> option, T value, List<String> changes) {
        if (!value.toString().equalsIgnoreCase(String.valueOf(job.get(option)))) {
            changes.add(option.key() + " to " + value);
        }
    }
}
