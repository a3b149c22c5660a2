package dev.podium.formats.messages;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.util.TokenBuffer;
import dev.podium.events.TypedRecord;
import dev.podium.events.Values;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.time.temporal.Temporal;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Base64;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Reads what Kafka Connect's JSON converter writes by default: {@code {"schema": …, "payload": …}}. The payload's decimals and times
 * get the types that the schema gives them.
 *
 * <p>A schema is several times as long as its payload, and seldom changes. So the bytes before the payload are remembered, and a
 * record that starts with them again is read from there on. Not thread-safe.
 */
public final class ConnectJson {
    private static final int REMEMBERED = 32;
    private static final int LONGEST_HEAD = 64 * 1024;
    private static final Pattern START = Pattern.compile("\\s*+\\{\\s*+\"(schema|payload)\"");
    private static final int START_BYTES = 24;

    private final Deque<Head> heads = new ArrayDeque<>();

    @SuppressWarnings("ArrayRecordComponent") // No two are compared.
    private record Head(byte[] bytes, Type type) {}

    /** An array has its elements' type under the empty name. */
    private record Type(String name, String scale, Map<String, Type> fields) {
        static final Type PLAIN = new Type("", "", Map.of());

        static Type of(@Nullable Object schema) {
            if (!(schema instanceof Map<?, ?> members)) {
                return PLAIN;
            }
            Map<String, Type> fields = new HashMap<>(Map.of("", of(members.get("items"))));
            if (members.get("fields") instanceof List<?> listed) {
                listed.forEach(field -> fields.put(member(field, "field"), of(field)));
            }
            fields.values().removeIf(PLAIN::equals);
            String name = member(schema, "name")
                    .replaceFirst("^(org\\.apache\\.kafka\\.connect\\.data|io\\.debezium\\.(time|data))\\.|.*", "");
            return new Type(name, member(members.get("parameters"), "scale"), fields);
        }

        Type field(String field) {
            return fields.getOrDefault(field, PLAIN);
        }
    }

    /** A record as JSON that needs no schema to be understood: its decimals are numbers. Any other is returned as it is. */
    public byte[] spelled(byte[] record) throws IOException {
        JsonParser typed = open(record);
        if (typed == null) {
            return record;
        }
        typed.nextToken();
        typed.nextFieldName();
        typed.nextToken();
        return new TypedRecord(Map.of("payload", JsonText.tree(typed))).json();
    }

    /** Null if the record is not of this kind, or is broken. It is then read as any JSON is. */
    @Nullable
    JsonParser open(byte[] record) {
        try {
            for (Head head : heads) {
                int length = head.bytes.length;
                if (length < record.length && Arrays.equals(head.bytes, 0, length, record, 0, length)) {
                    JsonParser known = rest(record, head);
                    return known == null ? whole(record) : known;
                }
            }
            return mayBeOne(record) ? whole(record) : null;
        } catch (IOException broken) {
            return null;
        }
    }

    /** Every record without a schema comes here, so most are told by their third byte. */
    private static boolean mayBeOne(byte[] record) {
        return record.length > START_BYTES
                && (record[1] != '"' || record[2] == 's' || record[2] == 'p')
                && START.matcher(new String(record, 0, START_BYTES, ISO_8859_1)).lookingAt();
    }

    /** Null unless just a payload and the closing brace follow the head. */
    private static @Nullable JsonParser rest(byte[] record, Head head) {
        if (record[record.length - 1] != '}') {
            return null;
        }
        try (JsonParser json = JsonText.parser(record, head.bytes.length, record.length - 1)) {
            JsonParser typed = json.nextToken() == JsonToken.START_OBJECT ? payload(json, head.type) : null;
            return json.nextToken() == null ? typed : null;
        } catch (IOException other) {
            return null;
        }
    }

    private @Nullable JsonParser whole(byte[] record) throws IOException {
        Type type = null;
        TokenBuffer payload = null;
        try (JsonParser json = JsonText.parser(record)) {
            json.nextToken();
            for (String key = json.nextFieldName(); key != null; key = json.nextFieldName()) {
                if (json.nextToken() == JsonToken.START_OBJECT && key.equals("payload")) {
                    if (type != null) {
                        remember(record, (int) json.currentTokenLocation().getByteOffset(), type);
                    }
                    payload = JsonText.copy(json);
                } else if (key.equals("schema")) {
                    type = Type.of(JsonText.tree(json));
                } else {
                    return null;
                }
            }
            return type == null || payload == null || json.nextToken() != null
                    ? null
                    : payload(payload.asParserOnFirstToken(), type);
        }
    }

    private void remember(byte[] record, int length, Type type) {
        if (length <= LONGEST_HEAD) {
            heads.addFirst(new Head(Arrays.copyOf(record, length), type));
            if (heads.size() > REMEMBERED) {
                heads.removeLast();
            }
        }
    }

    private static JsonParser payload(JsonParser json, Type type) throws IOException {
        TokenBuffer out = new TokenBuffer(null, false);
        out.writeStartObject();
        out.writeFieldName("payload");
        copy(json, type, out);
        out.writeEndObject();
        return out.asParser();
    }

    private static void copy(JsonParser json, Type type, TokenBuffer out) throws IOException {
        JsonToken token = json.currentToken();
        if (token == JsonToken.START_OBJECT && type.name.equals("VariableScaleDecimal")) {
            Object parts = JsonText.tree(json);
            out.writeEmbeddedObject(decimal(member(parts, "value"), member(parts, "scale")));
        } else if (token == JsonToken.START_OBJECT && !type.fields.isEmpty()) {
            out.writeStartObject();
            for (String key = json.nextFieldName(); key != null; key = json.nextFieldName()) {
                out.writeFieldName(key);
                json.nextToken();
                copy(json, type.field(key), out);
            }
            out.writeEndObject();
        } else if (token == JsonToken.START_ARRAY && !type.fields.isEmpty()) {
            out.writeStartArray();
            while (json.nextToken() != JsonToken.END_ARRAY) {
                copy(json, type.field(""), out);
            }
            out.writeEndArray();
        } else if (token == JsonToken.VALUE_STRING && type.name.equals("Decimal")) {
            out.writeEmbeddedObject(decimal(json.getText(), type.scale));
        } else if ((token.isNumeric() || token == JsonToken.VALUE_STRING) && !type.name.isEmpty()) {
            Temporal time = time(type.name, json.getText());
            out.writeEmbeddedObject(time == null ? json.getText() : new Values.CountedTime(json.getText(), time));
        } else {
            JsonText.copy(json, out);
        }
    }

    /** What is no decimal stays text, and so is rejected only where an amount is needed. */
    private static Object decimal(String base64, String scale) {
        try {
            return LeftOut.is(base64)
                    ? base64
                    : new BigDecimal(new BigInteger(Base64.getDecoder().decode(base64)), Integer.parseInt(scale));
        } catch (IllegalArgumentException other) {
            return base64;
        }
    }

    /** None of these has a zone, although the ISO ones end in Z. */
    private static @Nullable Temporal time(String type, String text) {
        LocalDateTime epoch = LocalDate.EPOCH.atStartOfDay();
        try {
            return switch (type) {
                case "Date" -> LocalDate.ofEpochDay(Long.parseLong(text));
                case "Timestamp" -> epoch.plus(Long.parseLong(text), ChronoUnit.MILLIS);
                case "MicroTimestamp" -> epoch.plus(Long.parseLong(text), ChronoUnit.MICROS);
                case "NanoTimestamp" -> epoch.plusNanos(Long.parseLong(text));
                case "IsoDate" -> LocalDate.parse(text, DateTimeFormatter.ISO_DATE);
                case "IsoTimestamp" -> LocalDateTime.parse(text, DateTimeFormatter.ISO_DATE_TIME);
                default -> null;
            };
        } catch (NumberFormatException | DateTimeException other) {
            return null;
        }
    }

    private static String member(@Nullable Object tree, String name) {
        return tree instanceof Map<?, ?> members && members.get(name) instanceof String text ? text : "";
    }
}
