package dev.podium.core.declaration;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * How the events of a table relate to edges.
 *
 * @param roles for {@code id}, {@code source}, {@code target} and {@code version}, where declared: the fields of a flat
 *     event or Debezium row that play that part
 * @param retention how long an untouched edge is remembered; null means for ever
 */
public record Schema(
        Type type,
        Map<String, List<String>> roles,
        @Nullable Duration retention) {

    /** What makes two events changes of one edge. */
    public enum Type {
        IMMUTABLE_EDGE,
        MULTI_EDGE,
        EDGE
    }

    /** The roles that identify an edge; none if every event counts. */
    public List<String> identity() {
        return switch (type) {
            case IMMUTABLE_EDGE -> List.of();
            case MULTI_EDGE -> List.of(Fields.ID);
            case EDGE -> List.of(Fields.SOURCE, Fields.TARGET);
        };
    }

    public boolean hasIdentity() {
        return type != Type.IMMUTABLE_EDGE;
    }

    /** What a flat event or Debezium row calls a field. Only an {@code id} can be several. */
    public List<String> columns(String field) {
        return roles.getOrDefault(field, List.of(field));
    }
}
