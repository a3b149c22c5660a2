package dev.podium.events;

import com.fasterxml.jackson.core.io.JsonStringEncoder;
import dev.podium.core.declaration.Aggregation;
import dev.podium.core.declaration.Amount;
import dev.podium.core.declaration.BucketField;
import dev.podium.core.declaration.Fields;
import dev.podium.core.declaration.Periods;
import dev.podium.core.declaration.Standings;
import dev.podium.core.declaration.Table;
import dev.podium.core.layout.Cell;
import dev.podium.core.layout.Keys;
import dev.podium.core.window.Buckets;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Works out what an edge adds to one aggregation. */
final class Contributor {
    private static final int GLOBAL = -1;

    private final int index;
    private final int group;
    private final Aggregation aggregation;

    /** What a flat event calls each field. */
    private final List<String> labels;

    private final int entity;
    private final int dimension;
    private final int distinct;
    private final @Nullable BigDecimal weight;
    private final int[] splits;
    private final int[] needed;

    /** The splits, and what the filters read: they may be missing, but not unreadable. */
    private final int[] optional;

    private final @Nullable String timeField;
    private final List<Filter> filters;
    private final List<String> properties;
    private final int[] propertySlots;
    private final @Nullable Buckets cellBuckets;
    private final @Nullable PeriodKeys periods;
    private final int tieBreak;

    Contributor(int index, int group, Aggregation aggregation, Table table, Readings readings) {
        List<String> fields = table.fields();
        this.index = index;
        this.group = group;
        this.aggregation = aggregation;
        this.labels = fields.stream()
                .map(field -> String.join(", ", table.schema().columns(field)))
                .toList();
        this.entity = aggregation.global() ? GLOBAL : fields.indexOf(aggregation.entity());
        this.splits = Fields.slots(aggregation.splits(), fields);
        String ranked = aggregation.dimension();
        this.dimension = ranked == null ? -1 : fields.indexOf(ranked);
        this.filters = aggregation.filters().stream()
                .map(filter -> new Filter(filter, aggregation.group().bucket(), fields))
                .toList();
        this.properties = aggregation.properties();
        this.weight = aggregation.weight().compareTo(BigDecimal.ONE) == 0 ? null : aggregation.weight();
        this.cellBuckets = aggregation.cells();
        Periods declared = aggregation.periods();
        this.periods = declared == null ? null : new PeriodKeys(declared.names());
        Standings.TieBreak second = aggregation.standings().tieBreak();
        this.tieBreak = second == null ? -1 : readings.slot(second.field());
        this.propertySlots = Fields.slots(properties, fields);
        String counted = aggregation.group().distinct();
        this.distinct = counted == null ? -1 : fields.indexOf(counted);
        this.needed = IntStream.concat(
                        IntStream.of(entity, dimension, distinct),
                        aggregation
                                .group()
                                .amount()
                                .fields()
                                .filter(field -> field.fallback() == null)
                                .map(Amount.Field::name)
                                .mapToInt(fields::indexOf))
                .filter(slot -> slot >= 0)
                .toArray();
        Stream<String> filtered = aggregation.filters().stream().flatMap(filter -> filter.fields().stream());
        this.optional = Fields.slots(
                Stream.concat(aggregation.splits().stream(), filtered).toList(), fields);
        BucketField bucket = aggregation.group().bucket();
        this.timeField = bucket == null ? null : labels.get(fields.indexOf(bucket.field()));
    }

    List<Filter> filters() {
        return filters;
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

    /** Null if the edge lacks a field, fails a filter or is in no season. */
    @Nullable
    Contribution of(Edge edge) {
        @Nullable Object[] values = edge.values;
        long time = edge.times[group];
        BigDecimal amount = edge.amounts[group];
        if (amount == null || missingField(edge) != null) {
            return null;
        }
        for (Filter filter : filters) {
            if (!filter.holds(values, time)) {
                return null;
            }
        }
        String entityInKey = entity == GLOBAL ? Fields.GLOBAL : Keys.escape(Edge.text(values, entity));
        if (cellBuckets != null) {
            String cell = Cell.member(cellBuckets.start(time), aggregation.splits(), texts(values, splits));
            return new Contribution(index, entityInKey, "", cell, time, amount, null, null, null);
        }
        String period = periods == null ? "" : periods.of(time);
        if (period == null) {
            return null;
        }
        return new Contribution(
                index,
                entityInKey,
                periods == null ? splitsOf(values) : splitsOf(values) + period,
                Edge.text(values, dimension),
                time,
                weight == null ? amount : amount.multiply(weight),
                distinct < 0 ? null : Edge.text(values, distinct),
                properties.isEmpty() ? null : propertiesOf(values),
                tieBreak >= 0 && values[tieBreak] instanceof BigDecimal number ? number : null);
    }

    private String splitsOf(@Nullable Object[] values) {
        String joined = "";
        for (int slot : splits) {
            joined = joined + '|' + Keys.escape(Edge.text(values, slot));
        }
        return joined;
    }

    private String propertiesOf(@Nullable Object[] values) {
        StringBuilder json = new StringBuilder("{");
        for (int i = 0; i < propertySlots.length; i++) {
            String value = Edge.text(values, propertySlots[i]);
            if (!value.isEmpty() && !value.equals(Edge.UNREADABLE)) {
                JsonStringEncoder.getInstance()
                        .quoteAsString(properties.get(i), json.append(json.length() > 1 ? ",\"" : "\""));
                JsonStringEncoder.getInstance().quoteAsString(value, json.append("\":\""));
                json.append('"');
            }
        }
        return json.append('}').toString();
    }

    private static List<String> texts(@Nullable Object[] values, int[] slots) {
        List<String> texts = new ArrayList<>(slots.length);
        for (int slot : slots) {
            texts.add(Edge.text(values, slot));
        }
        return texts;
    }
}
