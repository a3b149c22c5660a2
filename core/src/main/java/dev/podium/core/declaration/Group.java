package dev.podium.core.declaration;

import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What the aggregations of one group share.
 *
 * @param factors the fields whose product is an event's amount; none for {@code COUNT}
 * @param fields the declared fields other than the bucket's
 */
public record Group(
        List<String> factors, List<String> fields, @Nullable BucketField bucket) {

    /** The fields that give an event's amount and time. */
    public List<String> measuredFields() {
        return bucket == null
                ? factors
                : Stream.concat(factors.stream(), Stream.of(bucket.field())).toList();
    }

    List<String> fieldsOtherThan(String... names) {
        return fields.stream().filter(field -> !List.of(names).contains(field)).toList();
    }
}
