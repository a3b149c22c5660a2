package dev.podium.job.backfill;

import static java.util.Objects.requireNonNull;

import dev.podium.core.declaration.Aggregation;
import dev.podium.core.declaration.Table;
import dev.podium.core.layout.Gap;
import dev.podium.formats.messages.EventParser;
import dev.podium.job.coverage.KnownLogs;
import dev.podium.job.coverage.Loss;
import dev.podium.job.manifest.BackfillPlan;
import dev.podium.job.manifest.Manifest;
import dev.podium.job.source.Message;
import dev.podium.job.source.TopicPast;
import dev.podium.sink.link.Refusal;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.OffsetOutOfRangeException;
import org.jspecify.annotations.Nullable;

/** The records of one partition that the source does not give to the new generations. */
final class PartitionSplit extends BackfillSplit {
    private static final int USUAL_RECORD_BYTES = 200;

    private final TopicPast topics;
    private final Manifest manifest;
    private final List<Table> served;
    private final String topic;
    private final int partition;
    private final long start;
    private final long end;
    private final Map<Integer, List<Gap>> overtaken = new HashMap<>();
    private TopicPast.@Nullable Range range;

    /** {@code served} are all the tables of the topic, which is read as the source reads it. */
    PartitionSplit(
            TopicPast topics,
            Manifest manifest,
            List<Table> served,
            List<Table> tables,
            int partition,
            BackfillPlan.Past past) {
        super("topic " + partition + " " + served.get(0).topic(), tables);
        this.topics = topics;
        this.manifest = manifest;
        this.served = served;
        this.topic = served.get(0).topic();
        this.partition = partition;
        this.start = past.starts().get(partition);
        this.end = past.ends().get(partition);
        this.position = start < end ? start : DONE;
        this.timestamp = Long.MIN_VALUE;
    }

    @Override
    @Nullable
    Message next() {
        if (range == null) {
            range = topics.read(topic, partition, position, end);
        }
        Message message = null;
        try {
            message = range.next();
        } catch (OffsetOutOfRangeException deleted) {
            range.seek(newStart());
        }
        position = range.position() < end ? range.position() : DONE;
        timestamp = message == null ? timestamp : Math.max(timestamp, message.timestamp());
        return message;
    }

    /** Kafka goes on deleting old records meanwhile, which does no harm only if they would not count. */
    private long newStart() {
        long first = topics.extents(topic).get(partition).start();
        if (first <= position) {
            throw new Refusal(KnownLogs.refusal(Stream.of("Partition " + partition + " of the topic " + topic
                    + " has lost its end during the backfill, or was made anew.")));
        }
        for (Table table : tables) {
            Loss loss = Loss.before(table, partition, first, null, topics);
            table.aggregations().stream()
                    .filter(aggregation -> manifest.isFilling(table, aggregation))
                    .forEach(aggregation -> lose(loss, aggregation));
        }
        return first;
    }

    /** A gap that was accepted grows. Any other needs the user's word. */
    private void lose(Loss loss, Aggregation aggregation) {
        Manifest.Entry entry = manifest.entry(loss.table(), aggregation);
        long now = requireNonNull(manifest.backfill()).now();
        loss.gap(aggregation, entry.history(), List.of(), loss.mattersFrom(now)).ifPresent(gap -> {
            if (gap.isOpen(now) && entry.gaps().isEmpty()) {
                throw new Refusal(loss.explain(aggregation)
                        + " They went during the backfill. Start the job again with --accept-gap, or"
                        + " with --backfill and a history that reaches that far.");
            }
            overtaken.merge(entry.generation(), List.of(gap), Gap::merged);
        });
    }

    @Override
    Map<Integer, List<Gap>> overtaken() {
        return overtaken;
    }

    @Override
    boolean waits() {
        return true;
    }

    @Override
    EventParser parser() {
        return topics.parser(served);
    }

    @Override
    long weight() {
        return (end - start) * USUAL_RECORD_BYTES;
    }

    @Override
    long weightDone() {
        return (position - start) * USUAL_RECORD_BYTES;
    }

    @Override
    public void close() {
        if (range != null) {
            range.close();
            range = null;
        }
    }
}
