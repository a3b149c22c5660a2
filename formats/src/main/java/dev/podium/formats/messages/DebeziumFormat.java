package dev.podium.formats.messages;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import dev.podium.core.Text;
import dev.podium.events.Event;
import dev.podium.events.LogPlace;
import dev.podium.events.RejectedEvent;
import dev.podium.formats.messages.ChangeScanner.Change;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Debezium's change events, with or without the wrapper that carries their schema, which {@link ConnectJson} has applied. MongoDB's rows and keys are JSON in text. */
final class DebeziumFormat implements MessageFormat {
    /** Under this name a row has the fields of its change's {@code source}. */
    static final String SOURCE = "__source";

    /** The members of a change that say where it comes from. */
    static final Set<String> PLACING = Set.of("source", "ts_ms", "ts_us");

    private static final Set<String> WRITES = Set.of("c", "r", "u");
    private static final String MONGO_ID = "_id";

    private final FieldScanner scanner;
    private final List<EventBuilder> builders;
    private final KeyOrder<FieldNode> keyColumns;
    private final boolean plainRows;
    private final ChangeScanner changes;

    /** Where a MongoDB record's key has its document's {@code _id}, as JSON; or -1 if no table goes by that. */
    private final int documentId;

    /** With {@code plainRows}, an object that has no row under before or after is itself a row. */
    DebeziumFormat(FieldScanner scanner, List<EventBuilder> builders, boolean plainRows, DeclarationWarnings advice) {
        this.plainRows = plainRows;
        this.changes = new ChangeScanner(
                scanner, builders.stream().map(EventBuilder::table).toList(), advice);
        this.scanner = scanner;
        this.builders = builders;
        this.keyColumns = scanner.keyOrder();
        boolean documents = builders.stream()
                .flatMap(builder -> builder.table().schema().paths().stream())
                .anyMatch(path -> (path + ".").startsWith(MONGO_ID + "."));
        this.documentId = documents ? scanner.slot("id") : -1;
    }

    @Override
    public List<Event> read(JsonParser json) throws IOException, RejectedEvent {

        ScannedFields plain = plainRows ? scanner.nothing() : null;
        Change change = changes.scan(json, plain);
        if (plain != null
                && (change.inText ? change.op.isEmpty() : change.before == null && change.after == null)
                && !change.op.equals("t")
                && (!change.tombstone || builders.get(0).deletion(plain) != null)) {
            change.op = "r";
            change.after = plain;
        }
        if (change.tombstone && change.op.isEmpty()) {
            return List.of();
        }
        List<EventBuilder> tables = tablesOf(change);
        ScannedFields source = change.source;
        if (source != null) {
            Stream.of(change.before, change.after).filter(Objects::nonNull).forEach(row -> row.fillFrom(source));
        }
        try {
            List<Event> events = events(change, tables);
            LogPlace place = new LogPlace(change.micros, change.position);
            events.replaceAll(event -> event.at(place));
            return events;
        } catch (RejectedEvent why) {
            throw why.withdrawing(withdrawals(change, tables));
        }
    }

    /** A change that names its source table goes to the tables that are called after that. */
    private List<EventBuilder> tablesOf(Change change) throws RejectedEvent {
        List<EventBuilder> named = change.table == null
                ? List.of()
                : builders.stream()
                        .filter(builder -> builder.table().topic().endsWith("." + change.table)
                                || builder.table().name().equals(change.table))
                        .toList();
        return MessageFormat.unrouted(named.isEmpty() ? builders : named);
    }

    @Override
    public List<Event> deletions(JsonParser key) throws IOException {
        ScannedFields columns = scanner.nothing();
        for (var next = keyColumns.first(key); next != null; next = keyColumns.after(next, key)) {
            if (key.nextToken() == JsonToken.START_OBJECT && next.name.equals("payload")) {
                columns = scanner.object(key);
                break;
            }
            FieldScanner.value(key, next.meaning, columns);
        }
        ScannedFields found = columns;
        if (documentId >= 0 && found.values[documentId] instanceof String document) {
            JsonText.read(document, id -> FieldScanner.value(id, scanner.child(MONGO_ID), found));
        }
        return builders.stream()
                .map(builder -> builder.deletion(found))
                .filter(Objects::nonNull)
                .toList();
    }

    private static List<Event> truncates(ScannedFields source, List<EventBuilder> tables) throws RejectedEvent {
        List<Event> events = new ArrayList<>(tables.size());
        for (EventBuilder table : tables) {
            events.add(table.truncate(source));
        }
        return events;
    }

    private List<Event> events(Change change, List<EventBuilder> tables) throws RejectedEvent {
        return switch (change.op) {
            case "c", "r", "u" -> writes(change, tables);
            case "d" -> deletes(change, tables);
            case "t" -> truncates(change.source == null ? scanner.nothing() : change.source, tables);
            case "" ->
                throw new RejectedEvent(
                        "not a Debezium change event",
                        "it has no \"op\"; rows flattened by ExtractNewRecordState need the format json and"
                                + " schema.deleteWhen");
            default -> throw new RejectedEvent("unknown op", Text.quoted(change.op) + "; the ops are c, r, u, d and t");
        };
    }

    private static List<Event> deletes(Change change, List<EventBuilder> tables) throws RejectedEvent {
        if (change.before == null) {
            throw new RejectedEvent(
                            "the change has no \"before\" row",
                            "a delete needs one, or a record whose key holds the identity")
                    .unlessTheKeyDeletes();
        }
        List<Event> events = new ArrayList<>(tables.size());
        for (EventBuilder table : tables) {
            events.add(table.deletionInLog(change.before));
        }
        return events;
    }

    private static List<Event> writes(Change change, List<EventBuilder> tables) throws RejectedEvent {
        if (change.after == null) {
            throw change.patch
                    ? new RejectedEvent(
                            "the update has no whole document (set the MongoDB connector's capture.mode to"
                                    + " change_streams_update_full)",
                            "a list of changed fields is not read; with that mode, the document was deleted meanwhile")
                    : new RejectedEvent(
                            "the change has no \"after\" row", "its op needs one row, as an object or as JSON text");
        }
        List<Event> inserts = EventBuilder.build(tables, null, change.after, null);
        List<Event> events = new ArrayList<>(2);
        for (int i = 0; i < inserts.size(); i++) {
            Event insert = inserts.get(i);
            Event left = formerRow(change, tables.get(i), insert);
            if ((left != null || !change.op.equals("u")) && insert.type() == Event.Type.INSERT && !insert.isWhole()) {
                throw new RejectedEvent(
                        insert.table()
                                        .slots()
                                        .get(Arrays.asList(insert.edge().values())
                                                .indexOf(null)) + " is " + LeftOut.TEXT
                                + " in a new row (set the table's REPLICA IDENTITY to FULL)",
                        "the log leaves a large value out, and a row under a new key has none to keep");
            }
            if (left != null) {
                events.add(left);
            }
            events.add(left == null && tables.get(i).isOfAnOlderRow(change.op) ? insert.ofAnOlderRow() : insert);
        }
        return events;
    }

    /** The row has changed in the database, so what it was must stop counting, although what it is cannot be read. */
    private List<Event> withdrawals(Change change, List<EventBuilder> tables) {
        List<Event> events = new ArrayList<>(2);
        for (EventBuilder builder : tables) {
            Event withdrawn =
                    change.after == null || !WRITES.contains(change.op) ? null : builder.withdrawal(change.after);
            Stream.of(formerRow(change, builder, withdrawn), withdrawn)
                    .filter(Objects::nonNull)
                    .forEach(events::add);
        }
        return events;
    }

    /** The deletion of the row that an update had before, if that has another identity. */
    private static @Nullable Event formerRow(Change change, EventBuilder builder, @Nullable Event after) {
        Event before = change.before == null || !change.op.equals("u") ? null : builder.deletion(change.before);
        return before == null || (after != null && Objects.equals(before.identity(), after.identity())) ? null : before;
    }
}
