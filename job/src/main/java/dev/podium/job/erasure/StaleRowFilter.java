package dev.podium.job.erasure;

import dev.podium.core.Json;
import dev.podium.core.declaration.Declarations;
import dev.podium.core.declaration.Feed;
import dev.podium.core.declaration.Fields;
import dev.podium.core.declaration.Table;
import dev.podium.core.layout.CatalogEntry;
import dev.podium.core.layout.Keys;
import dev.podium.kafka.hidden.HiddenLists;
import dev.podium.kafka.hidden.Wildcard;
import dev.podium.sink.admin.StaleRows;
import dev.podium.sink.scan.StoredMember;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/** Finds hidden and erased values in {@link StaleRows}. Their declaration is gone, so it goes by the catalog's entry. */
final class StaleRowFilter implements StaleRows.Censor {
    private final CatalogEntry entry;
    private final HiddenLists lists;
    /** Those of the aggregation that replaces it, if any does. */
    private final List<Feed> feeds;

    private final HashUnion entities;
    private final HashUnion members;
    private final List<HashUnion> splits;
    private final Map<String, HashUnion> properties = new HashMap<>();

    private StaleRowFilter(CatalogEntry entry, List<Feed> feeds, HiddenLists lists) {
        this.entry = entry;
        this.feeds = feeds;
        this.lists = lists;
        this.entities = entry.global() ? HashUnion.NONE : new HashUnion(erased(entry.entity()));
        this.splits = entry.splits().stream()
                .map(field -> new HashUnion(erased(field)))
                .toList();
        String dimension = entry.dimension();
        List<Set<String>> ofMembers = dimension == null ? new ArrayList<>() : erased(dimension);
        // Only a successor can bring a row back after an unhide.
        if (dimension != null && !feeds.isEmpty()) {
            ofMembers.addAll(lists(dimension, lists::hidden));
        }
        this.members = new HashUnion(ofMembers);
        entry.properties().forEach(name -> properties.put(name, new HashUnion(erased(Fields.plain(name)))));
        properties.values().removeIf(HashUnion::isEmpty);
    }

    /** Empty if the run writes the aggregation itself, or nothing in it can be hidden or erased. */
    static Optional<StaleRows.Censor> of(CatalogEntry entry, Declarations declarations, HiddenLists lists) {
        boolean declared =
                declarations.aggregations().stream().anyMatch(one -> one.id().equals(entry.id()));
        if (declared && !entry.coverage().filling()) {
            return Optional.empty();
        }
        StaleRowFilter filter = new StaleRowFilter(entry, declared ? declarations.feeds(entry.id()) : List.of(), lists);
        return filter.entities.isEmpty()
                        && filter.members.isEmpty()
                        && filter.properties.isEmpty()
                        && filter.splits.stream().allMatch(HashUnion::isEmpty)
                ? Optional.empty()
                : Optional.of(filter);
    }

    private List<Set<String>> erased(String field) {
        List<Set<String>> erased = lists(field, lists::erased);
        if (field.startsWith(Table.OTHER)) {
            erased.addAll(erased(field.substring(Table.OTHER.length())));
        }
        erased.addAll(byWildcards(entry.id().database(), entry.id().table(), field));
        for (CatalogEntry.Column column : entry.lookedUp().getOrDefault(field, List.of())) {
            erased.add(lists.erased(column.database() + "." + column.table(), column.field()));
            erased.addAll(byWildcards(column.database(), column.table(), column.field()));
        }
        return erased;
    }

    /** The wildcards count as they are, since the declarations may no longer have the table or the field. */
    private List<Set<String>> byWildcards(String database, String table, String field) {
        return lists.stored().erased().keySet().stream()
                .filter(spelled -> Wildcard.parse(spelled)
                        .filter(wildcard -> wildcard.covers(database, table))
                        .isPresent())
                .map(spelled -> lists.erased(spelled, field))
                .toList();
    }

    /** Of the field itself, and of what stands in its place in the tables that add {@code into} the successor. */
    private List<Set<String>> lists(String field, BiFunction<String, String, Set<String>> list) {
        List<Set<String>> found = new ArrayList<>();
        found.add(list.apply(entry.id().database() + "." + entry.id().table(), field));
        int place =
                feeds.isEmpty() ? -1 : feeds.get(0).aggregation().nameFields().indexOf(field);
        for (Feed feed : feeds) {
            found.add(list.apply(
                    feed.table().fullName(),
                    place < 0 ? field : feed.aggregation().nameFields().get(place)));
        }
        return found;
    }

    @Override
    public @Nullable String revise(StoredMember stored) {
        try {
            return bars(stored) ? null : stripped(stored);
        } catch (IllegalArgumentException notARow) {
            return stored.value();
        }
    }

    private boolean bars(StoredMember stored) {
        String set = Keys.setOf(stored.key());
        if (!set.endsWith("}")) {
            return false;
        }
        String inBraces = set.substring(entry.head().length(), set.length() - 1);
        List<String> values = entry.splitValues(inBraces, stored.member());
        for (int i = 0; i < Math.min(splits.size(), values.size()); i++) {
            if (splits.get(i).has(values.get(i))) {
                return true;
            }
        }
        return entities.has(Keys.split(inBraces).get(0))
                || members.has(set.equals(stored.key()) ? entry.scoring().value(stored.member()) : stored.member());
    }

    private String stripped(StoredMember stored) {
        if (properties.isEmpty() || !stored.key().endsWith(Keys.PROPERTIES_SUFFIX)) {
            return stored.value();
        }
        Map<?, ?> carried = Json.read(stored.value(), Map.class);
        boolean stripped = carried.entrySet()
                .removeIf(property -> properties
                        .getOrDefault((String) property.getKey(), HashUnion.NONE)
                        .has(String.valueOf(property.getValue())));
        return stripped ? Json.write(carried) : stored.value();
    }
}
