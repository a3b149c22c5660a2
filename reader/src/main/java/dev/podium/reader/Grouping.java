package dev.podium.reader;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** How a rollup query makes rows of its cells. The fields are spelled as the caller spelled them. */
record Grouping(
        List<String> fields,
        @Nullable Interval interval,
        @Nullable Integer limit) {
    static final Grouping NONE = new Grouping(List.of(), null, null);
}
