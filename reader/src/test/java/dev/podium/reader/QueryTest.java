package dev.podium.reader;

import static dev.podium.reader.SeededRedis.key;
import static dev.podium.reader.Step.Order.ASC;
import static dev.podium.reader.Step.Order.DESC;
import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigDecimal;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class QueryTest extends OnEachTopology {
    private Step buyers;

    @BeforeEach
    void seed() {
        redis.rows(key("buyers", "apple"), Map.of("a|n", 3, "bo", 1));
        redis.rows(key("items", "a|n"), Map.of("apple", 3, "pear", 0.1, "fig", 0.05));
        redis.rows(key("items", "bo"), Map.of("apple", 1, "pear", 0.2));
        buyers = Step.of("a", ranking("buyers").of("apple"), 10);
    }

    @Test
    void stepsChainAndSumsAreExact() {
        Step items =
                Step.of("b", ranking("items"), 2).entitiesFrom("a", "target").include();

        assertThat(podium.query(List.of(buyers, items.sum("metric", List.of("target"), DESC, 5))))
                .isEqualTo(Map.of(
                        "b",
                        List.of(
                                Map.of("target", "apple", "metric", new BigDecimal("4")),
                                Map.of("target", "pear", "metric", new BigDecimal("0.3")))));
    }

    @Test
    void laterStepReadsWhatTheAggregatorsKept() {
        Step fewest = Step.of("a", ranking("items"), 10)
                .entities(List.of("a|n", "bo", "bo"))
                .count("entity", ASC, 1)
                .include();
        Step again =
                Step.of("b", ranking("items"), 1).entitiesFrom("a", "entity").include();

        Map<String, List<Map<String, Object>>> result = podium.query(List.of(fewest, again));

        assertThat(result.get("a")).containsExactly(Map.of("entity", "bo", "count", new BigDecimal("2")));
        assertThat(result.get("b")).extracting(row -> row.get("source")).containsExactly("shop|purchases|items|bo");
    }

    @Test
    void rowHasItsKeyAndItsPropertiesAsText() {
        redis.rows(key("spent", "a|n", "fruit"), Map.of("fig", 2));
        redis.properties(key("spent", "a|n", "fruit"), "fig", Map.of("brand", "b"));
        redis.rows(key("trending", ""), Map.of("fig", 1));

        Map<String, List<Map<String, Object>>> result = podium.query(List.of(
                Step.of("a", ranking("spent").of("a|n").where("category", "fruit"), 1)
                        .include(),
                Step.of("b", ranking("trending"), 1).include()));

        assertThat(result.get("a"))
                .containsExactly(Map.of(
                        "source",
                        "shop|purchases|spent|a\\|n|fruit",
                        "entity",
                        "a|n",
                        "target",
                        "fig",
                        "metric",
                        new BigDecimal("2"),
                        "place",
                        1L,
                        "additionalProperties",
                        "{\"brand\":\"b\"}"));
        assertThat(result.get("b")).extracting(row -> row.get("entity")).containsExactly("__GLOBAL__");
    }

    @Test
    void faultsNameTheirStep() {
        Step items = Step.of("b", ranking("items"), 2);
        assertRefused(() -> podium.query(List.of(items)), "step \"b\"", "needs an entity");
        assertRefused(() -> podium.query(List.of(buyers, items.entitiesFrom("b", "target"))), "earlier steps are a");
        assertRefused(
                () -> podium.query(List.of(buyers, items.entitiesFrom("a", "item"))), "no column \"item\"", "target");
        assertRefused(() -> podium.query(List.of(buyers.sum("target", List.of(), DESC, 1))), "cannot be summed");
        assertRefused(() -> podium.query(List.of(buyers, buyers)), "same name");
        assertRefused(() -> podium.query(Collections.nCopies(9, buyers)), "from 1 to 8");
    }

    @Test
    void limitOnRowsCountsThoseThatExist() {
        List<String> entities = IntStream.range(0, 101).mapToObj(n -> "u" + n).toList();
        Step wide = Step.of("a", ranking("items"), 10_000)
                .entities(entities)
                .count("entity", DESC, 1)
                .include();
        redis.rows(
                key("items", "u0"), IntStream.range(0, 10_000).boxed().collect(Collectors.toMap(n -> "v" + n, n -> 1)));
        assertThat(podium.query(List.of(wide)).get("a"))
                .containsExactly(Map.of("entity", "u0", "count", new BigDecimal("10000")));

        byte[] full = redis.commands().dump(key("items", "u0"));
        entities.subList(1, 101).forEach(entity -> redis.commands().restore(key("items", entity), 0, full));

        assertRefused(() -> ranking("items").topOfEach(entities, 10_000), "1,000,000 rows");
        try (Podium small = topology.reader(new ReadMemory(12_000_000, 0, Duration.ZERO))) {
            assertThat(small.query(List.of(wide.entities(List.of("u0", "u1", "none"))))
                            .get("a"))
                    .hasSize(1);
            assertRefused(() -> small.query(List.of(wide.entities(entities.subList(0, 3)))), "20,000 rows", "heap");
        }
    }
}
