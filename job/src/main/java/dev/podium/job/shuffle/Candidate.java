package dev.podium.job.shuffle;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.podium.job.codec.Bytes;
import dev.podium.job.codec.Decoder;
import dev.podium.job.codec.Encoder;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * The properties that one edge offers a row. The newest candidate wins.
 *
 * <pre>
 * fixed(~time) fixed(~arrival timestamp) fixed(~arrival offset) fixed(hash of the properties) raw(properties as JSON)
 * </pre>
 *
 * All but the properties is the stamp. Its numbers are inverted, so the newest is the least in byte order. The hash
 * is an int, and {@code fixed} flips the sign, so the first two bits differ. Where they are equal, the
 * candidate is marked as that of an amount of 0.
 */
public record Candidate(Bytes bytes) {
    public static final int STAMP_BYTES = 4 * Long.BYTES;

    private static final int MARKED_BYTE = 3 * Long.BYTES;
    private static final int MARK = 0x40;

    static Candidate of(Encoder encoder, long time, Arrival arrival, String properties) {
        return new Candidate(encoder.fixed(~time)
                .fixed(~arrival.timestamp())
                .fixed(~arrival.offset())
                .fixed(properties.hashCode())
                .raw(properties.getBytes(UTF_8))
                .take());
    }

    public static @Nullable Candidate read(Decoder in) {
        byte[] bytes = in.optional();
        return bytes == null ? null : new Candidate(new Bytes(bytes));
    }

    public static void write(@Nullable Candidate candidate, Encoder out) {
        out.optional(candidate == null ? null : candidate.bytes.array());
    }

    public static @Nullable Candidate newer(@Nullable Candidate one, @Nullable Candidate other) {
        return one == null || (other != null && other.bytes.compareTo(one.bytes) < 0) ? other : one;
    }

    /** The newer is the lesser. */
    public int compareStamp(Candidate other) {
        return Arrays.compareUnsigned(bytes.array(), 0, STAMP_BYTES, other.bytes.array(), 0, STAMP_BYTES);
    }

    /** Whether it is marked as that of an amount of 0. The mark keeps its delta from merging with those of other amounts. */
    public boolean addsNothing() {
        byte first = bytes.array()[MARKED_BYTE];
        return (first < 0) == ((first & MARK) != 0);
    }

    /** With or without that mark. */
    public Candidate addingNothing(boolean marked) {
        if (marked == addsNothing()) {
            return this;
        }
        byte[] other = bytes.array().clone();
        other[MARKED_BYTE] ^= MARK;
        return new Candidate(new Bytes(other));
    }

    public long time() {
        return ~new Decoder(bytes).fixed();
    }

    public Bytes stamp() {
        return new Bytes(Arrays.copyOf(bytes.array(), STAMP_BYTES));
    }

    /** With properties that it has from a looked-up row too. Those tell it from the same edge's candidate under another such row. */
    public Candidate joined(String lookedUp, String properties) {
        Decoder stamp = new Decoder(bytes);
        return new Candidate(new Encoder()
                        .raw(stamp.raw(3 * Long.BYTES))
                        .fixed(31 * (int) stamp.fixed() + lookedUp.hashCode())
                        .raw(properties.getBytes(UTF_8))
                        .take())
                .addingNothing(addsNothing());
    }

    /** With the same stamp, by which it is still known as the same edge's. */
    public Candidate with(byte[] properties) {
        return new Candidate(new Encoder().raw(stamp().array()).raw(properties).take());
    }

    public byte[] properties() {
        return Arrays.copyOfRange(bytes.array(), STAMP_BYTES, bytes.length());
    }
}
