package dev.podium.sink.catalog;

import dev.podium.core.Json;
import dev.podium.core.layout.CatalogEntry;
import dev.podium.core.layout.Keys;
import dev.podium.sink.link.Masters;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The {@link Lineage} of each of a run's aggregations, as the run knows it.
 *
 * <p>Whoever takes an aggregation writes its lineage before the catalog. So where the catalog lists a run that this one has
 * replaced, the lineage in Redis tells whether that run has taken it anew, or whether Redis has gone back in time.
 */
final class Lineages {
    /** A nightly {@code podium run --replace} would otherwise add one for ever. */
    private static final int MOST_REPLACED = 100;

    private final String run;
    private final List<String> fields;
    private final Map<String, Lineage> known;

    Lineages(List<CatalogEntry> entries, Map<String, Lineage> restored) {
        this.run = entries.get(0).run();
        this.fields = entries.stream().map(entry -> Keys.field(entry.id())).toList();
        this.known = new ConcurrentHashMap<>(restored);
        known.keySet().retainAll(Set.copyOf(fields));
    }

    /** By the aggregations' fields in the catalog. Any thread may ask. */
    Map<String, Lineage> known() {
        return Map.copyOf(known);
    }

    /** What Redis has. It also learns from that what another subtask or an earlier attempt of this run has written. */
    Map<String, Lineage> read(Masters masters) {
        Map<String, Lineage> recorded = new HashMap<>();
        masters.of(Keys.LINEAGE)
                .fields(Keys.LINEAGE, fields)
                .forEach(field ->
                        field.ifHasValue(json -> recorded.put(field.getKey(), Json.read(json, Lineage.class))));
        recorded.forEach((field, lineage) -> {
            if (lineage.owner().equals(run)) {
                known.merge(field, lineage, (own, other) -> other.since() > own.since() ? other : own);
            }
        });
        return recorded;
    }

    /** Writes those that Redis lacks, or has as they were earlier. */
    void write(Masters masters) {
        Map<String, Lineage> recorded = read(masters);
        known.forEach((field, own) -> {
            Lineage other = recorded.get(field);
            if (other == null || (other.since() <= own.since() && !other.equals(own))) {
                masters.at(Keys.LINEAGE).hset(Keys.LINEAGE, field, Json.write(own));
            }
        });
    }

    /**
     * Notes that this run has an aggregation from now on.
     *
     * @param listed what the catalog has of it
     */
    void begin(CatalogEntry entry, @Nullable CatalogEntry listed, Map<String, Lineage> recorded) {
        String field = Keys.field(entry.id());
        List<Lineage> before = Stream.of(recorded.get(field), known.get(field))
                .filter(Objects::nonNull)
                .toList();
        List<String> replaced = new ArrayList<>();
        List<String> heads = new ArrayList<>(entry.heads());
        if (listed != null) {
            replaced.add(listed.run());
            heads.addAll(listed.heads());
        }
        long since = System.currentTimeMillis();
        for (Lineage earlier : before) {
            since = Math.max(since, earlier.since() + 1);
            replaced.add(earlier.owner());
            replaced.addAll(earlier.replaced());
            heads.addAll(earlier.heads());
        }
        replaced.removeIf(other -> other.equals(run) || other.equals(Ownership.NOBODY));
        known.put(
                field,
                new Lineage(
                        run,
                        since,
                        replaced.stream().distinct().limit(MOST_REPLACED).toList(),
                        heads.stream().distinct().toList()));
    }

    /** Whether an entry of another run is from before this run replaced that one, or from while it did. */
    boolean isOutdated(CatalogEntry listed, Map<String, Lineage> recorded) {
        String field = Keys.field(listed.id());
        Lineage own = known.get(field);
        Lineage other = recorded.get(field);
        return own != null
                && (other == null || other.since() <= own.since())
                && (listed.run().equals(Ownership.NOBODY)
                        ? !own.replaced().isEmpty()
                        : own.replaced().contains(listed.run()));
    }

    /** How the keys start that an aggregation had under other prefixes. */
    Stream<String> formerHeads(CatalogEntry entry) {
        return Stream.ofNullable(known.get(Keys.field(entry.id())))
                .flatMap(own -> own.heads().stream())
                .filter(head -> !entry.heads().contains(head));
    }

    /** The run of an entry. After a replacement that was cut short, only the lineage tells which it may be. */
    static Stream<String> owners(CatalogEntry listed, @Nullable Lineage lineage) {
        return lineage != null && listed.run().equals(Ownership.NOBODY)
                ? Stream.concat(Stream.of(lineage.owner()), lineage.replaced().stream())
                : Stream.of(listed.run());
    }
}
