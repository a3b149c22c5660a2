package dev.podium.job.erasure;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.podium.core.Json;
import dev.podium.core.declaration.Aggregation;
import dev.podium.core.declaration.Feed;
import dev.podium.core.declaration.Fields;
import dev.podium.core.layout.CatalogEntry;
import dev.podium.core.layout.Keys;
import dev.podium.job.codec.Bytes;
import dev.podium.job.rows.ledger.ErasureFilter;
import dev.podium.job.shuffle.Candidate;
import dev.podium.job.shuffle.OperandFormat;
import dev.podium.job.shuffle.RowAddress;
import dev.podium.kafka.hidden.HiddenLists;
import java.util.HashMap;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Finds the erased values in the rows of one aggregation. It looks only at the fields that had erased values when it was made, so it is made anew when another field gets one. */
public final class ErasedRowFilter implements ErasureFilter {
    private final HashUnion entities;
    private final HashUnion members;
    private final List<HashUnion> splits;
    private final Map<String, HashUnion> properties = new HashMap<>();
    private final Set<Bytes> operands = new HashSet<>();
    private final boolean hasSplits;
    private final CatalogEntry entry;
    private final boolean countsOperands;

    private ErasedRowFilter(CatalogEntry entry, List<Feed> feeds, HiddenLists lists, boolean barsLookedUp) {
        Function<Function<Aggregation, String>, HashUnion> erased = field -> erased(feeds, field, lists, barsLookedUp);
        Aggregation aggregation = feeds.get(0).aggregation();
        this.entities = aggregation.global() ? HashUnion.NONE : erased.apply(Aggregation::entity);
        this.splits = IntStream.range(0, aggregation.splits().size())
                .mapToObj(place -> erased.apply(feed -> feed.splits().get(place)))
                .toList();
        this.hasSplits = splits.stream().anyMatch(hashes -> !hashes.isEmpty());
        this.entry = entry;
        this.members = aggregation.dimension() == null
                ? HashUnion.NONE
                : erased.apply(feed -> requireNonNull(feed.dimension()));
        aggregation
                .properties()
                .forEach(name -> properties.put(name, erased(feeds, feed -> Fields.plain(name), lists, true)));
        properties.values().removeIf(HashUnion::isEmpty);
        String distinct = aggregation.group().distinct();
        // With an identity, the edges that have the value are retracted.
        this.countsOperands = distinct != null && !feeds.get(0).table().schema().hasIdentity();
        if (distinct != null) {
            erased.apply(feed -> requireNonNull(feed.group().distinct()))
                    .lists()
                    .forEach(hashes -> hashes.forEach(this::barOperand));
        }
    }

    private static HashUnion erased(
            List<Feed> feeds, Function<Aggregation, String> named, HiddenLists lists, boolean lookedUp) {
        return new HashUnion(feeds.stream()
                .map(feed -> {
                    String field = named.apply(feed.aggregation());
                    return feed.table().lookups().stream()
                            .filter(lookup -> lookedUp && lookup.gives(field))
                            .findFirst()
                            .map(lookup -> lists.erased(lookup.table(), lookup.column(field)))
                            .orElseGet(() -> lists.erased(feed.table().fullName(), field));
                })
                .toList());
    }

    /** Takes the hash of a value that is erased in the field that {@code DISTINCT} counts. */
    void barOperand(String hash) {
        if (countsOperands) {
            operands.add(new Bytes(HexFormat.of().parseHex(hash, 0, 2 * OperandFormat.DISTINCT_BYTES)));
        }
    }

    /** Null if no field that it stores has an erased value, so that its rows then cost nothing more. */
    public static @Nullable ErasedRowFilter of(CatalogEntry entry, List<Feed> feeds, HiddenLists lists) {
        return of(entry, feeds, lists, false);
    }

    /** The same, and it also bars looked-up names. Their rows must not be barred where they are counted, since a move has yet to take them back. */
    public static @Nullable ErasedRowFilter withLookedUp(CatalogEntry entry, List<Feed> feeds, HiddenLists lists) {
        return of(entry, feeds, lists, true);
    }

    private static @Nullable ErasedRowFilter of(
            CatalogEntry entry, List<Feed> feeds, HiddenLists lists, boolean barsLookedUp) {
        ErasedRowFilter filter = new ErasedRowFilter(entry, feeds, lists, barsLookedUp);
        return filter.entities.isEmpty()
                        && filter.members.isEmpty()
                        && !filter.hasSplits
                        && filter.properties.isEmpty()
                        && filter.operands.isEmpty()
                ? null
                : filter;
    }

    @Override
    public boolean bars(@Nullable Bytes operand) {
        return !operands.isEmpty() && operands.contains(operand);
    }

    @Override
    public boolean stripsAny() {
        return !properties.isEmpty();
    }

    @Override
    public Set<Bytes> barredOperands() {
        return operands;
    }

    @Override
    public boolean bars(Bytes key, Bytes row) {
        if (!entities.isEmpty()
                && entities.has(
                        Keys.split(new String(RowAddress.entityOf(key), UTF_8)).get(0))) {
            return true;
        }
        String member = new String(RowAddress.memberOf(row), UTF_8);
        if (hasSplits) {
            List<String> values = entry.splitValues(new String(RowAddress.splitsOf(row), UTF_8), member);
            for (int i = 0; i < splits.size(); i++) {
                if (splits.get(i).has(values.get(i))) {
                    return true;
                }
            }
        }
        return members.has(member);
    }

    @Override
    public Candidate strip(Candidate candidate) {
        if (properties.isEmpty()) {
            return candidate;
        }
        Map<?, ?> carried = Json.read(new String(candidate.properties(), UTF_8), Map.class);
        boolean stripped = carried.entrySet()
                .removeIf(property -> properties
                        .getOrDefault((String) property.getKey(), HashUnion.NONE)
                        .has((String) property.getValue()));
        return stripped ? candidate.with(Json.write(carried).getBytes(UTF_8)) : candidate;
    }
}
