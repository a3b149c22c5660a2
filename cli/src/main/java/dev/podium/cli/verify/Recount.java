package dev.podium.cli.verify;

import dev.podium.core.declaration.Aggregation;
import dev.podium.core.declaration.AggregationId;
import dev.podium.core.declaration.BucketField;
import dev.podium.core.declaration.Table;
import dev.podium.core.event.Contribution;
import dev.podium.core.event.Edge;
import dev.podium.core.event.Event;
import dev.podium.core.event.FanOut;
import dev.podium.core.event.RejectedEvent;
import dev.podium.core.layout.Keys;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The rows of one table's aggregations, added up from all its events in memory. */
final class Recount {
    private final Table table;
    private final FanOut fanOut;
    private final @Nullable String entity;
    private final Map<String, List<Event>> changes = new HashMap<>();
    private final Map<AggregationId, Map<RowName, Row>> rows = new HashMap<>();

    /** With an entity, it counts only that entity's rows. */
    Recount(Table table, @Nullable String entity) {
        this.table = table;
        this.fanOut = new FanOut(table);
        this.entity = entity == null ? null : Keys.escape(entity);
        table.aggregations().forEach(aggregation -> rows.put(aggregation.id(), new HashMap<>()));
    }

    /** Events of one {@code lane} come in their order of arrival. Between lanes that order is unknown. */
    void add(Event event, String lane) {
        if (event.identity() == null) {
            count(event.edge(), lane);
        } else {
            changes.computeIfAbsent(event.identity(), edge -> new ArrayList<>(1))
                    .add(event);
        }
    }

    /** To be called after the last event. */
    Map<RowName, Row> rows(Aggregation aggregation) {
        changes.forEach((identity, events) -> {
            Edge edge = replay(events);
            if (edge != null) {
                count(edge, identity);
            }
        });
        changes.clear();
        return rows.getOrDefault(aggregation.id(), Map.of());
    }

    /** What the events of one edge leave of it, or null if it is not live. */
    private @Nullable Edge replay(List<Event> events) {
        record Versioned(long version, Event event) {}
        List<Versioned> ordered = new ArrayList<>();
        long greatest = Long.MIN_VALUE;
        for (Event event : events) {
            long version = event.version() == null ? greatest : event.version();
            greatest = Math.max(greatest, version);
            ordered.add(new Versioned(version, event));
        }
        // The sort is stable, so equal versions stay in their order of arrival.
        ordered.sort(Comparator.comparingLong(Versioned::version));
        boolean live = false;
        @Nullable String[] fields = new String[table.fields().size()];
        for (Versioned next : ordered) {
            Event.Type type = next.event.type();
            @Nullable String[] named = next.event.edge().values();
            live = type == Event.Type.INSERT || (live && type == Event.Type.UPDATE);
            for (int i = 0; i < fields.length; i++) {
                if (type != Event.Type.UPDATE || named[i] != null) {
                    fields[i] = named[i];
                }
            }
        }
        try {
            return live ? fanOut.read(fields, true) : null;
        } catch (RejectedEvent impossible) {
            throw new IllegalStateException("each of these fields was read before", impossible);
        }
    }

    private void count(Edge edge, String lane) {
        for (int i = 0; i < table.aggregations().size(); i++) {
            Contribution part = fanOut.contribution(i, edge);
            if (part != null && (entity == null || entity.equals(part.entity()))) {
                Aggregation aggregation = table.aggregations().get(i);
                BucketField bucket = aggregation.group().bucket();
                long start = bucket == null || aggregation.window() == null
                        ? 0
                        : bucket.buckets().start(part.time());
                rows.computeIfAbsent(aggregation.id(), id -> new HashMap<>())
                        .computeIfAbsent(new RowName(part.entity() + part.splits(), part.member()), name -> new Row())
                        .add(start, part, lane);
            }
        }
    }
}
