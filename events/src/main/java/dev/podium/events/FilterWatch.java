package dev.podium.events;

import dev.podium.core.layout.Unmatched;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Notes what a ranking's filters turn away, until they pass something. From then on it costs nothing. */
final class FilterWatch {
    private final List<Filter> filters;

    /** Null once something has passed. */
    private @Nullable Unmatched unmatched;

    FilterWatch(List<Filter> filters) {
        this.filters = filters;
        this.unmatched = filters.isEmpty() ? null : Unmatched.NONE;
    }

    @Nullable
    Unmatched unmatched() {
        return unmatched;
    }

    void stop() {
        unmatched = null;
    }

    /** Takes a part of a whole edge. */
    void offer(Edge part, long time) {
        if (unmatched != null) {
            for (Filter filter : filters) {
                if (!filter.holds(part.values, time)) {
                    unmatched = unmatched.with(filter.field, filter.value(part.values));
                    return;
                }
            }
            unmatched = null;
        }
    }

    /** A change of some fields may make an edge pass, if it sets one to what a filter wants. */
    void offerChange(Edge part, long time) {
        if (unmatched != null && filters.stream().anyMatch(filter -> filter.mayBeMetBy(part.values, time))) {
            unmatched = null;
        }
    }
}
