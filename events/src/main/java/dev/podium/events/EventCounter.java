package dev.podium.events;

import dev.podium.core.declaration.Table;
import dev.podium.core.layout.Counts;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Keeps the {@link Counts} of the messages that one reader has seen. Not thread-safe. */
public final class EventCounter {
    private final IdentityHashMap<Table, TableTally> tables = new IdentityHashMap<>();
    private final Map<String, Long> reasons = new TreeMap<>();
    private long counted;
    private long skipped;
    private long rejected;

    /** Says whether an aggregation, by its place among its table's, takes an event from this reader. */
    public interface Takers {
        Takers ALL = (event, aggregation) -> true;

        boolean take(Event event, int aggregation);
    }

    /** Counts one message by the events in it, and returns whether it counted rather than was skipped. */
    public boolean accepted(List<Event> events) {
        return accepted(events, Takers.ALL);
    }

    /** The same, where some aggregations have these events from another reader, and tally them there. */
    public boolean accepted(List<Event> events, Takers takers) {
        boolean used = false;
        for (Event event : events) {
            TableTally table = tally(event.table());
            table.accept(event);
            used |= offer(table, event, takers);
        }
        if (used) {
            counted++;
        } else {
            skipped++;
        }
        return used;
    }

    /** The same of a message that was meant for one of some tables. The rejection may tell for which. */
    public void rejected(RejectedEvent why, List<Table> candidates) {
        rejected(why);
        (why.tables().isEmpty() ? candidates : why.tables())
                .forEach(table -> tally(table).reject());
    }

    public void rejected(RejectedEvent why) {
        rejected++;
        reasons.merge(why.summary(), 1L, Long::sum);
        if (why.isPartlyCounted()) {
            why.effects().forEach(event -> offer(tally(event.table()), event, Takers.ALL));
        }
    }

    private static boolean offer(TableTally table, Event event, Takers takers) {
        return event.ends() || table.offer(event, takers);
    }

    private TableTally tally(Table table) {
        return tables.computeIfAbsent(table, TableTally::new);
    }

    public Counts counts() {
        Map<String, Counts.Tally> aggregations = new TreeMap<>();
        Map<String, Counts.Events> events = new TreeMap<>();
        tables.forEach((table, tally) -> {
            tally.addTo(aggregations);
            events.merge(table.fullName(), tally.events(), Counts.Events::plus);
        });
        return new Counts(counted, skipped, rejected, new TreeMap<>(reasons), aggregations, events, Map.of(), Map.of());
    }
}
