package dev.podium.job.codec;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.math.BigDecimal;
import java.util.Arrays;
import org.apache.flink.core.memory.DataOutputView;
import org.jspecify.annotations.Nullable;

/**
 * Builds a value out of parts. {@link Decoder} reads them back.
 *
 * <pre>
 * count    unsigned, seven bits a byte, lowest first; the high bit says that more follow
 * number   signed: zigzag, then as a count
 * fixed    eight bytes, big-endian with the sign flipped, so that byte order is numeric order
 * bytes    count(length) content
 * optional count(0) for null, else count(length + 1) content; text is UTF-8
 * decimal  number(scale * 2) number(unscaled), or number(scale * 2 + 1) bytes(unscaled, two's complement)
 * </pre>
 */
public final class Encoder {
    private static final int LONG_DIGITS = 18;

    private byte[] buffer = new byte[128];
    private int length;

    public Encoder count(long count) {
        reserve(10);
        long rest = count;
        while ((rest & ~0x7fL) != 0) {
            buffer[length++] = (byte) (rest | 0x80);
            rest >>>= 7;
        }
        buffer[length++] = (byte) rest;
        return this;
    }

    public Encoder number(long number) {
        return count((number << 1) ^ (number >> 63));
    }

    public Encoder fixed(long number) {
        reserve(Long.BYTES);
        for (int shift = 56; shift >= 0; shift -= 8) {
            buffer[length++] = (byte) ((number ^ Long.MIN_VALUE) >>> shift);
        }
        return this;
    }

    /** With no length, so only the last part or one of known size can be raw. */
    public Encoder raw(byte[] bytes) {
        reserve(bytes.length);
        System.arraycopy(bytes, 0, buffer, length, bytes.length);
        length += bytes.length;
        return this;
    }

    public Encoder bytes(byte[] bytes) {
        return count(bytes.length).raw(bytes);
    }

    public Encoder optional(byte @Nullable [] bytes) {
        return bytes == null ? count(0) : count(bytes.length + 1L).raw(bytes);
    }

    public Encoder text(@Nullable String text) {
        return optional(text == null ? null : text.getBytes(UTF_8));
    }

    public Encoder decimal(BigDecimal decimal) {
        int scale = decimal.scale();
        if (decimal.precision() > LONG_DIGITS) {
            return number(scale * 2L + 1).bytes(decimal.unscaledValue().toByteArray());
        }
        return number(scale * 2L).number((scale == 0 ? decimal : decimal.scaleByPowerOfTen(scale)).longValue());
    }

    /** What was built. The encoder is then empty again. */
    public Bytes take() {
        Bytes built = new Bytes(Arrays.copyOf(buffer, length));
        length = 0;
        return built;
    }

    /** As {@link #take}, but into a stream, led by its length. */
    void drainTo(DataOutputView out) throws IOException {
        out.writeInt(length);
        out.write(buffer, 0, length);
        length = 0;
    }

    private void reserve(int more) {
        if (length + more > buffer.length) {
            buffer = Arrays.copyOf(buffer, Math.max(buffer.length * 2, length + more));
        }
    }
}
