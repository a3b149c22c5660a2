package dev.podium.reader;

import static java.util.Objects.requireNonNull;

import dev.podium.core.Decimals;
import dev.podium.core.Text;
import java.math.BigDecimal;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Adds up a step's rows by their keys: the column {@code summed}, or if that is null, one for each row. */
record Aggregator(@Nullable String summed, List<String> keys, Step.Order order, int limit) {
    private static final String COUNT = "count";

    /** The columns of a step's rows, and the one among them that holds a number. */
    record Columns(List<String> names, String number) {
        static final Columns READ =
                new Columns(List.of("source", "entity", "target", "metric", "additionalProperties", "place"), "metric");

        void check(String column) {
            if (!names.contains(column)) {
                throw new InvalidReadException(
                        "there is no column " + Text.quoted(column) + "; " + ReadLimits.choices("columns", names));
            }
        }
    }

    /** Checks it against the columns that it gets, and returns those that it gives. */
    Columns check(Columns given) {
        ReadLimits.checkLimit(limit);
        keys.forEach(given::check);
        if (summed != null && !summed.equals(given.number)) {
            throw new InvalidReadException(
                    Text.quoted(summed) + " cannot be summed; the column of numbers is " + given.number);
        }
        if (keys.contains(result())) {
            throw new InvalidReadException(result() + " cannot be both a key and the result");
        }
        return new Columns(Stream.concat(keys.stream(), Stream.of(result())).toList(), result());
    }

    List<Map<String, Object>> apply(List<Map<String, Object>> rows) {
        Map<Map<String, Object>, BigDecimal> sums = new LinkedHashMap<>();
        for (Map<String, Object> row : rows) {
            Map<String, Object> key = new LinkedHashMap<>();
            keys.forEach(column -> key.put(column, requireNonNull(row.get(column))));
            sums.merge(
                    key,
                    summed == null ? BigDecimal.ONE : (BigDecimal) requireNonNull(row.get(summed)),
                    BigDecimal::add);
        }
        Comparator<BigDecimal> first = order == Step.Order.ASC ? Comparator.naturalOrder() : Comparator.reverseOrder();
        return sums.entrySet().stream()
                .sorted(Map.Entry.comparingByValue(first))
                .limit(limit)
                .map(sum -> {
                    Map<String, Object> row = new LinkedHashMap<>(sum.getKey());
                    row.put(result(), Decimals.plain(sum.getValue()));
                    return row;
                })
                .toList();
    }

    private String result() {
        return summed == null ? COUNT : summed;
    }
}
