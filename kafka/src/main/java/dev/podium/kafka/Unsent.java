package dev.podium.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.toMap;

import dev.podium.core.Json;
import dev.podium.core.declaration.Table;
import dev.podium.core.layout.Counts;
import dev.podium.events.RejectedEvent;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A note on the control topic, under {@link #KEY}: {@code podium send} has rejected so many events, and kept them off their
 * topic. The job counts them as its own, so that they show in {@code status} and in answers.
 *
 * @param tables the full names of those that the events were meant for
 * @param reasons how often each kind of rejection occurred
 */
public record Unsent(List<String> tables, Map<String, Long> reasons) {
    public static final String KEY = "unsent";

    public Unsent {
        tables = List.copyOf(tables);
        reasons = Map.copyOf(reasons);
        if (reasons.values().stream().anyMatch(count -> count < 0)) {
            throw new IllegalArgumentException("a count is negative");
        }
    }

    public static boolean isKey(byte @Nullable [] key) {
        return key != null && KEY.equals(new String(key, UTF_8));
    }

    public byte[] toMessage() {
        return Json.write(this).getBytes(UTF_8);
    }

    public static Unsent parse(byte @Nullable [] message) throws RejectedEvent {
        try {
            Unsent unsent = Json.read(message == null ? "" : new String(message, UTF_8), Unsent.class);
            if (unsent == null) {
                throw notANote();
            }
            return unsent;
        } catch (IllegalArgumentException broken) {
            throw notANote();
        }
    }

    /** As the counts of a job that declares some tables. None if it has none of these. */
    public Counts counts(List<Table> declared) {
        long rejected = reasons.values().stream().mapToLong(Long::longValue).sum();
        Map<String, Counts.Events> byTable = declared.stream()
                .map(Table::fullName)
                .filter(tables::contains)
                .collect(toMap(table -> table, table -> new Counts.Events(0, rejected, Long.MIN_VALUE)));
        return byTable.isEmpty()
                ? Counts.NONE
                : new Counts(0, 0, rejected, reasons, Map.of(), byTable, Map.of(), Map.of());
    }

    private static RejectedEvent notANote() {
        return new RejectedEvent("not a note of podium send", "it is a JSON object with tables and reasons");
    }
}
