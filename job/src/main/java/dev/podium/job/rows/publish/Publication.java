package dev.podium.job.rows.publish;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.podium.core.layout.CatalogEntry;
import dev.podium.job.codec.Bytes;
import dev.podium.job.codec.Encoder;
import dev.podium.job.rows.ledger.ErasureFilter;
import dev.podium.job.rows.ledger.RowTotal;
import dev.podium.job.rows.store.RowSlot;
import dev.podium.job.shuffle.RowAddress;
import dev.podium.sink.write.RowChange;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Where in Redis the rows of one generation go, and by which policy. */
public final class Publication {
    public final CatalogEntry entry;
    final int index;

    final int shards;

    /** Whether only its {@link KeptRows} are shown. */
    final boolean keeps;

    /** How many of its first rows the feed follows; 0 for none. */
    int announced;

    /** Whether its rows are kept from Redis, since a backfill has yet to complete them. */
    boolean withheld;

    private final DisplayPolicy declared;
    private DisplayPolicy policy;
    private @Nullable ErasureFilter filter;
    private final long tag;
    private final String head;

    public Publication(int index, CatalogEntry entry, long tag, int shards, DisplayPolicy policy) {
        this.entry = entry;
        this.withheld = entry.coverage().filling();
        this.declared = policy;
        this.policy = policy;
        this.shards = shards;
        this.keeps = entry.scoring().keep() != null;
        this.tag = tag;
        this.index = index;
        this.head = entry.head();
    }

    /** Shows nothing that the filter would take out, though the state may still have it, and no hidden member. */
    public void conceal(@Nullable ErasureFilter erased, @Nullable Predicate<byte[]> hidden) {
        filter = erased;
        policy = hidden == null ? declared : declared.hiding(hidden);
    }

    /** The row as Redis is to have it unless others lead, or null. */
    @Nullable
    RowChange show(RowSlot slot, RowTotal total, byte[] member) {
        // A name without a row may be any that Redis had, such as one with the splits of an earlier declaration.
        if (filter != null && slot.value() != null) {
            if (filter.bars(slot.cached().key, slot.name())) {
                return null;
            }
            total.strip(filter);
        }
        return policy.show(member, total);
    }

    /** The Redis key of the rows that have a key in the state, and some split values. */
    String key(Bytes stored, Bytes splits) {
        return head + new String(RowAddress.entityOf(stored), UTF_8) + new String(splits.array(), UTF_8) + "}";
    }

    /** Whether a Redis key is one of its sorted sets. */
    boolean has(String key) {
        return key.startsWith(head) && key.endsWith("}");
    }

    /** Where the row is kept that a member of one of its sorted sets stands for. */
    RowAddress address(Encoder encoder, String key, String member) {
        int end = endOfEntity(key);
        return RowAddress.of(
                encoder, tag, shards, key.substring(head.length(), end), key.substring(end, key.length() - 1), member);
    }

    /** The key in the state of one shard of one of its sorted sets. */
    Bytes stored(Encoder encoder, String key, int shard) {
        return RowAddress.key(encoder, tag, shard, key.substring(head.length(), endOfEntity(key)));
    }

    /** The split values of one of its sorted sets. */
    Bytes splits(String key) {
        return new Bytes(key.substring(endOfEntity(key), key.length() - 1).getBytes(UTF_8));
    }

    private int endOfEntity(String key) {
        int last = key.length() - 1;
        int end = head.length();
        while (end < last && key.charAt(end) != '|') {
            end = Math.min(last, end + (key.charAt(end) == '\\' ? 2 : 1));
        }
        return end;
    }
}
