package dev.podium.job.manifest;

import dev.podium.job.coverage.ReadSoFar;
import dev.podium.job.internals.JobValue;
import java.io.IOException;
import org.apache.flink.api.common.functions.RuntimeContext;
import org.jspecify.annotations.Nullable;

/** An exchange that the JobManager keeps. */
record JobManagerExchange(JobValue<Manifest> value, JobValue<ReadSoFar> restored) implements ManifestExchange {
    @Override
    public void propose(RuntimeContext task, Manifest manifest) throws IOException {
        value.offer(task, manifest);
    }

    @Override
    public @Nullable Manifest decided(RuntimeContext task) throws IOException {
        return value.peek(task);
    }

    @Override
    public Manifest await(RuntimeContext task) throws IOException, InterruptedException {
        return value.await(task);
    }

    @Override
    public void offer(RuntimeContext task, ReadSoFar read) throws IOException {
        restored.offer(task, read);
    }

    @Override
    public ReadSoFar awaitReadSoFar(RuntimeContext task) throws IOException, InterruptedException {
        return restored.await(task);
    }
}
