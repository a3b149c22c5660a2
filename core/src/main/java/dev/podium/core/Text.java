package dev.podium.core;

import java.util.Collection;
import java.util.Comparator;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.IntStream;

/** Users' text as it appears in messages and on a terminal. */
public final class Text {
    private static final int QUOTED_LENGTH = 80;

    private Text() {}

    /** Replaces what could steer a terminal, or reorder what it shows, by an escape. */
    public static String printable(String text) {
        StringBuilder printable = new StringBuilder(text.length());
        text.codePoints().forEach(c -> {
            boolean reorders = (c >= 0x2028 && c <= 0x202e) || (c >= 0x2066 && c <= 0x2069);
            if (Character.isISOControl(c) || reorders || Character.getType(c) == Character.SURROGATE) {
                printable.append(String.format("\\u%04x", c));
            } else {
                printable.appendCodePoint(c);
            }
        });
        return printable.toString();
    }

    /** The start of a value, printable and in quotes. */
    public static String quoted(String text) {
        return '"' + printable(text.length() > QUOTED_LENGTH ? text.substring(0, QUOTED_LENGTH) + "..." : text) + '"';
    }

    /** The candidate that takes the fewest edits to reach, whatever the case. */
    public static Optional<String> nearest(String text, Collection<String> candidates) {
        String wanted =
                text.substring(0, Math.min(text.length(), QUOTED_LENGTH)).toLowerCase(Locale.ROOT);
        return candidates.stream().min(Comparator.comparingInt(name -> edits(wanted, name.toLowerCase(Locale.ROOT))));
    }

    private static int edits(String from, String to) {
        int[] row = IntStream.rangeClosed(0, to.length()).toArray();
        for (int i = 1; i <= from.length(); i++) {
            int diagonal = row[0];
            row[0] = i;
            for (int j = 1; j <= to.length(); j++) {
                int replaced = diagonal + (from.charAt(i - 1) == to.charAt(j - 1) ? 0 : 1);
                diagonal = row[j];
                row[j] = Math.min(replaced, Math.min(row[j], row[j - 1]) + 1);
            }
        }
        return row[to.length()];
    }
}
