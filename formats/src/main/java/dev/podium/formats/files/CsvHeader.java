package dev.podium.formats.files;

import static java.util.stream.Collectors.joining;

import dev.podium.core.Text;
import dev.podium.core.declaration.Fields;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The first row of a CSV file that holds the declared fields.
 *
 * @param written its text
 * @param names its cells without spaces around them, and spelled as the declaration does
 */
record CsvHeader(long line, char delimiter, String written, List<String> names) {
    private static final String DELIMITERS = ",;\t|";
    private static final int MOST_TITLE_LINES = 100;

    /** Reads up to the end of the header. Null if the file is blank. */
    static @Nullable CsvHeader find(FileText text, ColumnSelection selection, @Nullable Character escape)
            throws IOException {
        return find(text, selection, DELIMITERS, escape);
    }

    /** As {@code find}, by the shape of the lines alone. */
    static @Nullable CsvHeader guess(FileText text, ColumnSelection none, @Nullable Character escape)
            throws IOException {
        text.skipBreaks();
        return find(text, none, String.valueOf(HeaderGuess.skipTitles(text, DELIMITERS)), escape);
    }

    private static @Nullable CsvHeader find(
            FileText text, ColumnSelection selection, String delimiters, @Nullable Character escape)
            throws IOException {
        Columns columns = selection.columns();
        CsvHeader best = null;
        boolean undecodable = false;
        text.skipBreaks();
        for (int tried = 0; tried < MOST_TITLE_LINES && text.at(0) != FileText.END; tried++) {
            for (int i = 0; i < delimiters.length(); i++) {
                CsvRows rows = new CsvRows(text, delimiters.charAt(i), true, escape);
                int length = rows.length(1, Integer.MAX_VALUE);
                List<String> cells = rows.values(length);
                if (cells == null || cells.stream().allMatch(String::isBlank)) {
                    continue;
                }
                CsvHeader row =
                        new CsvHeader(text.line(), delimiters.charAt(i), text.peek(length), respelled(cells, columns));
                if (selection.lacking(row.names).isEmpty()) {
                    row.require(text, selection);
                    row.checkDistinct(text, columns);
                    text.skip(length);
                    return row;
                }
                if (best == null || row.isNearerThan(best, selection)) {
                    best = row;
                    undecodable = text.encodingFault(row.written) != null;
                }
            }
            text.skipLine();
            text.skipBreaks();
        }
        if (best != null && undecodable) {
            throw new InputException(
                    text.name() + ":" + best.line + ": " + text.wrongEncoding().reason());
        }
        if (best != null) {
            best.require(text, selection);
        }
        return null;
    }

    /** Whether this and the row below have a space after each delimiter, which then is no part of the values. */
    boolean isSpacedLike(String firstRow) {
        String gap = delimiter + " ";
        return names.size() > 1
                && Stream.of(written, firstRow)
                        .allMatch(row -> row.split(Pattern.quote(gap), -1).length >= names.size());
    }

    /** The names in a later row if it is this header again, in any order, as in files that were joined. Null if it is not. */
    @Nullable
    List<String> repeatedIn(String row, List<String> cells, Columns columns) {
        if (row.equals(written)) {
            return names;
        }
        if (cells.size() != names.size() || !isName(cells.get(0).strip())) {
            return null;
        }
        List<String> others = respelled(cells, columns);
        return others.stream().sorted().toList().equals(names.stream().sorted().toList()) ? others : null;
    }

    private boolean isName(String cell) {
        for (String name : names) {
            if (name.equalsIgnoreCase(cell)) {
                return true;
            }
        }
        return false;
    }

    private static List<String> respelled(List<String> cells, Columns columns) {
        List<String> plain = cells.stream()
                .map(cell -> Fields.plain(cell.replace('\u00a0', ' ').strip()))
                .toList();
        List<String> names = new ArrayList<>(plain);
        List<String> holders = columns.holders();
        for (String column : holders) {
            if (!plain.contains(column)) {
                names.replaceAll(name -> name.equalsIgnoreCase(column) && !holders.contains(name) ? column : name);
            }
        }
        return names;
    }

    private boolean isNearerThan(CsvHeader other, ColumnSelection selection) {
        int order = Integer.compare(
                selection.lacking(names).size(), selection.lacking(other.names).size());
        return order < 0
                || (order == 0 && names.size() > other.names.size() && (line == other.line || other.names.size() == 1));
    }

    private void require(FileText text, ColumnSelection selection) {
        selection.require(text.name() + ":" + line + ": the header", names);
    }

    private void checkDistinct(FileText text, Columns columns) {
        for (String name : columns.all()) {
            if (names.indexOf(name) != names.lastIndexOf(name)) {
                throw new InputException(text.name() + ":" + line + ": columns "
                        + IntStream.range(0, names.size())
                                .filter(i -> names.get(i).equals(name))
                                .mapToObj(i -> Integer.toString(i + 1))
                                .collect(joining(" and "))
                        + " are each called " + Text.quoted(name) + "; keep that name for the one to read");
            }
        }
    }
}
