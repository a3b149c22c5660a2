package dev.podium.sink.catalog;

import dev.podium.core.layout.CatalogEntry;
import dev.podium.core.layout.Keys;
import dev.podium.core.layout.Progress;
import dev.podium.sink.link.Masters;
import dev.podium.sink.scan.KeyScan;
import java.time.Duration;
import java.util.List;

/** How a run replaces its own earlier entry in the catalog, so that no reader mistakes the rows of one for the other's. */
final class Succession {
    /** Longer than a reader keeps its copy of the catalog. */
    private static final Duration READERS_LOOK_AGAIN = Duration.ofMillis(1500);

    private Succession() {}

    /** Lists an entry in place of an earlier one. While the new one is filling, the earlier stays for its readers, with its last {@code asOf} and its gap. */
    static void list(Masters masters, CatalogEntry listed, CatalogEntry entry) throws InterruptedException {
        if (entry.coverage().filling()) {
            Progress progress = ProgressBoard.read(masters, listed.run()).orElse(null);
            Catalogs.write(masters, listed.keptAt(listed.asOf(progress), progress));
            return;
        }
        if (respells(listed, entry)) {
            // No reader may take the rows of one for those of the other, so for a moment there are none.
            Catalogs.write(masters, listed.covering(listed.coverage().keptAt(null)));
            new KeyScan(masters, listed.heads()).unlinkAll();
            Catalogs.write(masters, entry.covering(entry.coverage().keptAt(null)));
            Thread.sleep(READERS_LOOK_AGAIN.toMillis());
        }
        // A resync replaces the rows that the successor would look for. These it would not.
        if (!listed.head().equals(entry.head())) {
            new KeyScan(masters, listed.heads()).unlinkAll();
        } else if (listed.hasHash() && !entry.hasHash()) {
            KeyScan keys = new KeyScan(masters, List.of(listed.head()));
            for (KeyScan.Slice slice = keys.next(); slice != null; slice = keys.next()) {
                new KeyScan.Slice(
                                slice.master(),
                                slice.keys().stream()
                                        .filter(key -> key.endsWith(Keys.PROPERTIES_SUFFIX))
                                        .toList())
                        .unlink();
            }
        }
        Catalogs.write(masters, entry);
    }

    /** Whether a member or a score would mean something else once the entry is listed. */
    static boolean respells(CatalogEntry listed, CatalogEntry entry) {
        return !entry.coverage().filling() && !listed.scoring().spellsLike(entry.scoring());
    }
}
