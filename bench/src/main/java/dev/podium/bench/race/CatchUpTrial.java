package dev.podium.bench.race;

import dev.podium.bench.rig.EventGate;
import dev.podium.bench.rig.FileRunResult;
import dev.podium.bench.rig.ForkedTask;
import dev.podium.bench.rig.InputTopic;
import dev.podium.bench.rig.KafkaContender;
import dev.podium.bench.rig.Stopwatch;
import io.lettuce.core.RedisClient;
import io.lettuce.core.api.sync.RedisCommands;
import java.io.Serializable;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.FutureTask;
import org.jspecify.annotations.Nullable;

/**
 * One contender's run, in a cold JVM, on a topic of one partition that is already full. It is timed from its first event to
 * the last write that Redis answers.
 *
 * @param leading how many records come before the events, and are not timed
 * @param cap after which it gets no more events, and finishes those that it has; null to wait for all
 */
record CatchUpTrial(
        KafkaContender contender,
        InputTopic topic,
        String redisUri,
        Map<String, String> settings,
        long leading,
        long events,
        @Nullable Duration cap)
        implements ForkedTask.Task<CatchUpTrial.Outcome> {
    private static final long POLL_MILLIS = 50;

    /** Redis shows the first so many events. */
    record Outcome(long events, FileRunResult lap) implements Serializable {}

    @Override
    public Outcome call() throws Exception {
        EventGate gate = EventGate.reset(1).get(0);
        try (RedisClient client = RedisClient.create(redisUri);
                KafkaContender.Running running = contender.consume(topic, redisUri, settings)) {
            try {
                return time(gate, running, client.connect().sync());
            } finally {
                gate.close();
            }
        }
    }

    private Outcome time(EventGate gate, KafkaContender.Running running, RedisCommands<String, String> redis)
            throws Exception {
        gate.allow(leading + 1);
        while (gate.passed() <= leading) {
            running.step();
        }
        double cpuBefore = FileRunResult.cpuSecondsSoFar();
        Stopwatch stopwatch = Stopwatch.reset();
        stopwatch.start();
        gate.allow(leading + events);
        while (gate.passed() < leading + events && (cap == null || stopwatch.seconds() < cap.toSeconds())) {
            running.step();
        }
        gate.close();

        FutureTask<Boolean> settling = new FutureTask<>(() -> {
            running.settle();
            return true;
        });
        new Thread(settling, "settling").start();
        List<String> writes = List.of();
        boolean settled = false;
        while (!settled) {
            settled = settling.isDone();
            List<String> before = writes;
            writes = FileRunResult.writes(redis);
            if (!writes.equals(before)) {
                stopwatch.mark();
            }
            Thread.sleep(POLL_MILLIS);
        }
        settling.get();
        double cpu = FileRunResult.cpuSecondsSoFar() - cpuBefore;
        return new Outcome(
                gate.passed() - leading,
                new FileRunResult(stopwatch.secondsToMark(), stopwatch.seconds(), cpu, null, running.vitals()));
    }
}
