package dev.podium.core.event;

import static java.util.stream.Collectors.joining;

import dev.podium.core.Text;
import dev.podium.core.declaration.Fields;
import dev.podium.core.declaration.Schema;
import dev.podium.core.declaration.Table;
import dev.podium.core.event.FieldScanner.Found;
import dev.podium.core.layout.Keys;
import dev.podium.core.layout.Name;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Makes checked events of one table from the fields found in their JSON. */
final class EventBuilder {
    private final Table table;
    private final FanOut fanOut;
    private final Source[] fields;
    private final int[] names;
    private final List<Source> identity;
    private final @Nullable Source version;

    /**
     * Where a field's value is found.
     *
     * @param own the slot of the field's own name, which is what an envelope uses
     * @param columns the slots of what a flat event calls it
     */
    private record Source(String label, int own, List<Integer> columns) {}

    EventBuilder(Table table, FieldScanner scanner) {
        Schema schema = table.schema();
        Function<String, Source> source = field -> new Source(
                String.join(", ", schema.columns(field)),
                scanner.slot(field),
                schema.columns(field).stream().map(scanner::slot).toList());
        this.table = table;
        this.fanOut = new FanOut(table);
        this.fields = table.fields().stream().map(source).toArray(Source[]::new);
        this.names = Contributor.slots(
                table.aggregations().stream()
                        .flatMap(aggregation -> aggregation.nameFields().stream())
                        .distinct()
                        .toList(),
                table.fields());
        this.identity = schema.identity().stream().map(source).toList();
        this.version = schema.hasIdentity() ? source.apply(Fields.VERSION) : null;
    }

    Table table() {
        return table;
    }

    Event build(Event.Type type, Found found, boolean envelope) throws RejectedEvent {
        if (type != Event.Type.INSERT && version == null) {
            throw new RejectedEvent(
                    type + " on an IMMUTABLE_EDGE table",
                    "every event of " + table.fullName()
                            + " counts for good; set schema.type to MULTI_EDGE or EDGE to change edges");
        }
        String edge = version == null ? null : identity(found, envelope);
        if (version != null && edge == null) {
            throw new RejectedEvent(
                    "the event has no identity",
                    table.fullName() + " needs "
                            + identity.stream().map(Source::label).collect(joining(" and ")) + " in every event");
        }
        @Nullable String[] values = new String[fields.length];
        for (int i = 0; i < fields.length; i++) {
            values[i] =
                    type == Event.Type.DELETE ? value(fields[i], found, envelope) : single(fields[i], found, envelope);
        }
        if (type == Event.Type.DELETE) {
            Long stated = version(found, envelope);
            // Where the log has only the key, Debezium may write 0 in the other columns that cannot be null.
            boolean filler = table.format() == Table.Format.DEBEZIUM && stated != null && stated == 0;
            return new Event(table, type, edge, filler ? null : stated, fanOut.readTimes(values));
        }
        for (int slot : names) {
            checkName(fields[slot].label, Edge.text(values, slot));
        }
        return new Event(table, type, edge, version(found, envelope), fanOut.read(values, type == Event.Type.INSERT));
    }

    /** Null if a part of it is missing. */
    @Nullable
    String identity(Found found, boolean envelope) throws RejectedEvent {
        List<String> parts = new ArrayList<>(identity.size());
        for (Source source : identity) {
            String part = single(source, found, envelope);
            if (part == null || part.isEmpty()) {
                return null;
            }
            checkName(source.label, part);
            parts.add(part);
        }
        return parts.size() == 1 ? parts.get(0) : Keys.join(parts);
    }

    private @Nullable Long version(Found found, boolean envelope) throws RejectedEvent {
        String text = version == null ? null : single(version, found, envelope);
        if (version == null || text == null || text.isEmpty()) {
            return null;
        }
        try {
            return Numbers.parse(version.label, text).longValueExact();
        } catch (ArithmeticException notALong) {
            throw new RejectedEvent(
                    version.label + " is not a version", Text.quoted(text) + "; a version is a 64-bit integer");
        }
    }

    private @Nullable String single(Source source, Found found, boolean envelope) throws RejectedEvent {
        if (found.compound != null) {
            boolean own = envelope && found.texts[source.own] != null;
            if (own ? found.isCompound(source.own) : source.columns.stream().anyMatch(found::isCompound)) {
                throw new RejectedEvent(
                        source.label + " is not a single value",
                        "it is an array or an object"
                                + (table.format() == Table.Format.DEBEZIUM
                                        ? "; " + Numbers.DECIMAL_HANDLING_HINT
                                        : ""));
            }
        }
        return value(source, found, envelope);
    }

    private static @Nullable String value(Source source, Found found, boolean envelope) {
        if (envelope && found.texts[source.own] != null) {
            return found.texts[source.own];
        }
        if (source.columns.size() == 1) {
            return found.texts[source.columns.get(0)];
        }
        List<String> parts = source.columns.stream()
                .map(slot -> Edge.text(found.texts, slot))
                .toList();
        return parts.contains("") ? null : Keys.join(parts);
    }

    private static void checkName(String field, String value) throws RejectedEvent {
        Name.Fault fault = Name.fault(value);
        if (fault != null) {
            throw new RejectedEvent(field + " " + fault.summary(), fault.detail());
        }
    }
}
