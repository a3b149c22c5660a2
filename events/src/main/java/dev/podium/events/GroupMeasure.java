package dev.podium.events;

import dev.podium.core.declaration.Amount;
import dev.podium.core.declaration.BucketField;
import dev.podium.core.declaration.Group;
import java.math.BigDecimal;
import java.util.function.BinaryOperator;
import org.jspecify.annotations.Nullable;

/** Works out one group's time and amount from the {@link Readings} of an edge, or of an element if the group unnests an array. */
final class GroupMeasure {
    private final int group;
    private final Formula amount;
    private final int time;

    private interface Formula {
        /** Null if a field is unreadable, or is missing and has no fallback. */
        @Nullable
        BigDecimal of(@Nullable Object[] values);
    }

    GroupMeasure(int index, Group group, Readings readings) {
        BucketField bucket = group.bucket();
        this.group = index;
        this.amount = compile(group.amount(), readings);
        this.time = bucket == null ? -1 : readings.slot(bucket);
    }

    void read(Edge edge) {
        edge.times[group] = time >= 0 && edge.values[time] instanceof Long millis ? millis : Edge.NO_TIME;
        edge.amounts[group] = amount.of(edge.values);
    }

    private static Formula compile(Amount amount, Readings readings) {
        if (amount instanceof Amount.Constant constant) {
            return values -> constant.value();
        }
        if (amount instanceof Amount.Field field) {
            int reading = readings.slot(field.name());
            int given = readings.slots().indexOf(field.name());
            return values -> values[reading] instanceof BigDecimal number
                    ? number
                    : Edge.text(values, given).isEmpty() ? field.fallback() : null;
        }
        Amount.Operation operation = (Amount.Operation) amount;
        Formula left = compile(operation.left(), readings);
        Formula right = compile(operation.right(), readings);
        BinaryOperator<BigDecimal> operator = switch (operation.operator()) {
            case '+' -> BigDecimal::add;
            case '-' -> BigDecimal::subtract;
            default -> BigDecimal::multiply;
        };
        return values -> {
            BigDecimal one = left.of(values);
            BigDecimal other = right.of(values);
            return one == null || other == null ? null : operator.apply(one, other);
        };
    }
}
