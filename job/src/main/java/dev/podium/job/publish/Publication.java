package dev.podium.job.publish;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.podium.core.layout.CatalogEntry;
import dev.podium.job.codec.Bytes;
import dev.podium.job.codec.Encoder;
import dev.podium.job.ledger.Sieve;
import dev.podium.job.ledger.Total;
import dev.podium.job.route.Address;
import dev.podium.job.store.Slot;
import dev.podium.sink.Rows;
import java.nio.ByteBuffer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Where in Redis the rows of one generation go, and by which policy. */
public final class Publication {
    final CatalogEntry entry;

    final int shards;

    /** Whether only its {@link Leaders} are shown. */
    final boolean keeps;

    /** Whether its rows are kept from Redis, since a backfill has yet to complete them. */
    boolean withheld;

    private final Policy declared;
    private Policy policy;
    private @Nullable Sieve sieve;
    private final long tag;
    private final String head;
    private final byte[] headBytes;

    public Publication(CatalogEntry entry, int shards, Policy policy) {
        this.entry = entry;
        this.withheld = entry.coverage().filling();
        this.declared = policy;
        this.policy = policy;
        this.shards = shards;
        this.keeps = entry.scoring().keep() != null;
        this.tag = Address.tag(entry.id());
        this.head = entry.head();
        this.headBytes = head.getBytes(UTF_8);
    }

    /** Shows nothing that the sieve would take out, though the state may still have it, and no hidden member. */
    public void conceal(@Nullable Sieve erased, @Nullable Predicate<byte[]> hidden) {
        sieve = erased;
        policy = hidden == null ? declared : declared.hiding(hidden);
    }

    /** The row as Redis is to have it unless others lead, or null. */
    Rows.@Nullable Member show(Slot slot, Total total, byte[] member) {
        // A name without a row may be any that Redis had, such as one with the splits of an earlier declaration.
        if (sieve != null && slot.value() != null) {
            if (sieve.bars(slot.cached().key, slot.name())) {
                return null;
            }
            total.strip(sieve);
        }
        return policy.show(member, total);
    }

    boolean owns(Bytes key) {
        return Address.tagOf(key) == tag;
    }

    byte[] redisKey(byte[] entity, byte[] splits) {
        return ByteBuffer.allocate(headBytes.length + entity.length + splits.length + 1)
                .put(headBytes)
                .put(entity)
                .put(splits)
                .put((byte) '}')
                .array();
    }

    /** Whether a Redis key is one of its sorted sets. */
    boolean has(String key) {
        return key.startsWith(head) && key.endsWith("}");
    }

    /** Where the row is kept that a member of one of its sorted sets stands for. */
    Address address(Encoder encoder, String key, String member) {
        String rest = key.substring(head.length(), key.length() - 1);
        int end = 0;
        while (end < rest.length() && rest.charAt(end) != '|') {
            end = Math.min(rest.length(), end + (rest.charAt(end) == '\\' ? 2 : 1));
        }
        return Address.of(encoder, tag, shards, rest.substring(0, end), rest.substring(end), member);
    }
}
