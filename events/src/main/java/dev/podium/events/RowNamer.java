package dev.podium.events;

import dev.podium.core.declaration.Aggregation;
import dev.podium.core.declaration.Fields;
import dev.podium.core.declaration.Periods;
import dev.podium.core.layout.Cell;
import dev.podium.core.layout.Keys;
import dev.podium.core.window.Buckets;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Names the row of one aggregation that some values count in. Not thread-safe. */
final class RowNamer {
    private static final int NONE = -1;

    private final Aggregation aggregation;
    private final int entity;
    private final int dimension;
    private final int[] splits;
    private final @Nullable Buckets cells;
    private final @Nullable PeriodKeys periods;

    /** The values that it is given are of these fields. */
    RowNamer(Aggregation aggregation, List<String> fields) {
        String ranked = aggregation.dimension();
        Periods declared = aggregation.periods();
        this.aggregation = aggregation;
        this.entity = aggregation.global() ? NONE : fields.indexOf(aggregation.entity());
        this.dimension = ranked == null ? NONE : fields.indexOf(ranked);
        this.splits = Fields.slots(aggregation.splits(), fields);
        this.cells = aggregation.cells();
        this.periods = declared == null ? null : new PeriodKeys(declared.names());
    }

    /** False between two seasons. */
    boolean hasRowAt(long time) {
        return periods == null || periods.of(time) != null;
    }

    String entity(@Nullable Object[] values) {
        return entity == NONE ? Fields.GLOBAL : Keys.escape(Edge.text(values, entity));
    }

    String splits(@Nullable Object[] values, long time) {
        String joined = "";
        for (int i = 0; cells == null && i < splits.length; i++) {
            joined = joined + '|' + Keys.escape(Edge.text(values, splits[i]));
        }
        return periods == null ? joined : joined + periods.of(time);
    }

    String member(@Nullable Object[] values, long time) {
        return cells == null
                ? Edge.text(values, dimension)
                : Cell.member(cells.start(time), aggregation.splits(), Edge.texts(values, splits));
    }
}
