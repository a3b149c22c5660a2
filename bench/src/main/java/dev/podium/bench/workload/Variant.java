package dev.podium.bench.workload;

import dev.podium.core.declaration.Declarations;
import java.time.Instant;
import java.time.YearMonth;
import java.time.ZoneOffset;

/** W5's ranking, as it is or with one change. */
public enum Variant {
    PLAIN,
    /** A ranking for each month, kept for a year, in place of the sliding window. */
    PERIODS,
    /** Split by the category that each item has among the {@link Products}. */
    CATEGORY,
    /** One ranking for all users. */
    GLOBAL;

    /** With {@code notify} unless that is 0. */
    public Declarations declarations(int notify) {
        return Declarations.parse("w5.yaml", """
                tables:
                  - {database: shop, table: orders, %s groups: [{type: SUM, valueField: quantity,
                      fields: [%s{name: at, bucket: {format: %s}}],
                      aggregations: {topk: [{topk: top, entity: %s, dimension: item, %s%s}]}}]}
                  %s
                """.formatted(
                        this == CATEGORY ? "lookups: {product: {table: products, by: item}}," : "",
                        this == CATEGORY ? "{name: product.category}, " : "",
                        this == PERIODS ? "yyyy-MM" : "yyyy-MM-dd",
                        this == GLOBAL ? "__GLOBAL__" : "user",
                        this == PERIODS ? "periods: {retention: 365d}" : "ranges: 'at:bt:now-364d,now'",
                        notify == 0 ? "" : ", notify: " + notify,
                        this == CATEGORY
                                ? "- {database: shop, table: products, topic: shop.orders, schema: {type: MULTI_EDGE, id: {field: item}}}"
                                : ""));
    }

    /** How many products come before some orders. */
    public int products(Purchases purchases) {
        return this == CATEGORY ? Products.countFor(purchases) : 0;
    }

    public byte[] message(Order order) {
        return this == CATEGORY ? Products.message(order) : Purchases.message(order);
    }

    /** What follows the entity in the key of an order's sorted set. */
    public String split(Order order, int products) {
        return switch (this) {
            case PERIODS ->
                "|" + YearMonth.from(Instant.ofEpochMilli(order.at()).atOffset(ZoneOffset.UTC));
            case CATEGORY -> "|" + Products.categoryOf(order.item(), products);
            case PLAIN, GLOBAL -> "";
        };
    }

    public String key(String user, String split) {
        return Workload.W5.ranking().key((this == GLOBAL ? "__GLOBAL__" : user) + split);
    }
}
