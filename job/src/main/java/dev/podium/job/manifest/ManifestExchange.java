package dev.podium.job.manifest;

import dev.podium.job.coverage.ReadSoFar;
import dev.podium.job.internals.JobValue;
import java.io.IOException;
import java.io.Serializable;
import org.apache.flink.api.common.functions.RuntimeContext;
import org.jspecify.annotations.Nullable;

/**
 * How all stages come to one manifest. Only the rows stage has the last one in its state, so its first subtask decides.
 * The first decision stands through restarts, since it depends on nothing that changes while the job runs.
 */
public interface ManifestExchange extends Serializable {
    /** Keeps the decision in the JobManager. Several sets of stages in one job differ in their prefix. */
    static ManifestExchange acrossTasks(String prefix) {
        return new JobManagerExchange(
                new JobValue<>(prefix + "podium-manifest", Manifest.class),
                new JobValue<>(prefix + "podium-read-so-far", ReadSoFar.class));
    }

    /** Tells the subtask that decides what the stage that records progress has restored. */
    void offer(RuntimeContext task, ReadSoFar read) throws IOException;

    ReadSoFar awaitReadSoFar(RuntimeContext task) throws IOException, InterruptedException;

    /** Has no effect if there is a decision already. */
    void propose(RuntimeContext task, Manifest manifest) throws IOException;

    /** Null until there is a decision. */
    @Nullable
    Manifest decided(RuntimeContext task) throws IOException;

    Manifest await(RuntimeContext task) throws IOException, InterruptedException;
}
