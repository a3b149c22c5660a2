package dev.podium.events;

import dev.podium.core.declaration.Aggregation;
import dev.podium.core.declaration.Amount;
import dev.podium.core.declaration.BucketField;
import dev.podium.core.declaration.Fields;
import dev.podium.core.declaration.LookedUp;
import dev.podium.core.declaration.Lookup;
import dev.podium.core.declaration.Standings;
import dev.podium.core.declaration.Table;
import java.math.BigDecimal;
import java.util.List;
import java.util.Objects;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Works out what an edge adds to one aggregation. */
final class Contributor {
    private final int index;
    private final int group;
    private final Aggregation aggregation;

    /** What a flat event calls each field. */
    private final List<String> labels;

    private final int distinct;
    private final int tieBreak;
    private final @Nullable BigDecimal weight;
    private final int[] needed;

    /** The splits, and what the filters read: they may be missing, but not unreadable. */
    private final int[] optional;

    private final @Nullable String timeField;
    private final List<Filter> filters;
    private final RowNamer namer;
    private final @Nullable RowProperties properties;
    private final @Nullable Join join;

    Contributor(int index, int group, Aggregation aggregation, Table table, Readings readings) {
        List<String> fields = table.fields();
        Predicate<String> own = field -> !table.isLookedUp(field);
        Lookup lookup = table.lookup(aggregation);
        Standings.TieBreak second = aggregation.standings().tieBreak();
        String counted = aggregation.group().distinct();
        BucketField bucket = aggregation.group().bucket();
        this.index = index;
        this.group = group;
        this.aggregation = aggregation;
        this.labels = fields.stream()
                .map(field -> String.join(", ", table.schema().columns(field)))
                .toList();
        this.filters = aggregation.filters().stream()
                .filter(filter -> own.test(filter.field()))
                .map(filter -> new Filter(filter, bucket, fields))
                .toList();
        this.weight = aggregation.weight().compareTo(BigDecimal.ONE) == 0 ? null : aggregation.weight();
        this.tieBreak = second == null ? -1 : readings.slot(second.field());
        this.distinct = counted == null ? -1 : fields.indexOf(counted);
        this.needed = Fields.slots(
                Stream.concat(
                                Stream.of(
                                                aggregation.global() ? null : aggregation.entity(),
                                                aggregation.dimension(),
                                                counted)
                                        .filter(Objects::nonNull),
                                aggregation
                                        .group()
                                        .amount()
                                        .fields()
                                        .filter(field -> field.fallback() == null)
                                        .map(Amount.Field::name))
                        .filter(own)
                        .toList(),
                fields);
        this.optional = Fields.slots(
                Stream.of(
                                aggregation.splits().stream(),
                                aggregation.filters().stream().flatMap(filter -> filter.fields().stream()),
                                Stream.ofNullable(lookup).flatMap(used -> used.by().stream()))
                        .flatMap(some -> some)
                        .toList(),
                fields);
        this.timeField = bucket == null ? null : labels.get(fields.indexOf(bucket.field()));
        this.namer = new RowNamer(aggregation, fields);
        this.properties = aggregation.properties().isEmpty()
                ? null
                : new RowProperties(
                        aggregation.properties().stream().filter(own).toList(), fields);
        this.join = lookup == null ? null : new Join(table, aggregation, lookup);
    }

    @Nullable
    Join join() {
        return join;
    }

    List<Filter> filters() {
        return filters;
    }

    @Nullable
    BigDecimal amount(Edge edge) {
        return edge.amounts[group];
    }

    long time(Edge edge) {
        return edge.times[group];
    }

    /** The first field that the aggregation needs and that the edge lacks or cannot give, or null. */
    @Nullable
    String missingField(Edge edge) {
        for (int slot : needed) {
            if (Edge.text(edge.values, slot).isEmpty()) {
                return labels.get(slot);
            }
        }
        if (edge.times[group] == Edge.NO_TIME && timeField != null) {
            return timeField;
        }
        return edge.gaps || edge.amounts[group] == null ? unreadableField(edge) : null;
    }

    private @Nullable String unreadableField(Edge edge) {
        for (int slot :
                IntStream.concat(IntStream.of(needed), IntStream.of(optional)).toArray()) {
            if (Edge.UNREADABLE.equals(edge.values[slot])) {
                return labels.get(slot);
            }
        }
        return edge.amounts[group] == null ? aggregation.group().amount().toString() : null;
    }

    /** Null if the edge lacks a field, fails a filter or is in no season, and for a row that is only looked up. */
    @Nullable
    Contribution of(Edge edge) {
        @Nullable Object[] values = edge.values;
        long time = edge.times[group];
        BigDecimal amount = edge.amounts[group];
        if (amount == null || missingField(edge) != null || !namer.hasRowAt(time) || aggregation instanceof LookedUp) {
            return null;
        }
        for (Filter filter : filters) {
            if (!filter.holds(values, time)) {
                return null;
            }
        }
        return new Contribution(
                index,
                join == null ? namer.entity(values) : join.identity(values),
                join == null ? namer.splits(values, time) : "",
                join == null ? namer.member(values, time) : join.names(values),
                time,
                weight == null ? amount : amount.multiply(weight),
                distinct < 0 ? null : Edge.text(values, distinct),
                properties == null ? null : properties.of(values),
                tieBreak >= 0 && values[tieBreak] instanceof BigDecimal number ? number : null);
    }
}
