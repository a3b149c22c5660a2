package dev.podium.kafka.hidden;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.podium.core.Limits;
import dev.podium.core.Text;
import dev.podium.core.declaration.Aggregation;
import dev.podium.core.declaration.Fields;
import dev.podium.core.declaration.Lookup;
import dev.podium.core.declaration.RankingDeclaration;
import dev.podium.core.declaration.Table;
import dev.podium.core.declaration.Tidying;
import dev.podium.core.layout.Name;
import dev.podium.formats.files.InputException;
import java.util.Collection;
import java.util.List;
import java.util.stream.Stream;

/** One field of one table, as notices name it, with the steps that clean its values. */
record HiddenField(String table, String field, List<Tidying.Step> steps) {
    /**
     * What a user means by a field: it, and its other names under {@code schema}, in each of some tables that has it.
     *
     * @throws InputException if none has, or the action cannot do there what it promises
     */
    static List<HiddenField> of(Notice.Action action, List<Table> tables, String field) {
        if (action == Notice.Action.ERASE) {
            tables.forEach(table -> namesOf(table, field).forEach(name -> checkErasable(table, name)));
        }
        List<HiddenField> targets = tables.stream()
                .flatMap(table -> in(table, action, field).stream())
                .toList();
        if (tables.stream().allMatch(table -> namesOf(table, field).isEmpty())) {
            throw new InputException(
                    (tables.size() == 1 ? tables.get(0).fullName() + " does not declare" : "no table declares")
                            + " the field " + Text.quoted(field) + "; the fields are "
                            + list(tables.stream().flatMap(table -> names(table).stream())));
        }
        if (targets.isEmpty()) {
            throw new InputException(
                    Text.quoted(field) + " is no ranking's dimension, so there is nothing to hide; the dimensions are "
                            + list(tables.stream().flatMap(HiddenField::dimensions)));
        }
        return targets;
    }

    /** None if the table lacks the field, or has nothing to hide in it. */
    static List<HiddenField> in(Table table, Notice.Action action, String given) {
        String field = table.origin(given);
        List<String> named =
                action == Notice.Action.ERASE && table.isLookedUp(field) ? List.of() : namesOf(table, field);
        if (action == Notice.Action.HIDE ? dimensions(table).noneMatch(named::contains) : named.isEmpty()) {
            return List.of();
        }
        List<String> columns = table.schema().columns(Fields.plain(field));
        // A ranking that is declared later may call it by a name that none uses yet.
        return Stream.of(named, columns, table.schema().roles().keySet())
                .flatMap(Collection::stream)
                .distinct()
                .filter(name -> table.schema().columns(name).equals(columns))
                .map(name -> of(table, name))
                .toList();
    }

    static HiddenField of(Table table, String field) {
        List<String> columns = table.schema().columns(field);
        return new HiddenField(
                table.fullName(),
                field,
                columns.size() == 1 ? table.tidying().steps(table.schema(), columns.get(0)) : List.of());
    }

    String cleaned(String given) {
        String value = given;
        for (Tidying.Step step : steps) {
            value = step.apply(value);
        }
        return value;
    }

    /** Throws an {@link InputException}, which does not repeat the value, if no event could have it. */
    Notice notice(Notice.Action action, String given) {
        String value = cleaned(given);
        if (value.isEmpty()) {
            throw new InputException("a value of " + field + " is empty, which stands for a missing one");
        }
        if (!UTF_8.newEncoder().canEncode(value)) {
            throw new InputException("a value of " + field + " is not valid Unicode");
        }
        if (action == Notice.Action.HIDE && Name.fault(value) != null) {
            throw new InputException(
                    "a value of " + field + " is too long; the limit is " + Limits.VALUE_BYTES / 1024 + " KiB");
        }
        return Notice.of(action, table, field, value);
    }

    /** Those under which the table reads a field. */
    private static List<String> namesOf(Table table, String field) {
        List<String> columns = table.schema().columns(Fields.plain(field));
        return names(table).stream()
                .filter(name -> table.schema().columns(name).equals(columns))
                .toList();
    }

    private static List<String> names(Table table) {
        Stream<String> identity = table.schema().identity().stream().flatMap(role -> {
            List<String> columns = table.schema().columns(role);
            return Stream.concat(Stream.of(role), columns.size() > 1 ? columns.stream() : Stream.empty());
        });
        return Stream.concat(table.fields().stream(), identity).distinct().toList();
    }

    private static Stream<String> dimensions(Table table) {
        return table.aggregations().stream()
                .filter(RankingDeclaration.class::isInstance)
                .map(ranking -> table.origin(((RankingDeclaration) ranking).dimension()));
    }

    private static void checkErasable(Table table, String field) {
        for (Lookup lookup : table.lookups()) {
            if (lookup.gives(field)) {
                throw new InputException(Text.quoted(field) + " is looked up, so erase "
                        + Text.quoted(lookup.column(field)) + " in " + lookup.table() + " instead");
            }
        }
        for (Aggregation aggregation : table.aggregations()) {
            if (!table.schema().hasIdentity() && aggregation.numberFields().contains(field)) {
                throw new InputException(Text.quoted(field) + " cannot be erased: the " + aggregation.id()
                        + " takes its amounts from it, and an IMMUTABLE_EDGE table keeps only the totals, so"
                        + " one cannot be taken out again");
            }
        }
    }

    private static String list(Stream<String> fields) {
        return fields.distinct().sorted().collect(joining(", ", "[", "]"));
    }
}
