package dev.podium.formats.binary;

import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import org.apache.avro.Conversions;
import org.apache.avro.LogicalType;
import org.apache.avro.LogicalTypes;
import org.apache.avro.Schema;

/**
 * What the values of an Avro type stand for, by its {@code logicalType} or by the name that Kafka Connect gives it.
 *
 * @param unit a time's ticks in a second, or a decimal's scale
 */
record AvroMeaning(Kind kind, int unit) {
    private static final AvroMeaning NONE = new AvroMeaning(Kind.PLAIN, 0);
    /** Debezium's timestamps are those of columns with no zone. */
    private static final Map<String, AvroMeaning> TIMES = Map.ofEntries(
            Map.entry("date", new AvroMeaning(Kind.DATE, 0)),
            Map.entry("timestamp-millis", new AvroMeaning(Kind.INSTANT, 1_000)),
            Map.entry("timestamp-micros", new AvroMeaning(Kind.INSTANT, 1_000_000)),
            Map.entry("timestamp-nanos", new AvroMeaning(Kind.INSTANT, 1_000_000_000)),
            Map.entry("local-timestamp-millis", new AvroMeaning(Kind.LOCAL_TIME, 1_000)),
            Map.entry("local-timestamp-micros", new AvroMeaning(Kind.LOCAL_TIME, 1_000_000)),
            Map.entry("local-timestamp-nanos", new AvroMeaning(Kind.LOCAL_TIME, 1_000_000_000)),
            Map.entry("io.debezium.time.Date", new AvroMeaning(Kind.DATE, 0)),
            Map.entry("io.debezium.time.Timestamp", new AvroMeaning(Kind.LOCAL_TIME, 1_000)),
            Map.entry("io.debezium.time.MicroTimestamp", new AvroMeaning(Kind.LOCAL_TIME, 1_000_000)),
            Map.entry("io.debezium.time.NanoTimestamp", new AvroMeaning(Kind.LOCAL_TIME, 1_000_000_000)));

    enum Kind {
        PLAIN,
        DATE,
        INSTANT,
        LOCAL_TIME,
        DECIMAL,
        /** Bytes that hold the digits and the scale. */
        BIG_DECIMAL,
        /** The record in which Debezium writes a decimal whose column has no scale. */
        SCALE_AND_DIGITS,
        UUID
    }

    static AvroMeaning of(Schema schema) {
        LogicalType logical = schema.getLogicalType();
        String name = logical != null ? logical.getName() : Objects.toString(schema.getProp("connect.name"), "");
        return switch (schema.getType()) {
            case INT, LONG -> TIMES.getOrDefault(name, NONE);
            case BYTES, FIXED -> ofBytes(schema, name);
            case RECORD ->
                schema.getFullName().equals("io.debezium.data.VariableScaleDecimal")
                                && schema.getFields().stream()
                                        .map(field -> field.name() + " "
                                                + field.schema().getType())
                                        .toList()
                                        .equals(List.of("scale INT", "value BYTES"))
                        ? new AvroMeaning(Kind.SCALE_AND_DIGITS, 0)
                        : NONE;
            default -> NONE;
        };
    }

    private static AvroMeaning ofBytes(Schema schema, String name) {
        if (schema.getLogicalType() instanceof LogicalTypes.Decimal decimal) {
            return new AvroMeaning(Kind.DECIMAL, decimal.getScale());
        }
        if (name.equals("big-decimal")) {
            return new AvroMeaning(Kind.BIG_DECIMAL, 0);
        }
        // Kafka Connect's own way also allows a negative scale.
        if (name.equals("org.apache.kafka.connect.data.Decimal")
                && schema.getObjectProp("connect.parameters") instanceof Map<?, ?> parameters
                && parameters.get("scale") instanceof String scale) {
            return new AvroMeaning(Kind.DECIMAL, Integer.parseInt(scale));
        }
        return name.equals("uuid") && schema.getType() == Schema.Type.FIXED ? new AvroMeaning(Kind.UUID, 0) : NONE;
    }

    Object of(long number) {
        return switch (kind) {
            case DATE -> Scalars.date(number);
            case INSTANT, LOCAL_TIME -> Scalars.time(number, unit, kind == Kind.INSTANT);
            default -> number;
        };
    }

    Object of(byte[] bytes) {
        return switch (kind) {
            case DECIMAL -> Scalars.decimal(bytes, unit);
            case BIG_DECIMAL -> new Conversions.BigDecimalConversion().fromBytes(ByteBuffer.wrap(bytes), null, null);
            case UUID -> Scalars.uuid(bytes);
            default -> bytes;
        };
    }
}
