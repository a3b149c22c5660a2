package dev.podium.server.write;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import dev.podium.core.Text;
import dev.podium.core.declaration.Aggregation;
import dev.podium.core.declaration.AggregationId;
import dev.podium.core.declaration.Kind;
import dev.podium.core.layout.Keys;
import dev.podium.kafka.Sweep;
import dev.podium.server.wire.RefusedRequest;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Asks for one row of a ranking. */
record RankingSweep(@Nullable Item item) implements SweepItem {
    /** {@code dimensionValues} has the split values and then any period's name, joined and escaped as in a key. */
    @JsonIgnoreProperties({"source", "target", "direction", "ranges", "properties", "refreshAt"})
    record Item(
            @Nullable String database,
            @Nullable String table,
            @Nullable String topk,
            @Nullable String entity,
            @Nullable String topkDimensionValue,
            @Nullable String dimensionValues) {}

    @Override
    public ItemOutcome outcome() {
        Item row = row();
        return new ItemOutcome()
                .name("database", row.database)
                .name("table", row.table)
                .name("topk", row.topk)
                .name("entity", row.entity);
    }

    @Override
    public AggregationId id() {
        return SweepItem.id(Kind.TOPK, row().database, row().table, RefusedRequest.required(row().topk, "item.topk"));
    }

    @Override
    public Sweep toSweep(Aggregation declared) {
        return new Sweep(
                declared.id(),
                SweepItem.entity(declared, row().entity),
                splits(
                        Stream.concat(
                                        declared.splits().stream(),
                                        Stream.ofNullable(declared.periods() == null ? null : "period"))
                                .toList(),
                        requireNonNullElse(row().dimensionValues, "")),
                SweepItem.name(row().topkDimensionValue, "item.topkDimensionValue"));
    }

    private Item row() {
        return RefusedRequest.required(item, "item");
    }

    private static List<String> splits(List<String> fields, String joined) {
        List<String> values;
        try {
            values = fields.isEmpty() && joined.isEmpty() ? List.of() : Keys.split(joined);
        } catch (IllegalArgumentException badEscape) {
            throw RefusedRequest.bad("item.dimensionValues: " + badEscape.getMessage());
        }
        if (values.size() != fields.size()) {
            throw RefusedRequest.bad("item.dimensionValues is " + Text.quoted(joined) + ", but must be "
                    + (fields.isEmpty()
                            ? "empty, since nothing splits the ranking"
                            : "the values of " + Keys.join(fields)));
        }
        return values.stream()
                .map(value -> SweepItem.value(value, "item.dimensionValues"))
                .toList();
    }
}
