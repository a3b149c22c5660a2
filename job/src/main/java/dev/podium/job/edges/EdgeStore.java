package dev.podium.job.edges;

import dev.podium.job.codec.Bytes;
import dev.podium.job.codec.Decoder;
import dev.podium.job.codec.Encoder;
import dev.podium.job.codec.PackedMap;
import dev.podium.job.internals.KeyGroups;
import dev.podium.job.internals.KeyedState;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.TreeMap;
import java.util.function.BiPredicate;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.flink.api.common.state.ValueState;
import org.jspecify.annotations.Nullable;

/**
 * The edges in RocksDB, behind an {@link EdgeCache}.
 *
 * <p>RocksDB's cost is mostly per value, and running numbers arrive close together. So edges with one stem share a
 * value: at most eleven, since a stem is an identity less its last digit.
 *
 * <pre>
 * packed(the last digit, or nothing, to: number(wall time of the edge's last event) EdgeHistory
 *     [count(first) count(end) of its GenerationRange, if that is unusual or more follows] { count(generation) EdgeTimeline }...)
 * </pre>
 */
final class EdgeStore {

    private final KeyedState.PlainValues table;
    private final long retentionMillis;
    private final EdgeCache cache;
    private final int[] slots;
    private final int fields;

    private final GenerationRange usualRange;
    private final GenerationRange generations;
    private final Encoder encoder = new Encoder();

    /** {@code generations} spans those that the table has now. An edge that only earlier ones counted is as good as new. */
    EdgeStore(
            KeyedState.PlainValues table,
            @Nullable Duration retention,
            KeyGroups keyGroups,
            EdgeLayout layout,
            List<String> fields,
            GenerationRange generations) {
        this.table = table;
        this.retentionMillis = retention == null ? Long.MAX_VALUE : retention.toMillis();
        this.cache = new EdgeCache(table, keyGroups);
        this.slots = layout.fields().stream().mapToInt(fields::indexOf).toArray();
        this.fields = fields.size();

        this.usualRange = layout.usualRange();
        this.generations = generations;
    }

    /** Has the history of a change's edge edited, and keeps it. It is empty if the edge is new, or forgotten by now. */
    void update(EdgeChange change, long wallTime, Consumer<EdgeHistory> edit) throws IOException {
        PackedMap edges = cache.edges(change.stem());
        forgetOld(edges, wallTime);
        int place = edges.find(change.ending());
        EdgeHistory known = place == PackedMap.ABSENT ? null : history(edges.value(place));
        EdgeHistory history = known == null ? unknown() : known;
        edit.accept(history);
        edges.put(place, change.ending(), write(history, wallTime));
    }

    /** To be called after each update, with the heap that the cache may take. */
    void trimTo(long bytes) throws IOException {
        cache.trimTo(bytes);
    }

    /** The stems that it has at this moment, read lazily. The caller closes the stream. */
    Stream<Bytes> stems() throws IOException {
        writeBackAll();
        return table.list();
    }

    /**
     * Shows each edge of a stem, with its ending, to a test that may edit it, and removes those that fail. Edges that are
     * forgotten or as good as new go too, as do fields that are not needed.
     */
    void revise(Bytes stem, long wallTime, BiPredicate<Bytes, EdgeHistory> stays) throws IOException {
        writeBackAll();
        ValueState<Bytes> state = table.at(stem);
        // Flink removes a value that it finds to have expired.
        Bytes stored = state.value();
        if (stored == null) {
            return;
        }
        PackedMap edges = new PackedMap(new Decoder(stored));
        forgetOld(edges, wallTime);
        for (int place = edges.size() - 1; place >= 0; place--) {
            Bytes ending = edges.key(place);
            EdgeHistory history = history(edges.value(place));
            if (history != null && stays.test(ending, history)) {
                edges.put(place, ending, write(history, edges.value(place).number()));
            } else {
                edges.remove(place);
            }
        }
        Bytes revised = edges.write(encoder).take();
        if (edges.size() == 0) {
            state.clear();
        } else if (!revised.equals(stored)) {
            state.update(revised);
        }
    }

    private Encoder write(EdgeHistory history, long wallTime) {
        history.write(encoder.number(wallTime), slots);
        if (!history.range.equals(usualRange) || !history.timelines.isEmpty()) {
            encoder.size(history.range.first()).size(history.range.end());
        }
        history.timelines.forEach((generation, timeline) -> timeline.write(encoder.size(generation), slots, history));
        return encoder;
    }

    void writeBackAll() throws IOException {
        cache.writeBackAll();
    }

    /** Flink drops a value only when all its edges are forgotten. */
    private void forgetOld(PackedMap edges, long wallTime) {
        if (retentionMillis != Long.MAX_VALUE) {
            for (int place = edges.size() - 1; place >= 0; place--) {
                if (wallTime - edges.value(place).number() >= retentionMillis) {
                    edges.remove(place);
                }
            }
        }
    }

    /** Null if it is as good as new. */
    private @Nullable EdgeHistory history(Decoder stored) {
        stored.number();
        EdgeHistory history = EdgeHistory.read(stored, slots, fields);
        GenerationRange range = stored.isAtEnd() ? usualRange : new GenerationRange(stored.size(), stored.size());
        // "All" was stored before the table's first backfill, and meant all that there were.
        history.range = range.equals(GenerationRange.ALL) ? usualRange : range;
        if (!stored.isAtEnd()) {
            history.timelines = new TreeMap<>();
            while (!stored.isAtEnd()) {
                history.timelines.put(stored.size(), EdgeTimeline.read(stored, slots, fields, history));
            }
        }
        return history.range.end() <= generations.first() ? null : history;
    }

    private EdgeHistory unknown() {
        EdgeHistory history = new EdgeHistory(fields);
        history.range = usualRange.equals(GenerationRange.ALL)
                ? GenerationRange.ALL
                : new GenerationRange(generations.end(), generations.end());
        return history;
    }
}
