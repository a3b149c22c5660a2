package dev.podium.core.event;

import dev.podium.core.Limits;
import dev.podium.core.Text;
import java.math.BigDecimal;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads amounts as exact decimals. */
public final class Numbers {
    /** Longer text is past the limit whatever it holds, and would be slow to read. */
    private static final int LONGEST = 200;

    private static final Pattern NUMERIC = Pattern.compile("[+-]?[0-9]++(\\.[0-9]*+)?([eE][+-]?[0-9]++)?");
    private static final Pattern WITH_COMMA = Pattern.compile("[+-]?[0-9.]*+,[0-9,.]++");
    private static final Pattern BASE64 = Pattern.compile("(?=.*[A-Z0-9=+/])(?=(?:.{4}){1,8}$)[A-Za-z0-9+/]++={0,2}");

    static final String DECIMAL_HANDLING_HINT =
            "if Debezium wrote it as base64, set the connector's decimal.handling.mode to string";

    private Numbers() {}

    /** The number that a text spells, of any magnitude, or null. */
    static @Nullable BigDecimal orNull(String text) {
        String digits = text.strip();
        if (digits.isEmpty() || digits.length() > LONGEST || Character.isLetter(digits.charAt(0))) {
            return null;
        }
        try {
            return new BigDecimal(digits);
        } catch (NumberFormatException notANumber) {
            return null;
        }
    }

    /** The number in a field, within the limit. */
    public static BigDecimal parse(String field, String text) throws RejectedEvent {
        BigDecimal number = orNull(text);
        if (number != null && digits(number) <= Limits.NUMBER_DIGITS) {
            return number;
        }
        if (number != null || NUMERIC.matcher(text.strip()).matches()) {
            throw new RejectedEvent(
                    field + " is too large a number",
                    Text.quoted(text) + "; the limit is " + Limits.NUMBER_DIGITS + " digits, exponent included");
        }
        throw new RejectedEvent(field + " is not a number", Text.quoted(text) + hint(text.strip()));
    }

    /** How many digits it has when written without an exponent. */
    private static long digits(BigDecimal number) {
        return Math.max((long) number.precision() - number.scale(), 0) + Math.max(number.scale(), 0);
    }

    private static String hint(String text) {
        if (WITH_COMMA.matcher(text).matches()) {
            return "; write a decimal point and no separators, or read a file with decimal commas using --decimal-comma";
        }
        return BASE64.matcher(text).matches() ? "; " + DECIMAL_HANDLING_HINT : "";
    }
}
