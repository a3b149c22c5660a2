package dev.podium.formats.messages;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import dev.podium.core.Limits;
import dev.podium.events.Values;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** Finds the fields of each element of one array. One value or object stands for an array of one. */
final class Unnester {
    /** Where the event's {@link ScannedFields} has the elements. Its text is that of a single value, and else empty. */
    final int slot;

    /** Finds the fields of one element, by their whole paths. */
    final FieldScanner element;

    private final String path;

    Unnester(String path, int slot, FieldScanner element) {
        this.path = path;
        this.slot = slot;
        this.element = element;
    }

    /** Reads the value at which the parser stands. */
    void read(JsonParser json, ScannedFields found) throws IOException {
        JsonToken token = json.currentToken();
        String text = token.isScalarValue() && token != JsonToken.VALUE_NULL ? Values.textAt(json) : "";
        if (JsonText.opens(text)) {
            if (JsonText.read(text, inside -> read(inside, found))) {
                return;
            }
            if (JsonText.isBroken(text)) {
                found.set(slot, "", new ScannedFields.InBrokenText(path, text));
                return;
            }
        }
        List<ScannedFields> elements = new ArrayList<>();
        if (token == JsonToken.START_ARRAY) {
            int matched = 0;
            while (json.nextToken() != JsonToken.END_ARRAY) {
                matched = LeftOut.follow(matched, json);
                if (elements.size() > Limits.ELEMENTS) {
                    json.skipChildren();
                } else {
                    elements.add(element.object(json));
                }
            }
            text = LeftOut.isArray(matched) ? LeftOut.TEXT : text;
        } else if (token == JsonToken.START_OBJECT || !text.isEmpty()) {
            elements.add(element.object(json));
        }
        found.set(slot, text, new ScannedFields.Listed(elements));
    }
}
