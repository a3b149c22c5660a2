package dev.podium.reader;

import static java.util.concurrent.CompletableFuture.completedFuture;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;

/** Reads the top of one ranking for many entities, with all commands pipelined. */
record BatchRead(Redis redis, Listing listing, KeySelection selection) {
    static final int MAX_ENTITIES = 10_000;
    static final int MAX_ROWS = 1_000_000;

    /** Refuses, before it fetches any, to read rows that with the {@code earlier} ones would be more than {@code most}. */
    CompletableFuture<Map<String, Page>> top(Set<String> entities, int limit, long earlier, long most) {
        ReadLimits.checkLimit(limit);
        if (entities.size() > MAX_ENTITIES) {
            throw new InvalidReadException(selection.id() + " is asked for " + ReadLimits.count(entities.size())
                    + " entities; the limit is " + ReadLimits.count(MAX_ENTITIES) + " at once");
        }
        List<String> keys = entities.stream().map(this::key).toList();
        return redis.call(commands -> {
            List<RankedSet> sets = keys.stream()
                    .map(key -> new RankedSet(commands, listing, key))
                    .toList();
            return checkRows(sets, limit, earlier, most)
                    .thenCompose(fits -> Futures.each(sets, set -> set.top(limit)))
                    .thenApply(pages -> {
                        Map<String, Page> byEntity = new LinkedHashMap<>();
                        entities.forEach(entity -> byEntity.put(entity, pages.get(byEntity.size())));
                        return byEntity;
                    });
        });
    }

    String key(String entity) {
        return selection.withEntity(entity).key(listing);
    }

    private static CompletableFuture<?> checkRows(List<RankedSet> sets, int limit, long earlier, long most) {
        long allowedRows = most - earlier;
        if ((long) sets.size() * limit <= allowedRows) {
            return completedFuture(true);
        }
        return Futures.each(sets, RankedSet::readable).thenAccept(sizes -> {
            if (sizes.stream().mapToLong(size -> Math.min(size, limit)).sum() > allowedRows) {
                throw new InvalidReadException("the read would go past the limit of " + ReadLimits.count(most)
                        + (most < MAX_ROWS ? " rows that the heap has room for" : " rows")
                        + "; ask for fewer entities, or fewer rows of each");
            }
        });
    }
}
