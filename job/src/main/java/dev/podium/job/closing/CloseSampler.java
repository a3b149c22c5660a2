package dev.podium.job.closing;

import dev.podium.core.window.Closing;
import dev.podium.job.source.InputOffsets;
import dev.podium.sink.link.Worker;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import org.apache.kafka.common.KafkaException;
import org.jspecify.annotations.Nullable;

/** Asks Kafka for the partitions' ends at the start, and right after each close. What lies beyond them came later, whatever its timestamp says. */
final class CloseSampler implements AutoCloseable {
    /** It also follows a clock that is set forward. */
    private static final long LONGEST_SLEEP_MILLIS = 500;

    private final Queue<Sample> samples = new ConcurrentLinkedQueue<>();
    private final Worker worker;

    /** The instant is from before the ends were asked for. */
    record Sample(long instant, Map<String, Long> ends) {}

    CloseSampler(
            InputOffsets.Opener topics, List<Closing> closings, LongSupplier wallTime, Consumer<Throwable> onFailure) {
        this.worker = new Worker("podium-closes", onFailure, () -> {
            try (InputOffsets offsets = topics.open()) {
                for (long due = Long.MIN_VALUE; ; ) {
                    long now = wallTime.getAsLong();
                    if (now < due) {
                        Thread.sleep(Math.min(due - now, LONGEST_SLEEP_MILLIS));
                    } else if (sample(offsets, now)) {
                        due = closings.stream()
                                .mapToLong(closing -> closing.nextClose(now))
                                .min()
                                .orElseThrow();
                    } else {
                        Thread.sleep(LONGEST_SLEEP_MILLIS);
                    }
                }
            }
        });
    }

    private boolean sample(InputOffsets offsets, long now) {
        try {
            return samples.add(new Sample(now, offsets.ends()));
        } catch (KafkaException down) {
            // Nothing becomes final meanwhile, and the stage that records progress says why.
            return false;
        }
    }

    @Nullable
    Sample poll() {
        return samples.poll();
    }

    @Override
    public void close() {
        worker.close();
    }
}
