package dev.podium.server.wire;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;

/** Cuts {@code {"items": [...]}} into the bytes of each item, so that each is read or refused alone, and an event reaches Kafka exactly as it was written. */
public final class ItemSplitter {

    /** Far laxer than the limits of an event, so that an item past those fails alone. */
    public static final JsonFactory JSON = JsonFactory.builder()
            .streamReadConstraints(StreamReadConstraints.builder()
                    .maxNestingDepth(10_000)
                    .maxNumberLength(HttpJson.BODY_BYTES)
                    .maxNameLength(HttpJson.BODY_BYTES)
                    .build())
            .build();

    private ItemSplitter() {}

    /** An item that is not an object has no bytes. */
    public static List<byte[]> split(byte[] body, String key, int most) {
        try (JsonParser json = JSON.createParser(body)) {
            if (json.nextToken() != JsonToken.START_OBJECT
                    || !key.equals(json.nextFieldName())
                    || json.nextToken() != JsonToken.START_ARRAY) {
                throw misshapen(key);
            }
            List<byte[]> items = new ArrayList<>();
            while (json.nextToken() != JsonToken.END_ARRAY) {
                if (items.size() == most) {
                    throw new RefusedRequest(
                            413, String.format(Locale.ROOT, "the body has too many %s; the limit is %,d", key, most));
                }
                items.add(item(json, body));
            }
            if (json.nextToken() != JsonToken.END_OBJECT) {
                throw misshapen(key);
            }
            HttpJson.checkEnd(json);
            return items;
        } catch (IOException unreadable) {
            throw HttpJson.refusal(unreadable, "the body");
        }
    }

    private static byte[] item(JsonParser json, byte[] body) throws IOException {
        boolean object = json.isExpectedStartObjectToken();
        int start = (int) json.currentTokenLocation().getByteOffset();
        if (start < 0) {
            throw RefusedRequest.bad("the body is not UTF-8 text");
        }
        json.skipChildren();
        return object
                ? Arrays.copyOfRange(body, start, (int) json.currentLocation().getByteOffset())
                : new byte[0];
    }

    private static RefusedRequest misshapen(String key) {
        return RefusedRequest.bad("the body must be {\"" + key + "\": [...]}, with no other key");
    }
}
