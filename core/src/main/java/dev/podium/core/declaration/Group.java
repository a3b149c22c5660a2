package dev.podium.core.declaration;

import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What the aggregations of one group share.
 *
 * @param amount of an event
 * @param distinct the field whose different values {@code DISTINCT} counts; else null
 * @param fields the declared fields other than the bucket's
 * @param unnest the array whose elements count as events of their own; else null
 */
public record Group(
        Type type,
        Amount amount,
        @Nullable String distinct,
        List<String> fields,
        @Nullable BucketField bucket,
        @Nullable String unnest) {
    /** What a row makes of its events. */
    public enum Type {
        COUNT("the number of events"),
        SUM("the sum of %s"),
        MAX("the greatest %s"),
        MIN("the least %s"),
        LAST("the newest event's %s"),
        AVG("the average of %s"),
        DISTINCT("the number of different values of %s");

        private final String words;

        Type(String words) {
            this.words = words;
        }

        /** Whether the metric is a plain sum, which can be weighted, shared, faded and rolled up. */
        public boolean adds() {
            return this == COUNT || this == SUM;
        }

        /** Whether the metric is the greatest or the least amount. */
        public boolean isExtreme() {
            return this == MAX || this == MIN;
        }

        /** Whether the metric is the amount of one event. */
        public boolean picks() {
            return this == MAX || this == MIN || this == LAST;
        }
    }

    /** The fields that give an event's amount or value, and its time. */
    public List<String> measuredFields() {
        return Stream.concat(valueFields().stream(), Stream.ofNullable(bucket).map(BucketField::field))
                .toList();
    }

    /** Those that {@code valueField} names. */
    public List<String> valueFields() {
        return distinct == null ? amountFields() : List.of(distinct);
    }

    public List<String> amountFields() {
        return amount.fields().map(Amount.Field::name).toList();
    }

    /** Such as "the sum of price * quantity". */
    String inWords() {
        return type.words.formatted(distinct == null ? amount.toString() : distinct);
    }

    List<String> fieldsOtherThan(String... names) {
        return fields.stream().filter(field -> !List.of(names).contains(field)).toList();
    }
}
