package dev.podium.formats.files;

import dev.podium.core.declaration.Aggregation;
import dev.podium.core.declaration.Fields;
import dev.podium.core.declaration.Lookup;
import dev.podium.core.declaration.Schema;
import dev.podium.core.declaration.Table;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The columns that some tables read from a file, spelled as they are declared.
 *
 * @param required those without which a result would be wrong or empty
 * @param properties the additional properties
 * @param all both, and a {@code version} that the schema does not name
 * @param amounts those that are summed
 * @param compared those that {@code ranges} may compare as numbers
 */
record Columns(
        Set<String> required, Set<String> properties, Set<String> all, Set<String> amounts, Set<String> compared) {
    static Columns of(List<Table> tables, boolean history) {
        Columns columns = new Columns(
                new LinkedHashSet<>(), new LinkedHashSet<>(), new LinkedHashSet<>(), new HashSet<>(), new HashSet<>());
        for (Table table : tables) {
            Schema schema = table.schema();
            add(columns.required, schema, schema.identity());
            add(columns.required, schema, schema.testedFields());
            add(columns.required, schema, table.required());
            table.unnestings().stream()
                    .filter(array -> array.fields().isEmpty())
                    .forEach(array -> columns.required.add(array.array()));
            if (history && table.history() != null && table.history().field() != null) {
                add(columns.required, schema, List.of(table.history().field()));
            }
            table.aggregations().forEach(aggregation -> columns.add(table, aggregation));
            if (schema.hasIdentity()) {
                boolean named = schema.roles().containsKey(Fields.VERSION);
                add(named ? columns.required : columns.all, schema, List.of(Fields.VERSION));
            }
        }
        columns.all.addAll(columns.required);
        return columns;
    }

    /** The columns that can hold a field: its whole name, and each part of it up to a dot. */
    static Stream<String> ways(String field) {
        return IntStream.rangeClosed(1, field.length())
                .filter(end -> end == field.length() || field.charAt(end) == '.')
                .mapToObj(end -> field.substring(0, end));
    }

    /** Every column that can hold one of them. */
    List<String> holders() {
        return all.stream().flatMap(Columns::ways).distinct().toList();
    }

    private void add(Table table, Aggregation aggregation) {
        Schema schema = table.schema();
        UnaryOperator<List<String>> own = fields -> fields.stream()
                .filter(field -> !table.isLookedUp(field))
                .map(table::origin)
                .toList();
        Lookup lookup = table.lookup(aggregation);
        add(required, schema, lookup == null ? List.of() : own.apply(lookup.by()));
        add(all, schema, table.givenFields(aggregation));
        add(required, schema, own.apply(aggregation.nameFields()));
        add(required, schema, aggregation.group().measuredFields());
        add(amounts, schema, aggregation.numberFields());
        add(properties, schema, own.apply(aggregation.properties()));
        aggregation.filters().forEach(filter -> {
            add(required, schema, own.apply(filter.fields()));
            if (!filter.onBucket() && !filter.comparison().isEquality()) {
                add(compared, schema, own.apply(filter.fields()));
            }
        });
    }

    private static void add(Set<String> columns, Schema schema, Collection<String> fields) {
        fields.forEach(field -> columns.addAll(schema.columns(field)));
    }
}
