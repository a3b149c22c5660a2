package dev.podium.reader;

import static java.util.Objects.requireNonNull;

import dev.podium.core.Text;
import dev.podium.core.declaration.AggregationId;
import dev.podium.core.declaration.Fields;
import dev.podium.core.declaration.Kind;
import dev.podium.core.layout.CatalogEntry;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The part of an aggregation that a caller has named so far. Fields are spelled as {@link Fields#plain} gives them. */
record KeySelection(
        AggregationId id,
        @Nullable String entity,
        Map<String, String> values,
        @Nullable String period) {
    static KeySelection of(AggregationId id) {
        return new KeySelection(id, null, Map.of(), null);
    }

    KeySelection withEntity(String value) {
        return new KeySelection(id, requireNonNull(value), values, period);
    }

    KeySelection where(String field, String value) {
        Map<String, String> more = new HashMap<>(values);
        more.put(Fields.plain(field), requireNonNull(value));
        return new KeySelection(id, entity, more, period);
    }

    KeySelection in(@Nullable String other) {
        return new KeySelection(id, entity, values, other);
    }

    /** The same entity and split values in another ranking of the table. */
    KeySelection twin(String name) {
        return new KeySelection(new AggregationId(id.kind(), id.database(), id.table(), name), entity, values, null);
    }

    /** The sorted set of a ranking or a rollup. */
    String key(Listing listing) {
        CatalogEntry entry = listing.entry();
        values.forEach((field, value) -> {
            checkField(entry, field);
            ReadLimits.checkValue(field, value);
        });
        if (entity == null && !entry.global()) {
            throw new InvalidReadException(
                    id + " needs an entity: it is kept for each " + Text.printable(entry.entity()));
        }
        List<String> splits = new ArrayList<>();
        if (id.kind() == Kind.TOPK) {
            for (String field : entry.splits()) {
                String value = values.get(field);
                if (value == null) {
                    throw new InvalidReadException(id + " needs a value for " + Text.quoted(field) + "; "
                            + ReadLimits.choices("fields that split it", entry.splits()));
                }
                splits.add(value);
            }
        }
        Period read = listing.period();
        if (read != null) {
            splits.add(read.name());
        }
        return entry.key(entity == null || entry.global() ? "" : ReadLimits.checkValue("entity", entity), splits);
    }

    static void checkTwins(CatalogEntry own, CatalogEntry twin) {
        if (!own.entity().equals(twin.entity()) || !Set.copyOf(own.splits()).equals(Set.copyOf(twin.splits()))) {
            throw new InvalidReadException(
                    "versus needs the same entity and splits, but the " + shape(own) + ", and the " + shape(twin));
        }
    }

    private static String shape(CatalogEntry entry) {
        return entry.id() + Text.printable(" has " + entry.entity() + " and " + entry.splits());
    }

    static void checkField(CatalogEntry entry, String field) {
        if (!entry.splits().contains(Fields.plain(field))) {
            String plural = entry.id().kind() == Kind.TOPK ? "fields that split it" : "dimensions";
            throw new InvalidReadException(entry.id() + " has no field " + Text.quoted(field) + "; "
                    + ReadLimits.choices(plural, entry.splits()));
        }
    }
}
