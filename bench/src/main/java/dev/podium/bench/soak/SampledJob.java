package dev.podium.bench.soak;

import static java.nio.file.StandardOpenOption.APPEND;

import dev.podium.bench.rig.BenchCluster;
import dev.podium.bench.rig.ForkedTask;
import dev.podium.bench.rig.WatchedJob;
import dev.podium.core.Json;
import dev.podium.job.Pipeline;
import dev.podium.job.options.KafkaOptions;
import dev.podium.job.plan.Clock;
import dev.podium.job.plan.Consent;
import dev.podium.job.plan.Run;
import dev.podium.job.source.Input;
import dev.podium.job.source.KafkaInput;
import dev.podium.kafka.Topics;
import dev.podium.sink.link.RedisTarget;
import io.lettuce.core.RedisClient;
import io.lettuce.core.api.sync.RedisCommands;
import java.io.File;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.lang.management.MemoryUsage;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.Map;
import java.util.concurrent.FutureTask;
import java.util.concurrent.ThreadLocalRandom;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The job, which appends a line of JSON to a file with each sample of itself. It never restarts, and needs Linux. */
record SampledJob(String kafka, String redisUri, String checkpoints, String samples, Duration interval)
        implements ForkedTask.Task<Boolean> {
    static final String RUN = "soak";

    /** All of the heap is then resident from the start, so the rest of the resident set is native memory. */
    static final String JVM_OPTION = "-XX:+AlwaysPreTouch";

    @Override
    public Boolean call() throws Exception {
        Input input = KafkaInput.prepare(
                KafkaOptions.plain(kafka),
                SoakRankings.DECLARATIONS,
                new Topics(Topics.DEFAULT_PREFIX),
                RUN,
                "earliest");
        Run run = new Run(
                RUN,
                SoakRankings.DECLARATIONS,
                Clock.WALL,
                new RedisTarget(redisUri, RUN, false),
                Consent.NONE,
                Duration.ofSeconds(1));
        Map<String, String> settings = Map.of(
                "execution.checkpointing.dir",
                "file://" + checkpoints,
                "execution.checkpointing.interval",
                "3s",
                "web.checkpoints.history",
                "10",
                // RocksDB keeps the blocks of deleted files until its cache is full, which takes the usual one hours.
                "state.backend.rocksdb.memory.managed",
                "false",
                "state.backend.rocksdb.block.cache-size",
                "1mb",
                // The same goes for the job's own cache, which would take in one member after another.
                "podium.cache.size",
                "4mb");
        FutureTask<Integer> dismissal = new FutureTask<>(System.in::read);
        new Thread(dismissal, "dismissal").start();
        try (RedisClient client = RedisClient.create(redisUri);
                BenchCluster rig = new BenchCluster(settings);
                WatchedJob job = rig.submit(env -> Pipeline.draw(env, input, run))) {
            RedisCommands<String, String> redis = client.connect().sync();
            for (long due = System.nanoTime(); !dismissal.isDone() && job.step(); Thread.sleep(200)) {
                if (System.nanoTime() - due >= 0) {
                    // At uneven times, which cannot keep step with the compactions.
                    due += interval.toNanos() / 2 + ThreadLocalRandom.current().nextLong(interval.toNanos());
                    Files.writeString(
                            Path.of(samples), Json.write(sample(job.vitals().stateBytes(), redis)) + "\n", APPEND);
                }
            }
            return true;
        }
    }

    private Map<Gauge, Long> sample(long stateBytes, RedisCommands<String, String> redis) throws IOException {
        System.gc();
        MemoryUsage heap = ManagementFactory.getMemoryMXBean().getHeapMemoryUsage();
        String process = Files.readString(Path.of("/proc/self/status"));
        String server = redis.info();
        Map<Gauge, Long> sample = new EnumMap<>(Gauge.class);
        sample.put(Gauge.STATE, stateBytes / 1024);
        sample.put(Gauge.CHECKPOINT_FILES, files(new File(checkpoints)));
        sample.put(Gauge.HEAP, heap.getUsed() / 1024);
        sample.put(Gauge.NATIVE, number(process, "VmRSS") - ForkedTask.HEAP_MEBIBYTES * 1024L);
        sample.put(Gauge.THREADS, number(process, "Threads"));
        try (Stream<Path> descriptors = Files.list(Path.of("/proc/self/fd"))) {
            for (Path descriptor : descriptors.toList()) {
                try {
                    boolean socket =
                            Files.readSymbolicLink(descriptor).toString().startsWith("socket:");
                    sample.merge(socket ? Gauge.SOCKETS : Gauge.OPEN_FILES, 1L, Long::sum);
                } catch (NoSuchFileException closedMeanwhile) {
                    // It is not open, then.
                }
            }
        }
        sample.put(Gauge.REDIS_CLIENTS, number(server, "connected_clients"));
        sample.put(Gauge.REDIS_MEMORY, number(server, "used_memory") / 1024);
        sample.put(Gauge.REDIS_KEYS, redis.dbsize());
        return sample;
    }

    /** Unlike {@link Files#walk}, this does not mind that Flink deletes some meanwhile. */
    private static long files(File path) {
        File[] inside = path.listFiles();
        return inside == null
                ? 1
                : Arrays.stream(inside).mapToLong(SampledJob::files).sum();
    }

    private static long number(String lines, String name) {
        return Long.parseLong(Pattern.compile("(?m)^" + name + ":\\s*(\\d+)")
                .matcher(lines)
                .results()
                .findFirst()
                .orElseThrow()
                .group(1));
    }
}
