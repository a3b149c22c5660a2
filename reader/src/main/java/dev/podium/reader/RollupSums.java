package dev.podium.reader;

import static java.util.Objects.requireNonNullElse;

import dev.podium.core.declaration.Fields;
import dev.podium.core.layout.Cell;
import dev.podium.core.window.Buckets;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Adds cells up into rows and totals. Each combination of dimensions is parsed once, however many buckets have it. */
final class RollupSums {

    private final Map<String, String> filter;
    private final Grouping grouping;
    private final @Nullable Buckets intervals;

    /** By the part of a member after its start: the values that are grouped by, unless the filter leaves it out. */
    private final Map<String, Optional<Map<String, String>>> combinations = new HashMap<>();

    private final Map<RowKey, Sum> rows = new LinkedHashMap<>();
    private final Sum sealed = new Sum();
    private final Sum open = new Sum();
    private long intervalStart;
    private long intervalEnd = Long.MIN_VALUE;

    private record RowKey(long start, Map<String, String> values) {}

    private static final class Sum {
        BigDecimal sum = BigDecimal.ZERO;
        long count;

        void add(Cell.Totals cell) {
            sum = sum.add(cell.sum());
            count += cell.count();
        }
    }

    RollupSums(Map<String, String> filter, Grouping grouping, @Nullable Buckets intervals) {

        this.filter = filter;
        this.grouping = grouping;
        this.intervals = intervals;
    }

    boolean wants(String member) {
        return filter.isEmpty() || combination(member).isPresent();
    }

    /** Cells must come earliest first. */
    void add(String member, Cell.Totals totals, long watermark) {
        long start = Cell.start(member);
        if (intervals != null && start >= intervalEnd) {
            intervalStart = intervals.start(start);
            intervalEnd = intervals.end(intervalStart);
        }
        RowKey row = new RowKey(intervalStart, combination(member).orElseThrow());
        rows.computeIfAbsent(row, first -> new Sum()).add(totals);
        (start < watermark ? sealed : open).add(totals);
    }

    RollupResult result(@Nullable Instant watermark, @Nullable Instant asOf) {
        List<RollupRow> ordered = rows.entrySet().stream()
                .sorted(Comparator.comparingLong((Map.Entry<RowKey, Sum> row) -> row.getKey().start)
                        .thenComparing(row -> row.getValue().sum, Comparator.reverseOrder()))
                .limit(requireNonNullElse(grouping.limit(), Integer.MAX_VALUE))
                .map(row -> new RollupRow(
                        intervals == null ? null : Instant.ofEpochMilli(row.getKey().start),
                        row.getKey().values,
                        Decimals.plain(row.getValue().sum),
                        row.getValue().count))
                .toList();
        return new RollupResult(
                ordered,
                totals(sealed.sum.add(open.sum), sealed.count + open.count),
                totals(sealed.sum, sealed.count),
                totals(open.sum, open.count),
                watermark,
                asOf);
    }

    private static RollupResult.Totals totals(BigDecimal sum, long count) {
        return new RollupResult.Totals(Decimals.plain(sum), count);
    }

    private Optional<Map<String, String>> combination(String member) {
        int bar = member.indexOf('|');
        return combinations.computeIfAbsent(bar < 0 ? "" : member.substring(bar), first -> {
            Map<String, String> values = Cell.parse(member).dimensionValues();
            if (!values.entrySet().containsAll(filter.entrySet())) {
                return Optional.empty();
            }
            Map<String, String> grouped = new LinkedHashMap<>();
            grouping.fields().forEach(field -> grouped.put(field, values.getOrDefault(Fields.plain(field), "")));
            return Optional.of(Collections.unmodifiableMap(grouped));
        });
    }
}
