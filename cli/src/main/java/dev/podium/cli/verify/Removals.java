package dev.podium.cli.verify;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.podium.core.Json;
import dev.podium.core.declaration.Aggregation;
import dev.podium.core.declaration.AggregationId;
import dev.podium.core.declaration.Declarations;
import dev.podium.core.declaration.Feed;
import dev.podium.core.declaration.Fields;
import dev.podium.core.declaration.RankingDeclaration;
import dev.podium.core.declaration.Schema;
import dev.podium.core.declaration.Table;
import dev.podium.core.layout.Keys;
import dev.podium.events.Contribution;
import dev.podium.events.Edge;
import dev.podium.events.Event;
import dev.podium.kafka.hidden.ErasedElements;
import dev.podium.kafka.hidden.HiddenLists;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** What hiding and erasing take out of the recount of one table. */
final class Removals {
    private final Table table;
    private final List<String> fields;
    private final HiddenLists lists;
    private final Map<AggregationId, List<Feed>> feeds = new HashMap<>();
    private final boolean erases;
    private final ErasedElements elements;

    Removals(Table table, Declarations declarations, HiddenLists lists) {
        table.aggregations().forEach(aggregation -> feeds.put(aggregation.id(), declarations.feeds(aggregation.id())));
        this.table = table;
        this.fields = table.fields();
        this.lists = lists;
        this.elements = new ErasedElements(table, lists);
        this.erases = declarations.tables().stream().anyMatch(any -> lists.erasedCount(any.fullName()) > 0);
    }

    /** Whether a change of an edge brings an erased value, and so acts as a deletion. */
    boolean deletes(Event change) {
        if (!erases) {
            return false;
        }
        Schema schema = table.schema();
        List<String> parts = parts(requireNonNull(change.identity()), schema.identity());
        for (int i = 0; i < parts.size(); i++) {
            String role = schema.identity().get(i);
            List<String> columns = schema.columns(role);
            List<String> values = parts(parts.get(i), columns);
            if (isErased(role, parts.get(i))
                    || IntStream.range(0, values.size()).anyMatch(at -> isErased(columns.get(at), values.get(at)))) {
                return true;
            }
        }
        return hasErased(change.edge(), fields);
    }

    @Nullable
    Object[] withoutErasedElements(@Nullable Object[] edge) {
        return elements.removeFrom(edge);
    }

    /** Whether a part of an edge has its amount from an erased value. */
    boolean dropsAmount(Aggregation aggregation, Edge part) {
        return erases && hasErased(part, aggregation.numberFields());
    }

    List<String> names(Aggregation aggregation, Edge part) {
        return Edge.texts(part.values(), Fields.slots(aggregation.nameFields(), fields));
    }

    /** What is left of a part that has these names, or null. What any table of a ranking hides or erases holds for all of a row. */
    @Nullable
    Contribution shown(Aggregation aggregation, Supplier<List<String>> named, Contribution part) {
        List<Feed> all = requireNonNull(feeds.get(aggregation.id()));
        if (all.stream()
                .anyMatch(feed -> feed.aggregation() instanceof RankingDeclaration ranking
                        && lists.isHidden(feed.table().fullName(), ranking.dimension(), part.member()))) {
            return null;
        }
        if (!erases) {
            return part;
        }
        List<String> names = named.get();
        if (all.stream()
                .anyMatch(feed -> IntStream.range(0, names.size())
                        .anyMatch(place -> lists.isErased(
                                feed.table().fullName(),
                                feed.aggregation().nameFields().get(place),
                                names.get(place))))) {
            return null;
        }
        if (part.properties() == null) {
            return part;
        }
        ObjectNode properties = Json.read(part.properties(), ObjectNode.class);
        properties
                .properties()
                .removeIf(property -> all.stream()
                        .anyMatch(feed -> lists.isErased(
                                feed.table().fullName(),
                                Fields.plain(property.getKey()),
                                property.getValue().asText())));
        return part.withProperties(properties.toString());
    }

    private boolean hasErased(Edge edge, List<String> among) {
        return among.stream()
                .map(Fields::plain)
                .anyMatch(field -> isErased(field, Edge.text(edge.values(), fields.indexOf(field))));
    }

    private boolean isErased(String field, String value) {
        return lists.isErased(table.fullName(), field, value);
    }

    /** None if it is an envelope's own id, which is any text. */
    private static List<String> parts(String joined, List<String> names) {
        try {
            List<String> parts = names.size() == 1 ? List.of(joined) : Keys.split(joined);
            return parts.size() == names.size() ? parts : List.of();
        } catch (IllegalArgumentException notJoined) {
            return List.of();
        }
    }

    /** Whether a part of the identity that an aggregation has looked up is erased. */
    boolean isErased(Aggregation aggregation, String identity) {
        List<String> by = requireNonNull(table.lookup(aggregation)).by();
        List<String> parts = parts(identity, by);
        return erases && IntStream.range(0, parts.size()).anyMatch(at -> isErased(by.get(at), parts.get(at)));
    }
}
