package dev.podium.formats.messages;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import dev.podium.events.Values;
import java.io.IOException;
import java.util.Arrays;
import java.util.Base64;
import java.util.UUID;

/** Debezium's placeholders for a large value that an update has not changed, and that the database's log leaves out. */
final class LeftOut {
    static final String TEXT = "__debezium_unavailable_value";

    /** What a field has whose path leads into a placeholder. */
    static final ScannedFields.Shape SHAPE = new ScannedFields.InText(TEXT);

    private static final String BASE64 = Base64.getEncoder().encodeToString(TEXT.getBytes(UTF_8));
    private static final String AS_UUID =
            UUID.nameUUIDFromBytes(TEXT.getBytes(UTF_8)).toString();
    private static final int NO_MATCH = -1;

    private LeftOut() {}

    static boolean is(Object value) {
        return value.equals(TEXT)
                || value.equals(BASE64)
                || (value instanceof byte[] bytes && Arrays.equals(bytes, TEXT.getBytes(UTF_8)));
    }

    /**
     * Matches one more element of an array, starting from 0. The placeholder for an array of numbers has the text's bytes as its elements.
     * That for any other has one element: the text, or a UUID that is made of it.
     *
     * @return what to give with the next element, and to {@link #isArray} after the last
     */
    static int follow(int matched, JsonParser element) throws IOException {
        if (matched == NO_MATCH
                || matched == TEXT.length()
                || !element.currentToken().isScalarValue()
                || element.currentToken() == JsonToken.VALUE_NULL) {
            return NO_MATCH;
        }
        String text = Values.textAt(element);
        if (matched == 0 && (is(text) || text.equals(AS_UUID))) {
            return TEXT.length();
        }
        return text.equals(Integer.toString(TEXT.charAt(matched))) ? matched + 1 : NO_MATCH;
    }

    static boolean isArray(int matched) {
        return matched == TEXT.length();
    }
}
