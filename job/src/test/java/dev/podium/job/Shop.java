package dev.podium.job;

import dev.podium.core.declaration.Declarations;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Declarations of the table shop.purchases, and awkward traffic for them. */
final class Shop {
    static final String TOPIC = "shop.purchases";
    static final String PRODUCTS = "shop.products";
    static final long START = PurchaseEvent.millis("2026-03-15");
    static final long DAY = Duration.ofDays(1).toMillis();

    private static final List<String> ODD_NAMES =
            List.of("a|b", "c\\", "{d}", "}:props", "Zoë", "사과", " e ", "007", "*");
    private static final List<String> PRICES =
            List.of("0.1", "0.2", "-0.3", "19.99", "3", "0", "", "99999999999999999999.5");

    private Shop() {}

    /** One group that counts by UTC day, with the given rankings in YAML's flow style. */
    static Declarations daily(String schema, String... rankings) {
        return bucketed(TOPIC, "yyyy-MM-dd", schema, rankings);
    }

    static Declarations bucketed(String topic, String format, String schema, String... rankings) {
        return Declarations.parse("shop.yaml", """
            tables:
            - database: shop
              table: purchases
              topic: %s
              schema: {%s}
              groups:
              - fields: [{name: at, bucket: {name: day, format: '%s'}}]
                aggregations: {topk: [%s]}
            """.formatted(topic, schema, format, String.join(", ", rankings)));
    }

    /** Every shape of ranking and rollup, in a zone whose summer time starts two weeks after {@link #START}. */
    static Declarations everything(String topic, String schemaType) {
        return Declarations.parse("shop.yaml", """
            tables:
            - database: shop
              table: purchases
              topic: %s
              schema: {type: %s}
              groups:
              - type: SUM
                valueField: price
                fields:
                - name: category
                - {name: at, bucket: {name: day, format: yyyy-MM-dd, timezone: Europe/Berlin}}
                aggregations:
                  topk:
                  - {topk: week, ranges: "day:bt:now-6d,now", additionalProperties: [brand]}
                  - {topk: before, entity: __GLOBAL__, dimension: category, ranges: "day:bt:now-9d,now-3d;price:gt:0", shards: 3}
                  - {topk: gaps, entity: target, dimension: source, ranges: "day:in:now,now-2d,now-1w", additionalProperties: [brand]}
                  rollup:
                  - {rollup: spent, retention: 10d}
              - fields: [{name: at, bucket: {name: hour, format: yyyy-MM-dd HH, timezone: Asia/Kolkata}}]
                aggregations:
                  topk:
                  - {topk: trending, entity: __GLOBAL__, ranges: "hour:bt:now-47h,now"}
                  - {topk: ever, rank: other.prefix, additionalProperties: [brand]}
                  rollup:
                  - {rollup: all, entity: __GLOBAL__}
            """.formatted(topic, schemaType));
    }

    /** Every metric, with each way to order, pick and keep rows. The names of those that fade start with "fading". */
    static Declarations metrics(String topic, String schemaType) {
        return Declarations.parse("shop.yaml", """
            tables:
              - database: shop
                table: purchases
                topic: %1$s
                schema: {type: %2$s}
                groups:
                  - {type: MAX, valueField: price, fields: [%3$s], aggregations: {topk: [
                      {topk: best, entity: __GLOBAL__, shards: 2, ranges: "%4$s", ties: EARLIEST, keep: 3, additionalProperties: [brand]},
                      {topk: best_before, entity: __GLOBAL__, dimension: source, ranges: "day:bt:now-9d,now-3d", additionalProperties: [brand]},
                      {topk: best_ever, additionalProperties: [brand]}]}}
                  - {type: MIN, valueField: price, fields: [%3$s], aggregations: {topk: [
                      {topk: least, ranges: "day:bt:now-9d,now;day:notin:now-2d,now-3d", order: ASC, ties: EARLIEST, additionalProperties: [brand]}]}}
                  - {type: LAST, valueField: price, fields: [%3$s], aggregations: {topk: [
                      {topk: latest, ranges: "%4$s", order: ASC, keep: 2, additionalProperties: [brand]},
                      {topk: latest_gaps, ranges: "day:in:now,now-2d,now-1w", ties: EARLIEST}]}}
                  - {type: AVG, valueField: price, fields: [%3$s, {name: category}], aggregations: {topk: [
                      {topk: rated, entity: __GLOBAL__, shards: 1, ranges: "%4$s;brand:ne:x", minCount: 2, keep: 2}]}}
                  - {type: DISTINCT, valueField: source, fields: [%3$s], aggregations: {topk: [
                      {topk: buyers, entity: __GLOBAL__, ranges: "day:bt:now-9d,now-1d", ties: EARLIEST},
                      {topk: buyers_ever, entity: __GLOBAL__, minCount: 3}]}}
                  - {type: SUM, valueField: price, fields: [%3$s], aggregations: {topk: [
                      {topk: fading, ranges: "%4$s", halfLife: 7h, weight: 0.5, keep: 4},
                      {topk: golf, ranges: "day:bt:now-9d,now-3d", order: ASC, ties: EARLIEST, keep: 3, additionalProperties: [brand]},
                      {topk: points_gaps, ranges: "day:in:now,now-2d,now-1w", zero: show, ties: EARLIEST},
                      {topk: points_ever, order: ASC, zero: hide, ties: EARLIEST},
                      {into: mixed, entity: target, dimension: brand, weight: -1.5, ranges: "category:eq:fruit"}]}}
                  - {fields: [%3$s], aggregations: {topk: [
                      {into: fading, weight: 3},
                      {into: golf, weight: 0, ranges: "brand:eq:z"},
                      {topk: mixed, ranges: "%4$s", keep: 1, ties: EARLIEST}]}}
            """.formatted(
                        topic,
                        schemaType,
                        "{name: at, bucket: {name: day, format: yyyy-MM-dd, timezone: Europe/Berlin}}",
                        "day:bt:now-6d,now"));
    }

    /** Periods and closing with each kind of metric, and second numbers for ties. */
    static Declarations periods(String topic, String schemaType) {
        return Declarations.parse(
                "shop.yaml",
                """
                tables:
                  - database: shop
                    table: purchases
                    topic: %1$s
                    schema: {type: %2$s}
                    groups:
                      - {type: SUM, valueField: "(price + 1) * 2 - coalesce(toll, 0.5)", fields: [{name: category}, %3$s], aggregations: {
                          topk: [{topk: weekly, periods: {retention: 10d, closeAfter: 1d}, ties: {by: toll, order: ASC}, keep: 2, additionalProperties: [brand]},
                                 {topk: open, entity: __GLOBAL__, shards: 2, periods: {}, ties: EARLIEST}],
                          rollup: [{rollup: bill, close: {every: week, after: 2d}}]}}
                      - {fields: [{name: category}, %3$s], aggregations: {topk: [{into: weekly, weight: 3}]}}
                      - {type: MAX, valueField: price, fields: [%4$s], aggregations: {topk: [
                          {topk: seasonal, entity: __GLOBAL__, shards: 1, periods: {retention: 12d, closeAfter: 0s}, ties: {by: toll}, additionalProperties: [brand]}]}}
                      - {type: LAST, valueField: price, fields: [%5$s], aggregations: {topk: [
                          {topk: daily, periods: {retention: 3d, closeAfter: 6h}, ties: {by: toll}, order: ASC},
                          {topk: sliding, ranges: "day:bt:now-6d,now", ties: {by: toll, order: ASC}}]}}
                      - {type: DISTINCT, valueField: source, fields: [%5$s], aggregations: {topk: [
                          {topk: visitors, entity: __GLOBAL__, periods: {retention: 20d, closeAfter: 2d}}]}}
                      - {type: SUM, valueField: price, fields: [%5$s], aggregations: {
                          topk: [{topk: careful, ranges: "day:bt:now-9d,now-1d", ties: {by: toll}}],
                          rollup: [{rollup: usage, entity: __GLOBAL__, retention: 15d, close: {every: day, after: 1h}}]}}
                """.formatted(
                                topic,
                                schemaType,
                                "{name: at, bucket: {name: week, format: YYYY-ww, timezone: Europe/Berlin, startsAt: 'TUESDAY 17:00'}}",
                                "{name: at, bucket: {seasons: [{name: 'a|b', from: '2026-03-10T00:00', to: '2026-03-24T12:00'}, {name: bloom, from: '2026-03-27T00:00', to: '2026-04-09T00:00'}]}}",
                                "{name: at, bucket: {name: day, format: yyyy-MM-dd, timezone: Europe/Berlin, startsAt: '02:30'}}"));
    }

    /** A lookup in every place that a field can have, with every metric, and pairs. */
    static Declarations lookups(String topic, String products, String schemaType) {
        return Declarations.parse("shop.yaml", """
                tables:
                  - database: shop
                    table: purchases
                    topic: %1$s
                    schema: {type: %3$s}
                    lookups: {item: {table: products, by: target}, line: {table: shop.products, by: lines.sku}}
                    groups:
                      - {type: SUM, valueField: price, fields: [{name: item.aisle}, %4$s], aggregations: {
                          topk: [{topk: best, entity: __GLOBAL__, shards: 2, ranges: "%5$s", keep: 2, ties: {by: toll}, additionalProperties: [item.maker]},
                                 {topk: golf, ranges: "day:bt:now-9d,now-3d", order: ASC, ties: EARLIEST},
                                 {topk: fading, ranges: "%5$s", halfLife: 31h},
                                 {topk: daily, periods: {retention: 12d, closeAfter: 1d}}],
                          rollup: [{rollup: bill, close: {every: week, after: 1d}}]}}
                      - {fields: [{name: item.aisle}, %4$s], aggregations: {topk: [{into: daily, weight: 2}]}}
                      - {type: MAX, valueField: price, fields: [%4$s], aggregations: {topk: [
                          {topk: dearest, entity: __GLOBAL__, dimension: item.aisle, ranges: "%5$s;item.maker:ne:x", additionalProperties: [brand]},
                          {topk: dearest_ever, entity: item.maker, dimension: source, ties: EARLIEST}]}}
                      - {type: LAST, valueField: price, fields: [%4$s], aggregations: {topk: [{topk: latest, dimension: item.aisle, additionalProperties: [brand]}]}}
                      - {type: AVG, valueField: price, aggregations: {topk: [{topk: usual, dimension: item.aisle}]}}
                      - {type: DISTINCT, valueField: source, fields: [%4$s], aggregations: {topk: [
                          {topk: visitors, entity: __GLOBAL__, dimension: item.aisle, ranges: "day:in:now,now-2d,now-1w"}]}}
                      - {unnest: lines, fields: [%4$s], aggregations: {topk: [
                          {topk: together, entity: lines.sku, dimension: other.lines.sku, ranges: "%5$s"},
                          {topk: lines, dimension: line.aisle, ranges: "%5$s"}]}}
                  - {database: shop, table: products, topic: %2$s, schema: {type: MULTI_EDGE, id: {field: product}}}
                """.formatted(
                        topic,
                        products,
                        schemaType,
                        "{name: at, bucket: {name: day, format: yyyy-MM-dd}}",
                        "day:bt:now-6d,now"));
    }

    /** Puts changes of products among the events: they come late, change, go and come back. */
    static List<PurchaseEvent> withProducts(Random random, List<PurchaseEvent> events) {
        List<PurchaseEvent> all = new ArrayList<>();
        for (PurchaseEvent event : events) {
            all.add(event);
            if (random.nextInt(3) == 0) {
                all.add(new PurchaseEvent(random.nextInt(6) == 0 ? "DELETE" : "INSERT", Map.of())
                        .with("product", random.nextInt(4) == 0 ? name(random, "s", 5) : name(random, "i", 12))
                        .with("version", all.size())
                        .with("aisle", pick(random, List.of("a", "b|c", "d", "")))
                        .with("maker", pick(random, List.of("x", "y\"", "z", ""))));
            }
        }
        return all;
    }

    /** Gives most insertions a second number, which a redelivery has too. */
    static PurchaseEvent withToll(PurchaseEvent event) {
        int toll = Math.floorMod(
                Objects.hash(event.fields().get("id"), event.fields().get("version")), 5);
        return event.type().equals("INSERT") ? event.with("toll", toll == 4 ? "" : toll - 1) : event;
    }

    /** Has them reach Kafka evenly over the thirty days, on three partitions whatever their edge, and gives most a toll. */
    static List<PurchaseEvent> arriving(Random random, List<PurchaseEvent> events) {
        List<PurchaseEvent> stamped = new ArrayList<>();
        for (PurchaseEvent event : events) {
            stamped.add(withToll(event)
                    .with("reached", START + 30 * DAY * stamped.size() / events.size())
                    .with("partition", random.nextInt(3)));
        }
        return stamped;
    }

    static String key(String ranking, String entity) {
        return "topk.rank:{shop|purchases|" + ranking + "|" + entity + "}";
    }

    /** Thirty days of purchases, roughly in order, some late and some early. No two times are equal. */
    static List<PurchaseEvent> purchases(Random random, int count) {
        List<PurchaseEvent> purchases = new ArrayList<>();
        for (int id = 0; id < count; id++) {
            long off = random.nextInt(8) == 0 ? random.nextLong(-12 * DAY, DAY / 4) : 0;
            long time = (START + 30 * DAY * id / count + off) / 100_000 * 100_000 + id;
            purchases.add(PurchaseEvent.of(name(random, "u", 4), name(random, "i", 12), time)
                    .edge(id, 10)
                    .with("price", pick(random, PRICES))
                    .with("category", pick(random, List.of("fruit", "1|veg", "")))
                    .with("brand", pick(random, List.of("x", "y\"", "z", ""))));
        }
        return purchases;
    }

    /** The same purchases, some of them redelivered, edited, cancelled or restored, each edge's events in any order. */
    static List<PurchaseEvent> withChanges(Random random, List<PurchaseEvent> purchases) {
        SortedMap<Double, PurchaseEvent> placed = new TreeMap<>();
        for (int id = 0; id < purchases.size(); id++) {
            List<PurchaseEvent> history =
                    new ArrayList<>(Collections.nCopies(1 + random.nextInt(2), purchases.get(id)));
            for (int version : List.of(5, 20, 30, 40)) {
                PurchaseEvent other = purchases.get(random.nextInt(id + 1));
                other = other.with("at", other.time() / 100_000 * 100_000 + id);
                String field = pick(random, List.of("at", "price", "category", "brand", "target"));
                switch (random.nextInt(10)) {
                    case 0 -> history.add(PurchaseEvent.change("DELETE", id, version));
                    case 1 -> history.add(other.edge(id, version));
                    case 2, 3 ->
                        history.add(PurchaseEvent.change("UPDATE", id, version)
                                .with(field, other.fields().get(field)));
                    default -> {}
                }
            }
            for (PurchaseEvent change : history) {
                placed.put(id + random.nextDouble(60), change);
            }
        }
        return List.copyOf(placed.values());
    }

    /** Gives each insertion, and some updates, up to three {@link PurchaseEvent#lines}. */
    static List<PurchaseEvent> withLines(Random random, List<PurchaseEvent> events) {
        return events.stream()
                .map(event -> event.type().equals("INSERT") || (event.type().equals("UPDATE") && random.nextBoolean())
                        ? event.with(
                                "lines",
                                Stream.generate(() -> name(random, "s", 5) + "=" + pick(random, PRICES))
                                        .limit(random.nextInt(4))
                                        .collect(Collectors.joining(";")))
                        : event)
                .toList();
    }

    private static String name(Random random, String prefix, int plain) {
        return random.nextInt(5) == 0 ? pick(random, ODD_NAMES) : prefix + random.nextInt(plain);
    }

    static <T> T pick(Random random, List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}
