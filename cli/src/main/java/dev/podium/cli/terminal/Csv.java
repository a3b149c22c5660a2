package dev.podium.cli.terminal;

import dev.podium.core.Text;
import java.util.regex.Pattern;

/** Cells of CSV that a spreadsheet shows as they are. */
public final class Csv {
    private static final Pattern FORMULA = Pattern.compile("[\\s\\p{Z}]*[-+=@\\uff0d\\uff0b\\uff1d\\uff20]");

    private Csv() {}

    /** Always in quotes, so that no locale's separator splits it, and after an apostrophe if it looks like a formula. */
    public static String text(String value) {
        return '"'
                + (FORMULA.matcher(value).lookingAt() ? "'" : "")
                + Text.printable(value).replace("\"", "\"\"")
                + '"';
    }
}
