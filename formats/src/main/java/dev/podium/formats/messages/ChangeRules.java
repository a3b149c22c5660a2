package dev.podium.formats.messages;

import static java.util.Objects.requireNonNullElse;

import dev.podium.core.Text;
import dev.podium.core.declaration.Fields;
import dev.podium.core.declaration.Ranges;
import dev.podium.core.declaration.Schema;
import dev.podium.core.declaration.Table;
import dev.podium.core.layout.Keys;
import dev.podium.events.Condition;
import dev.podium.events.Edge;
import dev.podium.events.Event;
import dev.podium.events.MissingValueWords;
import dev.podium.events.RejectedEvent;
import dev.podium.events.Times;
import dev.podium.events.Values;
import dev.podium.events.Version;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads what a table's schema asks of an event: which edge it changes, how, and in what order. */
final class ChangeRules {
    private static final String MAXWELL_ROW = "data.";

    private final Table table;
    private final List<FieldReader> identity;
    private final @Nullable FieldReader version;
    private final Times versionTimes;
    private final List<FieldReader> tested;
    private final List<NearMisses> nearMisses;
    private final DeclarationWarnings advice;
    private final FieldScanner scanner;

    /** For each column of the key that Maxwell's {@code old} may have: its slot, and the slot there. */
    private final int[][] formerColumns;

    /** For each column of the identity; null unless it names Debezium's source. */
    private final List<@Nullable FieldReader> sourceColumns = new ArrayList<>();

    /** The slot of what a flattened record of Debezium's, or one of Maxwell's, calls its operation; -1 where nothing closes. */
    private final int operation;

    private final Condition deleteWhen;
    private final Condition updateWhen;

    ChangeRules(Table table, FieldScanner scanner, DeclarationWarnings advice) {
        Schema schema = table.schema();
        List<String> fields = schema.testedFields();
        this.table = table;
        this.identity = schema.identity().stream()
                .map(role -> FieldReader.of(table, role, true, scanner, advice))
                .toList();
        this.version = table.isVersioned() ? FieldReader.of(table, Fields.VERSION, false, scanner, advice) : null;
        this.versionTimes = Times.of(table, schema.columns(Fields.VERSION).get(0));
        this.tested = fields.stream()
                .map(field -> FieldReader.of(table, field, false, scanner, advice))
                .toList();
        List<Ranges.Predicate> predicates = Stream.concat(schema.deleteWhen().stream(), schema.updateWhen().stream())
                .toList();
        this.nearMisses = fields.stream()
                .map(field -> new NearMisses(field, predicates, true))
                .toList();
        this.advice = advice;
        this.scanner = scanner;
        this.formerColumns = schema.keyColumns().stream()
                .filter(column -> table.format() == Table.Format.JSON && column.startsWith(MAXWELL_ROW))
                .map(column ->
                        new int[] {scanner.slot(column), scanner.slot("old." + column.substring(MAXWELL_ROW.length()))})
                .toArray(int[][]::new);
        for (String column : schema.keyColumns()) {
            sourceColumns.add(
                    column.startsWith(DebeziumFormat.SOURCE + ".")
                            ? FieldReader.of(table, column, true, scanner, advice)
                            : null);
        }
        boolean closes = schema.hasIdentity()
                && table.format() == Table.Format.JSON
                && table.aggregations().stream().anyMatch(aggregation -> aggregation.closing() != null);
        this.operation = closes ? scanner.slot(formerColumns.length > 0 ? "type" : "__op") : -1;
        this.deleteWhen = new Condition(schema.deleteWhen(), fields);
        this.updateWhen = new Condition(schema.updateWhen(), fields);
    }

    /** What the fields of a flat event or a row make it. Those beside an envelope say nothing unless it names one of them. */
    Event.Type type(ScannedFields found, boolean envelope) throws RejectedEvent {
        if (tested.isEmpty()) {
            return Event.Type.INSERT;
        }
        @Nullable Object[] values = new Object[tested.size()];
        boolean applies = !envelope;
        for (int i = 0; i < values.length; i++) {
            values[i] = tested.get(i).read(found, false);
            applies |= values[i] != null;
            if (advice.wantsValues()) {
                watch(i, Edge.text(values, i));
            }
        }
        if (applies && deleteWhen.holds(values)) {
            return Event.Type.DELETE;
        }
        return applies && updateWhen.holds(values) ? Event.Type.UPDATE : Event.Type.INSERT;
    }

    private void watch(int field, String value) {
        NearMisses watch = nearMisses.get(field);
        watch.see(value);
        watch.warning(advice.isOfFiles())
                .ifPresent(warning ->
                        advice.warn(table, "tested " + field, () -> "to tell deletions and updates, " + warning));
    }

    /** Null if a part of it is missing. */
    @Nullable
    String identity(ScannedFields found, boolean envelope) throws RejectedEvent {
        List<String> parts = new ArrayList<>(identity.size());
        for (FieldReader reader : identity) {
            Object part = reader.read(found, envelope);
            if (part == null || part.equals("")) {
                return null;
            }
            parts.add(Values.text(part));
        }
        return parts.size() == 1 ? parts.get(0) : Keys.join(parts);
    }

    /** The identity that an update of Maxwell's says its row had, or null if it does not change the key. */
    @Nullable
    String formerIdentity(ScannedFields found) throws RejectedEvent {
        ScannedFields former = null;
        for (int[] column : formerColumns) {
            if (!Edge.text(found.values, column[1]).isEmpty()) {
                former = former == null ? scanner.nothing() : former;
                former.set(column[0], found.values[column[1]], null);
            }
        }
        if (former == null) {
            return null;
        }
        former.fillFrom(found);
        return identity(former, false);
    }

    /** Whether a flat record of a change log says that its row was there before it. */
    boolean isOfAnOlderRow(ScannedFields found) {
        return operation >= 0 && isOfAnOlderRow(Edge.text(found.values, operation));
    }

    /** By Debezium's or Maxwell's word for an operation. A table with a retention forgets edges, so there an update of an unknown one tells nothing. */
    boolean isOfAnOlderRow(String op) {
        return switch (op) {
            case "r", "bootstrap-insert" -> true;
            case "u", "update" -> table.schema().retention() == null;
            default -> false;
        };
    }

    /** The identity that a truncate has; see {@link Event#isAmong}. */
    String truncated(ScannedFields source) throws RejectedEvent {
        List<String> parts = new ArrayList<>();
        for (FieldReader column : sourceColumns) {
            parts.add(column == null ? "" : Values.text(requireNonNullElse(column.read(source, false), "")));
        }
        return Keys.join(parts);
    }

    RejectedEvent noIdentity(ScannedFields found) {
        String labels = identity.stream().map(reader -> reader.label).collect(Collectors.joining(" and "));
        return identity.stream()
                .map(reader -> reader.array(found))
                .filter(Objects::nonNull)
                .findFirst()
                .map(array -> new RejectedEvent(
                        "the record holds its changes in the array " + array
                                + " (several changes in one record are not supported)",
                        "have the producer write each as a record of its own"))
                .orElseGet(() -> new RejectedEvent(
                        "the event has no identity", table.fullName() + " needs " + labels + " in every event"));
    }

    @Nullable
    Version version(ScannedFields found, boolean envelope) throws RejectedEvent {
        Object value = version == null ? null : version.read(found, envelope);
        if (version == null || value == null || value.equals("")) {
            return null;
        }
        Version read = versionTimes.version(value);
        if (read != null) {
            return read;
        }
        String text = Values.text(value);
        throw new RejectedEvent(
                version.label + " is not a version"
                        + (MissingValueWords.isUsual(text) ? " (" + MissingValueWords.hint(text) + ")" : ""),
                Text.quoted(text) + "; a version is a 64-bit integer, or a time as text");
    }
}
