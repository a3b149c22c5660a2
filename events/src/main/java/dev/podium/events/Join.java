package dev.podium.events;

import static java.util.Objects.requireNonNull;

import dev.podium.core.declaration.Aggregation;
import dev.podium.core.declaration.Fields;
import dev.podium.core.declaration.Lookup;
import dev.podium.core.declaration.Table;
import dev.podium.core.layout.Keys;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Completes what an event gives an aggregation that has a lookup. Until then the {@link Contribution} has the identity that is looked up
 * as its entity, and the event's own names as its member. Not thread-safe.
 *
 * <p>A looked-up row is the values of {@link Lookup#fields}, or null if there is none.
 */
public final class Join {
    private final Aggregation aggregation;

    /** The event's own names, and then the looked-up row's fields. */
    private final List<String> fields;

    private final int owned;
    private final int[] own;
    private final int[] by;
    private final int[] needed;
    private final int[] readable;
    private final List<Filter> filters;
    private final RowNamer namer;
    private final RowProperties properties;

    /** What a row is called, and the properties that it has from the looked-up one. */
    public record Joined(String entity, String splits, String member, String properties) {
        /** With the event's own. Both are JSON objects. */
        public String propertiesWith(String own) {
            return own.length() <= 2
                    ? own.isEmpty() ? own : properties
                    : properties.length() <= 2
                            ? own
                            : own.substring(0, own.length() - 1) + "," + properties.substring(1);
        }
    }

    Join(Table table, Aggregation aggregation, Lookup lookup) {
        List<String> names = ownNames(aggregation, lookup);
        this.aggregation = aggregation;
        this.fields = Stream.concat(names.stream(), lookup.fields(aggregation).stream())
                .toList();
        this.owned = names.size();
        this.own = Fields.slots(names, table.fields());
        this.by = Fields.slots(lookup.by(), table.fields());
        this.needed = Fields.slots(
                Stream.of(aggregation.entity(), aggregation.dimension())
                        .filter(field -> field != null && lookup.gives(field))
                        .toList(),
                fields);
        this.filters = aggregation.filters().stream()
                .filter(filter -> lookup.gives(filter.field()))
                .map(filter -> new Filter(filter, null, fields))
                .toList();
        this.readable = Fields.slots(
                Stream.concat(
                                aggregation.nameFields().stream(),
                                aggregation.filters().stream().flatMap(filter -> filter.fields().stream()))
                        .filter(lookup::gives)
                        .toList(),
                fields);
        this.namer = new RowNamer(aggregation, fields);
        this.properties = new RowProperties(
                aggregation.properties().stream().filter(lookup::gives).toList(), fields);
    }

    /** The fields of the event that name its row, in the order in which a contribution has them. */
    public static List<String> ownNames(Aggregation aggregation, Lookup lookup) {
        return Stream.of(
                        Stream.ofNullable(aggregation.global() ? null : aggregation.entity()),
                        Stream.ofNullable(aggregation.dimension()),
                        aggregation.splits().stream())
                .flatMap(names -> names)
                .filter(field -> !lookup.gives(field))
                .distinct()
                .toList();
    }

    /** Empty if a part of it is missing, which no row's is. */
    String identity(@Nullable Object[] values) {
        if (by.length == 1) {
            return Edge.text(values, by[0]);
        }
        List<String> parts = Edge.texts(values, by);
        return parts.contains("") ? "" : Keys.join(parts);
    }

    String names(@Nullable Object[] values) {
        return Keys.join(Edge.texts(values, own));
    }

    /** Null if the looked-up row lacks a field that is needed, or fails a filter. */
    public @Nullable Joined with(String names, long time, @Nullable List<String> row) {
        Object[] values = values(names, row);
        for (int slot : needed) {
            if (values[slot].equals("")) {
                return null;
            }
        }
        for (int slot : readable) {
            if (values[slot].equals(Edge.UNREADABLE)) {
                return null;
            }
        }
        for (Filter filter : filters) {
            if (!filter.holds(values, time)) {
                return null;
            }
        }
        return namer.hasRowAt(time)
                ? new Joined(
                        namer.entity(values),
                        namer.splits(values, time),
                        namer.member(values, time),
                        properties.of(values))
                : null;
    }

    /** The same of a whole contribution. */
    public @Nullable Contribution with(Contribution part, @Nullable List<String> row) {
        Joined joined = with(part.member(), part.time(), row);
        return joined == null
                ? null
                : new Contribution(
                        part.aggregation(),
                        joined.entity,
                        joined.splits,
                        joined.member,
                        part.time(),
                        part.amount(),
                        part.distinct(),
                        part.properties() == null ? null : joined.propertiesWith(part.properties()),
                        part.tieBreak());
    }

    /** The values of the aggregation's {@link Aggregation#nameFields}. */
    public List<String> nameValues(Contribution part, @Nullable List<String> row) {
        Object[] values = values(part.member(), row);
        return aggregation.nameFields().stream()
                .map(field -> fields.contains(field)
                        ? (String) values[fields.indexOf(field)]
                        : requireNonNull(part.distinct()))
                .toList();
    }

    private Object[] values(String names, @Nullable List<String> row) {
        List<String> given = Keys.split(names);
        Object[] values = new Object[fields.size()];
        for (int i = 0; i < values.length; i++) {
            values[i] = i < owned ? given.get(i) : row == null ? "" : row.get(i - owned);
        }
        return values;
    }
}
