package dev.podium.formats.messages;

import static java.util.Objects.requireNonNull;

import dev.podium.core.Text;
import dev.podium.core.declaration.Aggregation;
import dev.podium.core.declaration.BucketField;
import dev.podium.core.declaration.Fields;
import dev.podium.core.declaration.Ranges;
import dev.podium.core.declaration.RankingDeclaration;
import dev.podium.core.declaration.Table;
import dev.podium.events.Event;
import dev.podium.events.UntidyNames;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Looks for untidy names, for values that a filter only just misses, and for dates that are taken for numbers, in the events of one table. */
final class ValueWatch {
    private final List<String> fields;
    private final Map<String, UntidyNames> names = new TreeMap<>();
    private final Map<String, DigitsAsDates> times = new TreeMap<>();
    private final Map<String, NearMisses> filtered = new TreeMap<>();

    /** Null unless the identity is one field, and no name besides. */
    private final @Nullable UntidyNames ids;

    private final List<Map.Entry<Integer, Consumer<String>>> bySlot = new ArrayList<>();

    ValueWatch(Table table) {
        this.fields = table.fields();
        for (String field : table.nameFields()) {
            bySlot.add(Map.entry(fields.indexOf(field), watchNames(table, field)::see));
        }
        boolean plainId = table.schema().identity().equals(List.of(Fields.ID))
                && table.schema().columns(Fields.ID).size() == 1;
        this.ids = plainId && !names.containsKey(Fields.ID) ? watchNames(table, Fields.ID) : null;
        List<Ranges.Predicate> filters = table.aggregations().stream()
                .filter(RankingDeclaration.class::isInstance)
                .flatMap(ranking -> ((RankingDeclaration) ranking).ranges().filters().stream())
                .filter(filter -> table.ownFields().contains(filter.field())
                        && !filter.onBucket()
                        && filter.comparison().isEquality())
                .toList();
        filters.stream().map(Ranges.Predicate::field).distinct().forEach(field -> {
            NearMisses watch = new NearMisses(field, filters, false);
            filtered.put(field, watch);
            bySlot.add(Map.entry(fields.indexOf(field), watch::see));
        });
        for (Aggregation aggregation : table.aggregations()) {
            BucketField bucket = aggregation.group().bucket();
            if (bucket != null && bucket.pattern() == null && !times.containsKey(bucket.field())) {
                DigitsAsDates watch = new DigitsAsDates();
                times.put(bucket.field(), watch);
                bySlot.add(Map.entry(fields.indexOf(bucket.field()), watch::see));
            }
        }
    }

    private UntidyNames watchNames(Table table, String field) {
        String column = table.schema().columns(field).get(0);
        UntidyNames watch = new UntidyNames(column, table.tidying().steps(table.schema(), column));
        names.put(field, watch);
        return watch;
    }

    void see(Event event) {
        bySlot.forEach(watch -> event.edge().forEachValue(watch.getKey(), watch.getValue()));
        if (ids != null) {
            ids.see(requireNonNull(event.identity()));
        }
    }

    /** By kind. */
    Map<String, String> warnings() {
        Map<String, String> warnings = new TreeMap<>();
        names.forEach((field, watch) -> {
            watch.spellings().ifPresent(warning -> warnings.put("clean " + field, warning));
            watch.blank().ifPresent(warning -> warnings.put("missing " + field, warning));
        });
        filtered.forEach((field, watch) ->
                watch.warning(true).ifPresent(warning -> warnings.put("ranges " + field, "for ranges, " + warning)));
        times.forEach((field, watch) -> {
            String example = watch.example;
            if (example != null && watch.all) {
                warnings.put(
                        "pattern " + field,
                        "every " + field + " looks like a date and a time, as " + Text.quoted(example)
                                + " does, but is read as a number in the bucket's unit. If they are dates, give the bucket pattern: "
                                + "yyyyMMddHHmm"
                                        .substring(0, example.replace(".0", "").length())
                                + (example.contains(".") ? "'.0'." : "."));
            }
        });
        return warnings;
    }

    private static final class DigitsAsDates {
        private static final Pattern DATE = Pattern.compile(
                "(19|20)[0-9]{2}(0[1-9]|1[0-2])(0[1-9]|[12][0-9]|3[01])([01][0-9]|2[0-3])([0-5][0-9])?(\\.0)?");

        private boolean all = true;
        private @Nullable String example;

        void see(String time) {
            if (all && !time.isEmpty()) {
                all = DATE.matcher(time).matches();
                example = time;
            }
        }
    }
}
