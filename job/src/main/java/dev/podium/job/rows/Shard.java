package dev.podium.job.rows;

import dev.podium.job.codec.Bytes;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** What the cache holds of one key: one entity of one aggregation, or one shard of it. */
final class Shard {
    static final int BYTES_ON_HEAP = 520;

    final Bytes key;
    final Plan plan;
    final Map<Bytes, Row> rows = new HashMap<>(4);
    final Map<Page.Id, Page> pages = new HashMap<>(4);
    final List<Row> dirtyRows = new ArrayList<>();

    /** The rows that wait in the {@link Outbox}. */
    final List<Row> queuedRows = new ArrayList<>();

    long weight;

    /** Whether it has something that the store lacks. */
    boolean dirty;

    /** The wall time at which it became so. */
    long dirtySince;

    Shard(Bytes key, Plan plan) {
        this.key = key;
        this.plan = plan;
    }
}
