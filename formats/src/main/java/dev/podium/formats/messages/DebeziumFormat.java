package dev.podium.formats.messages;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.exc.InputCoercionException;
import com.fasterxml.jackson.databind.util.TokenBuffer;
import dev.podium.core.Text;
import dev.podium.events.Event;
import dev.podium.events.LogPlace;
import dev.podium.events.RejectedEvent;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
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
    private static final String LEFT_OUT = "__debezium_unavailable_value";
    private static final String LEFT_OUT_BYTES = Base64.getEncoder().encodeToString(LEFT_OUT.getBytes(UTF_8));

    private final FieldScanner scanner;
    private final List<EventBuilder> builders;
    private final KeyOrder<FieldNode> keyColumns;
    private final boolean plainRows;
    private final SourceWatch sources;

    /** As in a file. A change then goes to the tables that are called after its source table. */
    private final boolean severalTopics;

    private final KeyOrder<FieldNode> changeKeys;
    private final KeyOrder<FieldNode> sourceKeys;

    /** Where a MongoDB record's key has its document's {@code _id}, as JSON; or -1 if no table goes by that. */
    private final int documentId;

    private static final class Change {
        private String op = "";
        private boolean tombstone;

        /** Whether it lists changed fields, as MongoDB's updates do. */
        private boolean patch;

        /** Whether a row was text, which a plain row's own column may be too. */
        private boolean inText;

        private long micros;
        private long position;
        private @Nullable String table;
        private @Nullable ScannedFields source;
        private @Nullable ScannedFields before;
        private @Nullable ScannedFields after;
    }

    /** With {@code plainRows}, an object that has no row under before or after is itself a row. */
    DebeziumFormat(FieldScanner scanner, List<EventBuilder> builders, boolean plainRows, DeclarationWarnings advice) {
        this.plainRows = plainRows;
        this.severalTopics = builders.stream()
                        .map(builder -> builder.table().topic())
                        .distinct()
                        .count()
                > 1;
        this.sources =
                new SourceWatch(builders.stream().map(EventBuilder::table).toList(), advice);
        this.changeKeys = scanner.keyOrder();
        this.sourceKeys = new KeyOrder<>(name -> scanner.child(SOURCE + "." + name));
        this.scanner = scanner;
        this.builders = builders;
        this.keyColumns = scanner.keyOrder();
        boolean documents = builders.stream()
                .flatMap(builder -> builder.table().schema().paths().stream())
                .anyMatch(path -> (path + ".").startsWith(MONGO_ID + "."));
        this.documentId = documents ? scanner.slot("id") : -1;
    }

    /** Whether a value stands for a large one that an update has not changed, and that the database's log leaves out. */
    static boolean isLeftOut(Object value) {
        return value.equals(LEFT_OUT)
                || value.equals(LEFT_OUT_BYTES)
                || (value instanceof byte[] bytes && Arrays.equals(bytes, LEFT_OUT.getBytes(UTF_8)));
    }

    @Override
    public List<Event> read(JsonParser json) throws IOException, RejectedEvent {
        Change change = new Change();
        ScannedFields plain = plainRows ? scanner.nothing() : null;
        scan(json, change, plain);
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

    private List<EventBuilder> tablesOf(Change change) throws RejectedEvent {
        List<EventBuilder> named = !severalTopics || change.table == null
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

    /** Null if the text holds no object. */
    private @Nullable ScannedFields rowInText(String text) throws IOException {
        ScannedFields row = scanner.nothing();
        return text.stripLeading().startsWith("{") && JsonText.read(text, json -> scanner.object(json, row))
                ? row
                : null;
    }

    private void scan(JsonParser json, Change change, @Nullable ScannedFields plain) throws IOException {
        for (var key = changeKeys.first(json); key != null; key = changeKeys.after(key, json)) {
            boolean object = json.nextToken() == JsonToken.START_OBJECT;
            switch (object ? key.name : "") {
                case "payload" -> scan(json, change, null);
                case "before" -> change.before = scanner.object(json);
                case "after" -> change.after = scanner.object(json);
                case "source" -> {
                    // A plain row may have a column of that name.
                    TokenBuffer copy = plain == null ? null : JsonText.copy(json);
                    source(copy == null ? json : copy.asParserOnFirstToken(), change);
                    if (copy != null && plain != null) {
                        FieldScanner.value(copy.asParserOnFirstToken(), key.meaning, plain);
                    }
                }
                default -> {
                    note(key.name, json, change);
                    if (plain == null) {
                        json.skipChildren();
                    } else {
                        FieldScanner.value(json, key.meaning, plain);
                    }
                }
            }
        }
    }

    private void note(String key, JsonParser json, Change change) throws IOException {
        boolean text = json.currentToken() == JsonToken.VALUE_STRING;
        boolean isNull = json.currentToken() == JsonToken.VALUE_NULL;
        switch (key) {
            case "op" -> change.op = text ? json.getText() : change.op;
            case "after" -> change.after = text ? rowInText(json.getText()) : change.after;
            case "before" -> change.before = text ? rowInText(json.getText()) : change.before;
            case "ts_ms" -> change.micros = Math.max(change.micros, whole(json) * 1000);
            case "ts_us" -> change.micros = Math.max(change.micros, whole(json));
            case "updateDescription", "patch" -> change.patch |= !isNull;
            case "payload" -> change.tombstone |= isNull;
            default -> {}
        }
        change.inText |= text && (key.equals("after") || key.equals("before"));
    }

    private void source(JsonParser json, Change change) throws IOException {
        ScannedFields source = scanner.wants(SOURCE) ? scanner.nothing() : null;
        boolean watched = !severalTopics && sources.wantsThisOne();
        for (var key = sourceKeys.first(json); key != null; key = sourceKeys.after(key, json)) {
            JsonToken value = json.nextToken();
            if (value.isNumeric() && (key.name.equals("lsn") || key.name.equals("pos"))) {
                change.position = whole(json);
            } else if (watched && value == JsonToken.VALUE_STRING) {
                sources.see(key.name, json);
            } else if (severalTopics && value == JsonToken.VALUE_STRING && key.name.matches("table|collection")) {
                change.table = json.getText();
            }
            if (source == null) {
                json.skipChildren();
            } else {
                FieldScanner.value(json, key.meaning, source);
            }
        }
        change.source = source;
    }

    /** 0 unless it is a 64-bit integer. A copied number is only text, whatever it spells. */
    private static long whole(JsonParser json) throws IOException {
        try {
            return json.currentToken() == JsonToken.VALUE_NUMBER_INT
                    ? json.getLongValue()
                    : json.currentToken().isNumeric() ? Long.parseLong(json.getText()) : 0;
        } catch (InputCoercionException | NumberFormatException other) {
            return 0;
        }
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
                                                .indexOf(null)) + " is " + LEFT_OUT
                                + " in a new row (set the table's REPLICA IDENTITY to FULL)",
                        "the log leaves a large value out, and a row under a new key has none to keep");
            }
            if (left != null) {
                events.add(left);
            }
            events.add(insert);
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
