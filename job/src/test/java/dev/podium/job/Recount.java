package dev.podium.job;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toMap;

import dev.podium.core.Json;
import dev.podium.core.declaration.Aggregation;
import dev.podium.core.declaration.Amount;
import dev.podium.core.declaration.Declarations;
import dev.podium.core.declaration.Lookup;
import dev.podium.core.declaration.Periods;
import dev.podium.core.declaration.Ranges;
import dev.podium.core.declaration.RankingDeclaration;
import dev.podium.core.declaration.RollupDeclaration;
import dev.podium.core.declaration.Table;
import dev.podium.core.layout.CatalogEntry;
import dev.podium.core.layout.Cell;
import dev.podium.core.layout.Keys;
import dev.podium.core.window.Closing;
import dev.podium.core.window.Window;
import dev.podium.job.codec.Bytes;
import dev.podium.job.codec.Encoder;
import dev.podium.job.shuffle.RowAddress;
import java.math.BigDecimal;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What Redis should hold, worked out from all events the slow and obvious way. */
final class Recount {
    private Recount() {}

    static long latestTime(List<PurchaseEvent> events) {
        return events.stream().mapToLong(PurchaseEvent::time).max().orElse(Long.MIN_VALUE);
    }

    static View of(Declarations declarations, List<PurchaseEvent> events, long now) {
        return of(declarations, events, now, Map.of());
    }

    /** Without one erased value of each of some fields. */
    static View of(Declarations declarations, List<PurchaseEvent> events, long now, Map<String, String> erased) {
        return of(declarations, events, now, erased, Set.of());
    }

    /** Also without the rows of some hidden values, each a field and a value. */
    static View of(
            Declarations declarations,
            List<PurchaseEvent> events,
            long now,
            Map<String, String> erased,
            Set<List<String>> hidden) {
        Table table = declarations.tables().get(0);
        View view = new View();
        for (Aggregation aggregation : declarations.aggregations()) {
            CatalogEntry entry = CatalogEntry.of(declarations, aggregation, "", "", false, false, null);
            Function<List<PurchaseEvent>, Stream<Placed>> count = some -> declarations.feeds(aggregation.id()).stream()
                    .flatMap(feed -> parts(
                                    feed.aggregation(), edges(table, feed.aggregation(), some, erased), now, hidden)
                            .map(part -> new Placed(row(entry, feed.aggregation(), part.edge()), part)));
            List<Placed> closed = asClosed(aggregation.closing(), events, count);
            Map<String, Map<String, List<Metrics.Part>>> sets = closed.stream()
                    .collect(groupingBy(
                            placed -> placed.row.get(0),
                            groupingBy(
                                    placed -> placed.row.get(1),
                                    Collectors.mapping(Placed::part, Collectors.toList()))));
            sets.forEach((key, rows) -> {
                if (aggregation instanceof RankingDeclaration ranking) {
                    showRanking(ranking, entry, key, rows, view);
                } else {
                    rows.forEach((cell, parts) -> showCell(key, cell, sum(parts.stream()), parts.size(), view));
                }
            });
            if (aggregation.cells() != null && aggregation.closing() != null) {
                showAdjustments(count.apply(events).toList(), closed, view);
            }
        }
        return view;
    }

    /** A row is a key and a member. */
    private record Placed(List<String> row, Metrics.Part part) {}

    /** Each stretch counts the events that had come as it closed. */
    private static List<Placed> asClosed(
            Closing closing, List<PurchaseEvent> events, Function<List<PurchaseEvent>, Stream<Placed>> count) {
        if (closing == null || events.stream().allMatch(event -> event.reached() == 0)) {
            return count.apply(events).toList();
        }
        Map<List<PurchaseEvent>, List<Placed>> counted = new HashMap<>();
        return events.stream()
                .filter(event -> event.time() != Long.MIN_VALUE)
                .map(event -> closing.closes(event.time()))
                .distinct()
                .flatMap(close -> counted
                        .computeIfAbsent(
                                events.stream()
                                        .filter(event -> event.reached() < close)
                                        .toList(),
                                come -> count.apply(come).toList())
                        .stream()
                        .filter(placed -> closing.closes(placed.part.time()) == close))
                .toList();
    }

    private static List<PurchaseEvent> edges(
            Table table, Aggregation group, List<PurchaseEvent> events, Map<String, String> erased) {
        List<PurchaseEvent> own =
                events.stream().filter(event -> !event.isProduct()).toList();
        Map<String, PurchaseEvent> products =
                liveEdges(events.stream().filter(PurchaseEvent::isProduct).toList()).stream()
                        .collect(toMap(product -> field(product, "product"), product -> product));
        Lookup lookup = table.lookup(group);
        boolean paired = !table.paired(group).isEmpty();
        List<String> names = group.nameFields();
        List<String> lookedUp = lookup == null ? List.of() : lookup.fields(group);
        return (table.schema().hasIdentity() ? liveEdges(own) : own)
                .stream()
                        .filter(edge -> (table.schema().hasIdentity() ? erased.keySet() : names)
                                .stream().noneMatch(name -> field(edge, name).equals(erased.get(name))))
                        .map(edge -> erased.keySet().stream()
                                .filter(name -> field(edge, name).equals(erased.get(name)))
                                .reduce(edge, (kept, name) -> kept.with(name, ""), (one, other) -> one))
                        .flatMap(edge -> paired ? pairs(edge) : elements(group, edge))
                        .map(edge -> lookup == null
                                        || !products.containsKey(
                                                field(edge, lookup.by().get(0)))
                                ? edge
                                : lookedUp.stream()
                                        .reduce(
                                                edge,
                                                (joined, name) -> joined.with(
                                                        name,
                                                        field(
                                                                products.get(field(
                                                                        edge,
                                                                        lookup.by()
                                                                                .get(0))),
                                                                lookup.column(name))),
                                                (one, other) -> one))
                        .toList();
    }

    private static Stream<PurchaseEvent> pairs(PurchaseEvent edge) {
        List<String> skus =
                edge.lines().stream().map(line -> line.get("sku")).distinct().toList();
        return skus.stream()
                .flatMap(one -> skus.stream()
                        .filter(other -> !other.equals(one))
                        .map(other -> edge.with("lines.sku", one).with("other.lines.sku", other)));
    }

    private static Stream<Metrics.Part> parts(
            Aggregation group, List<PurchaseEvent> edges, long now, Set<List<String>> hidden) {
        return edges.stream()
                .filter(edge -> counts(group, edge, now))
                .filter(edge -> !(group instanceof RankingDeclaration ranking
                        && hidden.contains(List.of(ranking.dimension(), field(edge, ranking.dimension())))))
                .map(edge -> new Metrics.Part(
                        edge, amount(group.group().amount(), edge).multiply(group.weight())));
    }

    private static void showAdjustments(List<Placed> present, List<Placed> closed, View view) {
        Map<List<String>, List<Metrics.Part>> now = present.stream()
                .collect(groupingBy(Placed::row, Collectors.mapping(Placed::part, Collectors.toList())));
        Map<List<String>, List<Metrics.Part>> then =
                closed.stream().collect(groupingBy(Placed::row, Collectors.mapping(Placed::part, Collectors.toList())));
        Stream.concat(now.keySet().stream(), then.keySet().stream()).distinct().forEach(row -> {
            List<Metrics.Part> added = now.getOrDefault(row, List.of());
            List<Metrics.Part> taken = then.getOrDefault(row, List.of());
            BigDecimal sum = sum(added.stream()).subtract(sum(taken.stream()));
            if (sum.signum() != 0 || added.size() != taken.size()) {
                showCell(row.get(0), row.get(1) + "|late", sum, added.size() - taken.size(), view);
            }
        });
    }

    private static BigDecimal sum(Stream<Metrics.Part> parts) {
        return parts.map(Metrics.Part::amount).reduce(BigDecimal.ZERO, BigDecimal::add);
    }

    private static List<PurchaseEvent> liveEdges(List<PurchaseEvent> events) {
        Map<String, PurchaseEvent> live = new HashMap<>();
        for (PurchaseEvent event : events.stream()
                .sorted(Comparator.comparingInt((PurchaseEvent event) -> Integer.parseInt(field(event, "version")))
                        .thenComparingLong(PurchaseEvent::reached))
                .toList()) {
            String id = field(event, event.isProduct() ? "product" : "id");
            switch (event.type()) {
                case "INSERT" -> live.put(id, event);
                case "DELETE" -> live.remove(id);
                default ->
                    event.fields()
                            .forEach(
                                    (name, value) -> live.computeIfPresent(id, (same, edge) -> edge.with(name, value)));
            }
        }
        return List.copyOf(live.values());
    }

    private static Stream<PurchaseEvent> elements(Aggregation aggregation, PurchaseEvent edge) {
        return aggregation.group().unnest() == null
                ? Stream.of(edge)
                : edge.lines().stream()
                        .map(line -> edge.with("lines.sku", line.get("sku")).with("lines.price", line.get("price")));
    }

    private static boolean counts(Aggregation aggregation, PurchaseEvent edge, long now) {
        Stream<String> names = aggregation.nameFields().stream()
                .filter(name -> !aggregation.splits().contains(name));
        if (Stream.concat(
                                names,
                                aggregation
                                        .group()
                                        .amount()
                                        .fields()
                                        .filter(field -> field.fallback() == null)
                                        .map(Amount.Field::name))
                        .anyMatch(name -> field(edge, name).isEmpty())
                || (aggregation.periods() != null && period(aggregation, edge) == null)) {
            return false;
        }
        if (aggregation instanceof RankingDeclaration ranking
                && !ranking.ranges().filters().stream()
                        .allMatch(filter -> holds(filter, field(edge, filter.field())))) {
            return false;
        }
        Window window = aggregation.window();
        return window == null
                || window.conditions().stream()
                        .allMatch(condition -> condition.bounds().stream()
                                .anyMatch(bound -> condition
                                        .comparison()
                                        .holds(Long.compare(
                                                window.buckets().start(edge.time()),
                                                bound.at(now, window.buckets())))));
    }

    private static List<String> row(CatalogEntry entry, Aggregation aggregation, PurchaseEvent edge) {
        List<String> splits = Stream.concat(
                        aggregation.splits().stream().map(split -> field(edge, split)),
                        Stream.ofNullable(period(aggregation, edge)))
                .toList();
        String entity = field(edge, aggregation.entity());
        return aggregation instanceof RollupDeclaration rollup
                ? List.of(
                        entry.key(entity, List.of()),
                        Cell.member(rollup.buckets().start(edge.time()), rollup.splits(), splits))
                : List.of(entry.key(entity, splits), field(edge, ((RankingDeclaration) aggregation).dimension()));
    }

    private static boolean holds(Ranges.Predicate filter, String value) {
        String operand = filter.operands().get(0).toString();
        return filter.comparison().isEquality()
                ? filter.comparison().holds(value.compareTo(operand))
                : filter.comparison().holds(new BigDecimal(value).compareTo(new BigDecimal(operand)));
    }

    private static String period(Aggregation aggregation, PurchaseEvent edge) {
        Periods periods = aggregation.periods();
        return periods == null
                ? null
                : periods.names().name(periods.names().buckets().start(edge.time()));
    }

    private static BigDecimal amount(Amount amount, PurchaseEvent edge) {
        if (amount instanceof Amount.Field field) {
            return field(edge, field.name()).isEmpty() ? field.fallback() : new BigDecimal(field(edge, field.name()));
        }
        if (amount instanceof Amount.Operation operation) {
            BigDecimal left = amount(operation.left(), edge);
            BigDecimal right = amount(operation.right(), edge);
            return operation.operator() == '*'
                    ? left.multiply(right)
                    : left.add(operation.operator() == '-' ? right.negate() : right);
        }
        return ((Amount.Constant) amount).value();
    }

    private static void showCell(String key, String cell, BigDecimal sum, int count, View view) {
        view.put(
                key,
                cell,
                (double) Cell.score(Cell.start(cell)),
                sum.stripTrailingZeros().toPlainString() + " " + count);
    }

    /** Under {@code keep} it has the first rows of each shard, and counts the others. */
    private static void showRanking(
            RankingDeclaration ranking,
            CatalogEntry entry,
            String key,
            Map<String, List<Metrics.Part>> rows,
            View view) {
        record Ranked(String value, String prefix, Double score) {}
        Comparator<Ranked> ascending = Comparator.comparing(Ranked::score)
                .thenComparing(row -> new Bytes((row.prefix + row.value).getBytes(UTF_8)));
        String tail = key.substring(entry.head().length(), key.length() - 1);
        String splits = tail.substring(Keys.escape(Keys.split(tail).get(0)).length());
        Map<Bytes, Integer> shownByShard = new HashMap<>();
        Map<Bytes, Ranked> lastByShard = new HashMap<>();
        rows.entrySet().stream()
                .map(row -> {
                    Metrics.Scored scored = Metrics.of(ranking, row.getValue());
                    return new Ranked(
                            row.getKey(),
                            entry.scoring().hasPrefixes() ? entry.scoring().prefix(scored.since()) : "",
                            scored.score());
                })
                .filter(row -> row.score != null)
                .sorted(entry.scoring().ascending() ? ascending : ascending.reversed())
                .forEachOrdered(row -> {
                    Bytes shard = RowAddress.of(new Encoder(), 0, ranking.shards(), "", splits, row.value)
                            .key();
                    int beyond = shownByShard.merge(shard, 1, Integer::sum)
                            - requireNonNullElse(entry.scoring().keep(), Integer.MAX_VALUE);
                    if (beyond <= 0) {
                        view.put(key, row.prefix, row.value, row.score, properties(ranking, rows.get(row.value)));
                        lastByShard.put(shard, row);
                    } else {
                        Ranked last = lastByShard.get(shard);
                        if (ranking.standings().halfLife() != null
                                && Math.abs(last.score - row.score) < View.FADING_ERROR) {
                            view.allow(new View.StandIn(
                                    key, last.value, row.value, row.score, properties(ranking, rows.get(row.value))));
                        }
                        view.put(Keys.BEYOND + key, Integer.toString(RowAddress.shardOf(shard)), (double) beyond, null);
                    }
                });
    }

    private static String properties(RankingDeclaration ranking, List<Metrics.Part> parts) {
        PurchaseEvent carried = Metrics.decisive(ranking, parts).edge();
        Map<String, String> properties = ranking.properties().stream()
                .filter(name -> !field(carried, name).isEmpty())
                .collect(Collectors.toMap(name -> name, name -> field(carried, name)));
        return ranking.properties().isEmpty() ? null : Json.write(properties);
    }

    private static String field(PurchaseEvent event, String name) {
        return event.fields().getOrDefault(name, "");
    }
}
