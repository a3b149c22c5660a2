package dev.podium.events;

import dev.podium.core.declaration.Table;
import dev.podium.core.layout.Keys;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * One checked event of one table.
 *
 * @param identity names the edge; null on a table where every event counts. For a truncate see {@link #isAmong}
 * @param version null if the event has none
 * @param preexisting whether a change log says that its row is older than this record, as of a snapshot or an update
 * @param fault why some field cannot be read, on a table that skips bad fields; else null
 */
public record Event(
        Table table,
        Type type,
        @Nullable String identity,
        @Nullable Version version,
        Edge edge,
        @Nullable RejectedEvent fault,
        LogPlace place,
        boolean preexisting) {

    public Event(Table table, Type type, @Nullable String identity, @Nullable Version version, Edge edge) {
        this(table, type, identity, version, edge, null, LogPlace.UNKNOWN, false);
    }

    public Event with(RejectedEvent why) {
        return new Event(table, type, identity, version, edge, why, place, preexisting);
    }

    public Event at(LogPlace other) {
        return new Event(table, type, identity, version, edge, fault, other, preexisting);
    }

    public Event ofAnOlderRow() {
        return new Event(table, type, identity, version, edge, fault, place, true);
    }

    /** Whether an edge is one of a truncate's. That has the parts of an identity which name the source table, and leaves the others empty. */
    public static boolean isAmong(String edge, String truncated) {
        List<String> wanted = Keys.split(truncated);
        if (wanted.stream().allMatch(String::isEmpty)) {
            return true;
        }
        List<String> parts = wanted.size() == 1 ? List.of(edge) : Keys.split(edge);
        return IntStream.range(0, wanted.size())
                .allMatch(i -> wanted.get(i).isEmpty() || wanted.get(i).equals(parts.get(i)));
    }

    /** Whether it only ends edges. */
    public boolean ends() {
        return type == Type.DELETE || type == Type.TRUNCATE;
    }

    /** Whether it gives all of an edge, so that what the edge counts can be told from this event alone. */
    public boolean isWhole() {
        return type == Type.INSERT
                && (identity == null || !Arrays.asList(edge.values).contains(null));
    }

    /** What the event does to its edge. */
    public enum Type {
        INSERT,
        UPDATE,
        DELETE,
        /** Ends all the edges that were inserted before it. */
        TRUNCATE
    }
}
