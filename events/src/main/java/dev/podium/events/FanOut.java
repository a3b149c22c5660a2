package dev.podium.events;

import dev.podium.core.declaration.Aggregation;
import dev.podium.core.declaration.Group;
import dev.podium.core.declaration.Table;
import dev.podium.core.declaration.Unnesting;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Works out the times and amounts of a table's edges, and gives each edge's contributions. An edge counts in an aggregation as
 * its <em>parts</em>: itself, or the elements of the array that the group unnests. Not thread-safe.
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
        return arrayOf[aggregation] == WHOLE ? 1 : edge.elements[arrayOf[aggregation]].length;
    }

    public Edge part(int aggregation, Edge edge, int index) {
        return arrayOf[aggregation] == WHOLE ? edge : edge.elements[arrayOf[aggregation]][index];
    }

    /** What a part adds to an aggregation of the table, or null if it lacks a field or fails a filter. */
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

    List<Filter> filters(int aggregation) {
        return contributors[aggregation].filters();
    }

    /** {@link Edge#NO_TIME} if it has none. */
    public long time(int aggregation, Edge part) {
        return contributors[aggregation].time(part);
    }
}
