package dev.podium.cli.check;

import dev.podium.core.Limits;
import dev.podium.core.declaration.Aggregation;
import dev.podium.core.declaration.BucketField;
import dev.podium.core.declaration.Fields;
import dev.podium.core.declaration.Schema;
import dev.podium.core.declaration.Table;
import dev.podium.core.declaration.Unnesting;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/** What the fields that some tables read can get an event rejected for. */
final class RejectionCauses {
    private final Map<String, Set<String>> faults = new TreeMap<>();
    private final Set<String> times = new TreeSet<>();

    private RejectionCauses(List<Table> tables) {
        tables.forEach(this::add);
    }

    /** The causes that the later tables of a topic have and the earlier ones had not, a clause for each field. */
    static List<String> added(List<Table> earlier, List<Table> later) {
        RejectionCauses before = new RejectionCauses(earlier);
        RejectionCauses after = new RejectionCauses(later);
        List<String> causes = new ArrayList<>();
        after.faults.forEach((field, faults) -> {
            faults.removeAll(before.faults.getOrDefault(field, Set.of()));
            if (!faults.isEmpty()) {
                causes.add(field + " is " + String.join(", or ", faults));
            }
        });
        // An event needs a time for any one bucket.
        if (!after.times.isEmpty() && (before.times.isEmpty() || !after.times.containsAll(before.times))) {
            causes.add("it has no time in " + String.join(" or ", after.times));
        }
        return causes;
    }

    private void add(Table table) {
        Schema schema = table.schema();
        add(schema, schema.testedFields(), "an array or an object");
        add(schema, schema.identity(), "missing");
        add(schema, table.required(), "missing");
        add(schema, schema.identity(), "too long for a name");
        if (schema.hasIdentity()
                && (table.format() == Table.Format.JSON || schema.roles().containsKey(Fields.VERSION))) {
            add(schema, List.of(Fields.VERSION), "neither a whole number nor a time");
        }
        if (table.tidying().skipsBadFields()) {
            return;
        }
        add(schema, table.ownFields(), "an array or an object");
        add(
                schema,
                table.unnestings().stream().map(Unnesting::array).toList(),
                "broken JSON in text, or too long an array");
        for (Aggregation aggregation : table.aggregations()) {
            add(
                    schema,
                    aggregation.nameFields().stream()
                            .filter(field -> !table.isLookedUp(field))
                            .map(table::origin)
                            .toList(),
                    "too long for a name");
            add(schema, table.paired(aggregation), "of over " + Limits.PAIRED_VALUES + " different values");
            add(schema, aggregation.numberFields(), "not a number");
            BucketField bucket = aggregation.group().bucket();
            if (bucket != null) {
                times.addAll(schema.columns(bucket.field()));
                add(
                        schema,
                        List.of(bucket.field()),
                        "not a time in "
                                + (bucket.pattern() == null
                                        ? "ISO text or " + bucket.unit().name().toLowerCase(Locale.ROOT) + "s"
                                        : "the pattern " + bucket.pattern()));
            }
        }
    }

    private void add(Schema schema, List<String> fields, String fault) {
        fields.stream()
                .flatMap(field -> schema.columns(field).stream())
                .forEach(column -> faults.computeIfAbsent(column, name -> new LinkedHashSet<>())
                        .add(fault));
    }
}
