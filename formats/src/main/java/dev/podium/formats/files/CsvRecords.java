package dev.podium.formats.files;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.podium.core.Limits;
import dev.podium.events.RejectedEvent;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The rows below a CSV header, each a flat event whose values are text. */
final class CsvRecords implements Records {

    private final FileText text;
    private final CsvHeader header;
    private final CsvRows rows;
    private final ColumnSelection selection;
    private final TextOptions options;

    /** Some programs end every row with a delimiter, and the header with none. */
    private final int widestRow;

    private List<String> keys;
    private int namedWidth;

    CsvRecords(FileText text, CsvHeader header, ColumnSelection selection, TextOptions options) throws IOException {
        text.skipBreaks();
        this.text = text;
        this.header = header;
        this.rows = new CsvRows(
                text, header.delimiter(), header.isSpacedLike(text.peek(text.lineEnd(0))), options.escape());
        this.selection = selection;
        this.options = options;
        this.widestRow = Math.max(header.names().size(), HeaderGuess.usualWidth(text, header.delimiter()));
        name(header.names());
    }

    private void name(List<String> names) {
        // A column that is not read may have a name that could not be decoded.
        keys = names.stream()
                .map(name -> new String(name.getBytes(UTF_8), UTF_8))
                .toList();
        namedWidth = filledWidth(names);
    }

    @Override
    public @Nullable FileEvent next() throws IOException {
        for (text.skipBreaks(); text.at(0) != FileText.END; text.skipBreaks()) {
            long line = text.line();
            int length = rows.length(namedWidth, widestRow);
            String row = text.peek(length);
            List<String> values = rows.values(length);
            text.skip(length);
            try {
                if (length > Limits.EVENT_BYTES) {
                    text.skipLine();
                    throw RejectedEvent.tooLarge();
                }
                if (values == null) {
                    throw new RejectedEvent(
                            "a quote is not closed where its value ends" + escapeHint(row),
                            "inside a quoted value, write a quote twice; a row can hold up to "
                                    + Limits.EVENT_BYTES / 1024 + " KiB");
                }
                List<String> names = header.repeatedIn(row, values, selection.columns());
                if (names != null) {
                    name(names);
                } else if (filledWidth(values) > 0) {
                    check(row, values);
                    return FileEvent.ofRow(text.name(), line, fields(values));
                }
            } catch (RejectedEvent fault) {
                return FileEvent.rejected(text.name(), line, row, fault);
            }
        }
        return null;
    }

    private void check(String row, List<String> values) throws RejectedEvent {
        RejectedEvent undecodable = text.encodingFault(row);
        if (undecodable != null) {
            throw undecodable;
        }
        int width = values.size();

        if (width < namedWidth || (width > keys.size() && (width != widestRow || filledWidth(values) > keys.size()))) {
            throw new RejectedEvent(
                    "the row has the wrong number of columns" + escapeHint(row),
                    "it has " + width + " and the header has " + keys.size()
                            + (width > keys.size() ? "; put a value that holds the delimiter in quotes" : ""));
        }
    }

    private String escapeHint(String row) {
        return options.escape() == null && row.contains("\\\"")
                ? " (if \\\" stands for a quote, give --escape '\\', or escape in a history)"
                : "";
    }

    private Map<String, @Nullable Object> fields(List<String> values) throws RejectedEvent {
        Map<String, @Nullable Object> fields = new LinkedHashMap<>();
        for (int i = 0; i < namedWidth; i++) {
            String name = keys.get(i);
            if (!name.isEmpty()) {
                fields.put(name, options.decimalComma() ? withPoint(name, values.get(i)) : values.get(i));
            }
        }
        selection.addFolderColumns(fields);
        return fields;
    }

    private String withPoint(String column, String value) throws RejectedEvent {
        Columns columns = selection.columns();
        if (columns.amounts().contains(column)) {
            return DecimalComma.amount(column, value);
        }
        return columns.compared().contains(column) ? DecimalComma.withPoint(value) : value;
    }

    /** Up to the last cell that is not blank. */
    private static int filledWidth(List<String> cells) {
        int width = cells.size();
        while (width > 0 && cells.get(width - 1).isBlank()) {
            width--;
        }
        return width;
    }
}
