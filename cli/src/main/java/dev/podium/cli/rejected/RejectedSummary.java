package dev.podium.cli.rejected;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.podium.cli.terminal.Terminal;
import dev.podium.core.Json;
import dev.podium.events.Rejection;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Counts rejected events by table and cause. */
public final class RejectedSummary {
    private static final int EXAMPLE_CHARACTERS = 300;

    private final Map<List<String>, Cause> causes = new LinkedHashMap<>();

    private record Cause(String table, String reason, long count, Rejection example) {}

    public void add(Rejection event) {
        String table = String.join(", ", RejectedEvents.tables(event));
        String reason = requireNonNullElse(event.cause(), event.reason().split(": ", 2)[0]);
        causes.merge(
                List.of(table, reason),
                new Cause(table, reason, 1, event),
                (first, next) -> new Cause(table, reason, first.count + 1, first.example));
    }

    public String json() {
        return Json.write(Map.of("rejected", sorted()));
    }

    public void print(Terminal terminal) {
        if (causes.isEmpty()) {
            terminal.say("No event was rejected.");
        }
        for (Cause cause : sorted()) {
            String text = cause.example.text();
            terminal.say((cause.table.isEmpty() ? "" : cause.table + ": ") + Terminal.count(cause.count, "event") + ": "
                    + cause.reason);
            terminal.say("  " + cause.example.origin() + ": " + cause.example.reason());
            terminal.say("  "
                    + (cause.example.erased()
                            ? "(it names an erased value)"
                            : text.codePoints()
                                    .limit(EXAMPLE_CHARACTERS)
                                    .mapToObj(Character::toString)
                                    .collect(joining())));
        }
    }

    private List<Cause> sorted() {
        return causes.values().stream()
                .sorted(Comparator.comparing(Cause::table).thenComparing(Cause::count, Comparator.reverseOrder()))
                .toList();
    }
}
