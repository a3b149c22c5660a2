package dev.podium.sink.write;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.podium.core.layout.CatalogEntry;
import java.nio.ByteBuffer;
import java.util.List;

/** Finds the sorted set that holds some rows. */
public final class SetLayouts {
    private final List<CatalogEntry> catalog;
    private final List<byte[]> heads;

    public SetLayouts(List<CatalogEntry> catalog) {
        this.catalog = catalog;
        this.heads = catalog.stream().map(entry -> entry.head().getBytes(UTF_8)).toList();
    }

    public SetChanges place(RowChanges changes) {
        CatalogEntry entry = catalog.get(changes.aggregation());
        byte[] head = heads.get(changes.aggregation());
        byte[] key = ByteBuffer.allocate(head.length + changes.entity().length + changes.splits().length + 1)
                .put(head)
                .put(changes.entity())
                .put(changes.splits())
                .put((byte) '}')
                .array();
        return new SetChanges(
                key, entry.hasHash(), entry.scoring().hasPrefixes() ? entry.scoring() : null, changes.rows());
    }
}
