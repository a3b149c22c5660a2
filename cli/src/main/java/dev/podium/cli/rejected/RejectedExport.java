package dev.podium.cli.rejected;

import dev.podium.cli.terminal.Terminal;
import dev.podium.events.Rejection;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.nio.file.Path;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Writes rejected events as they were sent, one a line. */
public final class RejectedExport {
    private final Writer out;
    private final Set<String> tables = new TreeSet<>();

    /** By why they were left out. */
    private final Map<String, LeftOut> leftOut = new TreeMap<>();

    private long written;

    private record LeftOut(long count, String firstOrigin) {}

    public RejectedExport(Writer out) {
        this.out = out;
    }

    public void add(Rejection event) {
        String obstacle = obstacle(event);
        if (obstacle != null) {
            leftOut.merge(
                    obstacle,
                    new LeftOut(1, event.origin()),
                    (first, next) -> new LeftOut(first.count + 1, first.firstOrigin));
            return;
        }
        try {
            // In JSON a line break lies between tokens.
            out.write(event.text().strip().replaceAll("[\\r\\n]+", " ") + "\n");
        } catch (IOException unwritable) {
            throw new UncheckedIOException(unwritable);
        }
        tables.add(String.join(", ", RejectedEvents.tables(event)));
        written++;
    }

    public void report(Terminal terminal, Path file) {
        terminal.say("Wrote " + Terminal.count(written, "event") + " to " + file + ".");
        leftOut.forEach((why, events) -> terminal.say("Not exported: " + Terminal.count(events.count, "event") + " "
                + why + ". The first is at " + events.firstOrigin + "."));
        if (tables.size() > 1) {
            terminal.note("They are of several tables: " + String.join("; ", tables)
                    + ". Unless each names its table, export and send one at a time, with --table.");
        }
    }

    private static @Nullable String obstacle(Rejection event) {
        if (event.erased()) {
            return "with an erased value";
        }
        if (event.partlyCounted()) {
            return "that counted in part, and would count twice";
        }
        if (event.truncated()) {
            return "of which only the start was kept";
        }
        if (event.encoding() != null) {
            return "in Avro, Protobuf or other bytes, which podium rejected --json shows an example of";
        }
        return event.text().stripLeading().startsWith("{") ? null : "whose text is no JSON object";
    }
}
