package dev.podium.sink;

import dev.podium.core.Text;
import dev.podium.core.declaration.AggregationId;
import dev.podium.core.layout.CatalogEntry;
import dev.podium.core.layout.Keys;
import dev.podium.core.layout.Progress;
import io.lettuce.core.RedisCommandExecutionException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Keeps the catalog: each ranking and rollup in Redis belongs to one run. */
final class Ownership {
    private static final Logger LOG = LoggerFactory.getLogger(Ownership.class);
    private static final String WAYS_ON = "; pass --replace to clear it and take it over, or use another name or Redis";

    /** Stands for the owner while its rows are cleared, so that neither the old run nor the new one writes. */
    private static final String NOBODY = "(being replaced)";

    /** Longer than a reader keeps its copy of the catalog. */
    private static final Duration READERS_LOOK_AGAIN = Duration.ofMillis(1500);

    private volatile List<CatalogEntry> entries;
    private final boolean replace;

    private final boolean first;

    /** The first subtask does what only one may. */
    Ownership(List<CatalogEntry> entries, boolean replace, boolean first) {
        this.first = first;
        this.entries = entries;
        this.replace = replace;
    }

    String run() {
        return entries.get(0).run();
    }

    /**
     * Takes every aggregation for this run. One subtask does it for all.
     *
     * @param fresh whether the run has no state, so that rows without an owner cannot be its own
     */
    void take(Masters masters, boolean fresh) throws InterruptedException {
        Map<AggregationId, CatalogEntry> present = present(masters);
        List<CatalogEntry> foreign =
                present.values().stream().filter(this::isForeign).toList();
        List<CatalogEntry> unowned = entries.stream()
                .filter(entry -> fresh && !present.containsKey(entry.id()))
                .toList();
        if (replace) {
            clear(masters, foreign, unowned);
        } else {
            refuseAny(foreign);
            KeyScan.Slice rows = new KeyScan(masters, heads(unowned)).next();
            if (rows != null) {
                throw new Refusal("Redis already has rows that are not this run's, such as "
                        + Text.quoted(rows.keys().get(0)) + WAYS_ON);
            }
        }
        for (CatalogEntry entry : entries) {
            CatalogEntry listed = present.get(entry.id());
            if (listed != null && isForeign(listed)) {
                Catalogs.write(masters, entry);
            } else if (listed != null) {
                succeed(masters, listed, entry);
            }
        }
        keep(masters);
        foreign.stream().map(CatalogEntry::run).distinct().forEach(other -> forgetIfEmpty(masters, other));
    }

    /** Lists as complete those of the same aggregations that a backfill has completed. Returns false while that is left to the first subtask. */
    boolean relist(Masters masters, List<CatalogEntry> next) throws InterruptedException {
        entries = next;
        keep(masters);
        Map<AggregationId, CatalogEntry> present = present(masters);
        for (CatalogEntry entry : next) {
            CatalogEntry listed = present.get(entry.id());
            if (listed != null && listed.coverage().filling() && !isForeign(listed)) {
                if (!first) {
                    return false;
                }
                succeed(masters, listed, entry);
            }
        }
        return true;
    }

    /** After a loss Redis may have gone back to any earlier catalog, and may lack some of the rows that are kept during a backfill. */
    void mend(Masters masters) throws InterruptedException {
        // Before the catalog, since another subtask withdraws it once that has mended the catalog.
        Progress progress = ProgressBoard.read(masters, run()).orElse(null);
        Map<AggregationId, CatalogEntry> present = present(masters);
        for (CatalogEntry entry : entries) {
            CatalogEntry listed = present.get(entry.id());
            if (listed == null || isForeign(listed) || listed.equals(entry)) {
                continue;
            }
            if (entry.coverage().filling()) {
                Catalogs.write(masters, listed.keptAt(null, progress));
            } else if (!respells(listed, entry)) {
                succeed(masters, listed, entry);
            } else if (first) {
                succeed(masters, listed, entry);
                // The others may have written rows already.
                Fence.revoke(masters, run());
            }
        }
    }

    /** While its successor is filling, what is listed stays for its readers, with its last {@code asOf} and its gap. */
    private static void succeed(Masters masters, CatalogEntry listed, CatalogEntry entry) throws InterruptedException {
        if (entry.coverage().filling()) {
            Progress progress = ProgressBoard.read(masters, listed.run()).orElse(null);
            Catalogs.write(masters, listed.keptAt(listed.asOf(progress), progress));
            return;
        }
        if (respells(listed, entry)) {
            // No reader may take the rows of one for those of the other, so for a moment there are none.
            Catalogs.write(masters, listed.covering(listed.coverage().keptAt(null)));
            new KeyScan(masters, List.of(listed.head())).unlinkAll();
            Catalogs.write(masters, entry.covering(entry.coverage().keptAt(null)));
            Thread.sleep(READERS_LOOK_AGAIN.toMillis());
        }
        // A resync replaces the rows that the successor would look for. These it would not.
        if (!listed.head().equals(entry.head())) {
            new KeyScan(masters, List.of(listed.head())).unlinkAll();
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
    private static boolean respells(CatalogEntry listed, CatalogEntry entry) {
        return !entry.coverage().filling() && !listed.scoring().spellsLike(entry.scoring());
    }

    /** Whether the subtask that takes the aggregations has done so. */
    boolean isTaken(Masters masters) {
        Map<AggregationId, CatalogEntry> present = present(masters);
        if (!replace) {
            refuseAny(present.values().stream().filter(this::isForeign).toList());
        }
        // It must have kept the asOf of a changed ranking before any subtask withdraws the progress.
        return entries.stream().allMatch(entry -> {
            CatalogEntry listed = present.get(entry.id());
            return listed != null
                    && !isForeign(listed)
                    && !respells(listed, entry)
                    && listed.coverage().filling() == entry.coverage().filling();
        });
    }

    /** Writes again the entries that Redis has lost, and refuses to go on if another run has any. */
    void keep(Masters masters) {
        Map<AggregationId, CatalogEntry> present = present(masters);
        refuseAny(present.values().stream().filter(this::isForeign).toList());
        if (present.size() < entries.size()) {
            entries.stream()
                    .filter(entry -> !present.containsKey(entry.id()))
                    .forEach(entry -> Catalogs.writeIfAbsent(masters, entry));
            refuseAny(present(masters).values().stream().filter(this::isForeign).toList());
        }
    }

    static Optional<String> owner(Masters masters, AggregationId id) {
        return Optional.ofNullable(Catalogs.find(masters, List.of(id)).get(id)).map(CatalogEntry::run);
    }

    /** Removes the progress and leases of a run that owns nothing any more. */
    static void forgetIfEmpty(Masters masters, String run) {
        if (Catalogs.all(masters).stream().noneMatch(entry -> entry.run().equals(run))) {
            masters.at(Keys.PROGRESS).hdel(Keys.PROGRESS, run);
            Wait.erase(masters, run);
            Fence.revoke(masters, run);
        }
    }

    private void clear(Masters masters, List<CatalogEntry> foreign, List<CatalogEntry> unowned)
            throws InterruptedException {
        Set<AggregationId> replaced = foreign.stream().map(CatalogEntry::id).collect(Collectors.toSet());
        // The other run may have declared another key prefix.
        List<CatalogEntry> cleared = Stream.of(
                        foreign,
                        unowned,
                        entries.stream()
                                .filter(entry -> replaced.contains(entry.id()))
                                .toList())
                .flatMap(List::stream)
                .toList();
        try {
            for (CatalogEntry entry : foreign) {
                Catalogs.write(masters, entry.ownedBy(NOBODY));
            }
        } catch (RedisCommandExecutionException refused) {
            // A full Redis takes nothing but removals. They make room for the next attempt, which clears again.
            if (String.valueOf(refused.getMessage()).startsWith("OOM")) {
                new KeyScan(masters, heads(cleared)).unlinkAll();
            }
            throw refused;
        }
        foreign.stream().map(CatalogEntry::run).distinct().forEach(other -> Fence.evict(masters, other));
        LOG.info("Cleared {} keys of other runs", new KeyScan(masters, heads(cleared)).unlinkAll());
    }

    private Map<AggregationId, CatalogEntry> present(Masters masters) {
        return Catalogs.find(masters, entries.stream().map(CatalogEntry::id).toList());
    }

    private boolean isForeign(CatalogEntry entry) {
        return !entry.run().equals(run());
    }

    private static void refuseAny(List<CatalogEntry> foreign) {
        if (!foreign.isEmpty()) {
            CatalogEntry first = foreign.get(0);
            throw new Refusal("In this Redis the " + first.id()
                    + (foreign.size() > 1 ? " (and " + (foreign.size() - 1) + " more)" : "")
                    + " belongs to another run, " + first.run() + " of the job " + Text.quoted(first.job()) + WAYS_ON);
        }
    }

    private static List<String> heads(List<CatalogEntry> of) {
        return of.stream().map(CatalogEntry::head).distinct().toList();
    }
}
