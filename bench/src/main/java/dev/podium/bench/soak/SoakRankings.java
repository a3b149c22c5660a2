package dev.podium.bench.soak;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.groupingBy;

import dev.podium.core.declaration.Declarations;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** What the soak declares, and the same worked out with none of Podium's code. */
final class SoakRankings {
    static final String TOPIC = "shop.sales";
    static final String MEMBERS = "shop.members";
    static final int WINDOW_SECONDS = 20;
    static final Declarations DECLARATIONS = Declarations.parse("soak.yaml", """
        tables:
          - {database: shop, table: members, schema: {type: MULTI_EDGE, id: {field: user}}, groups: [
              {aggregations: {topk: [{topk: tier, entity: user, dimension: tier}]}}]}
          - database: shop
            table: sales
            lookups: {member: {table: members, by: user}}
            schema: {type: MULTI_EDGE, retention: 25s}
            groups:
              - {type: SUM, valueField: price, fields: [%1$s], aggregations: {topk: [
              {topk: spent, entity: user, dimension: item, %2$s, additionalProperties: [brand], notify: 2},
                  {topk: tiers, entity: member.tier, dimension: item, %2$s},
                      {topk: rounds, entity: __GLOBAL__, dimension: item, periods: {retention: 19s, closeAfter: 15s}, notify: 3},
                  {topk: fading, entity: __GLOBAL__, dimension: item, %2$s, halfLife: 1m, shards: 4}]}}
              - {type: SUM, valueField: price, fields: [%1$s, {name: brand}], aggregations: {rollup: [
              {rollup: takings, entity: item, retention: 19s, close: {every: second, after: 15s}}]}}
              - {unnest: tags, fields: [%1$s], aggregations: {topk: [
                      {topk: together, entity: tags, dimension: other.tags, %2$s}]}}
              - {fields: [%1$s], aggregations: {topk: [
                  {topk: most, entity: __GLOBAL__, dimension: user, %2$s, keep: 10, shards: 1}]}}
              - {type: MAX, valueField: price, fields: [%1$s], aggregations: {topk: [
                  {topk: dearest, entity: brand, dimension: item, %2$s}]}}
              - {type: AVG, valueField: price, fields: [%1$s], aggregations: {topk: [
                  {topk: usual, entity: brand, dimension: item, %2$s}]}}
              - {type: DISTINCT, valueField: user, fields: [%1$s], aggregations: {topk: [
                  {topk: buyers, entity: brand, dimension: item, %2$s}]}}
        """.formatted(
            "{name: at, bucket: {name: second, format: 'yyyy-MM-dd HH:mm:ss'}}", "ranges: 'second:bt:now-19s,now'"));
    static final List<String> HEADS = List.of("topk.rank:{shop|sales|", "podium:rollup:{shop|");

    private static final String GLOBAL = "__GLOBAL__";

    private SoakRankings() {}

    /** A member of a sorted set, or a field of the hash beside it. */
    record Place(String key, String member) {
        Place inHash() {
            return new Place(key + ":props", member);
        }
    }

    /** Null stands for nothing there. */
    static boolean matches(Place place, @Nullable String stored, @Nullable String wanted) {
        if (stored != null && wanted != null && place.key.contains("|fading|")) {
            return Math.abs(Double.parseDouble(stored) - Double.parseDouble(wanted)) < 1e-6;
        }
        return Objects.equals(stored, wanted);
    }

    /** The rows during one second. */
    static Map<Place, String> recount(EndlessSales all, long second) {
        List<Sale> kept = all.live().stream()
                .filter(sale -> sale.second() > second - WINDOW_SECONDS)
                .toList();
        List<Sale> sales = kept.stream().filter(sale -> sale.second() <= second).toList();
        Map<Place, String> rows = new HashMap<>();
        Map<Place, List<Sale>> spent = by(sales, "spent", Sale::user, Sale::item);
        add(rows, spent, own -> prices(own).sum());
        spent.forEach((place, own) ->
                rows.put(place.inHash(), "{\"brand\":\"" + own.get(0).brand() + "\"}"));
        add(
                rows,
                by(
                        sales.stream()
                                .filter(sale -> all.tier(sale.user()) != null)
                                .toList(),
                        "tiers",
                        sale -> requireNonNull(all.tier(sale.user())),
                        Sale::item),
                own -> prices(own).sum());
        add(
                rows,
                by(kept, "rounds", sale -> GLOBAL + "|" + Instant.ofEpochSecond(sale.second()), Sale::item),
                own -> prices(own).sum());
        add(rows, by(sales, "together", Sale::item, Sale::brand), List::size);
        add(rows, by(sales, "together", Sale::brand, Sale::item), List::size);
        add(rows, by(sales, "fading", sale -> GLOBAL, Sale::item), own -> faded(own, second));
        add(
                rows,
                by(sales, "dearest", Sale::brand, Sale::item),
                own -> prices(own).max().orElseThrow());
        add(
                rows,
                by(sales, "usual", Sale::brand, Sale::item),
                own -> prices(own).average().orElseThrow());
        add(rows, by(sales, "buyers", Sale::brand, Sale::item), own ->
                (double) own.stream().map(Sale::user).distinct().count());
        by(sales, "most", sale -> GLOBAL, Sale::user).entrySet().stream()
                .sorted(Comparator.comparing((Map.Entry<Place, List<Sale>> row) ->
                                row.getValue().size())
                        .thenComparing(row -> row.getKey().member)
                        .reversed())
                .limit(10)
                .forEach(row ->
                        rows.put(row.getKey(), Double.toString(row.getValue().size())));
        kept.stream()
                .collect(groupingBy(sale -> new Place(
                        "podium:rollup:{shop|sales|takings|" + sale.item() + "}",
                        sale.second() + "|brand|" + sale.brand())))
                .forEach((cell, own) -> {
                    rows.put(cell, Double.toString((double) own.get(0).second()));
                    rows.put(cell.inHash(), prices(own).sum() + " " + own.size());
                });
        return rows;
    }

    private static Map<Place, List<Sale>> by(
            List<Sale> sales, String ranking, Function<Sale, String> entity, Function<Sale, String> dimension) {
        return sales.stream()
                .collect(groupingBy(sale -> new Place(
                        "topk.rank:{shop|sales|" + ranking + "|" + entity.apply(sale) + "}", dimension.apply(sale))));
    }

    private static void add(
            Map<Place, String> rows, Map<Place, List<Sale>> sales, ToDoubleFunction<List<Sale>> metric) {
        sales.forEach((place, own) -> rows.put(place, Double.toString(metric.applyAsDouble(own))));
    }

    private static IntStream prices(List<Sale> sales) {
        return sales.stream().mapToInt(Sale::price);
    }

    private static double faded(List<Sale> sales, long second) {
        double sum = sales.stream()
                .mapToDouble(sale -> sale.price() * Math.pow(2, (sale.second() - second) / 60.0))
                .sum();
        return second / 60.0 + Math.log(sum) / Math.log(2);
    }
}
