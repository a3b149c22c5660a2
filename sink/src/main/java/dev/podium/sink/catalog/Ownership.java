package dev.podium.sink.catalog;

import dev.podium.core.Text;
import dev.podium.core.declaration.AggregationId;
import dev.podium.core.layout.CatalogEntry;
import dev.podium.core.layout.Keys;
import dev.podium.core.layout.Progress;
import dev.podium.sink.fence.Fence;
import dev.podium.sink.link.KeyPattern;
import dev.podium.sink.link.Masters;
import dev.podium.sink.link.Refusal;
import dev.podium.sink.link.WaitNote;
import dev.podium.sink.scan.KeyScan;
import io.lettuce.core.RedisCommandExecutionException;
import io.lettuce.core.RedisException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Keeps the catalog: each ranking and rollup in Redis belongs to one run. */
public final class Ownership {
    private static final Logger LOG = LoggerFactory.getLogger(Ownership.class);
    private static final String WAYS_ON = "; pass --replace to clear it and take it over, or use another name or Redis";

    /** Stands for the owner while its rows are cleared, so that neither the old run nor the new one writes. */
    static final String NOBODY = "(being replaced)";

    private volatile List<CatalogEntry> entries;
    private final boolean replace;

    private final boolean first;
    private final Lineages lineages;

    /** The first subtask does what only one may. */
    public Ownership(List<CatalogEntry> entries, boolean replace, boolean first, Map<String, Lineage> restored) {
        this.lineages = new Lineages(entries, restored);
        this.first = first;
        this.entries = entries;
        this.replace = replace;
    }

    public Map<String, Lineage> lineages() {
        return lineages.known();
    }

    public String run() {
        return entries.get(0).run();
    }

    /**
     * Takes every aggregation for this run. One subtask does it for all.
     *
     * @param fresh whether the run has no state, so that rows without an owner cannot be its own
     */
    public void take(Masters masters, boolean fresh) throws InterruptedException {
        Map<AggregationId, CatalogEntry> present = present(masters);
        List<CatalogEntry> unowned = entries.stream()
                .filter(entry -> fresh && !present.containsKey(entry.id()))
                .toList();
        if (!replace) {
            refuseRivals(masters, present);
            KeyScan.Slice rows = new KeyScan(masters, heads(unowned)).next();
            if (rows != null) {
                throw new Refusal("Redis already has rows that are not this run's, under "
                        + KeyPattern.of(rows.keys().get(0)) + WAYS_ON);
            }
        }
        seize(masters, present, replace ? unowned : List.of());
        for (CatalogEntry entry : entries) {
            CatalogEntry listed = present.get(entry.id());
            if (listed != null && !isForeign(listed)) {
                Succession.list(masters, listed, entry);
            }
        }
        keep(masters);
    }

    /** Writes the lineages, and clears and lists as this run's what another run has. */
    private void seize(Masters masters, Map<AggregationId, CatalogEntry> present, List<CatalogEntry> unowned)
            throws InterruptedException {
        Map<String, Lineage> recorded = lineages.read(masters);
        entries.forEach(entry -> lineages.begin(entry, present.get(entry.id()), recorded));
        List<CatalogEntry> foreign = foreign(present);
        Set<AggregationId> replaced = foreign.stream().map(CatalogEntry::id).collect(Collectors.toSet());
        List<CatalogEntry> taken =
                entries.stream().filter(entry -> replaced.contains(entry.id())).toList();
        // The other run may have declared another key prefix.
        clear(
                masters,
                foreign,
                heads(Stream.of(foreign, unowned, taken).flatMap(List::stream).toList()));
        taken.forEach(entry -> Catalogs.write(masters, entry));
        foreign.stream()
                .flatMap(listed -> Lineages.owners(listed, recorded.get(Keys.field(listed.id()))))
                .distinct()
                .forEach(other -> forgetIfEmpty(masters, other));
    }

    /**
     * Removes the keys that complete aggregations had under other prefixes. The catalog tells of those only for as long as
     * Redis has not lost it.
     */
    public void removeFormerKeys(Masters masters) throws InterruptedException {
        if (first) {
            new KeyScan(
                            masters,
                            entries.stream()
                                    .filter(entry -> !entry.coverage().filling())
                                    .flatMap(lineages::formerHeads)
                                    .toList())
                    .unlinkAll();
        }
    }

    /** Whether Redis has lost that a backfill has completed some aggregation. Only the first subtask can be sure. */
    public boolean isBehind(Masters masters) {
        if (!first) {
            return false;
        }
        Map<AggregationId, CatalogEntry> present = present(masters);
        return entries.stream().anyMatch(entry -> {
            CatalogEntry listed = present.get(entry.id());
            return listed != null
                    && listed.coverage().filling()
                    && !entry.coverage().filling();
        });
    }

    /** Lists as complete those of the same aggregations that a backfill has completed. Returns false while that is left to the first subtask. */
    public boolean relist(Masters masters, List<CatalogEntry> next) throws InterruptedException {
        entries = next;
        keep(masters);
        Map<AggregationId, CatalogEntry> present = present(masters);
        for (CatalogEntry entry : next) {
            CatalogEntry listed = present.get(entry.id());
            if (listed != null && listed.coverage().filling() && !isForeign(listed)) {
                if (!first) {
                    return false;
                }
                Succession.list(masters, listed, entry);
            }
        }
        return true;
    }

    /** Puts the run's entries right after Redis has lost data. It may have gone back to any earlier catalog, and may lack some of the old rows that readers are served during a backfill. */
    public void mend(Masters masters) throws InterruptedException {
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
            } else if (!Succession.respells(listed, entry)) {
                Succession.list(masters, listed, entry);
            } else if (first) {
                Succession.list(masters, listed, entry);
                // The others may have written rows already.
                Fence.revoke(masters, run());
            }
        }
    }

    /** Whether the subtask that takes the aggregations has done so. */
    public boolean isTaken(Masters masters) {
        Map<AggregationId, CatalogEntry> present = present(masters);
        if (!replace) {
            refuseRivals(masters, present);
        }
        // It must have kept the asOf of a changed ranking before any subtask withdraws the progress.
        return entries.stream().allMatch(entry -> {
            CatalogEntry listed = present.get(entry.id());
            return listed != null
                    && !isForeign(listed)
                    && !Succession.respells(listed, entry)
                    && listed.coverage().filling() == entry.coverage().filling();
        });
    }

    /**
     * Writes again the entries that Redis has lost, and takes back those of a run that this one has replaced, as after a
     * restore from an older dump. It refuses to go on if any other run has one.
     */
    public void keep(Masters masters) throws InterruptedException {
        Map<AggregationId, CatalogEntry> present = present(masters);
        if (present.size() < entries.size() && foreign(present).isEmpty()) {
            Set<AggregationId> listed = present.keySet();
            entries.stream()
                    .filter(entry -> !listed.contains(entry.id()))
                    .forEach(entry -> Catalogs.writeIfAbsent(masters, entry));
            present = present(masters);
        }
        if (!foreign(present).isEmpty()) {
            refuseRivals(masters, present);
            if (!first) {
                throw new RedisException("it lists a run that this one has replaced");
            }
            LOG.warn("Redis has gone back to before this run replaced another; taking the rankings back");
            seize(masters, present, List.of());
            // Some subtasks may have gone on writing, to the keys that were cleared.
            Fence.revoke(masters, run());
            keep(masters);
        } else if (first) {
            lineages.write(masters);
        } else {
            lineages.read(masters);
        }
    }

    public static Optional<String> owner(Masters masters, AggregationId id) {
        return Optional.ofNullable(Catalogs.find(masters, List.of(id)).get(id)).map(CatalogEntry::run);
    }

    /** Takes an entry out of the catalog, with all that only it needed. */
    public static void unlist(Masters masters, CatalogEntry entry) {
        Lineage lineage = new Lineages(List.of(entry), Map.of()).read(masters).get(Keys.field(entry.id()));
        Catalogs.remove(masters, entry.id());
        masters.at(Keys.LINEAGE).hdel(Keys.LINEAGE, Keys.field(entry.id()));
        Lineages.owners(entry, lineage).forEach(run -> forgetIfEmpty(masters, run));
    }

    /** Removes the progress and leases of a run that owns nothing any more. */
    private static void forgetIfEmpty(Masters masters, String run) {
        if (Catalogs.all(masters).stream().noneMatch(entry -> entry.run().equals(run))) {
            ProgressBoard.erase(masters, run);
            masters.at(Keys.clock(run)).unlink(Keys.clock(run));
            WaitNote.erase(masters, run);
            Fence.revoke(masters, run);
        }
    }

    private void clear(Masters masters, List<CatalogEntry> foreign, List<String> heads) throws InterruptedException {
        try {
            lineages.write(masters);
            for (CatalogEntry entry : foreign) {
                Catalogs.write(masters, entry.ownedBy(NOBODY));
            }
        } catch (RedisCommandExecutionException refused) {
            // A full Redis takes nothing but removals. They make room for the next attempt, which clears again.
            if (String.valueOf(refused.getMessage()).startsWith("OOM")) {
                new KeyScan(masters, heads).unlinkAll();
            }
            throw refused;
        }
        for (String other : foreign.stream().map(CatalogEntry::run).distinct().toList()) {
            Fence.evict(masters, other);
        }
        if (!heads.isEmpty()) {
            LOG.info("Cleared {} keys of other runs", new KeyScan(masters, heads).unlinkAll());
        }
    }

    private Map<AggregationId, CatalogEntry> present(Masters masters) {
        return Catalogs.find(masters, entries.stream().map(CatalogEntry::id).toList());
    }

    private boolean isForeign(CatalogEntry entry) {
        return !entry.run().equals(run());
    }

    private List<CatalogEntry> foreign(Map<AggregationId, CatalogEntry> present) {
        return present.values().stream().filter(this::isForeign).toList();
    }

    private void refuseRivals(Masters masters, Map<AggregationId, CatalogEntry> present) {
        Map<String, Lineage> recorded = lineages.read(masters);
        List<CatalogEntry> foreign = foreign(present).stream()
                .filter(listed -> !lineages.isOutdated(listed, recorded))
                .toList();
        if (!foreign.isEmpty()) {
            CatalogEntry first = foreign.get(0);
            throw new Refusal("In this Redis the " + first.id()
                    + (foreign.size() > 1 ? " (and " + (foreign.size() - 1) + " more)" : "")
                    + " belongs to another run, " + first.run() + " of the job " + Text.quoted(first.job()) + WAYS_ON);
        }
    }

    private static List<String> heads(List<CatalogEntry> of) {
        return of.stream().flatMap(entry -> entry.heads().stream()).distinct().toList();
    }
}
