package dev.podium.job.parse;

import dev.podium.job.codec.SharedState;
import dev.podium.job.route.Arrival;
import dev.podium.job.source.Backlog;
import dev.podium.job.source.Message;
import dev.podium.sink.Refusal;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.apache.flink.api.common.TaskInfo;
import org.apache.flink.runtime.state.StateInitializationContext;
import org.jspecify.annotations.Nullable;

/**
 * How far each partition has been read, and the arrival of each message.
 *
 * <p>An arrival's timestamp is the greatest of its partition so far. So arrivals follow the offsets within a partition,
 * whatever timestamps producers set, and follow the timestamps between partitions.
 *
 * <p>Any subtask may be given any partition, so each restores every mark. It stores those that it has moved, and the first
 * also stores the rest. Of two marks of one partition the later holds.
 */
final class Partitions {
    private static final Mark UNREAD = new Mark(Long.MIN_VALUE, 0);

    private final SharedState<Marks> state;
    private final Map<String, Mark> restored = new HashMap<>();
    private final Map<String, Partition> read = new HashMap<>();
    private @Nullable Partition last;

    /** The position is the offset after the last message. */
    private record Mark(long timestamp, long position) {
        Mark later(Mark other) {
            return position >= other.position ? this : other;
        }
    }

    private record Marks(Map<String, Mark> byPartition) {}

    private static final class Partition {
        private final String topic;
        private final int number;
        private long timestamp;
        private long position;
        private long unbrokenFrom;

        Partition(Message first, Mark mark) {
            this.topic = first.topic();
            this.number = first.partition();
            this.timestamp = mark.timestamp;
            this.position = mark.position;
            this.unbrokenFrom = mark.position;
        }
    }

    /** Forgets the topics that the job does not read. */
    Partitions(StateInitializationContext context, Predicate<String> isRead) throws Exception {
        this.state = new SharedState<>(context, "partitions", Marks.class);
        state.restored()
                .forEach(some -> some.byPartition.forEach((name, mark) -> restored.merge(name, mark, Mark::later)));
        restored.keySet().removeIf(name -> !isRead.test(Backlog.topic(name)));
    }

    /** Throws a {@link Refusal} for a message before the position: Kafka's consumer starts over on a log that has shrunk. */
    Arrival arrive(Message message) {
        if (!message.hasPartition()) {
            return new Arrival(message.timestamp(), message.offset());
        }
        if (last == null || last.number != message.partition() || !last.topic.equals(message.topic())) {
            last = read.computeIfAbsent(
                    Backlog.partition(message.topic(), message.partition()),
                    name -> new Partition(message, restored.getOrDefault(name, UNREAD)));
        }
        if (message.offset() < last.position) {
            throw new Refusal("The job has read up to offset " + last.position + ", but was given " + message.origin()
                    + ". The topic was made anew or has lost its end, and events would count twice. Start without the job's"
                    + " checkpoints, and with --replace, to count what the topic holds now.");
        }
        if (message.offset() > last.position) {
            last.unbrokenFrom = message.offset();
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

    /** Of the same partitions, the offset since which it has been given every one. */
    Map<String, Long> unbrokenFrom() {
        return read.entrySet().stream()
                .collect(Collectors.toMap(Map.Entry::getKey, entry -> entry.getValue().unbrokenFrom));
    }

    void snapshot(TaskInfo task) throws Exception {
        Map<String, Mark> marks = new HashMap<>(SharedState.isFirst(task) ? restored : Map.of());
        read.forEach((name, partition) -> marks.put(name, new Mark(partition.timestamp, partition.position)));
        state.store(new Marks(marks));
    }
}
