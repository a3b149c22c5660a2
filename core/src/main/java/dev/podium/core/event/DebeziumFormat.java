package dev.podium.core.event;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import dev.podium.core.Text;
import dev.podium.core.event.FieldScanner.Found;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Debezium's change events, with or without the wrapper that carries their schema. */
final class DebeziumFormat implements MessageFormat {
    private final FieldScanner scanner;
    private final List<EventBuilder> builders;

    private static final class Change {
        private String op = "";
        private boolean tombstone;
        private @Nullable Found before;
        private @Nullable Found after;
    }

    DebeziumFormat(FieldScanner scanner, List<EventBuilder> builders) {
        this.scanner = scanner;
        this.builders = builders;
    }

    @Override
    public List<Event> read(JsonParser json) throws IOException, RejectedEvent {
        Change change = new Change();
        scan(json, change);
        if (change.tombstone && change.op.isEmpty()) {
            return List.of();
        }
        List<Event> events = new ArrayList<>(2);
        for (EventBuilder builder : MessageFormat.unrouted(builders)) {
            add(change, builder, events);
        }
        return events;
    }

    private void scan(JsonParser json, Change change) throws IOException {
        for (String key = json.nextFieldName(); key != null; key = json.nextFieldName()) {
            JsonToken value = json.nextToken();
            boolean object = value == JsonToken.START_OBJECT;
            if (object && key.equals("payload")) {
                scan(json, change);
            } else if (object && key.equals("before")) {
                change.before = scanner.object(json);
            } else if (object && key.equals("after")) {
                change.after = scanner.object(json);
            } else if (value == JsonToken.VALUE_STRING && key.equals("op")) {
                change.op = json.getText();
            } else {
                change.tombstone |= value == JsonToken.VALUE_NULL && key.equals("payload");
                json.skipChildren();
            }
        }
    }

    private static void add(Change change, EventBuilder builder, List<Event> events) throws RejectedEvent {
        switch (change.op) {
            case "c", "r", "u" -> {
                Event insert = builder.build(Event.Type.INSERT, row(change.after, "after"), false);
                Found before = change.op.equals("u") ? change.before : null;
                String was = before == null ? null : builder.identity(before, false);
                if (before != null && was != null && !was.equals(insert.identity())) {
                    events.add(builder.build(Event.Type.DELETE, before, false));
                }
                events.add(insert);
            }
            case "d" -> events.add(builder.build(Event.Type.DELETE, row(change.before, "before"), false));
            case "t" ->
                throw new RejectedEvent(
                        "a truncate cannot be applied",
                        "it names no rows; delete them one by one, or start a new run with --replace");
            case "" ->
                throw new RejectedEvent(
                        "not a Debezium change event",
                        "it has no \"op\"; rows flattened by ExtractNewRecordState need the format json");
            default -> throw new RejectedEvent("unknown op", Text.quoted(change.op) + "; the ops are c, r, u and d");
        }
    }

    private static Found row(@Nullable Found row, String key) throws RejectedEvent {
        if (row == null) {
            throw new RejectedEvent("the change has no \"" + key + "\" row", "its op needs one, as an object");
        }
        return row;
    }
}
