package dev.podium.job.shuffle;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.podium.job.codec.Bytes;
import dev.podium.job.codec.Decoder;
import dev.podium.job.codec.Encoder;

/**
 * Where a row is kept.
 *
 * <pre>
 * key = count(tag of the aggregation) count(shard) raw(entity, escaped as in the Redis key)
 * row = bytes(split values, as they follow the entity in the Redis key) raw(member)
 * </pre>
 *
 * The key is Flink's. The shard is a hash of the row modulo the declared {@code shards}, and never depends on the
 * parallelism.
 */
public record RowAddress(Bytes key, Bytes row) {

    public static RowAddress of(Encoder encoder, long tag, int shards, String entity, String splits, String member) {
        Bytes row = encoder.bytes(splits.getBytes(UTF_8))
                .raw(member.getBytes(UTF_8))
                .take();
        int shard = shards == 1 ? 0 : (int) ((row.hashCode() * 0x9e3779b97f4a7c15L) >>> 33) % shards;
        return new RowAddress(key(encoder, tag, shard, entity), row);
    }

    public static Bytes key(Encoder encoder, long tag, int shard, String entity) {
        return encoder.count(tag).size(shard).raw(entity.getBytes(UTF_8)).take();
    }

    /** The part of a row's name that follows the entity in the Redis key. */
    public static byte[] splitsOf(Bytes row) {
        return new Decoder(row).bytes();
    }

    public static byte[] memberOf(Bytes row) {
        Decoder in = new Decoder(row);
        in.part();
        return in.rest();
    }

    public static long tagOf(Bytes key) {
        return new Decoder(key).count();
    }

    public static int shardOf(Bytes key) {
        Decoder in = new Decoder(key);
        in.count();
        return in.size();
    }

    public static byte[] entityOf(Bytes key) {
        Decoder in = new Decoder(key);
        in.count();
        in.size();
        return in.rest();
    }
}
