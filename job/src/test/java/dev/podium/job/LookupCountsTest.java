package dev.podium.job;

import static org.assertj.core.api.Assertions.assertThat;

import dev.podium.core.declaration.Declarations;
import dev.podium.core.layout.Progress;
import dev.podium.job.plan.Clock;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import org.junit.jupiter.api.Test;

class LookupCountsTest extends OnAFreshTopic {
    private static final String FIELD = "TOPK|shop|purchases|k";

    @Test
    void eventsThatFindNoRowAreAProblemUntilItComesAndItsLaterMovesAreNotTallied() throws Exception {
        try (Topic products = new Topic();
                LiveJob job = new LiveJob(Clock.WALL)) {
            topic.send(PurchaseEvent.of("u", "tea", Shop.START).edge(1, 1));
            job.start(declarations(products), 1, null);
            assertThat(awaitReport(job, report -> !report.uncounted().isEmpty())
                            .uncounted()
                            .get(FIELD))
                    .contains("none has found the row");

            for (String aisle : List.of("drinks", "herbs")) {
                products.send(new PurchaseEvent("INSERT", Map.of("product", "tea", "aisle", aisle)));
                LiveJob.eventually()
                        .until(() -> job.checkpoint() != null
                                && LiveJob.redis().scores(KEY).equals(Map.of(aisle, 1.0)));
                job.awaitCaughtUp();

                assertThat(awaitReport(job, report -> report.uncounted().isEmpty())
                                .counts()
                                .routing()
                                .get(FIELD)
                                .found())
                        .isOne();
            }
        }
    }

    @Test
    void aCancellationWhoseRowIsGoneIsNoMiss() throws Exception {
        try (Topic products = new Topic();
                LiveJob job = new LiveJob(Clock.WALL)) {
            PurchaseEvent bought = PurchaseEvent.of("u", "tea", Shop.START).edge(1, 1);
            topic.send(bought);
            job.start(declarations(products), 1, null).awaitCaughtUp();

            topic.send(new PurchaseEvent("DELETE", bought.edge(1, 2).fields()));
            job.awaitCaughtUp();

            assertThat(awaitReport(job, report -> report.counts().counted() == 2)
                            .counts()
                            .routing()
                            .get(FIELD)
                            .missed())
                    .isOne();
        }
    }

    private Declarations declarations(Topic products) {
        return Declarations.parse("shop.yaml", """
                tables:
                  - {database: shop, table: products, topic: %s, schema: {type: MULTI_EDGE, id: {field: product}}}
                  - {database: shop, table: purchases, topic: %s, schema: {type: MULTI_EDGE}, lookups: {item: {table: products, by: target}},
                     groups: [{aggregations: {topk: [{topk: k, dimension: item.aisle}]}}]}
                """.formatted(products.name, topic.name));
    }

    private static Progress awaitReport(LiveJob job, Predicate<Progress> condition) {
        return LiveJob.eventually()
                .until(
                        () -> {
                            job.checkpoint();
                            return job.progress().filter(condition);
                        },
                        Optional::isPresent)
                .orElseThrow();
    }
}
