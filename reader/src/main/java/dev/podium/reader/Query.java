package dev.podium.reader;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.podium.core.Json;
import dev.podium.core.Text;
import dev.podium.core.declaration.Fields;
import dev.podium.core.layout.CatalogEntry;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletionStage;

/** One run of a multi-hop query. All steps are checked before the first is read, and then they go one at a time. */
final class Query {
    private static final int MAX_STEPS = 8;

    /** What a row takes of the heap, roughly, while it is read and then written out. */
    private static final int ROW_BYTES = 600;

    private final Redis redis;
    private final Catalog catalog;
    private final ReadMemory memory;
    private final List<Step> steps;
    private final Map<String, List<Map<String, Object>>> results = new LinkedHashMap<>();
    private final Map<String, Period> periods = new LinkedHashMap<>();
    private long rowsRead;

    Query(Redis redis, Catalog catalog, ReadMemory memory, List<Step> steps) {
        this.redis = redis;
        this.catalog = catalog;
        this.memory = memory;
        this.steps = steps;
    }

    CompletionStage<QueryResult> run() {
        return memory.lend(this::run);
    }

    private CompletionStage<QueryResult> run(ReadMemory.Claim claim) {
        return completedFuture(steps.size())
                .thenAccept(size -> ReadLimits.checkRange("the number of steps", size, 1, MAX_STEPS))
                .thenCompose(few -> Futures.each(steps, step -> catalog.find(step.selection)))
                .thenCompose(listings -> {
                    check(listings);
                    CompletionStage<?> done = completedFuture(true);
                    for (int i = 0; i < steps.size(); i++) {
                        Step step = steps.get(i);
                        BatchRead batch = new BatchRead(redis, listings.get(i), step.selection);
                        Period period = listings.get(i).period();
                        if (period != null && step.included) {
                            periods.put(step.name, period);
                        }
                        done = done.thenCompose(earlier -> read(step, batch, claim));
                    }
                    Answer all = new CombinedAnswer(listings);
                    return done.thenCompose(last -> Futures.each(listings, catalog::confirm))
                            .thenCompose(stay -> stay.contains(false)
                                    // Redis has lost data since the listings were taken.
                                    ? catalog.fresh()
                                            .thenCompose(later -> new Query(redis, catalog, memory, steps).run(claim))
                                    : completedFuture(
                                            new QueryResult(included(), periods, all.asOf(), all.problems())));
                });
    }

    private void check(List<Listing> listings) {
        Map<String, Aggregator.Columns> earlier = new LinkedHashMap<>();
        for (int i = 0; i < steps.size(); i++) {
            Step step = steps.get(i);
            try {
                if (earlier.put(step.name, check(step, listings.get(i), earlier)) != null) {
                    throw new InvalidReadException("an earlier step has the same name");
                }
            } catch (InvalidReadException refused) {
                throw new InvalidReadException("step " + Text.quoted(step.name) + ": " + refused.getMessage());
            }
        }
    }

    private static Aggregator.Columns check(Step step, Listing listing, Map<String, Aggregator.Columns> earlier) {
        ReadLimits.checkLimit(step.limit);
        (step.entities instanceof Step.Unnamed ? step.selection : step.selection.withEntity("")).key(listing);
        if (step.entities instanceof Step.Reference reference) {
            Aggregator.Columns referred = earlier.get(reference.step());
            if (referred == null) {
                throw new InvalidReadException("it refers to " + Text.quoted(reference.step()) + ", but "
                        + ReadLimits.choices("earlier steps", earlier.keySet()));
            }
            referred.check(reference.column());
        }
        Aggregator.Columns columns = Aggregator.Columns.READ;
        for (Aggregator aggregator : step.aggregators) {
            columns = aggregator.check(columns);
        }
        return columns;
    }

    private CompletionStage<Void> read(Step step, BatchRead batch, ReadMemory.Claim claim) {
        Set<String> entities = entities(step, batch.listing().entry());
        long most = Math.min(BatchRead.MAX_ROWS, memory.mostForOne() / ROW_BYTES);
        return claim.raiseTo(Math.min(most, rowsRead + (long) entities.size() * step.limit) * ROW_BYTES)
                .thenCompose(admitted -> batch.top(entities, step.limit, rowsRead, most))
                .thenAcceptAsync(
                        pages -> {
                            List<Map<String, Object>> rows = rows(batch, pages);
                            rowsRead += rows.size();
                            for (Aggregator aggregator : step.aggregators) {
                                rows = aggregator.apply(rows);
                            }
                            results.put(step.name, rows);
                        },
                        redis.workers());
    }

    private Set<String> entities(Step step, CatalogEntry entry) {
        Set<String> entities = new LinkedHashSet<>();
        if (entry.global()) {
            entities.add(Fields.GLOBAL);
        } else if (step.entities instanceof Step.Given given) {
            entities.addAll(given.values());
        } else if (step.entities instanceof Step.Reference reference) {
            requireNonNull(results.get(reference.step()))
                    .forEach(row -> entities.add(String.valueOf(row.get(reference.column()))));
        }
        return entities;
    }

    private static List<Map<String, Object>> rows(BatchRead batch, Map<String, Page> pages) {
        List<Map<String, Object>> rows = new ArrayList<>();
        int brace = batch.listing().entry().prefix().length() + ":{".length();
        pages.forEach((entity, page) -> {
            String key = batch.key(entity);
            String source = key.substring(brace, key.length() - 1);
            for (Row ranked : page.rows()) {
                Map<String, Object> row = new LinkedHashMap<>(16);
                row.put("source", source);
                row.put("entity", entity);
                row.put("target", ranked.value());
                row.put("metric", ranked.decimalMetric());
                row.put("additionalProperties", ranked.properties().isEmpty() ? "{}" : Json.write(ranked.properties()));
                row.put("place", ranked.place());
                Optional.ofNullable(ranked.decimalTieBreak()).ifPresent(second -> row.put("tieBreak", second));
                rows.add(row);
            }
        });
        return rows;
    }

    private Map<String, List<Map<String, Object>>> included() {
        steps.stream().filter(step -> !step.included).forEach(step -> results.remove(step.name));
        return results;
    }
}
