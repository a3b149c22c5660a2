package dev.podium.cli.output;

import static java.util.stream.Collectors.joining;

import dev.podium.cli.terminal.Terminal;
import dev.podium.core.Text;
import dev.podium.core.declaration.AggregationId;
import dev.podium.core.layout.Counts;
import dev.podium.core.layout.Keys;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;

/** Tells what became of the events that were read. */
public final class EventSummary {
    /** The exit status. */
    private static final int SOME_REJECTED = 3;

    private static final int MOST_REASONS = 5;

    private EventSummary() {}

    public static void print(Terminal terminal, Counts counts, List<AggregationId> aggregations) {
        terminal.say("Read " + Terminal.count(counts.read(), "event") + ": " + Terminal.grouped(counts.counted())
                + " counted, " + Terminal.grouped(counts.skipped()) + " skipped, "
                + Terminal.grouped(counts.rejected()) + " rejected.");
        for (AggregationId id : aggregations) {
            Counts.Tally tally = counts.aggregations().get(Keys.field(id));
            if (tally != null && (tally.skipped() > 0 || tally.warning().isPresent())) {
                terminal.say(tally.warning()
                        .map(warning -> "Warning: " + id + " " + warning + ".")
                        .orElse("  " + id + " skipped " + skips(tally)));
            }
            counts.routingOf(id).warning(id).ifPresent(warning -> terminal.say("Warning: " + warning));
        }
        if (!counts.reasons().isEmpty()) {
            terminal.say("The commonest reasons for rejection:");
            commonest(counts.reasons())
                    .forEach(reason ->
                            terminal.say("%9s  %s".formatted(Terminal.grouped(reason.getValue()), reason.getKey())));
        }
        counts.warnings().values().forEach(warning -> terminal.say("Warning: " + warning));
    }

    /** Says where the windows end, and how many events were too far ahead to move that. */
    public static void printNow(Terminal terminal, @Nullable Long asOf, long ahead) {
        if (asOf != null) {
            terminal.say("Windows are as of " + Instant.ofEpochMilli(asOf) + ".");
        }
        if (ahead > 0) {
            terminal.say("Warning: " + Terminal.count(ahead, "event") + (ahead == 1 ? " is" : " are")
                    + " dated ahead of this machine's clock, and did not move now. If such times are right,"
                    + " give --now.");
        }
    }

    /** Says where the rejected events are, if there are any, and returns the exit status. */
    public static int end(Terminal terminal, Counts counts, String placeOfRejected) {
        if (counts.rejected() == 0) {
            return CommandLine.ExitCode.OK;
        }
        terminal.note(Terminal.count(counts.rejected(), "rejected event") + ", with origin, reason and text: "
                + placeOfRejected);
        return SOME_REJECTED;
    }

    private static String skips(Counts.Tally tally) {
        return commonest(tally.missing()).stream()
                .map(field -> Terminal.grouped(field.getValue()) + " without " + Text.quoted(field.getKey()))
                .collect(joining(", "));
    }

    private static List<Map.Entry<String, Long>> commonest(Map<String, Long> counts) {
        return counts.entrySet().stream()
                .sorted(Map.Entry.<String, Long>comparingByValue().reversed())
                .limit(MOST_REASONS)
                .toList();
    }
}
