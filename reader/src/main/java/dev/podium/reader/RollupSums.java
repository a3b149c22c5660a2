package dev.podium.reader;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.podium.core.Decimals;
import dev.podium.core.layout.Cell;
import dev.podium.core.window.Buckets;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Adds cells up into rows and totals, latest first. It keeps no cell: only the groups of the interval that it has reached,
 * and the rows of the later ones.
 */
final class RollupSums {
    // What these take on a 64-bit JVM, roughly and without their text.
    private static final int ROW_BYTES = 90;
    private static final int GROUP_BYTES = 320;
    private static final int VALUE_BYTES = 90;

    private static final Comparator<String> BY_BYTES =
            Comparator.comparing(value -> value.getBytes(UTF_8), Arrays::compareUnsigned);

    private final List<String> spelled;
    private final int limit;
    private final @Nullable Buckets intervals;
    private final @Nullable Instant watermark;

    private final Map<List<String>, Group> groups = new HashMap<>();
    private final List<Group> inInterval = new ArrayList<>();
    private final Deque<RollupRow> rows = new ArrayDeque<>();
    private final Sum sealed = new Sum();
    private final Sum open = new Sum();
    private final @Nullable Sum adjustments;
    private long intervalStart = Long.MAX_VALUE;

    private long groupBytes;
    private long rowBytes;

    private static final class Sum {
        BigDecimal sum = BigDecimal.ZERO;
        long count;

        void add(BigDecimal more, long events) {
            sum = sum.add(more);
            count += events;
        }

        RollupResult.Totals totals() {
            return new RollupResult.Totals(Decimals.plain(sum), count);
        }
    }

    /** One combination of the values that are grouped by. Its rows of all intervals share them. */
    private static final class Group {
        static final Comparator<Group> LAST_ROW_FIRST = Comparator.comparing((Group group) -> group.sum.sum)
                .thenComparing(
                        group -> group.values.values().toArray(String[]::new),
                        (one, other) -> Arrays.compare(one, other, BY_BYTES));

        final Map<String, String> values;
        Sum sum = new Sum();

        Sum adjustments = new Sum();
        boolean inInterval;

        Group(Map<String, String> values) {
            this.values = values;
        }
    }

    /** Cells before the watermark are sealed. */
    RollupSums(Grouping grouping, @Nullable Buckets intervals, @Nullable Instant watermark, boolean closes) {
        this.adjustments = closes ? new Sum() : null;
        this.spelled = grouping.fields();
        this.limit = requireNonNullElse(grouping.limit(), Integer.MAX_VALUE);
        this.intervals = intervals;
        this.watermark = watermark;
    }

    /** Cells must come latest first, each with the values that it is grouped by. */
    void add(long start, boolean adjusts, List<String> values, Cell.Totals totals) {
        if (intervals != null && start < intervalStart) {
            endInterval();
            intervalStart = intervals.start(start);
        }
        Group group = groups.computeIfAbsent(values, this::newGroup);
        if (!group.inInterval) {
            group.inInterval = true;
            inInterval.add(group);
            rowBytes += bytesOfRow(group.values);
        }
        (adjusts ? group.adjustments : group.sum).add(totals.sum(), totals.count());
        Sum all = adjusts ? adjustments : watermark != null && start < watermark.toEpochMilli() ? sealed : open;
        if (all != null) {
            all.add(totals.sum(), totals.count());
        }
    }

    /** About how much of the heap it takes, with its rows once they are written out. */
    long bytes() {
        return groupBytes + rowBytes;
    }

    RollupResult result(@Nullable Instant asOf, List<Problem> problems, boolean isFinal) {
        endInterval();
        Sum total = new Sum();
        total.add(sealed.sum.add(open.sum), sealed.count + open.count);
        return new RollupResult(
                List.copyOf(rows),
                total.totals(),
                sealed.totals(),
                open.totals(),
                watermark,
                asOf,
                problems,
                adjustments == null ? null : adjustments.totals(),
                isFinal);
    }

    /** Puts the interval's rows before those of the later ones. */
    private void endInterval() {
        Instant start = intervals == null || inInterval.isEmpty() ? null : Instant.ofEpochMilli(intervalStart);
        inInterval.sort(Group.LAST_ROW_FIRST);
        for (Group group : inInterval) {
            rows.addFirst(new RollupRow(
                    start,
                    group.values,
                    Decimals.plain(group.sum.sum),
                    group.sum.count,
                    adjustments == null ? null : group.adjustments.totals()));
            if (rows.size() > limit) {
                rowBytes -= bytesOfRow(rows.removeLast().dimensionValues());
            }
            group.sum = new Sum();
            group.adjustments = new Sum();
            group.inInterval = false;
        }
        inInterval.clear();
        if (rows.size() == limit) {
            // Most groups have no row left to share their values with.
            groups.clear();
            groupBytes = 0;
        }
    }

    private Group newGroup(List<String> values) {
        Map<String, String> named = new LinkedHashMap<>(2 * values.size());
        groupBytes += GROUP_BYTES;
        for (int i = 0; i < values.size(); i++) {
            named.put(spelled.get(i), values.get(i));
            groupBytes += VALUE_BYTES + 2L * values.get(i).length();
        }
        return new Group(Collections.unmodifiableMap(named));
    }

    /** Rows share their text in memory, but each has its own when the answer is written out. */
    private static long bytesOfRow(Map<String, String> values) {
        long bytes = ROW_BYTES;
        for (Map.Entry<String, String> value : values.entrySet()) {
            bytes += value.getKey().length() + value.getValue().length();
        }
        return bytes;
    }
}
