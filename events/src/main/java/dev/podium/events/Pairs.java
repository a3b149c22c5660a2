package dev.podium.events;

import dev.podium.core.Limits;
import dev.podium.core.declaration.Aggregation;
import dev.podium.core.declaration.Fields;
import dev.podium.core.declaration.Table;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The pairs of one array's elements that count in an aggregation, each as an element that also has the other's fields. */
final class Pairs {
    private static final Edge[] NONE = {};

    private final Contributor contributor;
    private final String label;

    /** Where an element has the fields that it gives to a pair, and where a pair has those of its other element. */
    private final int[] given;

    private final int[] other;

    /** Those of the given fields that make an element's value. */
    private final int[] values;

    private final int[] read;

    Pairs(Table table, Aggregation aggregation, Contributor contributor) {
        List<String> paired = table.paired(aggregation);
        List<String> named = paired.stream()
                .filter(field -> aggregation.nameFields().contains(Table.OTHER + field))
                .toList();
        this.contributor = contributor;
        this.label = String.join(", ", named.isEmpty() ? paired : named);
        this.given = Fields.slots(paired, table.fields());
        this.other = Fields.slots(paired.stream().map(Table.OTHER::concat).toList(), table.fields());
        this.values = Fields.slots(named.isEmpty() ? paired : named, table.fields());
        this.read = Fields.slots(table.givenFields(aggregation), table.fields());
    }

    /** Null unless the elements have too many different values to be paired. */
    @Nullable
    RejectedEvent fault(Edge[] elements) {
        return elements.length > Limits.PAIRED_VALUES
                        && different(elements, values).size() > Limits.PAIRED_VALUES
                ? new RejectedEvent(
                        label + " has too many different values to pair",
                        "the limit is " + Limits.PAIRED_VALUES + " in an event")
                : null;
    }

    /** One for each row that some pair counts in. */
    Edge[] of(Edge[] elements) {
        if (fault(elements) != null) {
            return NONE;
        }
        Collection<Edge> others = different(elements, given);
        Map<List<String>, Edge> byRow = new LinkedHashMap<>();
        for (Edge element : different(elements, read)) {
            List<String> own = Edge.texts(element.values, values);
            for (Edge second : others) {
                if (!own.equals(Edge.texts(second.values, values))) {
                    Edge pair = element.with(other, second, given);
                    Contribution part = contributor.of(pair);
                    if (part != null) {
                        byRow.putIfAbsent(List.of(part.entity(), part.splits(), part.member()), pair);
                    }
                }
            }
        }
        return byRow.values().toArray(NONE);
    }

    private static Collection<Edge> different(Edge[] elements, int[] slots) {
        Map<List<String>, Edge> first = new LinkedHashMap<>();
        for (Edge element : elements) {
            first.putIfAbsent(Edge.texts(element.values, slots), element);
        }
        return first.values();
    }
}
