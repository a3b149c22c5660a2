package dev.podium.formats.binary;

import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.apache.avro.Schema;
import org.apache.avro.SystemLimitException;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.avro.generic.GenericFixed;
import org.apache.avro.io.Decoder;
import org.apache.avro.io.DecoderFactory;
import org.apache.avro.io.ResolvingDecoder;
import org.apache.avro.util.Utf8;
import org.jspecify.annotations.Nullable;

/** Has Avro's reader make the values of a {@code TypedRecord}. A union stands for the value that it holds. */
final class AvroValues extends GenericDatumReader<Object> {
    static {
        // The library reads this once. Its default, a quarter of the heap, is too much for a buffer that grows by
        // doubling.
        System.getProperties()
                .putIfAbsent(SystemLimitException.MAX_DECOMPRESS_LENGTH_PROPERTY, Integer.toString(DamagedFile.ROOM));
    }

    private final DecodingBudget allowance;
    private final Predicate<String> wants;
    private final IdentityHashMap<Schema, AvroMeaning> meanings = new IdentityHashMap<>();
    private final Utf8 scratch = new Utf8();
    private @Nullable ResolvingDecoder resolver;
    private String field = "";
    private boolean wanted;
    private boolean kept;
    private int depth;

    /** Of the outermost record it gives the fields that are wanted, and passes over the others' text. */
    AvroValues(DecodingBudget allowance, Predicate<String> wants) {
        // The library's fast reader calls none of the methods below.
        super(new GenericData().setFastReaderEnabled(false));
        this.allowance = allowance;
        this.wants = wants;
    }

    @Override
    public Object read(@Nullable Object reuse, Decoder in) throws IOException {
        allowance.renew();
        depth = 0;
        wanted = true;
        // The library keeps one for each thread and schema, and never lets go of a schema that refers to itself.
        if (resolver == null) {
            resolver = DecoderFactory.get().resolvingDecoder(getSchema(), getSchema(), null);
        }
        resolver.configure(in);
        Object record = read(null, getSchema(), resolver);
        resolver.drain();
        return record;
    }

    @Override
    protected @Nullable Object readWithoutConversion(@Nullable Object reuse, Schema schema, ResolvingDecoder in)
            throws IOException {
        if (schema.getType() == Schema.Type.UNION) {
            return super.readWithoutConversion(null, schema, in);
        }
        kept = allowance.takes(depth++) && wanted;
        Object value = null;
        if (!kept && schema.getType() == Schema.Type.STRING) {
            in.skipString();
        } else {
            value = super.readWithoutConversion(null, schema, in);
        }
        depth--;
        return value instanceof Map || value instanceof List || (kept && value != null) ? typed(value, schema) : null;
    }

    private @Nullable Object typed(Object value, Schema schema) {
        AvroMeaning meaning = meanings.computeIfAbsent(schema, AvroMeaning::of);
        return switch (schema.getType()) {
            case INT, LONG -> meaning.of(((Number) value).longValue());
            case FLOAT, DOUBLE -> Scalars.real((Number) value);
            case BYTES, FIXED -> {
                byte[] bytes = value instanceof GenericFixed fixed ? fixed.bytes() : ((ByteBuffer) value).array();
                yield allowance.takesBytes(bytes.length) ? meaning.of(bytes) : null;
            }
            case ENUM -> value.toString();
            case RECORD ->
                meaning.kind() == AvroMeaning.Kind.SCALE_AND_DIGITS
                                && value instanceof Map<?, ?> parts
                                && parts.get("scale") instanceof Long scale
                                && parts.get("value") instanceof byte[] digits
                        ? Scalars.decimal(digits, scale.intValue())
                        : value;
            default -> value;
        };
    }

    @Override
    protected Object readRecord(@Nullable Object reuse, Schema schema, ResolvingDecoder in) throws IOException {
        Map<String, @Nullable Object> record = new LinkedHashMap<>();
        for (Schema.Field member : in.readFieldOrder()) {
            field = member.name();
            wanted = depth == 1 ? wants.test(field) : wanted;
            Object value = read(null, member.schema(), in);
            if (wanted) {
                record.put(member.name(), value);
            }
        }
        return record;
    }

    /** The library's own would make an object of any class that the schema names. */
    @Override
    protected Object readString(@Nullable Object reuse, Schema schema, Decoder in) throws IOException {
        Utf8 text = in.readString(scratch);
        return wanted && allowance.takesBytes(text.getByteLength())
                ? allowance.text(ByteBuffer.wrap(text.getBytes(), 0, text.getByteLength()), field)
                : "";
    }

    /** The library's own allocates the size that the schema gives before it looks whether the bytes are there. */
    @Override
    protected Object readFixed(@Nullable Object reuse, Schema schema, Decoder in) throws IOException {
        if (schema.getFixedSize() > in.remainingBytes()) {
            throw new EOFException();
        }
        return super.readFixed(null, schema, in);
    }

    @Override
    protected Object newArray(@Nullable Object reuse, int size, Schema schema) {
        return new ArrayList<>();
    }

    @Override
    protected void addToArray(Object array, long place, @Nullable Object element) {
        if (kept) {
            super.addToArray(array, place, element);
        }
    }

    @Override
    protected Object newMap(@Nullable Object reuse, int size) {
        return new LinkedHashMap<>();
    }
}
