package dev.podium.formats.messages;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.exc.InputCoercionException;
import com.fasterxml.jackson.databind.util.TokenBuffer;
import dev.podium.core.declaration.Table;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Finds the parts of one of Debezium's change events. */
final class ChangeScanner {
    private final FieldScanner scanner;
    private final SourceWatch sources;
    private final boolean severalTopics;
    private final KeyOrder<FieldNode> changeKeys;
    private final KeyOrder<FieldNode> sourceKeys;

    static final class Change {
        String op = "";
        boolean tombstone;

        /** Whether it lists changed fields, as MongoDB's updates do. */
        boolean patch;

        /** Whether a row was text, which a plain row's own column may be too. */
        boolean inText;

        long micros;
        long position;

        /** Its source table, if changes of several topics come together, as in a file. */
        @Nullable
        String table;

        @Nullable
        ScannedFields source;

        @Nullable
        ScannedFields before;

        @Nullable
        ScannedFields after;
    }

    ChangeScanner(FieldScanner scanner, List<Table> tables, DeclarationWarnings advice) {
        this.scanner = scanner;
        this.sources = new SourceWatch(tables, advice);
        this.severalTopics = tables.stream().map(Table::topic).distinct().count() > 1;
        this.changeKeys = scanner.keyOrder();
        this.sourceKeys = new KeyOrder<>(name -> scanner.child(DebeziumFormat.SOURCE + "." + name));
    }

    /** Unless {@code plain} is null, it also gets the object's own members, as a row. */
    Change scan(JsonParser json, @Nullable ScannedFields plain) throws IOException {
        Change change = new Change();
        scan(json, change, plain);
        return change;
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
        ScannedFields source = scanner.wants(DebeziumFormat.SOURCE) ? scanner.nothing() : null;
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
}
