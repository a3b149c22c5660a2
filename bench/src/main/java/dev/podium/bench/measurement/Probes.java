package dev.podium.bench.measurement;

import dev.podium.bench.workload.Order;
import dev.podium.bench.workload.Workload;
import dev.podium.job.options.CommandFailure;
import io.lettuce.core.RedisFuture;
import io.lettuce.core.api.async.RedisAsyncCommands;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.HdrHistogram.Histogram;
import org.HdrHistogram.SynchronizedHistogram;

/** Asks Redis every few milliseconds for the rows of acknowledged events, and records in microseconds when each appears. */
final class Probes implements AutoCloseable {
    private static final long POLL_MILLIS = 4;

    /** While the job stalls, asking for every waiting row would load Redis; the oldest come first. */
    private static final int MOST_ASKED = 200;

    private final RedisAsyncCommands<String, String> redis;
    private final Queue<Probe> waiting = new ConcurrentLinkedQueue<>();
    private final Histogram sinceAcknowledged = new SynchronizedHistogram(TimeUnit.HOURS.toMicros(1), 3);
    private final Histogram sinceDue = new SynchronizedHistogram(TimeUnit.HOURS.toMicros(1), 3);
    private final ScheduledExecutorService poller = Executors.newSingleThreadScheduledExecutor();
    private final Future<?> polling;
    private final String split;

    private record Probe(Order order, long dueNanos, long acknowledgedNanos) {}

    Probes(RedisAsyncCommands<String, String> redis) {
        this(redis, "");
    }

    /** The split follows the user in each probe's key. */
    Probes(RedisAsyncCommands<String, String> redis, String split) {
        this.split = split;
        this.redis = redis;
        this.polling = poller.scheduleWithFixedDelay(this::poll, POLL_MILLIS, POLL_MILLIS, TimeUnit.MILLISECONDS);
    }

    /** To be called as Kafka acknowledges the order. */
    void follow(Order order, long dueNanos) {
        waiting.add(new Probe(order, dueNanos, System.nanoTime()));
    }

    long found() {
        if (polling.isDone()) {
            throw CommandFailure.failed("Redis stopped answering the probes.");
        }
        return sinceDue.getTotalCount();
    }

    Histogram sinceAcknowledged() {
        return sinceAcknowledged;
    }

    /** Includes any wait for the producer and the broker. */
    Histogram sinceDue() {
        return sinceDue;
    }

    private void poll() {
        Map<Probe, RedisFuture<Double>> scores = new LinkedHashMap<>();
        waiting.stream()
                .limit(MOST_ASKED)
                .forEach(probe -> scores.put(
                        probe,
                        redis.zscore(Workload.W2.ranking().key(probe.order.user() + split), probe.order.item())));
        scores.forEach((probe, score) -> {
            if (score.toCompletableFuture().join() != null) {
                long now = System.nanoTime();
                waiting.remove(probe);
                sinceAcknowledged.recordValue((now - probe.acknowledgedNanos) / 1000);
                sinceDue.recordValue((now - probe.dueNanos) / 1000);
            }
        });
    }

    @Override
    public void close() {
        poller.shutdownNow();
    }
}
