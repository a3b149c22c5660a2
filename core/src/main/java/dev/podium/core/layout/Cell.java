package dev.podium.core.layout;

import java.math.BigDecimal;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * One cell of a rollup: a bucket and a combination of dimension values.
 *
 * <p>Its member is {@code START|field|value|field|value...}, with the start in epoch seconds and the rest escaped as in
 * keys. A cell of adjustments has {@code |late} after that. Its entry in the hash is {@code SUM COUNT}, the sum as a plain decimal.
 *
 * @param start of the bucket, in epoch milliseconds
 */
public record Cell(long start, Map<String, String> dimensionValues) {

    private static final String LATE = "|late";

    /** What a cell holds. */
    public record Totals(BigDecimal sum, long count) {
        public static Totals parse(String text) {
            int gap = text.indexOf(' ');
            return new Totals(new BigDecimal(text.substring(0, gap)), Long.parseLong(text, gap + 1, text.length(), 10));
        }

        public String format() {
            return sum.stripTrailingZeros().toPlainString() + " " + count;
        }
    }

    public static String member(long start, List<String> fields, List<String> values) {
        StringBuilder member = new StringBuilder().append(score(start));
        for (int i = 0; i < fields.size(); i++) {
            member.append('|').append(Keys.escape(fields.get(i))).append('|').append(Keys.escape(values.get(i)));
        }
        return member.toString();
    }

    /** The member of the cell that takes what reaches another after its close. */
    public static String adjustments(String member) {
        return member + LATE;
    }

    public static boolean isOfAdjustments(String member) {
        return member.endsWith(LATE) && Keys.split(member).size() % 2 == 0;
    }

    /** The score of the cells of a bucket. */
    public static long score(long start) {
        return Math.floorDiv(start, 1000);
    }

    /** The start of a member's bucket, in epoch milliseconds. */
    public static long start(String member) {
        int bar = member.indexOf('|');
        return Long.parseLong(member, 0, bar < 0 ? member.length() : bar, 10) * 1000;
    }

    public static Cell parse(String member) {
        List<String> parts = Keys.split(member);
        Map<String, String> values = new LinkedHashMap<>();
        for (int i = 1; i + 1 < parts.size(); i += 2) {
            values.put(parts.get(i), parts.get(i + 1));
        }
        return new Cell(start(member), values);
    }
}
