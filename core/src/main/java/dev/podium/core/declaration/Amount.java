package dev.podium.core.declaration;

import java.math.BigDecimal;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The arithmetic of a {@code valueField}. Its text is as a declaration has it, and state knows it by that. */
public sealed interface Amount {

    /** Its fields and constants, from left to right. */
    default Stream<Amount> operands() {
        return Stream.of(this);
    }

    default Stream<Field> fields() {
        return operands().filter(Field.class::isInstance).map(Field.class::cast);
    }

    /** How many numbers its longest product has. */
    default int degree() {
        return 1;
    }

    /** Whether it only multiplies fields, so that their order does not matter. */
    default boolean isProduct() {
        return false;
    }

    /** {@code fallback} stands in where the field is missing. Without one, the event is then skipped. */
    record Field(String name, @Nullable BigDecimal fallback) implements Amount {
        @Override
        public boolean isProduct() {
            return fallback == null;
        }

        @Override
        public String toString() {
            return fallback == null ? name : "coalesce(" + name + ", " + fallback.toPlainString() + ")";
        }
    }

    record Constant(BigDecimal value) implements Amount {
        /** That of each event under {@code COUNT} and {@code DISTINCT}. */
        public static final Amount ONE = new Constant(BigDecimal.ONE);

        @Override
        public String toString() {
            return value.toPlainString();
        }
    }

    /** The operator is {@code +}, {@code -} or {@code *}. */
    record Operation(Amount left, char operator, Amount right) implements Amount {
        @Override
        public Stream<Amount> operands() {
            return Stream.concat(left.operands(), right.operands());
        }

        @Override
        public int degree() {
            return operator == '*' ? left.degree() + right.degree() : Math.max(left.degree(), right.degree());
        }

        @Override
        public boolean isProduct() {
            return operator == '*' && left.isProduct() && right.isProduct();
        }

        @Override
        public String toString() {
            return spelled(left, operator == '*') + " " + operator + " " + spelled(right, operator != '+');
        }

        private static String spelled(Amount side, boolean bindsTighter) {
            return bindsTighter && side instanceof Operation inner && inner.operator != '*'
                    ? "(" + side + ")"
                    : side.toString();
        }
    }
}
