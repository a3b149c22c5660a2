package dev.podium.events;

import static java.util.Objects.requireNonNull;

import dev.podium.core.declaration.Table;
import dev.podium.core.declaration.Unnesting;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiPredicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * How the elements of one array lie among the values of an edge: their number in one slot, and each of their fields and readings as a
 * list in another. So an array is stored and changed as any fields are, and a backfill can add a field to the elements.
 */
public final class ElementSlots {
    private final List<String> fields;
    private final int count;

    /** Those of the fields come first, in their order. */
    private final int[] columns;

    /** Where an element that stands as an event has each column's value. */
    private final int[] places;

    public ElementSlots(Table table, Unnesting unnesting) {
        List<String> slots = new Readings(table).slots();
        String start = unnesting.column("");
        List<String> names =
                slots.stream().filter(slot -> slot.startsWith(start)).toList();
        this.fields = unnesting.fields();
        this.count = slots.indexOf(unnesting.slots().get(0));
        this.columns = names.stream().mapToInt(slots::indexOf).toArray();
        this.places = names.stream()
                .mapToInt(name -> slots.indexOf(name.substring(start.length())))
                .toArray();
    }

    /** One for each array of the table. */
    public static List<ElementSlots> of(Table table) {
        return table.unnestings().stream()
                .map(unnesting -> new ElementSlots(table, unnesting))
                .toList();
    }

    int countSlot() {
        return count;
    }

    /** The value of one element's field, by its place among the unnested fields. */
    public interface Cells {
        Object at(int element, int field);
    }

    /** Replaces the fields of the whole array. */
    public void pack(@Nullable Object[] values, int size, Cells cells) {
        pack(values, size, fields.size(), cells);
    }

    private void pack(@Nullable Object[] values, int size, int width, Cells cells) {
        values[count] = size == 0 ? "" : Integer.toString(size);
        for (int column = 0; column < width; column++) {
            List<Object> list = new ArrayList<>(size);
            for (int element = 0; element < size; element++) {
                list.add(cells.at(element, column));
            }
            values[columns[column]] = size == 0 ? "" : list;
        }
    }

    /** Each element as the values of an event of its own. While a backfill is under way, a column may have too few or many. */
    @Nullable
    Object[][] unpack(@Nullable Object[] values) {
        String size = Edge.text(values, count);
        @Nullable Object[][] elements = new Object[size.isEmpty() ? 0 : Integer.parseInt(size)][];
        for (int element = 0; element < elements.length; element++) {
            elements[element] = values.clone();
            for (int column = 0; column < columns.length; column++) {
                elements[element][places[column]] =
                        values[columns[column]] instanceof List<?> list && element < list.size()
                                ? list.get(element)
                                : "";
            }
        }
        return elements;
    }

    /** Takes out the elements for which a test holds of some field's name and value. */
    public void removeIf(@Nullable Object[] values, BiPredicate<String, String> test) {
        @Nullable Object[][] all = unpack(values);
        int[] kept = IntStream.range(0, all.length)
                .filter(element -> IntStream.range(0, fields.size())
                        .noneMatch(field -> test.test(fields.get(field), Edge.text(all[element], places[field]))))
                .toArray();
        if (kept.length < all.length) {
            pack(
                    values,
                    kept.length,
                    columns.length,
                    (element, column) -> requireNonNull(all[kept[element]][places[column]]));
        }
    }
}
