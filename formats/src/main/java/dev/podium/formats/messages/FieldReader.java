package dev.podium.formats.messages;

import dev.podium.core.Text;
import dev.podium.core.declaration.Fields;
import dev.podium.core.declaration.Table;
import dev.podium.core.declaration.Tidying;
import dev.podium.core.layout.Keys;
import dev.podium.core.layout.Name;
import dev.podium.events.Edge;
import dev.podium.events.FirstFault;
import dev.podium.events.Numbers;
import dev.podium.events.RejectedEvent;
import dev.podium.events.Values;
import java.util.ArrayList;
import java.util.List;
import java.util.function.ToIntFunction;
import org.jspecify.annotations.Nullable;

/** Takes one field's value from what a scanner has found, tidied and checked. */
final class FieldReader {
    /** What a flat event calls it. */
    final String label;

    private final Table table;
    private final Tidying tidying;
    private final DeclarationWarnings advice;
    private final boolean name;
    private final boolean tidies;
    private final boolean changeLog;

    /** The slot of the field's own name, which is what an envelope uses. */
    private final int own;

    private final int[] columns;
    private final List<List<Tidying.Step>> steps;

    /** With {@code name}, the values must be fit for Redis keys. */
    FieldReader(
            Table table, String field, boolean name, int own, ToIntFunction<String> slots, DeclarationWarnings advice) {
        List<String> paths = table.schema().columns(field);
        this.label = String.join(", ", paths);
        this.table = table;
        this.tidying = table.tidying();
        this.advice = advice;
        this.name = name;
        this.columns = paths.stream().mapToInt(slots).toArray();
        this.own = own;
        this.steps =
                paths.stream().map(path -> tidying.steps(table.schema(), path)).toList();
        this.tidies = !tidying.missing().isEmpty() || steps.stream().anyMatch(some -> !some.isEmpty());
        this.changeLog = isChangeLog(table);
    }

    /** Of a field of the whole event. */
    static FieldReader of(Table table, String field, boolean name, FieldScanner scanner, DeclarationWarnings advice) {
        ToIntFunction<String> slots =
                table.timeFields().contains(field) || field.equals(Fields.VERSION) ? scanner::timeSlot : scanner::slot;
        return new FieldReader(table, field, name, slots.applyAsInt(field), slots, advice);
    }

    /** Whether its rows may come from Debezium, flattened or not. */
    static boolean isChangeLog(Table table) {
        return table.format() == Table.Format.DEBEZIUM
                || !table.schema().deleteWhen().isEmpty();
    }

    /** Null if the event does not name it, and empty if it names it with no value. */
    @Nullable
    Object read(ScannedFields found, boolean envelope) throws RejectedEvent {
        Object value;
        if (envelope && found.values[own] != null) {
            value = column(found, own, columns.length == 1 ? steps.get(0) : List.of());
        } else {
            value = columns.length == 1 ? column(found, columns[0], steps.get(0)) : joined(found);
        }
        if (!name || value == null) {
            return value;
        }
        Name.Fault fault = Name.fault(Values.text(value));
        if (fault != null) {
            throw new RejectedEvent(label + " " + fault.summary(), fault.detail());
        }
        return value;
    }

    /** As {@link #read}, but a value that cannot be read is {@link Edge#UNREADABLE}. */
    @Nullable
    Object read(ScannedFields found, boolean envelope, FirstFault faults) {
        try {
            return read(found, envelope);
        } catch (RejectedEvent unreadable) {
            faults.add(unreadable);
            return Edge.UNREADABLE;
        }
    }

    /** Whether a change log has left the value out, since it is large and has not changed. */
    boolean isLeftOut(Object value) {
        return changeLog && LeftOut.is(value);
    }

    /** The array in which its path ends up, or null. */
    @Nullable
    String array(ScannedFields found) {
        for (int column : columns) {
            if (found.shape(column) instanceof ScannedFields.InArray in) {
                return in.path();
            }
        }
        return null;
    }

    private @Nullable String joined(ScannedFields found) throws RejectedEvent {
        List<String> parts = new ArrayList<>(columns.length);
        for (int i = 0; i < columns.length; i++) {
            Object part = column(found, columns[i], steps.get(i));
            if (part == null || part.equals("")) {
                return null;
            }
            parts.add(Values.text(part));
        }
        return Keys.join(parts);
    }

    private @Nullable Object column(ScannedFields found, int slot, List<Tidying.Step> cleaning) throws RejectedEvent {
        ScannedFields.Shape shape = found.shape(slot);
        Object value = shape == null ? found.values[slot] : instead(shape, found.values[slot]);
        if (value == null || !tidies || isLeftOut(value)) {
            return value;
        }
        String text = Values.text(value);
        String tidied = tidying.tidied(text, cleaning);
        return tidied.equals(text) ? value : tidied;
    }

    private @Nullable Object instead(ScannedFields.Shape shape, @Nullable Object value) throws RejectedEvent {
        if (shape instanceof ScannedFields.Compound compound) {
            throw notSingle(compound.array());
        }
        if (shape instanceof ScannedFields.InBrokenText broken
                && !tidying.missing().contains(broken.text())) {
            throw brokenText(broken);
        }
        if (shape instanceof ScannedFields.InArray in) {
            advice.inArray(table, label, in.path());
        } else if (shape instanceof ScannedFields.InText in) {
            return isLeftOut(in.text()) ? in.text() : meansNothing(in.text(), tidying) ? "" : value;
        }
        return value;
    }

    /** Of text that stands where an array or an object is expected. */
    static boolean meansNothing(String text, Tidying tidying) {
        return text.isBlank() || text.equals("null") || tidying.missing().contains(text);
    }

    static RejectedEvent brokenText(ScannedFields.InBrokenText broken) {
        return new RejectedEvent(
                broken.path()
                        + " holds text that is not JSON (a list is written [\"a\", \"b\"], whole and with double"
                        + " quotes)",
                Text.quoted(broken.text()));
    }

    private RejectedEvent notSingle(boolean array) {
        return new RejectedEvent(
                label + " is not a single value ("
                        + (array
                                ? (isInUnnested()
                                                ? "a group cannot unnest one array inside another; name"
                                                : "give the group unnest: " + label + ", or name")
                                        + " one element as " + label + ".0"
                                : "name a field inside it, as " + label + ".FIELD")
                        + ")",
                (array ? "it is an array" : "it is an object")
                        + (!array && table.format() == Table.Format.DEBEZIUM
                                ? "; " + Numbers.DECIMAL_HANDLING_HINT
                                : ""));
    }

    /** Of a field that holds an array. One that the event itself gives may be the very array that another group unnests. */
    private boolean isInUnnested() {
        return table.eventFields().stream()
                        .noneMatch(field -> table.schema().columns(field).contains(label))
                && table.unnestings().stream().anyMatch(outer -> outer.covers(label));
    }
}
