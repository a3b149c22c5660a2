package dev.podium.formats.files;

import java.io.IOException;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Where the header of a CSV file is when no declared field can tell: the first line that is as wide as most are.
 *
 * @param titles how many lines with text stand above it
 * @param mixed whether its cells hold a rarer delimiter, as when a comma has split rows at their decimals
 */
record HeaderGuess(char delimiter, int titles, int width, boolean mixed) {
    private static final int HEAD_CHARS = 64 * 1024;

    /** Reads up to the start of the header, and returns its delimiter. */
    static char skipTitles(FileText text, String delimiters) throws IOException {
        List<String> lines = lines(text);
        HeaderGuess best = delimiters
                .chars()
                .mapToObj(delimiter -> of(lines, (char) delimiter))
                .max(Comparator.comparing((HeaderGuess guess) -> guess.width > 1 && !guess.mixed)
                        .thenComparingInt(HeaderGuess::width))
                .orElseThrow();
        for (int skipped = 0; skipped < best.titles; skipped++) {
            text.skipLine();
            text.skipBreaks();
        }
        return best.delimiter;
    }

    /** How many cells most of the next rows have, counting empty ones at their ends. Of two widths that are as usual, the lesser. */
    static int usualWidth(FileText text, char delimiter) {
        int[] widths = lines(text).stream()
                .mapToInt(line ->
                        1 + (int) line.chars().filter(c -> c == delimiter).count())
                .sorted()
                .toArray();
        return widths.length == 0 ? 0 : widths[(widths.length - 1) / 2];
    }

    private static List<String> lines(FileText text) {
        return text.peek(Math.min(text.length(), HEAD_CHARS))
                .replaceAll("\"[^\"]*\"", "quoted")
                .lines()
                .filter(line -> !line.isEmpty())
                .toList();
    }

    private static HeaderGuess of(List<String> lines, char delimiter) {
        int[] widths = lines.stream()
                .mapToInt(line -> line.stripTrailing().split("[" + delimiter + "]").length)
                .toArray();
        int usual = IntStream.of(widths)
                .sorted()
                .skip(widths.length / 2)
                .findFirst()
                .orElse(0);
        return IntStream.range(0, widths.length)
                .filter(at -> widths[at] >= usual)
                .mapToObj(at -> new HeaderGuess(
                        delimiter,
                        at,
                        widths[at],
                        delimiter == ',' && lines.get(at).matches(".*[;\t|].*")))
                .findFirst()
                .orElse(new HeaderGuess(delimiter, 0, 0, false));
    }
}
