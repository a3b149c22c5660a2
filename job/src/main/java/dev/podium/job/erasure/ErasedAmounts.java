package dev.podium.job.erasure;

import static java.util.stream.Collectors.toMap;

import dev.podium.core.declaration.Aggregation;
import dev.podium.core.declaration.Table;
import dev.podium.events.Edge;
import dev.podium.kafka.hidden.HiddenLists;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Hiding and erasing in the parse stage, for a table without an identity: it finds the events whose amount is an erased value. The
 * rows stage cannot, since it gets only the weighted amount. The lists are those of the job's start, because {@code podium erase} refuses a
 * field while it is summed.
 */
public final class ErasedAmounts {
    /** By aggregation, and by the slot of each field that it sums. */
    private final List<Map<Integer, Set<String>>> erased = new ArrayList<>();

    public ErasedAmounts(Table table, HiddenLists lists) {
        for (Aggregation aggregation : table.aggregations()) {
            erased.add(aggregation.numberFields().stream()
                    .distinct()
                    .filter(field -> !lists.erased(table.fullName(), field).isEmpty())
                    .collect(toMap(table.fields()::indexOf, field -> lists.erased(table.fullName(), field))));
        }
    }

    public boolean areIn(int aggregation, Edge part) {
        Map<Integer, Set<String>> bySlot = erased.get(aggregation);
        return !bySlot.isEmpty()
                && bySlot.entrySet().stream()
                        .anyMatch(field -> HiddenLists.has(field.getValue(), Edge.text(part.values(), field.getKey())));
    }
}
