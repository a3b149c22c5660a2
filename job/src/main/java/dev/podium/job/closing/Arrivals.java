package dev.podium.job.closing;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toMap;

import dev.podium.core.declaration.Declarations;
import dev.podium.core.declaration.Table;
import dev.podium.core.window.Closing;
import dev.podium.job.codec.SharedState;
import dev.podium.job.internals.Stage;
import dev.podium.job.plan.Clock;
import dev.podium.job.source.InputOffsets;
import dev.podium.job.source.Message;
import dev.podium.job.source.Rewind;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.LongSupplier;
import java.util.stream.Stream;
import org.apache.flink.runtime.state.StateInitializationContext;
import org.jspecify.annotations.Nullable;

/**
 * Closing in the parse stage. It gives each record a lower bound of when it reached Kafka: the greater of its partition's greatest timestamp,
 * and the last instant at which the partition was seen to end before it. The bounds are checkpointed. So once a checkpoint has them past a
 * close, every record that is read after it is late, also in a replay.
 *
 * <p>A user's stream has no partitions. There the bound is its watermark, or the time that a test has set.
 */
public final class Arrivals implements AutoCloseable {
    /** The number under which a topic has the bound of partitions that it has yet to get. */
    private static final int FUTURE = -1;

    private static final String STREAM = InputOffsets.partition("", FUTURE);

    private final SharedState<Stored> state;
    private final Map<String, PartitionArrivals> partitions = new HashMap<>();
    private final Set<String> topics = new HashSet<>();
    private final LongSupplier wallTime;
    private final int rewinds;
    private @Nullable CloseSampler sampler;
    private @Nullable PartitionArrivals stream;
    private @Nullable PartitionArrivals last;
    private @Nullable Message lastRecord;
    private boolean idle;

    private record Stored(Map<String, ArrivalBound> byPartition, int rewinds) {}

    /** It does nothing unless some aggregation closes on this clock. {@code offsets} is null unless the input is Kafka. */
    public Arrivals(
            Stage<?, ?> stage,
            StateInitializationContext context,
            Declarations declarations,
            Clock clock,
            InputOffsets.@Nullable Opener offsets,
            Rewind rewind)
            throws Exception {

        this.state = new SharedState<>(context, "arrivals", Stored.class);
        this.wallTime = () -> clock.wallTime(stage.wallTime());
        this.rewinds = rewind.number();
        List<Closing> closings = new ArrayList<>();
        for (Table table : clock.closes() ? declarations.tables() : List.<Table>of()) {
            if (closings.addAll(table.aggregations().stream()
                    .flatMap(aggregation -> Stream.ofNullable(aggregation.closing()))
                    .toList())) {
                topics.add(offsets == null ? "" : table.topic());
            }
        }
        restore(rewind);
        if (!closings.isEmpty() && offsets != null) {
            sampler = new CloseSampler(offsets, closings, wallTime, stage::fail);
        }
    }

    private void restore(Rewind rewind) {
        Map<String, ArrivalBound> known = new HashMap<>();
        for (Stored stored : state.restored()) {
            stored.byPartition.forEach((name, bound) -> known.merge(
                    name,
                    rewind.after(stored.rewinds).containsKey(name) ? ArrivalBound.of(bound.at(Long.MAX_VALUE)) : bound,
                    // An event of a stream may now come to any subtask.
                    (one, other) -> name.equals(STREAM)
                            ? ArrivalBound.of(Math.min(one.floor(), other.floor()))
                            : one.and(other)));
        }
        topics.forEach(
                topic -> known.putIfAbsent(InputOffsets.partition(topic, FUTURE), ArrivalBound.of(Closing.ON_TIME)));
        known.keySet().removeIf(name -> !topics.contains(InputOffsets.topic(name)));
        known.forEach((name, bound) -> partitions.put(name, new PartitionArrivals(bound)));
        stream = partitions.get(STREAM);
    }

    /** An instant before which a message did not come, or {@link Closing#ON_TIME}. */
    public long reach(Message message) {
        if (sampler == null) {
            return stream == null ? Closing.ON_TIME : stream.floor();
        }
        takeSamples();
        if (lastRecord == null
                || lastRecord.partition() != message.partition()
                || !lastRecord.topic().equals(message.topic())) {
            lastRecord = message;
            last = topics.contains(message.topic())
                    ? partition(InputOffsets.partition(message.topic(), message.partition()))
                    : null;
        }
        return last == null ? Closing.ON_TIME : last.reach(message, wallTime);
    }

    /** Tells that what the streams give from here on came after an instant. */
    public void streamsPassed(long instant) {
        if (stream != null) {
            stream.raise(instant);
        }
    }

    /** A stream that has nothing to give is up to date. */
    public void setIdle(boolean nowIdle) {
        if (idle) {
            streamsPassed(wallTime.getAsLong());
        }
        idle = nowIdle;
    }

    /** What the coming checkpoint promises. */
    public Map<String, ArrivalBound> report() {
        takeSamples();
        setIdle(idle);
        return each(PartitionArrivals::promised);
    }

    /**
     * No record that a checkpoint lacks came before this; null if nothing is known.
     *
     * @param reports one from each subtask
     * @param unread by partition, an offset before which nothing is left to read
     */
    public static @Nullable Long closedThrough(List<Map<String, ArrivalBound>> reports, Map<String, Long> unread) {
        long least = reports.stream()
                .flatMap(report -> report.keySet().stream())
                .distinct()
                .mapToLong(name -> {
                    List<ArrivalBound> all = reports.stream()
                            .map(report -> requireNonNull(report.getOrDefault(name, report.get(future(name)))))
                            .toList();
                    boolean hasReader = all.stream().anyMatch(ArrivalBound::read);
                    return all.stream()
                            .filter(bound -> bound.read() == hasReader)
                            .mapToLong(bound -> bound.at(unread.getOrDefault(name, 0L)))
                            .min()
                            .orElseThrow();
                })
                .min()
                .orElse(Closing.ON_TIME);
        return least == Closing.ON_TIME ? null : least;
    }

    public void snapshot() throws Exception {
        state.store(new Stored(each(PartitionArrivals::stored), rewinds));
    }

    private Map<String, ArrivalBound> each(Function<PartitionArrivals, ArrivalBound> bound) {
        return partitions.entrySet().stream()
                .collect(toMap(Map.Entry::getKey, partition -> bound.apply(partition.getValue())));
    }

    private void takeSamples() {
        for (CloseSampler.Sample sample; sampler != null && (sample = sampler.poll()) != null; ) {
            long instant = sample.instant();
            sample.ends().forEach((name, end) -> {
                if (topics.contains(InputOffsets.topic(name))) {
                    partition(name).endedAt(end, instant);
                }
            });
            topics.forEach(
                    topic -> partition(InputOffsets.partition(topic, FUTURE)).raise(instant));
        }
    }

    private PartitionArrivals partition(String name) {
        return partitions.computeIfAbsent(
                name,
                added -> new PartitionArrivals(ArrivalBound.of(
                        requireNonNull(partitions.get(future(name))).floor())));
    }

    private static String future(String partition) {
        return InputOffsets.partition(InputOffsets.topic(partition), FUTURE);
    }

    @Override
    public void close() {
        if (sampler != null) {
            sampler.close();
        }
    }
}
