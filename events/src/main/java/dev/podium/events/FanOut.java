package dev.podium.events;

import dev.podium.core.declaration.Aggregation;
import dev.podium.core.declaration.Group;
import dev.podium.core.declaration.Table;
import dev.podium.core.declaration.Unnesting;
import java.math.BigDecimal;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Works out the times and amounts of a table's edges, and gives each edge's contributions. An edge counts in an aggregation as
 * its <em>parts</em>: itself, the elements of the array that the group unnests, or pairs of those. Not thread-safe.
 */
public final class FanOut {
    private static final int WHOLE = -1;

    /** For each group. */
    private final GroupMeasure[] measures;

    private final List<Unnesting> unnestings;
    private final List<ElementSlots> arrays;

    private final Contributor[] contributors;

    /** For each aggregation: its array, or {@link #WHOLE}. */
    private final int[] arrayOf;

    /** For each aggregation; null unless it pairs elements. */
    private final @Nullable Pairs[] pairs;

    public FanOut(Table table) {
        List<Aggregation> aggregations = table.aggregations();
        List<Group> groups =
                aggregations.stream().map(Aggregation::group).distinct().toList();
        Readings readings = new Readings(table);
        this.unnestings = table.unnestings();
        this.arrays = ElementSlots.of(table);
        this.measures = IntStream.range(0, groups.size())
                .mapToObj(i -> new GroupMeasure(i, groups.get(i), readings))
                .toArray(GroupMeasure[]::new);
        this.contributors = IntStream.range(0, aggregations.size())
                .mapToObj(i -> new Contributor(
                        i, groups.indexOf(aggregations.get(i).group()), aggregations.get(i), table, readings))
                .toArray(Contributor[]::new);
        this.pairs = IntStream.range(0, contributors.length)
                .<@Nullable Pairs>mapToObj(
                        i -> table.paired(aggregations.get(i)).isEmpty()
                                ? null
                                : new Pairs(table, aggregations.get(i), contributors[i]))
                .toArray(Pairs[]::new);
        this.arrayOf = aggregations.stream()
                .mapToInt(aggregation -> array(table, aggregation.group()))
                .toArray();
    }

    private int array(Table table, Group group) {
        return unnestings.stream().map(Unnesting::array).toList().indexOf(table.array(group));
    }

    /** Takes the values of an edge or of a change, with their {@link Readings}. */
    public Edge read(@Nullable Object[] values) {
        Edge edge = measured(values, arrays.size());
        for (int array = 0; array < arrays.size(); array++) {
            edge.elements[array] = Stream.of(arrays.get(array).unpack(values))
                    .map(element -> measured(element, 0))
                    .toArray(Edge[]::new);
        }
        return edge;
    }

    private Edge measured(@Nullable Object[] values, int arrayCount) {
        Edge edge = new Edge(values, measures.length, arrayCount);
        for (GroupMeasure measure : measures) {
            measure.read(edge);
        }
        return edge;
    }

    /** An edge with no fields, and with whichever of the given times are usable: all that a deletion needs. */
    public Edge readTimes(@Nullable Object[] values) {
        return read(values).cleared();
    }

    /** How many aggregations the table has. */
    public int size() {
        return contributors.length;
    }

    /** How many parts of a whole edge an aggregation is offered. */
    public int parts(int aggregation, Edge edge) {
        return arrayOf[aggregation] == WHOLE ? 1 : elements(aggregation, edge).length;
    }

    public Edge part(int aggregation, Edge edge, int index) {
        return arrayOf[aggregation] == WHOLE ? edge : elements(aggregation, edge)[index];
    }

    private Edge[] elements(int aggregation, Edge edge) {
        Edge[] elements = edge.elements[arrayOf[aggregation]];
        Pairs pairing = pairs[aggregation];
        if (pairing == null) {
            return elements;
        }
        Edge[][] known = edge.pairs == null ? new Edge[pairs.length][] : edge.pairs;
        edge.pairs = known;
        if (known[aggregation] == null) {
            known[aggregation] = pairing.of(elements);
        }
        return known[aggregation];
    }

    /** Whether an edge has elements for an aggregation to pair, be it only one. */
    boolean offersToPair(int aggregation, Edge edge) {
        return pairs[aggregation] != null && edge.elements[arrayOf[aggregation]].length > 0;
    }

    /** Null unless an edge is past the limit on pairs. */
    public @Nullable RejectedEvent fault(Edge edge) {
        for (int i = 0; i < pairs.length; i++) {
            Pairs pairing = pairs[i];
            RejectedEvent fault = pairing == null ? null : pairing.fault(edge.elements[arrayOf[i]]);
            if (fault != null) {
                return fault;
            }
        }
        return null;
    }

    /** Null unless the aggregation has a lookup. */
    public @Nullable Join join(int aggregation) {
        return contributors[aggregation].join();
    }

    /** What a part adds to an aggregation of the table, or null if it lacks a field or fails a filter. With a lookup it has yet to be {@link Join joined}. */
    public @Nullable Contribution contribution(int aggregation, Edge part) {
        return contributors[aggregation].of(part);
    }

    /** The field for want of which an aggregation skips a part, or null. */
    public @Nullable String missingField(int aggregation, Edge part) {
        return contributors[aggregation].missingField(part);
    }

    /** Whether some aggregation has the fields that it needs in some part of a whole edge. */
    public boolean isUsed(Edge edge) {
        return IntStream.range(0, size())
                .anyMatch(aggregation -> IntStream.range(0, parts(aggregation, edge))
                        .anyMatch(index -> missingField(aggregation, part(aggregation, edge, index)) == null));
    }

    /** The field of the first filter that a part fails, or null. */
    public @Nullable String failedFilter(int aggregation, Edge part) {
        return filters(aggregation).stream()
                .filter(filter -> !filter.holds(part.values, time(aggregation, part)))
                .map(filter -> filter.field)
                .findFirst()
                .orElse(null);
    }

    /** Without any weight; null if it has none. */
    public @Nullable BigDecimal amount(int aggregation, Edge part) {
        return contributors[aggregation].amount(part);
    }

    List<Filter> filters(int aggregation) {
        return contributors[aggregation].filters();
    }

    /** Those of a whole edge and of its elements, whatever else they lack. */
    public LongStream times(int aggregation, Edge edge) {
        int array = arrayOf[aggregation];
        return Stream.concat(Stream.of(edge), array == WHOLE ? Stream.empty() : Stream.of(edge.elements[array]))
                .mapToLong(part -> time(aggregation, part))
                .filter(time -> time != Edge.NO_TIME);
    }

    /** {@link Edge#NO_TIME} if it has none. */
    public long time(int aggregation, Edge part) {
        return contributors[aggregation].time(part);
    }
}
