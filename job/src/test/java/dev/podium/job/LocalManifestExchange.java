package dev.podium.job;

import static java.util.Objects.requireNonNull;

import dev.podium.job.coverage.ReadSoFar;
import dev.podium.job.manifest.Manifest;
import dev.podium.job.manifest.ManifestExchange;
import org.apache.flink.api.common.functions.RuntimeContext;

/** For operators in harnesses, which have no JobManager. The keyed stage must be opened first. */
public final class LocalManifestExchange implements ManifestExchange {
    private static final long serialVersionUID = 1L;

    private transient Manifest decided;

    @Override
    public void propose(RuntimeContext task, Manifest manifest) {
        decided = manifest;
    }

    @Override
    public Manifest decided(RuntimeContext task) {
        return decided;
    }

    @Override
    public Manifest await(RuntimeContext task) {
        return requireNonNull(decided);
    }

    @Override
    public void offer(RuntimeContext task, ReadSoFar read) {
        throw new UnsupportedOperationException("no harness records progress");
    }

    @Override
    public ReadSoFar awaitReadSoFar(RuntimeContext task) {
        return ReadSoFar.NOTHING;
    }
}
