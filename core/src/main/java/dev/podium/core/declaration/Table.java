package dev.podium.core.declaration;

import java.util.List;

/** A declared table: one stream of events, and the aggregations over it. */
public record Table(
        String database, String name, String topic, Format format, Schema schema, List<Aggregation> aggregations) {

    /** How events are written. */
    public enum Format {
        JSON,
        DEBEZIUM
    }

    /** {@code database.table}, as {@code --table} takes it. */
    public String fullName() {
        return database + "." + name;
    }

    /** The fields that its aggregations read. An event's values come in this order. */
    public List<String> fields() {
        return aggregations.stream()
                .flatMap(aggregation -> aggregation.fields().stream())
                .distinct()
                .toList();
    }
}
