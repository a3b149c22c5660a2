package dev.podium.core.layout;

import dev.podium.core.Text;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.BinaryOperator;

/**
 * What became of the events that were read: each is counted, skipped or rejected.
 *
 * @param counted those that at least one aggregation had the fields for, and all changes of edges
 * @param skipped those that none had the fields for, tombstones, and events of tables that are not declared
 * @param reasons how often each kind of rejection occurred
 * @param aggregations by their field in the catalog
 */
public record Counts(
        long counted, long skipped, long rejected, Map<String, Long> reasons, Map<String, Tally> aggregations) {
    public static final Counts NONE = new Counts(0, 0, 0, Map.of(), Map.of());

    /**
     * The insertions that one aggregation was offered.
     *
     * @param counted those that had its fields, whether or not they passed its ranges
     * @param missing those that it skipped, by the field that they lacked
     */
    public record Tally(long counted, Map<String, Long> missing) {
        public long skipped() {
            return missing.values().stream().mapToLong(Long::longValue).sum();
        }

        /** What to tell a person if it has skipped every event. */
        public Optional<String> warning() {
            return counted > 0
                    ? Optional.empty()
                    : missing.entrySet().stream()
                            .max(Map.Entry.comparingByValue())
                            .map(field ->
                                    "has skipped every event: they lack the field " + Text.quoted(field.getKey()));
        }

        Tally plus(Tally other) {
            return new Tally(counted + other.counted, merged(missing, other.missing, Long::sum));
        }
    }

    public long read() {
        return counted + skipped + rejected;
    }

    public Counts plus(Counts other) {
        return new Counts(
                counted + other.counted,
                skipped + other.skipped,
                rejected + other.rejected,
                merged(reasons, other.reasons, Long::sum),
                merged(aggregations, other.aggregations, Tally::plus));
    }

    private static <V> Map<String, V> merged(Map<String, V> some, Map<String, V> others, BinaryOperator<V> plus) {
        Map<String, V> merged = new TreeMap<>(some);
        others.forEach((key, value) -> merged.merge(key, value, plus));
        return merged;
    }
}
