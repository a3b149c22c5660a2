package dev.podium.events;

import dev.podium.core.layout.Keys;
import dev.podium.core.window.PeriodNames;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Gives the part of a key that names a time's period. Working one out is slow, so it remembers some. Not thread-safe. */
final class PeriodKeys {
    private static final int REMEMBERED = 1024;

    private final PeriodNames names;
    private final TreeMap<Long, Known> byStart = new TreeMap<>();
    private Known last = new Known(0, 0, null);

    private record Known(long start, long end, @Nullable String part) {}

    PeriodKeys(PeriodNames names) {
        this.names = names;
    }

    /** With its leading bar. Null between two seasons. */
    @Nullable
    String of(long time) {
        if (time < last.start || time >= last.end) {
            Map.Entry<Long, Known> before = byStart.floorEntry(time);
            last = before != null && time < before.getValue().end ? before.getValue() : learn(time);
        }
        return last.part;
    }

    private Known learn(long time) {
        if (byStart.size() == REMEMBERED) {
            byStart.clear();
        }
        long start = names.buckets().start(time);
        String name = names.name(start);
        Known known = new Known(start, names.buckets().end(start), name == null ? null : "|" + Keys.escape(name));
        byStart.put(start, known);
        return known;
    }
}
