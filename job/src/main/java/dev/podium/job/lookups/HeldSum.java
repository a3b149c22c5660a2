package dev.podium.job.lookups;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.podium.job.codec.Bytes;
import dev.podium.job.codec.Decoder;
import dev.podium.job.codec.Encoder;
import dev.podium.job.shuffle.OperandFormat;

/**
 * What some events that look one row up have given: all those with the same names in one bucket.
 *
 * <pre>
 * name = count(1 if it adjusts) number(bucket) bytes(the events' own names) raw(what else keeps sums apart)
 * </pre>
 *
 * @param bucket 0 unless times make a difference
 */
record HeldSum(boolean adjusts, long bucket, String names) {
    static HeldSum named(Bytes name) {
        Decoder in = new Decoder(name);
        return new HeldSum(in.size() == 1, in.number(), new String(in.bytes(), UTF_8));
    }

    Encoder write(Encoder out) {
        return out.size(adjusts ? 1 : 0).number(bucket).bytes(names.getBytes(UTF_8));
    }

    /** What would be the operand in a name, if its metric were {@code DISTINCT}. */
    static Bytes distinctIn(Bytes name) {
        Decoder in = new Decoder(name);
        in.size();
        in.number();
        in.part();
        return new Bytes(in.raw(Math.min(in.remaining(), OperandFormat.DISTINCT_BYTES)));
    }
}
