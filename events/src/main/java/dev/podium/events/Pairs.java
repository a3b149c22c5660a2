package dev.podium.events;

import dev.podium.core.Limits;
import dev.podium.core.declaration.Aggregation;
import dev.podium.core.declaration.Fields;
import dev.podium.core.declaration.Table;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The pairs of one array's elements that count in an aggregation, each as an element that also has the other's fields. */
final class Pairs {
    private static final Edge[] NONE = {};

    /** Elements with one value may still differ in a field that a filter reads, and each such pair is tried. */
    private static final int MOST_TRIED = 4 * Limits.PAIRED_VALUES * Limits.PAIRED_VALUES;

    private final Contributor contributor;
    private final String label;

    /** Where an element has the fields that it gives to a pair, and where a pair has those of its other element. */
    private final int[] given;

    private final int[] other;

    /** Two elements that agree in these are the same value. They are the paired names, and if the row has none of those itself, its own too. */
    private final int[] values;

    /** All that matters of the first element of a pair, and of the second. */
    private final int[] read;

    private final int[] second;

    Pairs(Table table, Aggregation aggregation, Contributor contributor) {
        List<String> paired = table.paired(aggregation);
        List<String> named = paired.stream()
                .filter(field -> aggregation.nameFields().contains(Table.OTHER + field))
                .toList();
        this.contributor = contributor;
        List<String> own = aggregation.nameFields().stream()
                .filter(field -> !table.isPaired(aggregation, field))
                .toList();
        List<String> telling = Stream.concat(
                        (named.isEmpty() ? paired : named).stream(),
                        own.stream().anyMatch(paired::contains)
                                ? Stream.empty()
                                : own.stream()
                                        .filter(field -> !table.isLookedUp(field)
                                                && field.startsWith(
                                                        aggregation.group().unnest() + ".")))
                .toList();
        this.label = String.join(", ", telling);
        this.given = Fields.slots(paired, table.fields());
        this.other = Fields.slots(paired.stream().map(Table.OTHER::concat).toList(), table.fields());
        this.values = Fields.slots(telling, table.fields());
        this.second =
                IntStream.concat(IntStream.of(given), IntStream.of(values)).toArray();
        this.read = Fields.slots(table.givenFields(aggregation), table.fields());
    }

    /** Null unless the elements have too many different values to be paired. */
    @Nullable
    RejectedEvent fault(Edge[] elements) {
        if (elements.length <= Limits.PAIRED_VALUES) {
            return null;
        }
        if (different(elements, values).size() > Limits.PAIRED_VALUES) {
            return new RejectedEvent(
                    label + " has too many different values to pair",
                    "the limit is " + Limits.PAIRED_VALUES + " in an event");
        }
        return (long) different(elements, read).size()
                                * different(elements, second).size()
                        > MOST_TRIED
                ? new RejectedEvent(
                        "the array of " + label + " has too many different elements to pair",
                        "the limit is " + MOST_TRIED + " pairs of elements that differ in a field that is read")
                : null;
    }

    /** One for each row that some pair counts in. */
    Edge[] of(Edge[] elements) {
        if (fault(elements) != null) {
            return NONE;
        }
        Collection<Edge> others = different(elements, second);
        Map<List<String>, Edge> byRow = new LinkedHashMap<>();
        for (Edge element : different(elements, read)) {
            List<String> own = Edge.texts(element.values, values);
            for (Edge partner : others) {
                if (!own.equals(Edge.texts(partner.values, values))) {
                    Edge pair = element.with(other, partner, given);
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
