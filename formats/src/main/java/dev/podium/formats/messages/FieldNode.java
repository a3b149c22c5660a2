package dev.podium.formats.messages;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.util.TokenBuffer;
import dev.podium.events.Values;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A wanted field, or a value on the way to some. It reads whatever stands in that place. */
final class FieldNode {
    private static final Pattern INDEX = Pattern.compile("(?s)[0-9]+(\\..*)?");
    private static final ScannedFields.Compound ARRAY = new ScannedFields.Compound(true);
    private static final ScannedFields.Compound OBJECT = new ScannedFields.Compound(false);

    final String path;

    /** Its own, or -1. */
    int slot = -1;

    boolean time;

    @Nullable
    Unnester unnester;

    private final Map<String, FieldNode> children = new HashMap<>();
    private final KeyOrder<FieldNode> keys = new KeyOrder<>(children::get);

    /** The slots beneath it, and those of them that an index leads to. */
    private int[] beneath = {};

    private int[] indexed = {};

    FieldNode(String path) {
        this.path = path;
    }

    void add(String key, FieldNode child, int wanted) {
        children.put(key, child);
        beneath = with(beneath, wanted);
        if (INDEX.matcher(key).matches()) {
            indexed = with(indexed, wanted);
        }
    }

    private static int[] with(int[] slots, int slot) {
        return IntStream.concat(IntStream.of(slots), IntStream.of(slot))
                .distinct()
                .toArray();
    }

    @Nullable
    FieldNode child(String key) {
        return children.get(key);
    }

    boolean leadsOn() {
        return beneath.length > 0;
    }

    /** Whether a field beneath it has been found. */
    boolean hasBeneath(ScannedFields found) {
        return IntStream.of(beneath).anyMatch(wanted -> found.values[wanted] != null);
    }

    /** Reads the value at which the parser stands. */
    void read(JsonParser json, ScannedFields found) throws IOException {
        Unnester elements = unnester;
        if (elements == null) {
            fields(json, found);
        } else if (slot < 0 && beneath.length == 0) {
            elements.read(json, found);
        } else if (json.currentToken().isScalarValue()) {
            fields(json, found);
            elements.read(json, found);
        } else {
            TokenBuffer copy = JsonText.copy(json);
            fields(copy.asParserOnFirstToken(), found);
            elements.read(copy.asParserOnFirstToken(), found);
        }
    }

    private void fields(JsonParser json, ScannedFields found) throws IOException {
        JsonToken token = json.currentToken();
        if (token.isStructStart()) {
            compound(json, found);
        } else if (token == JsonToken.VALUE_NULL) {
            own(found, "", null);
            clear(beneath, found);
        } else {
            Object value = Values.at(json);
            own(found, value, null);
            if (beneath.length > 0) {
                inText(Values.text(value), found);
            }
        }
    }

    private void compound(JsonParser json, ScannedFields found) throws IOException {
        if (slot < 0) {
            inside(json, found);
            return;
        }
        ScannedFields.Compound shape = json.currentToken() == JsonToken.START_ARRAY ? ARRAY : OBJECT;
        TokenBuffer copy = beneath.length == 0 ? null : JsonText.copy(json);
        Object single = WrappedValues.single(
                JsonText.tree(copy == null ? json : copy.asParserOnFirstToken()), time && copy == null);
        own(found, single == null ? "" : single, single == null ? shape : null);
        if (copy != null) {
            inside(copy.asParserOnFirstToken(), found);
        }
    }

    private void inside(JsonParser json, ScannedFields found) throws IOException {
        if (json.currentToken() == JsonToken.START_ARRAY) {
            elements(json, found);
            return;
        }
        for (KeyOrder.Key<FieldNode> key = keys.first(json); key != null; key = keys.after(key, json)) {
            json.nextToken();
            FieldScanner.value(json, key.meaning, found);
            // The placeholder for an hstore maps the text to itself.
            if (key.meaning == null && key.name.equals(LeftOut.TEXT)) {
                explainGaps(LeftOut.SHAPE, found);
            }
        }
    }

    /** An event that names an array replaces all of it, so an index past its end is cleared. */
    private void elements(JsonParser json, ScannedFields found) throws IOException {
        clear(indexed, found);
        int matched = 0;
        for (int index = 0; json.nextToken() != JsonToken.END_ARRAY; index++) {
            matched = LeftOut.follow(matched, json);
            if (index == 0) {
                explainGaps(new ScannedFields.InArray(path), found);
            }
            FieldScanner.value(json, indexed.length == 0 ? null : children.get(Integer.toString(index)), found);
        }
        if (LeftOut.isArray(matched)) {
            for (int wanted : indexed) {
                found.set(wanted, null, LeftOut.SHAPE);
            }
        }
    }

    /** Text is one value too, so what it does not hold is cleared. */
    private void inText(String text, ScannedFields found) throws IOException {
        if (!JsonText.opens(text)) {
            explainGaps(new ScannedFields.InText(text), found);
            return;
        }
        ScannedFields inside = new ScannedFields(found.values.length);
        if (!JsonText.read(text, json -> fields(json, inside))) {
            explainGaps(
                    JsonText.isBroken(text)
                            ? new ScannedFields.InBrokenText(path, text)
                            : new ScannedFields.InText(text),
                    found);
            return;
        }
        for (int wanted : beneath) {
            if (found.values[wanted] == null) {
                found.set(wanted, inside.values[wanted] == null ? "" : inside.values[wanted], inside.shape(wanted));
            }
        }
    }

    /** A key with dots may have given a field already, or may yet. */
    private void explainGaps(ScannedFields.Shape shape, ScannedFields found) {
        for (int wanted : beneath) {
            if (found.values[wanted] == null) {
                found.set(wanted, null, shape);
            }
        }
    }

    private void own(ScannedFields found, Object value, ScannedFields.@Nullable Shape shape) {
        if (slot >= 0) {
            found.set(slot, value, shape);
        }
    }

    /** What a key with dots has given stays, as it would if that key came later. */
    private static void clear(int[] slots, ScannedFields found) {
        for (int slot : slots) {
            if (found.values[slot] == null) {
                found.set(slot, "", null);
            }
        }
    }
}
