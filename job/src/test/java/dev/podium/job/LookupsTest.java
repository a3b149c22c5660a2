package dev.podium.job;

import static org.assertj.core.api.Assertions.assertThat;

import dev.podium.core.declaration.Declarations;
import dev.podium.job.plan.Clock;
import dev.podium.kafka.hidden.FieldChoice;
import dev.podium.kafka.hidden.Notice;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Holds the lookup stage to a join that is done the obvious way. */
class LookupsTest {
    private static final String BY_AISLE = """
            tables:
              - {database: shop, table: purchases, lookups: {item: {table: products, by: target}}, groups: [
                  {type: %s, valueField: price, fields: [{name: at, bucket: {name: day, format: yyyy-MM-dd}}], aggregations: {topk: [
                    {topk: k, entity: item.aisle, dimension: source, ranges: "day:bt:now-6d,now", additionalProperties: [brand]}]}}]}
              - {database: shop, table: products, schema: {type: MULTI_EDGE, id: {field: product}}}
            """;

    static LongStream seeds() {
        return System.getProperty("podium.seeds") == null ? LongStream.rangeClosed(1, 2) : FaultsTest.seeds();
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void thePresentRowDecidesWhicheverTableIsReadFirst(long seed) throws Exception {
        Random random = new Random(seed);
        boolean changes = seed % 2 == 1;
        List<PurchaseEvent> purchases = Shop.purchases(random, 250);
        PeriodsPropertyTest.check(
                Shop.lookups(Shop.TOPIC, Shop.PRODUCTS, changes ? "MULTI_EDGE" : "IMMUTABLE_EDGE"),
                random,
                Shop.withProducts(
                        random, Shop.withLines(random, changes ? Shop.withChanges(random, purchases) : purchases)));
    }

    @Test
    void aLargeMoveGoesInSlicesThroughChangesEventsAndARestore() throws Exception {
        Declarations declarations = Declarations.parse("shop.yaml", BY_AISLE.formatted("SUM"));
        List<PurchaseEvent> events = new ArrayList<>(List.of(product("a", 1)));
        IntStream.range(0, 4000)
                .forEach(i ->
                        events.add(PurchaseEvent.of("u" + i, "tea", Shop.START).with("price", 1)));
        try (Stages job = new Stages(declarations, Clock.WALL, Shop.START)) {
            job.send(events.toArray(PurchaseEvent[]::new));
            job.offer(List.of(product("b", 2)));
            job.barrier();
            assertThat(job.view.scores(Shop.key("k", "b")).size()).isBetween(1, 3999);
            List<PurchaseEvent> meanwhile = Stream.concat(
                            IntStream.range(3000, 5000)
                                    .mapToObj(i -> PurchaseEvent.of("u" + i, "tea", Shop.START + 1)
                                            .with("price", 2)),
                            Stream.of(product("c", 3)))
                    .toList();
            job.offer(meanwhile);
            job.restore();
            job.settle();
            events.addAll(meanwhile);
            assertThat(job.view.differencesFrom(Recount.of(declarations, events, Shop.START)))
                    .isEmpty();
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"SUM", "LAST"})
    void stateFollowsRowsAndBucketsAndGoesWithThem(String type) throws Exception {
        try (Stages job =
                new Stages(Declarations.parse("shop.yaml", BY_AISLE.formatted(type)), Clock.WALL, Shop.START)) {
            int empty = job.savedLookups().length();
            job.send(product("a", 1), PurchaseEvent.of("ann", "tea", Shop.START).with("price", 1));
            int one = job.savedLookups().length();
            long rows = job.savedBytes();
            job.send(IntStream.range(0, 2000)
                    .mapToObj(
                            i -> PurchaseEvent.of("ann", "tea", Shop.START + i).with("price", i))
                    .toArray(PurchaseEvent[]::new));
            assertThat(job.savedLookups().length()).isLessThan(one + 50);
            assertThat(job.savedBytes()).isLessThan(rows + 2000);

            job.send(product("b", 2), new PurchaseEvent("DELETE", Map.of("product", "tea", "version", "3")));
            job.settleAt(Shop.START + 7 * Shop.DAY);
            assertThat(job.savedLookups()).hasSize(empty);
        }
    }

    @Test
    void aRowThatRetentionHasForgottenStillServesTheClosedPeriods() throws Exception {
        Declarations declarations = Declarations.parse("shop.yaml", """
                tables:
                  - {database: shop, table: purchases, lookups: {item: {table: products, by: target}}, groups: [
                      {fields: [{name: at, bucket: {format: yyyy-MM-dd}}], aggregations: {topk: [
                        {topk: k, dimension: item.aisle, periods: {closeAfter: 1h}}]}}]}
                  - {database: shop, table: products, schema: {type: MULTI_EDGE, id: {field: product}, retention: 5d}}
                """);
        try (Stages job = new Stages(declarations, Clock.WALL, Shop.START)) {
            job.settleAt(Shop.START);
            job.send(
                    product("a", 1).with("reached", Shop.START),
                    PurchaseEvent.of("u", "tea", Shop.START).with("reached", Shop.START));

            job.restore();

            long later = Shop.START + 9 * Shop.DAY;
            job.settleAt(later);
            job.send(
                    new PurchaseEvent(
                            "DELETE", product("a", 2).with("reached", later).fields()),
                    PurchaseEvent.of("u", "tea", later).with("reached", later));
            job.settleAt(later + 3 * Shop.DAY);
            job.send(product("b", 3).with("reached", later + 3 * Shop.DAY));

            assertThat(job.view.lines()).hasSize(2).allMatch(line -> line.endsWith("} a = 1.0"));
        }
    }

    @Test
    void erasingReachesTheLookedUpRowsAndWhatIsHeldForThem() throws Exception {
        try (Stages job =
                new Stages(Declarations.parse("shop.yaml", BY_AISLE.formatted("SUM")), Clock.WALL, Shop.START)) {
            job.send(
                    product("secret aisle", 1),
                    product("a", 1).with("product", "jam"),
                    PurchaseEvent.of("ann", "tea", Shop.START).with("price", 1),
                    PurchaseEvent.of("secret user", "jam", Shop.START).with("price", 2),
                    PurchaseEvent.of("bo", "jam", Shop.START).with("price", 3).with("brand", "secret brand"));
            assertThat(job.savedLookups()).contains("secret aisle", "secret user", "secret brand");
            job.offer(
                    "hidden",
                    Notice.of(Notice.Action.ERASE, Shop.PRODUCTS, "aisle", "secret aisle")
                            .toMessage());
            job.offer(
                    "hidden",
                    Notice.of(Notice.Action.ERASE, Shop.TOPIC, "source", "secret user")
                            .toMessage());
            job.offer(
                    "hidden",
                    Notice.of(Notice.Action.ERASE, Shop.TOPIC, "brand", "secret brand")
                            .toMessage());
            job.send(product("b", 2).with("product", "jam"));
            assertThat(job.savedLookups() + job.savedText()).doesNotContain("secret");
            assertThat(job.view.lines())
                    .containsExactly(Shop.key("k", "b") + " bo = 3.0", Shop.key("k", "b") + ":props bo = {}");
        }
    }

    @Test
    void aLookedUpPropertyIsErasedAlsoWhereAnErasedEventHasLeftIt() throws Exception {
        Declarations declarations = Declarations.parse("shop.yaml", """
                tables:
                  - {database: shop, table: purchases, lookups: {item: {table: products, by: target}}, groups: [{type: DISTINCT, valueField: source,
                      aggregations: {topk: [{topk: k, entity: __GLOBAL__, additionalProperties: [item.aisle]}]}}]}
                  - {database: shop, table: products, schema: {type: MULTI_EDGE, id: {field: product}}}
                """);
        try (Stages job = new Stages(declarations, Clock.WALL, Shop.START)) {
            job.send(
                    product("secret aisle", 1),
                    PurchaseEvent.of("ann", "tea", Shop.START),
                    PurchaseEvent.of("cy", "tea", Shop.START));
            job.send(PurchaseEvent.of("bo", "tea", Shop.START + 1));
            job.offer(
                    "hidden",
                    Notice.of(Notice.Action.ERASE, Shop.TOPIC, "source", "bo").toMessage());
            job.settle();
            job.offer(
                    "hidden",
                    Notice.of(Notice.Action.ERASE, Shop.PRODUCTS, "aisle", "secret aisle")
                            .toMessage());
            job.settle();

            assertThat(job.view.lines())
                    .containsExactly(
                            Shop.key("k", "__GLOBAL__") + " tea = 2.0",
                            Shop.key("k", "__GLOBAL__") + ":props tea = {}");
            assertThat(job.savedLookups() + job.savedText()).doesNotContain("secret");
        }
    }

    @Test
    void aValueThatIsErasedOrHiddenLeavesBothSidesOfItsPairs() throws Exception {
        Declarations declarations = Declarations.parse(
                "shop.yaml",
                "tables: [{database: shop, table: purchases, groups: [{unnest: lines, aggregations: {topk: [{topk: k, entity: lines.sku, dimension: other.lines.sku}]}}]}]");
        try (Stages job = new Stages(declarations, Clock.WALL, Shop.START)) {
            job.send(PurchaseEvent.of("u", "-", Shop.START).with("lines", "tea=1;jam=1;tea=2;secret=1;fig=1"));
            for (Map.Entry<Notice.Action, String> told : Map.of(
                            Notice.Action.ERASE, "secret", Notice.Action.HIDE, "fig")
                    .entrySet()) {
                for (Notice notice : new FieldChoice(told.getKey(), declarations.tables(), null, "lines.sku")
                        .notices(told.getValue())) {
                    job.offer("hidden", notice.toMessage());
                }
            }
            job.settle();
            assertThat(job.view.lines())
                    .containsExactly(
                            Shop.key("k", "fig") + " jam = 1.0",
                            Shop.key("k", "fig") + " tea = 1.0",
                            Shop.key("k", "jam") + " tea = 1.0",
                            Shop.key("k", "tea") + " jam = 1.0");
        }
    }

    private static PurchaseEvent product(String aisle, int version) {
        return new PurchaseEvent(
                "INSERT", Map.of("product", "tea", "aisle", aisle, "version", Integer.toString(version)));
    }
}
