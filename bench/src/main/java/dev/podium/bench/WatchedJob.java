package dev.podium.bench;

import static java.util.Objects.requireNonNull;

import dev.podium.cli.runtime.LocalFlink;
import dev.podium.cli.runtime.LocalJob;
import dev.podium.cli.runtime.Scratch;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.lang.management.MemoryType;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.runtime.checkpoint.CheckpointStatsSnapshot;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;

/** A job on a cluster of its own, set up as {@code podium run} and {@code podium up} set it up. */
final class WatchedJob implements AutoCloseable {
    private static final long STEP_MILLIS = 20;

    private final Scratch scratch = Scratch.temporary();
    private final LocalFlink flink;
    private final LocalJob job;
    private long cacheBytes;
    private long heapBytes;

    /** Returns once every task runs. */
    WatchedJob(Map<String, String> settings, Consumer<StreamExecutionEnvironment> drawing) throws Exception {
        Configuration watched = Configuration.fromMap(Map.of(
                "restart-strategy.type", "none",
                "web.checkpoints.history", "1000",
                "metrics.reporter.cache.factory.class", CacheGauges.class.getName()));
        flink = LocalFlink.start(scratch.path(), watched, Configuration.fromMap(settings));
        job = flink.submit("bench", drawing);
        while (!job.hasFinished() && !job.allTasksRun()) {
            Thread.sleep(STEP_MILLIS);
        }
    }

    /** Watches for a moment. Returns whether the job still runs, and throws if it has failed. */
    boolean step() throws InterruptedException, ExecutionException {
        Thread.sleep(STEP_MILLIS);
        cacheBytes = Math.max(cacheBytes, CacheGauges.bytes());
        heapBytes = Math.max(heapBytes, heapAfterCollection());
        return !job.hasFinished();
    }

    Vitals vitals() throws InterruptedException, ExecutionException {
        CheckpointStatsSnapshot stats = requireNonNull(job.graph().getCheckpointStatsSnapshot());
        List<Vitals.Checkpoint> completed = stats.getHistory().getCheckpoints().stream()
                .filter(one -> one.getStatus().isCompleted())
                .map(one -> new Vitals.Checkpoint(
                        one.getTriggerTimestamp(), one.getLatestAckTimestamp(), one.getStateSize()))
                .sorted(Comparator.comparingLong(Vitals.Checkpoint::start))
                .toList();
        // The count of failures would include attempts that came before the tasks had started.
        long failed = stats.getHistory().getCheckpoints().stream()
                .filter(one -> one.getStatus().isFailed())
                .count();
        return new Vitals(completed, failed, cacheBytes, heapBytes);
    }

    /** Only collections empty the young generation's eden, and only they fill the other pools. */
    private static long heapAfterCollection() {
        return ManagementFactory.getMemoryPoolMXBeans().stream()
                .filter(pool ->
                        pool.getType() == MemoryType.HEAP && !pool.getName().contains("Eden"))
                .mapToLong(pool -> pool.getUsage().getUsed())
                .sum();
    }

    @Override
    public void close() throws IOException, ExecutionException, TimeoutException {
        flink.close();
        scratch.close();
    }
}
