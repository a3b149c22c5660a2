package dev.podium.cli.terminal;

import dev.podium.core.Text;
import java.io.PrintWriter;
import java.util.Locale;

/** A command's two streams. Every line is made printable, so users' text cannot steer the terminal. */
public record Terminal(PrintWriter out, PrintWriter err) {
    /** A line of the result, on standard output. */
    public void say(String line) {
        out.println(Text.printable(line));
        out.flush();
    }

    /** A line about the work, on standard error. */
    public void note(String line) {
        err.println(Text.printable(line));
        err.flush();
    }

    /** Such as {@code 1 row} or {@code 1,200 rows}. */
    public static String count(long number, String noun) {
        return grouped(number) + " " + noun + (number == 1 ? "" : "s");
    }

    public static String grouped(long number) {
        return String.format(Locale.ROOT, "%,d", number);
    }
}
