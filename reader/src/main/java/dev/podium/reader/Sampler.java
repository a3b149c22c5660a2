package dev.podium.reader;

import dev.podium.core.declaration.Fields;
import dev.podium.core.layout.CatalogEntry;
import dev.podium.core.layout.Keys;
import io.lettuce.core.KeyScanCursor;
import io.lettuce.core.ScanArgs;
import io.lettuce.core.cluster.api.async.RedisClusterAsyncCommands;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.CompletionStage;
import org.jspecify.annotations.Nullable;

/** Finds some of an aggregation's sorted sets with a bounded {@code SCAN}, which Lettuce leads across a Cluster. */
final class Sampler {
    private static final int KEYS_A_ROUND = 1000;
    private static final int ROUNDS = 200;

    private final RedisClusterAsyncCommands<String, String> commands;
    private final Listing listing;
    private final CatalogEntry entry;
    private final int limit;
    private final Set<String> keys = new TreeSet<>();

    private Sampler(RedisClusterAsyncCommands<String, String> commands, Listing listing, int limit) {
        this.listing = listing;
        this.commands = commands;
        this.entry = listing.entry();
        this.limit = limit;
    }

    static CompletionStage<List<Sample>> find(Redis redis, Catalog catalog, KeySelection selection, int limit) {
        return catalog.find(selection.id()).thenCompose(listing -> {
            ReadLimits.checkLimit(limit);
            String entity = listing.entry().global() ? Fields.GLOBAL : selection.entity();
            if (entity != null) {
                ReadLimits.checkValue("entity", entity);
            }
            return redis.call(commands -> new Sampler(
                            commands, selection.period() == null ? listing : listing.in(selection.period()), limit)
                    .find(entity));
        });
    }

    private CompletionStage<List<Sample>> find(@Nullable String entity) {
        Period period = listing.period();
        if (entity != null && splits().isEmpty() && (entry.periods() == null || period != null)) {
            keys.add(entry.key(entity, period == null ? List.of() : List.of(period.name())));
            return measure();
        }
        String start = entry.head() + (entity == null ? "" : Keys.escape(entity) + "|");
        // The closing brace leaves out the hashes.
        ScanArgs match = ScanArgs.Builder.matches(start.replaceAll("[\\\\*?\\[\\]]", "\\\\$0") + "*}")
                .limit(KEYS_A_ROUND);
        return commands.scan(match).thenCompose(first -> scan(first, match, 1));
    }

    private CompletionStage<List<Sample>> scan(KeyScanCursor<String> found, ScanArgs match, int round) {
        found.getKeys().stream().filter(this::isReadable).forEach(keys::add);
        return found.isFinished() || keys.size() >= limit || round == ROUNDS
                ? measure()
                : commands.scan(found, match).thenCompose(next -> scan(next, match, round + 1));
    }

    private CompletionStage<List<Sample>> measure() {
        return Futures.each(
                        keys,
                        key -> new RankedSet(commands, listing, key).size().thenApply(size -> sample(key, size)))
                .thenApply(samples -> samples.stream()
                        .filter(sample -> sample.size() > 0)
                        .sorted(Comparator.comparingLong(Sample::size).reversed())
                        .limit(limit)
                        .toList());
    }

    private Sample sample(String key, long size) {
        List<String> parts = parts(key);
        Map<String, String> values = new LinkedHashMap<>();
        for (int i = 1; i <= splits().size(); i++) {
            values.put(splits().get(i - 1), parts.get(i));
        }
        return new Sample(
                entry.global() ? null : parts.get(0),
                Collections.unmodifiableMap(values),
                size,
                entry.periods() == null ? null : parts.get(parts.size() - 1));
    }

    /** False for a key that someone else has made, and that no entity and split values lead to. */
    private boolean isReadable(String key) {
        try {
            List<String> parts = parts(key);
            Period period = listing.period();
            return parts.size() == splits().size() + (entry.periods() == null ? 1 : 2)
                    && (period == null || period.name().equals(parts.get(parts.size() - 1)));
        } catch (IllegalArgumentException strayBackslash) {
            return false;
        }
    }

    private List<String> parts(String key) {
        return Keys.split(key.substring(entry.head().length(), key.length() - 1));
    }

    private List<String> splits() {
        return entry.rollup() == null ? entry.splits() : List.of();
    }
}
