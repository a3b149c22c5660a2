package dev.podium.events;

import dev.podium.core.declaration.Fields;
import dev.podium.core.declaration.Table;
import dev.podium.core.declaration.Unnesting;
import java.util.List;
import java.util.stream.IntStream;

/** Finds the events that lack a field which their table requires. One in an unnested array is required of each element, and there must be one. */
public final class RequiredFields {
    private final Table table;
    private final int[] slots;

    /** For each field: its array, or -1. */
    private final int[] arrays;

    /** For each array, the slot of its number of elements. That is empty where a change leaves the array as it is. */
    private final int[] counts;

    public RequiredFields(Table table) {
        List<Unnesting> unnestings = table.unnestings();
        this.table = table;
        this.counts = ElementSlots.of(table).stream()
                .mapToInt(ElementSlots::countSlot)
                .toArray();
        this.slots = Fields.slots(table.required(), table.fields());
        this.arrays = table.required().stream()
                .mapToInt(field -> IntStream.range(0, unnestings.size())
                        .filter(i -> unnestings.get(i).fields().contains(field))
                        .findFirst()
                        .orElse(-1))
                .toArray();
    }

    /** A change may leave a field as it is, but not clear it. */
    public void check(Edge edge, boolean isChange) throws RejectedEvent {
        for (int i = 0; i < slots.length; i++) {
            Edge[] parts = arrays[i] < 0 ? new Edge[] {edge} : edge.elements[arrays[i]];
            boolean missing = parts.length == 0 && (!isChange || edge.values[counts[arrays[i]]] != null);
            for (Edge part : parts) {
                Object value = part.values[slots[i]];
                missing |= value == null ? !isChange : value.equals("");
            }
            if (missing) {
                throw new RejectedEvent(
                        String.join(
                                        ", ",
                                        table.schema().columns(table.required().get(i))) + " is missing",
                        table.fullName() + " lists it under required");
            }
        }
    }
}
