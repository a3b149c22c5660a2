package dev.podium.formats.messages;

import static java.util.Objects.requireNonNullElse;

import dev.podium.core.Limits;
import dev.podium.core.declaration.Fields;
import dev.podium.core.declaration.Table;
import dev.podium.core.declaration.Unnesting;
import dev.podium.events.Edge;
import dev.podium.events.ElementSlots;
import dev.podium.events.FirstFault;
import dev.podium.events.RejectedEvent;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Puts the elements of one array among the values of an event. */
final class ArrayReader {
    private final Table table;
    private final String path;
    private final DeclarationWarnings advice;
    private final int slot;
    private final ElementSlots elements;
    private final List<FieldReader> inElement = new ArrayList<>();

    /** Keys such as {@code lines.sku}, which a CSV file has, give an array of one. */
    private final List<FieldReader> beside = new ArrayList<>();

    private final List<Integer> besideSlots = new ArrayList<>();

    /** The event's own fields that go with each element. */
    private final int[] repeated;

    ArrayReader(Table table, Unnesting unnesting, FieldScanner scanner, DeclarationWarnings advice) {
        Unnester unnester = scanner.unnest(unnesting.array());
        this.table = table;
        this.path = unnesting.array();
        this.advice = advice;
        this.slot = unnester.slot;
        this.elements = new ElementSlots(table, unnesting);
        for (String field : unnesting.fields()) {
            boolean name = table.nameFields().contains(field);
            String column = table.schema().columns(field).get(0);
            int inside = table.timeFields().contains(field)
                    ? unnester.element.timeSlot(column)
                    : unnester.element.slot(column);
            inElement.add(reader(field, name, inside));
            // The array's own place is empty where the event does not name it.
            besideSlots.add(column.equals(path) ? slot : scanner.slotBeside(path, column));
            beside.add(reader(field, name, besideSlots.get(besideSlots.size() - 1)));
        }
        this.repeated = Fields.slots(
                table.aggregations().stream()
                        .filter(aggregation -> path.equals(table.array(aggregation.group())))
                        .flatMap(aggregation -> table.givenFields(aggregation).stream())
                        .distinct()
                        .toList(),
                table.fields());
    }

    private FieldReader reader(String field, boolean name, int at) {
        return new FieldReader(table, field, name, at, column -> at, advice);
    }

    /** The event's own fields are read already. With {@code replaces}, an array that it does not name is cleared. */
    void read(ScannedFields found, boolean replaces, @Nullable Object[] values, FirstFault faults) {
        ScannedFields.Shape shape = found.shape(slot);
        String text = shape instanceof ScannedFields.InText in ? in.text() : (String) found.values[slot];
        if (text != null && FieldReader.isChangeLog(table) && LeftOut.is(text)) {
            return;
        }
        if (shape instanceof ScannedFields.Listed listed && !listed.elements().isEmpty() && !isNothing(text)) {
            pack(listed.elements(), inElement, values, faults);
        } else if (besideSlots.stream().anyMatch(at -> at != slot && hasValue(found, at))) {
            pack(List.of(found), beside, values, faults);
        } else if (replaces
                || text != null
                || shape != null
                || besideSlots.stream().anyMatch(at -> found.values[at] != null)) {
            if (shape instanceof ScannedFields.InBrokenText broken
                    && !table.tidying().missing().contains(broken.text())) {
                faults.add(FieldReader.brokenText(broken));
            } else if (shape instanceof ScannedFields.InArray in) {
                advice.inArray(table, path, in.path());
            }
            pack(List.of(), inElement, values, faults);
        }
    }

    private static boolean hasValue(ScannedFields found, int at) {
        return !Edge.text(found.values, at).isEmpty() || found.shape(at) instanceof ScannedFields.Compound;
    }

    private boolean isNothing(@Nullable String single) {
        return single != null && !single.isEmpty() && FieldReader.meansNothing(single, table.tidying());
    }

    private void pack(
            List<ScannedFields> found, List<FieldReader> readers, @Nullable Object[] values, FirstFault faults) {
        RejectedEvent tooMany = pastALimit(found.size(), values);
        faults.add(tooMany);
        elements.pack(
                values,
                tooMany == null ? found.size() : 0,
                (element, field) -> requireNonNullElse(readers.get(field).read(found.get(element), false, faults), ""));
    }

    private @Nullable RejectedEvent pastALimit(int count, @Nullable Object[] values) {
        if (count > Limits.ELEMENTS) {
            return new RejectedEvent(
                    path + " has too many elements", String.format(Locale.ROOT, "the limit is %,d", Limits.ELEMENTS));
        }
        long length = 0;
        for (int at : repeated) {
            length += Edge.text(values, at).length();
        }
        return length * count > Limits.UNNESTED_BYTES
                ? new RejectedEvent(
                        "the event is too large once " + path + " is unnested",
                        "the fields that go with each element may come to " + (Limits.UNNESTED_BYTES >> 20)
                                + " MiB in all")
                : null;
    }
}
