package dev.podium.events;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.podium.core.declaration.BucketField;
import dev.podium.core.declaration.Ranges;
import dev.podium.core.window.Operator;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.List;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** One predicate of {@code ranges} that depends on the event alone, compiled against a table's fields. */
final class Filter {
    final String field;

    private final int slot;
    private final Operator comparison;
    private final List<Operand> operands;

    /** Null unless the predicate compares buckets. */
    private final @Nullable BucketField bucket;

    Filter(Ranges.Predicate predicate, @Nullable BucketField groupBucket, List<String> fields) {
        this.field = predicate.field();
        this.slot = fields.indexOf(predicate.field());
        this.comparison = predicate.comparison();
        this.bucket = predicate.onBucket() ? groupBucket : null;
        this.operands = predicate.operands().stream()
                .map(operand -> new Operand(operand, fields))
                .toList();
    }

    boolean holds(@Nullable Object[] values, long time) {
        for (Operand operand : operands) {
            if (bucket != null
                    ? holdsOnBucket(bucket, time, operand, values)
                    : holdsOnField(Edge.text(values, slot), operand, values)) {
                return true;
            }
        }
        return false;
    }

    String value(@Nullable Object[] values) {
        return Edge.text(values, slot);
    }

    /** Whether a change, in which null leaves a field as it is, may make it hold. */
    boolean mayBeMetBy(@Nullable Object[] change, long time) {
        return operands.stream().anyMatch(operand -> !operand.isLiteral())
                || (change[slot] != null && holds(change, time));
    }

    private boolean holdsOnField(String value, Operand operand, @Nullable Object[] values) {
        String other = operand.filled(values);
        if (comparison.isEquality()) {
            return value.equals(other) == (comparison == Operator.IN);
        }
        if (value.isEmpty() || operand.lacksAField(values)) {
            return false;
        }
        BigDecimal right = operand.isLiteral() ? operand.number : Numbers.orNull(other);
        if (right == null) {
            // A number has no order against another field's text, such as "NA", on whichever side that stands.
            return (operand.isLiteral() || Numbers.orNull(value) == null)
                    && comparison.holds(Arrays.compareUnsigned(value.getBytes(UTF_8), other.getBytes(UTF_8)));
        }
        BigDecimal left = Numbers.orNull(value);
        return left != null && comparison.holds(left.compareTo(right));
    }

    private boolean holdsOnBucket(BucketField on, long time, Operand operand, @Nullable Object[] values) {
        OptionalLong other = operand.bucket(on, operand.filled(values));
        return time != Edge.NO_TIME
                && other.isPresent()
                && comparison.holds(Long.compare(on.buckets().start(time), other.getAsLong()));
    }

    private static final class Operand {
        private final List<String> texts;
        private final int[] slots;
        private final @Nullable BigDecimal number;
        private String lastText = "";
        private OptionalLong lastBucket = OptionalLong.empty();

        Operand(Ranges.Operand declared, List<String> fields) {
            this.texts = declared.texts();
            this.slots = declared.fields().stream().mapToInt(fields::indexOf).toArray();
            this.number = Numbers.orNull(texts.get(0));
        }

        boolean isLiteral() {
            return slots.length == 0;
        }

        boolean lacksAField(@Nullable Object[] values) {
            for (int slot : slots) {
                if (Edge.text(values, slot).isEmpty()) {
                    return true;
                }
            }
            return false;
        }

        String filled(@Nullable Object[] values) {
            if (isLiteral()) {
                return texts.get(0);
            }
            StringBuilder filled = new StringBuilder(texts.get(0));
            for (int i = 0; i < slots.length; i++) {
                filled.append(Edge.text(values, slots[i])).append(texts.get(i + 1));
            }
            return filled.toString();
        }

        /** The bucket that the filled operand names, in the bucket's format or as a time. */
        OptionalLong bucket(BucketField on, String filled) {
            if (!filled.equals(lastText)) {
                lastText = filled;
                lastBucket = on.format().parse(filled, on.buckets());
                if (lastBucket.isEmpty() && !filled.isBlank()) {
                    try {
                        lastBucket = OptionalLong.of(on.buckets().start(new Times(on).parse(filled)));
                    } catch (RejectedEvent noTime) {
                        // The predicate fails, as it does on a missing field.
                    }
                }
            }
            return lastBucket;
        }
    }
}
