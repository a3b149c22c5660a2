package dev.podium.job.shuffle;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.podium.core.declaration.Feed;
import dev.podium.job.codec.Bytes;
import dev.podium.job.codec.Encoder;
import dev.podium.job.plan.Plan;
import dev.podium.kafka.hidden.Notice;
import java.security.MessageDigest;
import java.util.Arrays;

/**
 * Where the lookup stage keeps a looked-up row, and what is held for it. Not thread-safe.
 *
 * <pre>
 * key = count(tag of the aggregation) count(which of its joins) raw(the first 16 bytes of the identity's SHA-256)
 * </pre>
 *
 * So the state holds no identity as text, and the key has the shape of a {@link RowAddress}'s.
 */
final class LookupAddress {
    private static final int HASH_BYTES = 16;

    private final long tag;
    private final int join;
    private final MessageDigest digest = Notice.digest();
    private final Encoder encoder = new Encoder();

    LookupAddress(Plan plan, Feed consumer) {
        this.tag = plan.tag();
        this.join = plan.joins().indexOf(consumer);
    }

    Bytes key(String identity) {
        return encoder.count(tag)
                .size(join)
                .raw(Arrays.copyOf(digest.digest(identity.getBytes(UTF_8)), HASH_BYTES))
                .take();
    }
}
