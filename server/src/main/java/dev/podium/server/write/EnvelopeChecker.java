package dev.podium.server.write;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import dev.podium.core.declaration.Declarations;
import dev.podium.core.declaration.Table;
import dev.podium.events.Event;
import dev.podium.events.RejectedEvent;
import dev.podium.formats.messages.EventParser;
import dev.podium.server.wire.ItemSplitter;
import dev.podium.server.wire.RefusedRequest;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Checks the items of one {@code aggregate} with the job's own parser, and addresses those that pass. */
final class EnvelopeChecker {
    private final Declarations declarations;
    private final Map<String, EventParser> parsers = new HashMap<>();

    EnvelopeChecker(Declarations declarations) {
        this.declarations = declarations;
    }

    ItemOutcome check(byte[] item) {
        Heading heading = Heading.of(item);
        ItemOutcome outcome = new ItemOutcome()
                .name("database", heading.database)
                .name("table", heading.table)
                .name("source", heading.source)
                .name("target", heading.target);
        try {
            if (!heading.envelope) {
                throw RefusedRequest.bad(
                        "an item must be an envelope: an object with database, table and an edge object");
            }
            Table table = table(heading);
            outcome.name("database", table.database()).name("table", table.name());
            List<Event> events = events(table, item);
            if (events.isEmpty()) {
                throw RefusedRequest.bad("the envelope names no declared table");
            }
            outcome.send(table.topic(), events.get(0).identity(), item);
        } catch (RejectedEvent | RefusedRequest refused) {
            outcome.end(ItemOutcome.Status.ERROR, refused.getMessage());
        }
        return outcome;
    }

    /** One that is partly counted goes to the job, which also sets it aside. */
    private List<Event> events(Table table, byte[] item) throws RejectedEvent {
        try {
            return parser(table.topic()).parse(item);
        } catch (RejectedEvent why) {
            if (why.isPartlyCounted()) {
                return why.effects();
            }
            throw why;
        }
    }

    /** Like the job's, it serves all tables of the topic. */
    private EventParser parser(String topic) {
        return parsers.computeIfAbsent(
                topic,
                first -> new EventParser(requireNonNull(declarations.topics().get(topic))));
    }

    private Table table(Heading heading) {
        List<Table> named = declarations.tables().stream()
                .filter(table -> allows(heading.database, table.database()) && allows(heading.table, table.name()))
                .toList();
        if (named.size() != 1) {
            throw RefusedRequest.bad((named.isEmpty()
                            ? "the table is not declared"
                            : "database and table must name one table")
                    + "; the tables are "
                    + declarations.tables().stream().map(Table::fullName).collect(Collectors.joining(", ")));
        }
        Table table = named.get(0);
        if (table.format() != Table.Format.JSON) {
            throw RefusedRequest.bad(table.fullName() + " takes Debezium's changes from its topic, and no envelopes");
        }
        if (!table.serialization().isJson()) {
            throw RefusedRequest.bad(
                    table.fullName() + " has " + table.serialization().type().setting()
                            + ", and this route writes only JSON; produce to its topic directly");
        }
        return table;
    }

    private static boolean allows(@Nullable String given, String declared) {
        return given == null || given.isEmpty() || given.equals(declared);
    }

    /** The names in an envelope, as written. */
    private static final class Heading {
        boolean envelope;

        @Nullable
        String database;

        @Nullable
        String table;

        @Nullable
        String source;

        @Nullable
        String target;

        static Heading of(byte[] item) {
            Heading heading = new Heading();
            try (JsonParser json = ItemSplitter.JSON.createParser(item)) {
                json.nextToken();
                heading.read(json, false);
            } catch (IOException notText) {
                // The event's parser says what is wrong.
                heading.envelope = true;
            }
            return heading;
        }

        private void read(JsonParser json, boolean inEdge) throws IOException {
            for (String key = json.nextFieldName(); key != null; key = json.nextFieldName()) {
                if (json.nextToken() == JsonToken.START_OBJECT && !inEdge && key.equals("edge")) {
                    envelope = true;
                    read(json, true);
                    continue;
                }
                switch (inEdge ? "edge." + key : key) {
                    case "database" -> database = json.getValueAsString();
                    case "table" -> table = json.getValueAsString();
                    case "edge.source" -> source = json.getValueAsString();
                    case "edge.target" -> target = json.getValueAsString();
                    default -> {}
                }
                json.skipChildren();
            }
        }
    }
}
