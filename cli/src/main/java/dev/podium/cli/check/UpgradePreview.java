package dev.podium.cli.check;

import dev.podium.cli.terminal.Terminal;
import dev.podium.core.declaration.Aggregation;
import dev.podium.core.declaration.AggregationId;
import dev.podium.core.declaration.Declarations;
import dev.podium.core.declaration.History;
import dev.podium.core.declaration.Meaning;
import dev.podium.core.declaration.Table;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** What a job whose state is of some declarations does when it resumes with others. */
public record UpgradePreview(Declarations before, Declarations after) {

    public void print(Terminal terminal) {
        Map<AggregationId, Map<String, String>> old = new LinkedHashMap<>();
        before.aggregations().forEach(aggregation -> old.put(aggregation.id(), Meaning.of(before, aggregation.id())));
        Set<Table> backfilled = new LinkedHashSet<>();
        boolean changes = false;
        long now = System.currentTimeMillis();
        for (Aggregation aggregation : after.aggregations()) {
            AggregationId id = aggregation.id();
            Map<String, String> was = old.remove(id);
            List<String> differences = was == null
                    ? List.of()
                    : Meaning.differences(Meaning.upTo(now, was), Meaning.upTo(now, Meaning.of(after, id)));
            if (was != null && differences.isEmpty()) {
                terminal.say("kept        " + id);
                continue;
            }
            terminal.say("backfilled  " + id
                    + (was == null
                            ? ": new, and empty until it is complete"
                            : ": changed, and shows its old rows until it is complete"));
            differences.forEach(difference -> terminal.say("              " + difference));
            after.sources(id).forEach(feed -> backfilled.add(feed.table()));
            changes |= was != null;
        }
        old.keySet()
                .forEach(id -> terminal.say(
                        "dropped     " + id + ": its state goes, and its keys stay in Redis until podium drop"));
        terminal.say("");
        printFlags(terminal, backfilled, changes);
        printRejections(terminal);
    }

    private void printFlags(Terminal terminal, Set<Table> backfilled, boolean changes) {
        if (backfilled.isEmpty()) {
            terminal.say("The upgrade needs no flag.");
            return;
        }
        boolean fromNow = !changes
                && backfilled.stream().noneMatch(table -> table.schema().hasIdentity());
        terminal.say("The upgrade needs --backfill" + (fromNow ? ", or --from-now to leave the past out." : "."));
        for (Table table : backfilled) {
            History history = table.history();
            Long until = history == null ? null : history.until();
            if (history == null
                    && before.table(table.database(), table.name())
                            .map(Table::history)
                            .isPresent()) {
                terminal.say(table.fullName()
                        + " had a history. If its events would count, declare it again, or pass --accept-gap.");
            } else if (history == null) {
                terminal.say(table.fullName() + " has no history. If the topic " + table.topic()
                        + " has lost events that would count, it needs one, or --accept-gap.");
            } else if (until != null) {
                terminal.say("If the topic " + table.topic() + " does not reach back to " + Instant.ofEpochMilli(until)
                        + ", " + table.fullName() + " needs a later history, or --accept-gap.");
            }
        }
    }

    /** An event that one table of a topic rejects is rejected for all of them. */
    private void printRejections(Terminal terminal) {
        after.topics().forEach((topic, tables) -> {
            List<Table> old = before.topics().get(topic);
            List<String> added = old == null ? List.of() : RejectionCauses.added(old, tables);
            if (!added.isEmpty()) {
                terminal.say("");
                terminal.say("An event of the topic " + topic + " could now be rejected, for kept rankings too, if");
                added.forEach(cause -> terminal.say("  " + cause));
            }
        });
    }
}
