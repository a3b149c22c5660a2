package dev.podium.bench.rig;

import dev.podium.job.options.CommandFailure;
import dev.podium.job.source.Input;
import io.lettuce.core.RedisClient;
import io.lettuce.core.api.sync.RedisCommands;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeoutException;

/** A Flink contender on Kafka, in a cluster of its own. */
final class ConsumingJob implements KafkaContender.Running {
    /** A window's expiry may be applied a slice at a time, so one checkpoint without a write proves too little. */
    private static final int QUIET_CHECKPOINTS = 3;

    private final String redisUri;
    private final BenchCluster rig;
    private final WatchedJob job;

    ConsumingJob(Contender contender, InputTopic topic, String redisUri, Map<String, String> settings)
            throws Exception {
        this.redisUri = redisUri;
        Input input = GatedInput.of(topic, contender.declarations());
        rig = new BenchCluster(settings);
        job = rig.submit(env -> contender.draw(env, input, redisUri));
    }

    @Override
    public void step() throws InterruptedException, ExecutionException {
        if (!job.step()) {
            throw CommandFailure.failed("The job ended, although its topic has no end.");
        }
    }

    @Override
    public void settle() throws InterruptedException, ExecutionException {
        try (RedisClient client = RedisClient.create(redisUri)) {
            RedisCommands<String, String> redis = client.connect().sync();
            int quiet = 0;
            while (quiet < QUIET_CHECKPOINTS) {
                List<String> before = FileRunResult.writes(redis);
                step();
                job.checkpoint();
                quiet = FileRunResult.writes(redis).equals(before) ? quiet + 1 : 0;
            }
        }
    }

    @Override
    public JobHealth vitals() throws InterruptedException, ExecutionException {
        return job.vitals();
    }

    @Override
    public void close() throws IOException, ExecutionException, TimeoutException {
        job.close();
        rig.close();
    }
}
