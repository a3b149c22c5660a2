package dev.podium.job.rows;

import static java.util.Objects.requireNonNull;

import dev.podium.job.codec.SharedState;
import dev.podium.job.internals.KeyedState;
import dev.podium.job.manifest.Manifest;
import dev.podium.job.plan.Run;
import dev.podium.sink.catalog.Lineage;
import dev.podium.sink.lease.Claimant;
import dev.podium.sink.lease.Lease;
import dev.podium.sink.link.RedisTarget;
import java.util.Map;
import java.util.function.Consumer;
import org.apache.flink.api.common.functions.RuntimeContext;
import org.apache.flink.runtime.state.StateInitializationContext;
import org.jspecify.annotations.Nullable;

/** What an attempt of a subtask may claim in Redis, and the state by which its run remembers whom it has replaced. */
final class Leases {
    private final RuntimeContext task;
    private final SharedState<Stored> state;
    private final String submission;
    private @Nullable Lease lease;

    /** {@code submission} is that of the job that stored it. */
    private record Stored(
            Map<String, Lineage> lineages, @Nullable String submission) {}

    Leases(StateInitializationContext context, RuntimeContext task, String submission) throws Exception {
        this.task = task;
        this.submission = submission;
        this.state = new SharedState<>(context, "lineage", Stored.class);
    }

    Lease acquire(Run run, Manifest manifest, boolean stateless, KeyedState keyed, Consumer<Throwable> fail)
            throws InterruptedException {
        // A JobManager that takes a job over counts its attempts from 0 again.
        boolean restarted = task.getTaskInfo().getAttemptNumber() > 0
                || state.restored().stream().anyMatch(stored -> submission.equals(stored.submission));
        // A restart must not take back what has passed to another run since --replace was given.
        boolean replace = run.redis().replace() && (stateless || !restarted);
        // After a restart, rows without an owner may be the last attempt's own, written as Redis lost the catalog.
        boolean fresh = stateless && !restarted;
        lease = Lease.acquire(
                new RedisTarget(run.redis().uri(), run.redis().job(), replace),
                manifest.catalog(run),
                new Claimant(
                        task.getJobInfo().getJobId().toHexString(),
                        keyed.firstKeyGroup(),
                        keyed.lastKeyGroup(),
                        fresh,
                        state.restored().stream()
                                .findFirst()
                                .map(Stored::lineages)
                                .orElse(Map.of())),
                fail);
        return lease;
    }

    void snapshot() throws Exception {
        state.storeOnce(task.getTaskInfo(), new Stored(requireNonNull(lease).lineages(), submission));
    }
}
