package dev.podium.job.codec;

import java.io.IOException;
import org.apache.flink.api.common.typeutils.TypeSerializer;
import org.apache.flink.api.common.typeutils.TypeSerializerSnapshot;
import org.apache.flink.core.memory.DataInputView;
import org.apache.flink.core.memory.DataOutputView;
import org.jspecify.annotations.Nullable;

/** Flink's serializer for a {@link Wire}. */
final class WireSerializer<T> extends ImmutableSerializer<T> {
    private static final long serialVersionUID = 1L;

    private final Wire<T> wire;
    private transient @Nullable Encoder encoder;

    WireSerializer(Wire<T> wire) {
        this.wire = wire;
    }

    @Override
    public void serialize(T record, DataOutputView target) throws IOException {
        if (encoder == null) {
            encoder = new Encoder();
        }
        wire.write(record, encoder);
        encoder.drainTo(target);
    }

    @Override
    public T deserialize(DataInputView source) throws IOException {
        byte[] record = new byte[source.readInt()];
        source.readFully(record);
        return wire.read(new Decoder(record));
    }

    @Override
    public int getLength() {
        return -1;
    }

    @Override
    public TypeSerializer<T> duplicate() {
        return new WireSerializer<>(wire);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof WireSerializer<?> serializer
                && serializer.wire.getClass().equals(wire.getClass());
    }

    @Override
    public int hashCode() {
        return wire.getClass().getName().hashCode();
    }

    @Override
    public TypeSerializerSnapshot<T> snapshotConfiguration() {
        throw new UnsupportedOperationException("records between tasks are never stored");
    }
}
