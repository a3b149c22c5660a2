package dev.podium.core.event;

import dev.podium.core.declaration.Table;
import org.jspecify.annotations.Nullable;

/**
 * One checked event of one table.
 *
 * @param identity names the edge; null on a table where every event counts
 * @param version null if the event has none
 */
public record Event(
        Table table,
        Type type,
        @Nullable String identity,
        @Nullable Long version,
        Edge edge) {

    /** What the event does to its edge. */
    public enum Type {
        INSERT,
        UPDATE,
        DELETE
    }
}
