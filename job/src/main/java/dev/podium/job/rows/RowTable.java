package dev.podium.job.rows;

import dev.podium.job.codec.Bytes;
import dev.podium.job.codec.Encoder;
import dev.podium.job.codec.PackedMap;
import java.io.IOException;

/**
 * Finds a key's rows in its {@link Block}s. RocksDB's cost is mostly per value, so rows share values; a block stays small
 * however many rows its key has, so an event still reads and writes a fixed number of small ones.
 *
 * <p>The blocks are a table with linear hashing. Whenever a row overfills a block the table grows by one, which takes
 * about half the rows of one older block. The {@link Cache} gives up empty blocks at the end.
 */
final class RowTable {
    private final Cache cache;
    private final Outbox outbox;
    private final Encoder encoder = new Encoder();

    RowTable(Cache cache, Outbox outbox) {
        this.cache = cache;
        this.outbox = outbox;
    }

    /** A copy of a row, which is good for one {@link #put} or {@link #resend} before any other row is touched. */
    Row get(Shard shard, Bytes name) throws IOException {
        Block block = cache.block(shard, blockOf(name, shard.blockCount));
        Row row = new Row(name, block, block.rows.find(name));
        row.inRedis = outbox.isInRedis(shard, row);
        return row;
    }

    /** Keeps a changed row, and has it sent to Redis. */
    void put(Shard shard, Row row) throws IOException {
        Block block = row.block;
        int before = block.weight();
        int length = block.rows.length();
        if (!row.isEmpty() || row.inRedis) {
            outbox.add(shard, row, block.rows.put(row.place, row.name, row.write(encoder)));
            cache.changed(shard, block, block.weight() - before);
            if ((row.place == PackedMap.ABSENT && block.isCrowded())
                    || (block.rows.length() > length && block.isHeavy())) {
                grow(shard);
            }
        } else if (row.place != PackedMap.ABSENT) {
            block.rows.remove(row.place);
            cache.changed(shard, block, 0);
        }
    }

    /** Has an unchanged row, or its removal, sent to Redis whatever Redis is thought to have. */
    void resend(Shard shard, Row row) throws IOException {
        row.inRedis = true;
        if (row.place == PackedMap.ABSENT) {
            put(shard, row);
        } else {
            outbox.add(shard, row, row.place);
        }
    }

    private void grow(Shard shard) throws IOException {
        Block older = cache.block(shard, shard.blockCount - Integer.highestOneBit(shard.blockCount));
        Block added = cache.block(shard, shard.blockCount);
        cache.setBlockCount(shard, shard.blockCount + 1);
        int before = added.weight();
        for (int place = older.rows.size() - 1; place >= 0; place--) {
            if (blockOf(older.rows.key(place), shard.blockCount) == added.number) {
                older.rows.move(place, added.rows);
            }
        }
        cache.changed(shard, older, 0);
        cache.changed(shard, added, added.weight() - before);
        if (older.queued) {
            outbox.queue(shard, added);
        }
    }

    private static int blockOf(Bytes name, int blocks) {
        int half = Integer.highestOneBit(blocks);
        int number = (int) name.spread() & (2 * half - 1);
        return number < blocks ? number : number - half;
    }
}
