package dev.podium.job.parse;

import dev.podium.events.Edge;
import dev.podium.job.codec.SharedState;
import dev.podium.job.coverage.Bookmark;
import dev.podium.job.coverage.KnownLogs;
import dev.podium.job.progress.SubtaskReport;
import dev.podium.job.shuffle.Arrival;
import dev.podium.job.source.InputOffsets;
import dev.podium.job.source.Message;
import dev.podium.job.source.Rewind;
import dev.podium.job.source.TopicPast;
import dev.podium.sink.link.Refusal;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Stream;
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
final class PartitionPositions {
    /** A younger record has not been compacted, so a hole before it is a transaction's marker. */
    private static final long CLEANING_MILLIS = 2000;

    private static final Position UNREAD = new Position(Long.MIN_VALUE, 0);

    private final SharedState<Positions> state;
    private final Map<String, Position> restored = new HashMap<>();
    private final Map<String, Partition> read = new HashMap<>();
    private final Predicate<String> hasEvents;
    private int rewinds;
    private @Nullable Partition last;

    /** The position is the offset after the last message. */
    private record Position(long timestamp, long position) {
        Position later(Position other) {
            return position >= other.position ? this : other;
        }
    }

    private record Positions(Map<String, Position> byPartition, int rewinds) {}

    private static final class Partition {
        private final String topic;
        private final int number;
        private long timestamp;
        private long position;
        private long unbrokenFrom;
        private Message latest;
        private final long[] eventTimes = new long[TopicPast.SAMPLE];
        private long timed;
        private boolean afterAHole;
        private long orphanedAt = Long.MIN_VALUE;

        Partition(Message first, Position mark) {
            this.topic = first.topic();
            this.number = first.partition();
            this.timestamp = mark.timestamp;
            this.position = mark.position;
            this.unbrokenFrom = mark.position;
            this.latest = first;
        }

        SubtaskReport.Stretch stretch() {
            long[] times = Arrays.copyOf(eventTimes, (int) Math.min(timed, eventTimes.length));
            Arrays.sort(times);
            return new SubtaskReport.Stretch(
                    unbrokenFrom,
                    Bookmark.of(latest, timestamp, times.length == 0 ? null : times[times.length / 2]),
                    orphanedAt);
        }
    }

    /** Forgets the topics that the job does not read: those that have neither events nor Podium's own messages. */
    PartitionPositions(StateInitializationContext context, Predicate<String> hasEvents, Predicate<String> isOwn)
            throws Exception {
        this.hasEvents = hasEvents;
        this.state = new SharedState<>(context, "partitions", Positions.class);
        state.restored()
                .forEach(some -> some.byPartition.forEach((name, mark) -> restored.merge(name, mark, Position::later)));
        restored.keySet().removeIf(name -> !hasEvents.or(isOwn).test(InputOffsets.topic(name)));
        this.rewinds =
                state.restored().stream().mapToInt(Positions::rewinds).max().orElse(0);
    }

    /** What a partition's new log brings arrives after all of its old one. */
    void rewind(Rewind rewind) {
        rewind.after(rewinds)
                .forEach((name, offset) ->
                        restored.computeIfPresent(name, (same, mark) -> new Position(mark.timestamp + 1, offset)));
        rewinds = rewind.number();
    }

    /** Throws a {@link Refusal} for a message before the position: Kafka's consumer starts over on a log that has shrunk. */
    Arrival arrive(Message message) {
        if (!message.hasPartition()) {
            return new Arrival(message.timestamp(), message.offset());
        }
        if (last == null || last.number != message.partition() || !last.topic.equals(message.topic())) {
            last = read.computeIfAbsent(
                    InputOffsets.partition(message.topic(), message.partition()),
                    name -> new Partition(message, restored.getOrDefault(name, UNREAD)));
        }
        if (message.offset() < last.position && hasEvents.test(message.topic())) {
            throw new Refusal(KnownLogs.refusal(
                    Stream.of("The job has read up to offset " + last.position + ", but was given " + message.origin()
                            + ". The topic was made anew or has lost its end, and events could count twice.")));
        }
        last.afterAHole = message.offset() > last.position;
        if (last.afterAHole) {
            last.unbrokenFrom = message.offset();
        }
        last.timestamp = Math.max(last.timestamp, message.timestamp());
        last.position = message.offset() + 1;
        last.latest = message;
        return new Arrival(last.timestamp, message.offset());
    }

    /** Tells the time of an event in the message that has just arrived. */
    void date(long eventTime) {
        if (last != null && eventTime != Edge.NO_TIME) {
            last.eventTimes[(int) (last.timed++ % last.eventTimes.length)] = eventTime;
        }
    }

    /** Tells that the message that has just arrived is a tombstone that names no edge. After a hole, compaction may have kept it in place of a delete. */
    void noteNameless(Message tombstone, long wallTime) {
        if (last != null && last.afterAHole && wallTime - tombstone.timestamp() > CLEANING_MILLIS) {
            last.orphanedAt = Math.max(last.orphanedAt, tombstone.timestamp());
        }
    }

    /** One for each partition that this subtask has read since it started. */
    List<SubtaskReport.Stretch> stretches() {
        return read.values().stream().map(Partition::stretch).toList();
    }

    void snapshot(TaskInfo task) throws Exception {
        Map<String, Position> marks = new HashMap<>(SharedState.isFirst(task) ? restored : Map.of());
        read.forEach((name, partition) -> marks.put(name, new Position(partition.timestamp, partition.position)));
        state.store(new Positions(marks, rewinds));
    }
}
