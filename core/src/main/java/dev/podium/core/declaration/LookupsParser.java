package dev.podium.core.declaration;

import dev.podium.core.Text;
import dev.podium.core.window.Refresh;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** Reads and checks lookups and pairs: the fields that an event does not give by itself. */
final class LookupsParser {
    private LookupsParser() {}

    /** {@code tables} has the full names of all that the file declares. */
    static List<Lookup> parse(Section table, String database, List<String> tables) {
        List<Lookup> lookups = new ArrayList<>();
        table.open("lookups")
                .ifPresent(all -> all.keys()
                        .forEach(name -> all.section(name, "table", "by").ifPresent(section -> {
                            String named = section.required("table");
                            String other = tables.contains(database + "." + named) ? database + "." + named : named;
                            Lookup lookup = new Lookup(
                                    name,
                                    other,
                                    section.names("by").stream()
                                            .map(Fields::plain)
                                            .toList());
                            if (!named.isEmpty() && !tables.contains(other)) {
                                section.error("table " + Text.quoted(named) + " is not declared; the tables are "
                                        + String.join(", ", tables));
                            } else if (name.isEmpty() || name.contains(".") || Table.OTHER.equals(name + ".")) {
                                section.error(
                                        "a lookup's name leads its fields, so it must have no dot and not be \"other\"");
                            } else if (!named.isEmpty()) {
                                lookups.add(lookup);
                            }
                        })));
        return lookups;
    }

    /** Checks a table's lookups against the tables that they name, and its groups against its lookups and pairs. */
    static void check(Section section, Table table, List<Table> tables) {
        for (Lookup lookup : table.lookups()) {
            Consumer<String> error = fault -> section.error("the lookup " + Text.quoted(lookup.name()) + " " + fault);
            Table other = tables.stream()
                    .filter(one -> one.fullName().equals(lookup.table()))
                    .findFirst()
                    .orElseThrow();
            List<String> identity = other.schema().keyColumns();
            if (identity.isEmpty()) {
                error.accept("needs " + other.fullName()
                        + " to have an identity: set its schema.type to MULTI_EDGE, and schema.id to its key");
            } else if (lookup.by().size() != identity.size()) {
                error.accept("has " + lookup.by().size() + " in by, and needs a field for each of the identity of "
                        + other.fullName() + ": " + String.join(", ", identity));
            } else if (!other.lookups().isEmpty()) {
                error.accept(
                        "is of " + other.fullName() + ", which has a lookup itself; a looked-up table can have none");
            } else if (lookup.by().stream()
                    .anyMatch(field -> table.lookups().stream().anyMatch(any -> any.gives(field)))) {
                error.accept(
                        "has a looked-up field in by; if the events have that field, give the lookup another name");
            } else if (table.aggregations().stream()
                    .noneMatch(aggregation -> lookup.equals(table.lookup(aggregation)))) {
                section.note("the lookup " + Text.quoted(lookup.name())
                        + " has no effect: no group reads a field such as " + Text.quoted(lookup.name() + ".name"));
            }
        }
        table.required().stream()
                .filter(field -> table.isLookedUp(field) || !table.origin(field).equals(field))
                .forEach(field -> section.error("required names " + Text.quoted(field)
                        + ", which no event has itself; a lookup or a pair gives it"));
        for (Aggregation aggregation : table.aggregations()) {
            Consumer<String> error = fault -> section.error("the " + aggregation.id() + " " + fault);
            checkLookup(table, aggregation, error);
            if (!table.paired(aggregation).isEmpty() && aggregation.group().type() != Group.Type.COUNT) {
                error.accept("reads "
                        + Text.quoted(Table.OTHER + table.paired(aggregation).get(0))
                        + ", and pairs are for COUNT, not for "
                        + aggregation.group().type());
            }
            if (Stream.concat(
                            aggregation.numberFields().stream(),
                            Stream.ofNullable(aggregation.group().bucket()).map(BucketField::field))
                    .anyMatch(field -> table.isPaired(aggregation, field))) {
                error.accept("takes a time or a number from the other element of a pair, which gives only names");
            }
        }
    }

    private static void checkLookup(Table table, Aggregation aggregation, Consumer<String> error) {
        Lookup lookup = table.lookup(aggregation);
        if (lookup == null) {
            return;
        }
        List<String> used = table.lookups().stream()
                .filter(any -> !any.fields(aggregation).isEmpty())
                .map(Lookup::name)
                .toList();
        if (used.size() > 1) {
            error.accept("reads the lookups " + Explanation.listed(used) + ", and can use only one");
        }
        Group group = aggregation.group();
        Stream.of(
                        group.measuredFields(),
                        aggregation.numberFields(),
                        Stream.ofNullable(group.distinct()).toList(),
                        Stream.ofNullable(group.unnest()).toList())
                .flatMap(List::stream)
                .filter(lookup::gives)
                .findFirst()
                .ifPresent(
                        field -> error.accept(
                                "has the looked-up field " + Text.quoted(field)
                                        + " as its valueField, bucket, ties.by or unnest; one can be an entity, a dimension, a split, a filter or a property"));
        aggregation.filters().stream()
                .filter(filter -> filter.fields().stream().anyMatch(lookup::gives)
                        && !filter.fields().stream().allMatch(lookup::gives))
                .findFirst()
                .ifPresent(
                        filter -> error.accept(
                                "compares " + Explanation.listed(filter.fields())
                                        + " in ranges; a looked-up field can be compared only with a constant or with another of its row"));
        if (!(aggregation.refresh() instanceof Refresh.OnTime)) {
            error.accept(
                    "has a lookup, which cannot stand beside a refreshAfterMillis that delays leavings; leave that out");
        }
    }

    /** Gives each table what the others look up in it. */
    static Table withLookedUp(Table table, List<Table> tables) {
        List<Aggregation> all = new ArrayList<>(table.aggregations());
        for (Table consumer : tables) {
            for (Aggregation aggregation : consumer.aggregations()) {
                Lookup lookup = consumer.lookup(aggregation);
                if (lookup != null && lookup.table().equals(table.fullName())) {
                    all.add(new LookedUp(new Feed(consumer, aggregation), lookup));
                }
            }
        }
        return all.size() == table.aggregations().size() ? table : table.with(List.copyOf(all));
    }
}
