package dev.podium.reader;

import dev.podium.core.Text;
import dev.podium.core.declaration.AggregationId;
import dev.podium.core.layout.CatalogEntry;
import dev.podium.core.layout.Keys;
import dev.podium.core.layout.NewerFormatException;
import dev.podium.core.layout.Progress;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * One reading of the catalog and the progress. What cannot be read of them concerns only its own ranking or rollup.
 *
 * @param readable rankings first, and then by name
 * @param unreadable by an aggregation's field in the catalog, a sentence that says why
 */
record Listings(Map<AggregationId, Listing> readable, Map<String, String> unreadable) {
    /** Of an entry that several catalogs have, the first counts. */
    static Listings parse(List<Map<String, String>> catalogs, Map<String, String> progress, long readAt) {
        Map<String, String> catalog = new HashMap<>();
        catalogs.forEach(one -> one.forEach(catalog::putIfAbsent));
        Map<String, Progress> runs = new HashMap<>();
        List<Listing> listings = new ArrayList<>();
        Map<String, String> unreadable = new TreeMap<>();
        catalog.forEach((field, json) -> {
            try {
                CatalogEntry entry = CatalogEntry.parse(json);
                String report = progress.get(entry.run());
                listings.add(Listing.of(
                        entry, report == null ? null : runs.computeIfAbsent(report, Progress::parse), readAt));
            } catch (NewerFormatException | IllegalArgumentException foreign) {
                unreadable.put(field, Text.printable(field + " cannot be read: " + foreign.getMessage()));
            }
        });
        listings.sort(Comparator.comparing((Listing one) -> one.entry().id().kind())
                .thenComparing(one -> one.entry().id().toString()));
        Map<AggregationId, Listing> readable = new LinkedHashMap<>();
        listings.forEach(one -> readable.put(one.entry().id(), one));
        return new Listings(readable, unreadable);
    }

    /** The progress of each run that has one. */
    Map<String, Progress> runs() {
        Map<String, Progress> runs = new HashMap<>();
        for (Listing listing : readable.values()) {
            Progress progress = listing.progress();
            if (progress != null) {
                runs.put(listing.entry().run(), progress);
            }
        }
        return runs;
    }

    Listings with(Map<String, Progress> runs, long readAt) {
        Map<AggregationId, Listing> others = new LinkedHashMap<>();
        readable.forEach((id, listing) -> others.put(
                id, Listing.of(listing.entry(), runs.get(listing.entry().run()), readAt)));
        return new Listings(others, unreadable);
    }

    /** The server's name is for a message. */
    Listing require(AggregationId id, String server) {
        Listing listing = readable.get(id);
        if (listing != null) {
            return listing;
        }
        String reason = unreadable.get(Keys.field(id));
        if (reason != null) {
            throw new UnavailableException(reason, null);
        }
        if (readable.isEmpty() && unreadable.isEmpty()) {
            throw new UnavailableException(
                    server + " holds no declarations: no job has written to it yet, or a resync is under way", null);
        }
        List<String> choices = readable.keySet().stream()
                .filter(other -> other.kind() == id.kind())
                .map(other -> other.database() + "." + other.table() + "." + other.name())
                .toList();
        throw new InvalidReadException(
                id + " is not declared; " + ReadLimits.choices(id.kind().word() + "s", choices));
    }
}
