package dev.podium.job.parse;

import dev.podium.job.codec.SharedState;
import dev.podium.job.route.Arrival;
import dev.podium.job.source.Backlog;
import dev.podium.job.source.Message;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.Collectors;
import org.apache.flink.runtime.state.StateInitializationContext;
import org.jspecify.annotations.Nullable;

/**
 * How far each partition has been read, and the arrival of each message.
 *
 * <p>An arrival's timestamp is the greatest of its partition so far. So arrivals follow the offsets within a partition,
 * whatever timestamps producers set, and follow the timestamps between partitions.
 */
final class Partitions {
    private final SharedState<Timestamps> state;
    private final Map<String, Long> restored = new HashMap<>();
    private final Map<String, Partition> read = new HashMap<>();
    private @Nullable Partition last;

    private record Timestamps(Map<String, Long> greatest) {}

    private static final class Partition {
        private final String topic;
        private final int number;
        private long timestamp;
        private long position;

        Partition(Message first, long timestamp) {
            this.topic = first.topic();
            this.number = first.partition();
            this.timestamp = timestamp;
        }
    }

    Partitions(StateInitializationContext context) throws Exception {
        this.state = new SharedState<>(context, "partition-timestamps", Timestamps.class);
        state.restored()
                .forEach(
                        some -> some.greatest.forEach((name, timestamp) -> restored.merge(name, timestamp, Math::max)));
    }

    Arrival arrive(Message message) {
        if (last == null || last.number != message.partition() || !last.topic.equals(message.topic())) {
            last = read.computeIfAbsent(
                    Backlog.partition(message.topic(), message.partition()),
                    name -> new Partition(message, restored.getOrDefault(name, Long.MIN_VALUE)));
        }
        last.timestamp = Math.max(last.timestamp, message.timestamp());
        last.position = message.offset() + 1;
        return new Arrival(last.timestamp, message.offset());
    }

    /** The offset after the last message of each partition that this subtask has read since it started. */
    Map<String, Long> positions() {
        return read.entrySet().stream()
                .collect(Collectors.toMap(Map.Entry::getKey, entry -> entry.getValue().position));
    }

    void snapshot() throws Exception {
        Map<String, Long> greatest = new HashMap<>(restored);
        read.forEach((name, partition) -> greatest.put(name, partition.timestamp));
        state.store(new Timestamps(greatest));
    }
}
