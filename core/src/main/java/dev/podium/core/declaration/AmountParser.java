package dev.podium.core.declaration;

import dev.podium.core.Limits;
import dev.podium.core.Text;
import java.math.BigDecimal;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Reads an {@link Amount}. A field's name may have spaces, hyphens and parentheses in pairs, as {@code Price (USD)} does.
 *
 * <pre>
 * sum     = product { (" + " | " - ") product }
 * product = operand { "*" operand }
 * operand = "(" sum ")" | "coalesce(" name "," constant ")" | constant | name
 * </pre>
 */
final class AmountParser {
    /** With this many factors of 38 digits, a sum still fits the double that Redis keeps as a score. */
    private static final int MOST_FACTORS = 7;

    private static final int LONGEST = 1000;
    private static final Pattern CONSTANT = Pattern.compile("[+-]?([0-9]+\\.?[0-9]*|\\.[0-9]+)");
    private static final Pattern SPACED_OPERATOR = Pattern.compile("\\s+([-+/])(\\s+|$)");
    private static final Pattern COALESCE = Pattern.compile("(?i)coalesce\\s*\\(");

    private final String text;
    private int at;

    private AmountParser(String text) {
        this.text = text;
    }

    /** Throws an {@link IllegalArgumentException} whose message says what is wrong, and where. */
    static Amount parse(String text) {
        if (text.length() > LONGEST) {
            throw new IllegalArgumentException("it is longer than " + LONGEST + " characters");
        }
        AmountParser parser = new AmountParser(text);
        Amount amount = parser.sum();
        if (parser.skipSpaces() < text.length()) {
            throw parser.fault("+, - or * must follow, with spaces around + and -");
        }
        if (amount.fields().findAny().isEmpty()) {
            throw new IllegalArgumentException("it names no field");
        }
        if (amount.degree() > MOST_FACTORS) {
            throw new IllegalArgumentException("it multiplies more than " + MOST_FACTORS + " numbers");
        }
        return amount;
    }

    private Amount sum() {
        Amount sum = product();
        for (Matcher operator = ahead(SPACED_OPERATOR); operator.lookingAt(); operator = ahead(SPACED_OPERATOR)) {
            at = operator.start(1);
            if (text.charAt(at) == '/') {
                throw fault("a division would not be exact; multiply by a constant such as 0.01");
            }
            sum = new Amount.Operation(sum, text.charAt(at++), product());
        }
        return sum;
    }

    private Amount product() {
        Amount product = operand();
        while (take('*')) {
            product = new Amount.Operation(product, '*', operand());
        }
        return product;
    }

    private Amount operand() {
        if (take('(')) {
            Amount inner = sum();
            expect(')');
            return inner;
        }
        skipSpaces();
        Matcher coalesce = ahead(COALESCE);
        if (!coalesce.lookingAt()) {
            return leaf(false);
        }
        at = coalesce.end();
        if (!(leaf(true) instanceof Amount.Field field)) {
            throw fault("coalesce takes a field first");
        }
        expect(',');
        if (!(leaf(true) instanceof Amount.Constant fallback)) {
            throw fault("coalesce takes a constant second");
        }
        expect(')');
        return new Amount.Field(field.name(), fallback.value());
    }

    private Amount leaf(boolean inList) {
        int start = skipSpaces();
        int end = start;
        for (int depth = 0; at < text.length() && !ahead(SPACED_OPERATOR).lookingAt(); at++) {
            char next = text.charAt(at);
            depth += next == '(' ? 1 : next == ')' ? -1 : 0;
            if (depth < 0 || (next == '*' && (at == 0 || text.charAt(at - 1) != '[')) || (inList && next == ',')) {
                break;
            }
            end = Character.isWhitespace(next) ? end : at + 1;
        }
        at = end;
        String word = text.substring(start, end);
        if (CONSTANT.matcher(word).matches()) {
            if (word.length() > Limits.NUMBER_DIGITS) {
                throw fault("a constant has more than " + Limits.NUMBER_DIGITS + " digits");
            }
            return new Amount.Constant(
                    new BigDecimal(new BigDecimal(word).stripTrailingZeros().toPlainString()));
        }
        if (word.matches("(?s)[0-9.+-]*|[-+/]\\s.*")) {
            at = start;
            throw fault("a field or a constant must follow");
        }
        return new Amount.Field(Fields.plain(word), null);
    }

    private boolean take(char sign) {
        int before = at;
        boolean found = skipSpaces() < text.length() && text.charAt(at) == sign;
        at = found ? at + 1 : before;
        return found;
    }

    private void expect(char sign) {
        if (!take(sign)) {
            throw fault(Text.quoted(String.valueOf(sign)) + " must follow");
        }
    }

    private int skipSpaces() {
        while (at < text.length() && Character.isWhitespace(text.charAt(at))) {
            at++;
        }
        return at;
    }

    private Matcher ahead(Pattern pattern) {
        return pattern.matcher(text).region(at, text.length());
    }

    private IllegalArgumentException fault(String what) {
        return new IllegalArgumentException(
                (at >= text.length() ? "at its end " : "at character " + (at + 1) + " ") + what);
    }
}
