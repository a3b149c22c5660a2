package dev.podium.job.files;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.dataformat.csv.CsvFactory;
import com.fasterxml.jackson.dataformat.csv.CsvSchema;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Splits the row at the start of a text into its values. The library sees one row at a time, since given the whole
 * file it would let a stray quote swallow the rows after it.
 */
final class CsvRows {
    private static final CsvFactory CSV = new CsvFactory();

    private final FileText text;
    private final char delimiter;
    private final CsvSchema schema;

    CsvRows(FileText text, char delimiter) {
        this.text = text;
        this.delimiter = delimiter;
        this.schema = CsvSchema.emptySchema().withColumnSeparator(delimiter);
    }

    /** Up to the first line break outside quotes, or just the first line if that makes no row of so many columns. */
    int length(int columns) {
        int firstLine = text.lineEnd(0);
        int offset = 0;
        for (int column = 1; ; column++, offset++) {
            if (text.at(offset) == '"') {
                offset = afterClosingQuote(offset);
                if (offset < 0 || !endsValue(text.at(offset))) {
                    return firstLine;
                }
            }
            while (!endsValue(text.at(offset))) {
                offset++;
            }
            if (text.at(offset) != delimiter) {
                return offset;
            }
            if (column > columns) {
                return firstLine;
            }
        }
    }

    /** Null if a quote is not closed, or text follows a closing one. */
    @Nullable
    List<String> values(int length) throws IOException {
        List<String> values = new ArrayList<>();
        try (JsonParser row = text.view(length, CSV::createParser)) {
            row.setSchema(schema);
            row.nextToken();
            for (String value = row.nextTextValue(); value != null; value = row.nextTextValue()) {
                values.add(value);
            }
            return values;
        } catch (JsonProcessingException badQuote) {
            return null;
        }
    }

    private boolean endsValue(int c) {
        return c == delimiter || FileText.endsLine(c);
    }

    private int afterClosingQuote(int opening) {
        for (int offset = opening + 1; text.at(offset) != FileText.END; offset++) {
            if (text.at(offset) == '"' && text.at(++offset) != '"') {
                return offset;
            }
        }
        return -1;
    }
}
