package dev.podium.job.internals;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import dev.podium.core.Text;
import dev.podium.sink.link.Refusal;
import java.io.DataInputStream;
import java.io.IOException;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.StateRecoveryOptions;
import org.apache.flink.runtime.checkpoint.Checkpoints;
import org.apache.flink.runtime.checkpoint.OperatorState;
import org.apache.flink.runtime.checkpoint.OperatorSubtaskState;
import org.apache.flink.runtime.state.CompletedCheckpointStorageLocation;
import org.apache.flink.runtime.state.filesystem.AbstractFsCheckpointStorageAccess;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.graph.StreamNode;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Decides on the state of a savepoint that finds no operator. A stage goes with the declarations that called for it, and no other state
 * may be dropped. Flink can only drop all such state or none, so this looks into the savepoint first.
 */
public final class UnclaimedState {
    private static final Logger LOG = LoggerFactory.getLogger(UnclaimedState.class);

    private UnclaimedState() {}

    /**
     * For an environment that has the whole job. Throws a {@link Refusal} if state would be lost.
     *
     * @param droppable picks the uids whose state may go
     */
    public static void check(StreamExecutionEnvironment env, Predicate<String> droppable) {
        String savepoint = env.getConfiguration().get(StateRecoveryOptions.SAVEPOINT_PATH);
        if (savepoint == null) {
            return;
        }
        Collection<OperatorState> stored;
        try {
            stored = read(savepoint);
        } catch (IOException | RuntimeException unreadable) {
            // The JobManager may reach it, or may not need it. It refuses all such state unless the user has said
            // otherwise.
            LOG.info(
                    "Leaving {} to the JobManager, since it cannot be read from here: {}",
                    savepoint,
                    unreadable.toString());
            return;
        }
        Set<String> claimed = env.getStreamGraph(false).getStreamNodes().stream()
                .map(StreamNode::getTransformationUID)
                .filter(Objects::nonNull)
                .collect(toSet());
        List<String> lost = stored.stream()
                .filter(UnclaimedState::holdsAny)
                .map(state ->
                        state.getOperatorUid().orElse(state.getOperatorID().toHexString()))
                .filter(uid -> !claimed.contains(uid) && !droppable.test(uid))
                .sorted()
                .toList();
        if (!lost.isEmpty()) {
            throw new Refusal(savepoint + " holds state that this job has no stage for, and would lose: "
                    + lost.stream().map(Text::quoted).collect(joining(", "))
                    + ". It is of another job, or of a later release. Resume from this job's own, or upgrade Podium.");
        }
        env.configure(new Configuration().set(StateRecoveryOptions.SAVEPOINT_IGNORE_UNCLAIMED_STATE, true));
    }

    private static Collection<OperatorState> read(String savepoint) throws IOException {
        CompletedCheckpointStorageLocation place =
                AbstractFsCheckpointStorageAccess.resolveCheckpointPointer(savepoint);
        try (DataInputStream metadata =
                new DataInputStream(place.getMetadataHandle().openInputStream())) {
            return Checkpoints.loadCheckpointMetadata(
                            metadata, UnclaimedState.class.getClassLoader(), place.getExternalPointer())
                    .getOperatorStates();
        }
    }

    private static boolean holdsAny(OperatorState state) {
        return state.getCoordinatorState() != null
                || state.getStates().stream().anyMatch(OperatorSubtaskState::hasState);
    }
}
