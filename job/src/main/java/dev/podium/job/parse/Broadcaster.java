package dev.podium.job.parse;

import dev.podium.core.declaration.Declarations;
import dev.podium.events.RejectedEvent;
import dev.podium.job.codec.Bytes;
import dev.podium.job.edges.EdgeInput;
import dev.podium.job.internals.Emitter;
import dev.podium.job.shuffle.DeltaOutputs;
import dev.podium.job.shuffle.FeedInput;
import dev.podium.job.shuffle.RowInput;
import dev.podium.job.source.Message;
import dev.podium.kafka.hidden.HiddenTopic;
import dev.podium.kafka.hidden.Notice;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Predicate;
import org.apache.flink.util.OutputTag;

/** Sends what concerns every subtask that has state. A record reaches one by a key of its range of key groups. */
final class Broadcaster {
    private final Emitter<RowInput> output;
    private final List<Bytes> keys;
    private final boolean hasLookups;
    private final boolean hasFeed;
    private final Map<String, OutputTag<EdgeInput>> edges = new LinkedHashMap<>();

    /** {@code keys} has one for each subtask. */
    Broadcaster(Emitter<RowInput> output, List<Bytes> keys, Declarations declarations, boolean hasFeed) {
        this.hasFeed = hasFeed;
        this.hasLookups = declarations.hasLookups();
        this.output = output;
        this.keys = keys;
        declarations.tables().stream()
                .filter(table -> table.schema().hasIdentity())
                .forEach(table -> edges.put(table.fullName(), ParseOperator.changes(table)));
    }

    /** For records whose order matters, and that any one subtask may get. */
    Bytes firstKey() {
        return keys.get(0);
    }

    void toRows(Function<Bytes, RowInput> underKey) {
        keys.forEach(key -> output.emit(underKey.apply(key)));
    }

    void toLookups(Function<Bytes, RowInput> underKey) {
        if (hasLookups) {
            keys.forEach(key -> output.emit(DeltaOutputs.LOOKUPS, underKey.apply(key)));
        }
    }

    /** {@code tables} picks by the full name. */
    void toEdges(Predicate<String> tables, Function<Bytes, EdgeInput> underKey) {
        edges.forEach((table, stage) -> {
            if (tables.test(table)) {
                keys.forEach(key -> output.emit(stage, underKey.apply(key)));
            }
        });
    }

    /** Takes a record of the topic of hidden values. The value's text goes no further. */
    void notice(Message message) throws RejectedEvent {
        Notice notice = Notice.parse(message.partition() == HiddenTopic.PARTITION ? message.bytes() : null);
        Bytes bare = new Bytes(notice.bare(notice.action()).toMessage());
        toRows(key -> new RowInput.HiddenNotice(key, message.offset(), bare));
        if (notice.action() == Notice.Action.ERASE) {
            toLookups(key -> new RowInput.HiddenNotice(key, message.offset(), bare));
            if (hasFeed) {
                keys.forEach(
                        key -> output.emit(FeedInput.OUTPUT, new FeedInput.HiddenNotice(key, message.offset(), bare)));
            }
            toEdges(
                    table -> table.equals(notice.table()) || notice.isWildcard(),
                    key -> new EdgeInput.HiddenNotice(key, message.offset(), bare));
        }
    }
}
