package dev.podium.job.edges;

import static java.util.Objects.requireNonNullElse;

import dev.podium.job.codec.Decoder;
import dev.podium.job.codec.Encoder;
import java.util.Collection;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.Predicate;

/**
 * An edge as each period of one aggregation has it: with the changes that came before that period closed, in whatever order they are read.
 *
 * <p>Each change is in time for all event times from some first open one on. A <em>layer</em> has every change whose first open time is
 * not after its own, and counts for the times from there up to the next layer's. So the last has all changes, and most edges have no other.
 *
 * <pre>
 * number(frozen before) count(layers) { number(first open time) count(0 if it is as the edge itself | 1, EdgeHistory) }...
 * </pre>
 */
final class EdgeTimeline {
    /** Older layers are forgotten. What they have counted stays. */
    static final int MOST_LAYERS = 32;

    private final NavigableMap<Long, EdgeHistory> layers = new TreeMap<>();
    private final int fields;
    private long frozenBefore = Long.MIN_VALUE;

    EdgeTimeline(int fields) {
        this.fields = fields;
    }

    /** By their first open times. */
    NavigableMap<Long, EdgeHistory> layers() {
        return layers;
    }

    /** Whether it has had a change that was in time for that. */
    boolean knows(long firstOpen) {
        return layers.floorKey(Math.max(firstOpen, frozenBefore)) != null;
    }

    /** The edge as an event time has it. */
    EdgeHistory at(long time) {
        Map.Entry<Long, EdgeHistory> layer = layers.floorEntry(time);
        return layer == null ? new EdgeHistory(fields) : layer.getValue();
    }

    void apply(EdgeChange change, long firstOpen, boolean filling) {
        from(firstOpen).forEach(layer -> layer.apply(change, filling));
    }

    void truncate(Truncate truncate, long firstOpen) {
        Predicate<EdgeHistory> ended = layer -> layer.isLive() && layer.isBefore(truncate);
        if (layers.tailMap(requireNonNullElse(layers.floorKey(firstOpen), firstOpen)).values().stream()
                .anyMatch(ended)) {
            from(firstOpen).stream().filter(ended).forEach(EdgeHistory::end);
        }
    }

    /** The layers from a time on, of which the first begins there. */
    private Collection<EdgeHistory> from(long firstOpen) {
        long start = Math.max(firstOpen, frozenBefore);
        if (!layers.containsKey(start)) {
            layers.put(start, at(start).copy());
        }
        return layers.tailMap(start).values();
    }

    void forgetOldest() {
        while (layers.size() > MOST_LAYERS) {
            layers.pollFirstEntry();
            frozenBefore = layers.firstKey();
        }
    }

    void write(Encoder out, int[] slots, EdgeHistory edge) {
        out.number(Math.max(0, frozenBefore)).size(layers.size());
        layers.forEach((firstOpen, layer) -> {
            if (layer.isLike(edge)) {
                out.number(firstOpen).size(0);
            } else {
                layer.write(out.number(firstOpen).size(1), slots);
            }
        });
    }

    static EdgeTimeline read(Decoder in, int[] slots, int fields, EdgeHistory edge) {
        EdgeTimeline timeline = new EdgeTimeline(fields);
        long frozenBefore = in.number();
        timeline.frozenBefore = frozenBefore == 0 ? Long.MIN_VALUE : frozenBefore;
        for (int left = in.size(); left > 0; left--) {
            timeline.layers.put(in.number(), in.size() == 0 ? edge.copy() : EdgeHistory.read(in, slots, fields));
        }
        return timeline;
    }
}
