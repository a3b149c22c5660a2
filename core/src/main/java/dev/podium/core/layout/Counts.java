package dev.podium.core.layout;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.podium.core.Text;
import dev.podium.core.declaration.AggregationId;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.BinaryOperator;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * What became of the events that were read: each is counted, skipped or rejected.
 *
 * @param counted those that at least one aggregation had the fields for, and all changes of edges
 * @param skipped those that none had the fields for, tombstones, and events of tables that are not declared
 * @param reasons how often each kind of rejection occurred
 * @param aggregations by their field in the catalog
 * @param routing by the same fields
 * @param tables by their full names
 * @param warnings sentences on what the events call for in the declarations, by kind
 */
public record Counts(
        long counted,
        long skipped,
        long rejected,
        Map<String, Long> reasons,
        Map<String, Tally> aggregations,
        Map<String, Events> tables,
        @JsonInclude(JsonInclude.Include.NON_EMPTY) Map<String, String> warnings,
        @JsonInclude(JsonInclude.Include.NON_EMPTY) Map<String, Routing> routing) {
    public static final Counts NONE = new Counts(0, 0, 0, Map.of(), Map.of());

    public Counts {
        tables = requireNonNullElse(tables, Map.of());
        warnings = requireNonNullElse(warnings, Map.of());
        routing = requireNonNullElse(routing, Map.of());
    }

    public Counts(
            long counted, long skipped, long rejected, Map<String, Long> reasons, Map<String, Tally> aggregations) {
        this(counted, skipped, rejected, reasons, aggregations, Map.of(), Map.of(), Map.of());
    }

    public static Counts of(Map<String, Routing> routing) {
        return new Counts(0, 0, 0, Map.of(), Map.of(), Map.of(), Map.of(), routing);
    }

    public Routing routingOf(AggregationId id) {
        return routing.getOrDefault(Keys.field(id), Routing.NONE);
    }

    /**
     * The events of one table. One that is rejected before its table is known counts for every table of its topic.
     *
     * @param accepted those that were counted or skipped
     *
     * @param newest the greatest time in any that was accepted, or {@link Long#MIN_VALUE}
     */
    public record Events(long accepted, long rejected, long newest) {
        public static final Events NONE = new Events(0, 0, Long.MIN_VALUE);

        public Events plus(Events other) {
            return new Events(accepted + other.accepted, rejected + other.rejected, Math.max(newest, other.newest));
        }
    }

    /**
     * The insertions that one aggregation was offered.
     *
     * @param counted those that had its fields, whether or not they passed its ranges
     * @param missing those that it skipped, by the field that they lacked
     * @param feeders the same of the groups that add {@code into} it, by their table
     * @param unmatched null unless it is known that it has filters, and that they have passed nothing
     */
    public record Tally(
            long counted,
            Map<String, Long> missing,
            Map<String, Tally> feeders,

            @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable
            Unmatched unmatched) {
        public Tally {
            // Release 1 wrote none.
            feeders = requireNonNullElse(feeders, Map.of());
        }

        public Tally(long counted, Map<String, Long> missing) {
            this(counted, missing, Map.of(), null);
        }

        /** As that of a ranking to which a table adds these insertions. */
        public Tally asFeeder(String table) {
            return new Tally(0, Map.of(), Map.of(table, this), Unmatched.NONE);
        }

        public long skipped() {
            return missing.values().stream().mapToLong(Long::longValue).sum();
        }

        /** What to tell a person if it has skipped or filtered out every event, or all that some table adds to it. */
        public Optional<String> warning() {
            return warning("")
                    .or(() -> feeders.entrySet().stream()
                            .flatMap(
                                    feeder -> feeder
                                            .getValue()
                                            .warning(" that " + Text.printable(feeder.getKey()) + " adds to it")
                                            .stream())
                            .findFirst());
        }

        private Optional<String> warning(String which) {
            return counted > 0
                    ? Optional.ofNullable(unmatched)
                            .map(seen -> "has no event" + which + " that passes its ranges" + seen.inWords())
                    : lacking(missing).map(fields -> "has skipped every event" + which + ": " + fields);
        }

        /** Why events were skipped, if any were. They may have had the field, with a value that is empty or cannot be read. */
        public static Optional<String> lacking(Map<String, Long> missing) {
            List<String> fields = missing.entrySet().stream()
                    .filter(field -> field.getValue() > 0)
                    .sorted(Map.Entry.<String, Long>comparingByValue().reversed())
                    .map(field -> Text.quoted(field.getKey()))
                    .toList();
            return fields.isEmpty()
                    ? Optional.empty()
                    : Optional.of((fields.size() == 1 ? "they lack" : "some lack") + " a usable value for "
                            + String.join(", and others for ", fields));
        }

        public Tally plus(Tally other) {
            return new Tally(
                    counted + other.counted,
                    merged(missing, other.missing, Long::sum),
                    merged(feeders, other.feeders, Tally::plus),
                    unmatched == null || other.unmatched == null ? null : unmatched.plus(other.unmatched));
        }

        private Tally withoutValues() {
            return new Tally(
                    counted, missing, Counts.withoutValues(feeders), unmatched == null ? null : Unmatched.NONE);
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
                merged(aggregations, other.aggregations, Tally::plus),
                merged(tables, other.tables, Events::plus),
                merged(warnings, other.warnings, (first, second) -> first),
                merged(routing, other.routing, Routing::plus));
    }

    /** With these warnings in place of its own. */
    public Counts with(Map<String, String> others) {
        return new Counts(counted, skipped, rejected, reasons, aggregations, tables, others, routing);
    }

    /** Without the tallies of the aggregations that fail a test of their field in the catalog. */
    public Counts retaining(Predicate<String> fields) {
        Map<String, Tally> kept = new TreeMap<>(aggregations);
        kept.keySet().removeIf(fields.negate());
        Map<String, Routing> routed = new TreeMap<>(routing);
        routed.keySet().removeIf(fields.negate());
        return new Counts(counted, skipped, rejected, reasons, kept, tables, warnings, routed);
    }

    /** Without the values that filters have turned away, which erasing could not reach. */
    public Counts withoutValues() {
        Map<String, Routing> routed = new TreeMap<>(routing);
        routed.replaceAll((field, seen) -> seen.withoutValues());
        return new Counts(counted, skipped, rejected, reasons, withoutValues(aggregations), tables, warnings, routed);
    }

    private static Map<String, Tally> withoutValues(Map<String, Tally> tallies) {
        Map<String, Tally> bare = new TreeMap<>(tallies);
        bare.replaceAll((key, tally) -> tally.withoutValues());
        return bare;
    }

    private static <V> Map<String, V> merged(Map<String, V> some, Map<String, V> others, BinaryOperator<V> plus) {
        Map<String, V> merged = new TreeMap<>(some);
        others.forEach((key, value) -> merged.merge(key, value, plus));
        return merged;
    }
}
