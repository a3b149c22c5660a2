package dev.podium.job;

import dev.podium.core.declaration.Declarations;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Declarations of the table shop.purchases, drawn from all that a group can be. Each place keeps its name. */
final class Assortment {
    private static final String DAY = "{name: at, bucket: {name: t, format: yyyy-MM-dd, timezone: Europe/Berlin}}";
    private static final String HOUR = "{name: at, bucket: {name: t, format: yyyy-MM-dd HH, timezone: Asia/Kolkata}}";
    private static final List<String> PERIODS = List.of(
            DAY,
            "{name: at, bucket: {name: t, format: YYYY-ww, timezone: Europe/Berlin, startsAt: 'TUESDAY 17:00'}}",
            "{name: at, bucket: {name: t, seasons: [{name: 'a|b', from: '2026-03-10T00:00', to: '2026-03-24T12:00'}, {name: bloom, from: '2026-03-27T00:00', to: '2026-04-09T00:00'}]}}");

    /** Its buckets may stay for up to two days after they have left. */
    private static final String LINGERING = "ranges: 't:bt:now-%dd,now', refreshAfterMillis: 608400000";

    private static final List<String> SLIDING_DAYS =
            List.of("t:bt:now-6d,now", "t:bt:now-9d,now-3d", "t:bt:now-19d,now");
    private static final List<String> OTHER_DAYS =
            List.of("", "t:in:now,now-2d,now-1w", "t:bt:now-9d,now;t:notin:now-2d,now-3d", "t:gte:now-4d");

    /** It names every field that a test hides or erases, and is never drawn again. */
    private static final String FIRST = "{type: SUM, valueField: price, fields: [{name: category}, " + DAY
            + "], aggregations: {topk: [{topk: week, ranges: 't:bt:now-6d,now', additionalProperties: [brand]}]}}";

    private final Random random;
    private final String topic;
    private final String schemaType;
    private final String products;

    /** Whether the table rejects an event without a category. */
    final boolean requires;

    private final List<Kind> kinds = new ArrayList<>();
    private final List<String> groups = new ArrayList<>();

    private enum Kind {
        SUMMED,
        FADING,
        MEASURED,
        ROLLUP,
        LINGERING
    }

    Assortment(Random random, String topic, String products, String schemaType) {
        this.products = products;
        this.random = random;
        this.topic = topic;
        this.schemaType = schemaType;
        this.requires = oneIn(5);
        for (int left = random.nextInt(3, 7); left > 0; left--) {
            add();
        }
    }

    /** Declares one more, or one otherwise, or both. */
    void change() {
        int how = random.nextInt(3);
        if (how != 0) {
            int place = random.nextInt(groups.size());
            groups.set(place, draw(place));
        }
        if (how != 1) {
            add();
        }
    }

    Declarations declarations() {
        return Declarations.parse("shop.yaml", toString());
    }

    /** The same, with the windows of those that linger longer by some days. */
    String lingering(int days) {
        return toString().replace(LINGERING.formatted(6), LINGERING.formatted(6 + days));
    }

    @Override
    public String toString() {
        return """
            tables: [{database: shop, table: purchases, topic: %s, schema: {type: %s}, required: [%s], lookups: {item: {table: products, by: target}}, groups: [
              %s,
              %s]},
              {database: shop, table: products, topic: %s, schema: {type: MULTI_EDGE, id: {field: product}}}]""".formatted(
                        topic, schemaType, requires ? "category" : "", FIRST, String.join(",\n  ", groups), products);
    }

    private void add() {
        kinds.add(pick(
                Kind.SUMMED,
                Kind.SUMMED,
                Kind.FADING,
                Kind.MEASURED,
                Kind.MEASURED,
                Kind.MEASURED,
                Kind.ROLLUP,
                pick(Kind.ROLLUP, Kind.LINGERING)));
        groups.add(draw(groups.size()));
    }

    private String draw(int place) {
        Kind kind = kinds.get(place);
        String name = kind.name().toLowerCase(Locale.ROOT) + place;
        if (kind == Kind.LINGERING) {
            return "{%s, fields: [%s], aggregations: {topk: [{topk: %s, %s}]}}"
                    .formatted(measure(pick("COUNT", "SUM"), false), DAY, name, LINGERING.formatted(6));
        }
        boolean unnested = oneIn(4);
        String type = kind == Kind.MEASURED
                ? pick("MAX", "MIN", "AVG", "DISTINCT", unnested ? "AVG" : "LAST")
                : pick("COUNT", "SUM");
        boolean hourly = oneIn(4);
        boolean periodic = kind != Kind.FADING && kind != Kind.ROLLUP && oneIn(3);
        boolean looksUp = oneIn(3);
        String fields = "fields: [" + (oneIn(3) ? "{name: category}, " : "") + (looksUp ? "{name: item.aisle}, " : "")
                + (periodic ? Shop.pick(random, PERIODS) : hourly ? HOUR : DAY) + "]";
        String entity = pick("source", "target", "__GLOBAL__");
        String head = "{" + measure(type, unnested) + ", " + fields + (unnested ? ", unnest: lines" : "");
        if (kind == Kind.ROLLUP) {
            return head
                    + ", aggregations: {rollup: [{rollup: %s, entity: %s%s}]}}"
                            .formatted(
                                    name,
                                    entity,
                                    pick("", ", retention: 10d")
                                            + pick(
                                                    "",
                                                    ", close: {every: day, after: 1h}",
                                                    ", close: {every: week, after: 2d}"));
        }
        boolean pairs = unnested && type.equals("COUNT") && oneIn(2);
        String row = pairs
                ? "entity: lines.sku, dimension: other.lines.sku"
                : "entity: " + entity + ", dimension: "
                        + (unnested
                                ? "lines.sku"
                                : entity.equals("target") ? "source" : pick("target", "target", "brand"));
        String window = periodic
                ? ""
                : hourly
                        ? "t:bt:now-47h,now"
                        : Shop.pick(random, kind == Kind.FADING || oneIn(2) ? SLIDING_DAYS : OTHER_DAYS);
        String ranges = Stream.of(
                        window, pick("", "", "brand:ne:x", "category:eq:fruit", looksUp ? "item.maker:ne:x" : ""))
                .filter(part -> !part.isEmpty())
                .collect(Collectors.joining(";"));
        String ranking = "{topk: " + name + ", " + row
                + (ranges.isEmpty() ? "" : ", ranges: '" + ranges + "'")
                + (entity.equals("__GLOBAL__") ? ", shards: " + random.nextInt(1, 4) : "")
                + (kind == Kind.FADING ? ", halfLife: " + pick("7h", "31h") : "")
                + (periodic
                        ? ", periods: {" + pick("", "retention: 12d", "closeAfter: 1d", "retention: 9d, closeAfter: 2h")
                                + "}"
                        : "")
                + (kind == Kind.FADING
                        ? ""
                        : pick(
                                        "",
                                        ", places: SHARED",
                                        ", ties: EARLIEST",
                                        List.of("AVG", "DISTINCT").contains(type)
                                                ? ""
                                                : ", ties: {by: toll, order: " + pick("ASC", "DESC") + "}")
                                + sometimes("notify: " + random.nextInt(1, 4)))
                + (kind == Kind.MEASURED ? "" : sometimes("weight: " + pick("0.5", "-1.5", "3")))
                + (kind == Kind.SUMMED ? sometimes("zero: " + pick("show", "hide")) : "")
                + sometimes("order: ASC")
                + sometimes("minCount: " + random.nextInt(2, 4))
                + sometimes("keep: " + random.nextInt(1, 5));
        if (kind == Kind.MEASURED || pairs || !oneIn(3)) {
            return head + ", aggregations: {topk: [" + ranking
                    + (unnested || row.endsWith("brand") || oneIn(3)
                            ? ""
                            : ", additionalProperties: [" + (looksUp ? pick("brand", "item.maker") : "brand") + "]")
                    + "}]}}";
        }
        return head + ", aggregations: {topk: [" + ranking + "}]}},\n  {" + measure(pick("COUNT", "SUM"), unnested)
                + ", " + fields + (unnested ? ", unnest: lines" : "") + ", aggregations: {topk: [{into: " + name + ", "
                + row + ", weight: " + pick("5", "-0.25", "0") + sometimes("ranges: 'brand:eq:z'") + "}]}}";
    }

    private String measure(String type, boolean unnested) {
        return "type: " + type
                + (type.equals("COUNT")
                        ? ""
                        : ", valueField: "
                                + (type.equals("SUM") && oneIn(3) ? "'(%s - 1) * coalesce(toll, 2)'" : "%s")
                                        .formatted(unnested ? "lines.price" : "price"));
    }

    private String sometimes(String setting) {
        return oneIn(3) ? ", " + setting : "";
    }

    private boolean oneIn(int many) {
        return random.nextInt(many) == 0;
    }

    @SafeVarargs
    private <T> T pick(T... choices) {
        return choices[random.nextInt(choices.length)];
    }
}
