package dev.podium.reader;

import static dev.podium.reader.SeededRedis.key;
import static org.assertj.core.api.Assertions.assertThat;

import dev.podium.local.LongCommands;
import io.lettuce.core.AbstractRedisClient;
import io.lettuce.core.RedisClient;
import io.lettuce.core.cluster.RedisClusterClient;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.ExecutionException;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class RankingTest extends OnEachTopology {
    @Test
    void topHasRowsInOrderWithPropertiesAndAsOf() {
        String key = key("spent", "u1", "fruit");
        redis.rows(key, Map.of("apple", 2.5, "fig", 1, "pear", 1, "refund", -3));
        redis.properties(key, "apple", Map.of("brand", "b\"1"));

        Page top = ranking("spent").where("category", "fruit").of("u1").top(4);

        assertThat(top.rows())
                .containsExactly(
                        new Row(1, "apple", 2.5, Map.of("brand", "b\"1"), null),
                        new Row(2, "pear", 1, Map.of(), null),
                        new Row(3, "fig", 1, Map.of(), null),
                        new Row(4, "refund", -3, Map.of(), null));
        assertThat(top.cursor()).isNull();
        assertThat(top.asOf()).isEqualTo(SeededRedis.AS_OF);
    }

    @Test
    void theLongestPageHasEachRowsPropertiesAndNoCommandOfMoreThan3999Arguments() {
        String key = key("spent", "u1", "fruit");
        Map<String, Integer> metrics = new HashMap<>();
        Map<String, String> properties = new HashMap<>();
        for (int i = 0; i < 10_000; i++) {
            metrics.put("i" + i, i);
            properties.put("i" + i, "{\"brand\": \"of i" + i + "\"}");
        }
        redis.rows(key, metrics);
        redis.commands().hset(key + ":props", properties);

        try (LongCommands watch = new LongCommands(topology.ports())) {
            assertThat(ranking("spent")
                            .where("category", "fruit")
                            .of("u1")
                            .top(10_000)
                            .rows())
                    .hasSize(10_000)
                    .allMatch(row -> row.properties().equals(Map.of("brand", "of " + row.value())));
            assertThat(watch.mostArguments().get("HMGET")).isLessThan(4000);
        }
    }

    @Test
    void bracesAndSeparatorsInNamesStayApart() {
        for (String name : ODD) {
            redis.rows(key("spent", name, name), Map.of(name, 1, "", 2));
            redis.properties(key("spent", name, name), name, Map.of("brand", name));
        }
        for (String name : ODD) {
            Ranking spent = ranking("spent").of(name).where("category", name);
            Row row = new Row(2, name, 1, Map.of("brand", name), null);
            assertThat(spent.after(spent.top(1).cursor(), 5).rows()).containsExactly(row);
            assertThat(spent.position(name, 0).orElseThrow().rows()).containsExactly(row);
            assertThat(ranking("spent").of(name).samples(50))
                    .containsExactly(new Sample(name, Map.of("category", name), 2, null));
        }
    }

    @Test
    void pagesNeitherMissNorRepeatARowThatStaysPutWhileOthersMove() {
        Random random = new Random(1);
        Map<String, Double> metrics = new HashMap<>();
        List<Double> ties = List.of(-0.1, 0.3, 1e21, 7.0);
        for (int i = 0; i < 600; i++) {
            metrics.put(ODD.get(i % ODD.size()) + i, ties.get(random.nextInt(ties.size())));
        }
        String key = key("items", "u1");
        redis.rows(key, metrics);
        Ranking items = ranking("items").of("u1");
        List<String> expected = values(items.top(1000).rows());

        List<String> seen = new ArrayList<>();
        for (Page page = items.top(7); !page.rows().isEmpty(); page = items.after(page.cursor(), 7)) {
            seen.addAll(values(page.rows()));
            String last = seen.get(seen.size() - 1);
            switch (random.nextInt(3)) {
                case 0 -> redis.commands().zrem(key, last, seen.get(random.nextInt(seen.size())));
                case 1 -> redis.rows(key, Map.of(last, 1e30));
                default -> redis.rows(key, Map.of("newcomer" + last, 1e30));
            }
        }

        assertThat(seen).hasSize(600).isEqualTo(expected);
    }

    @Test
    void positionHasPlaceSizeAndTheNeighboursThatExist() {
        redis.rows(key("items", "u1"), Map.of("a", 5, "b", 4, "c", 3, "d", 2, "e", 1));
        Ranking items = ranking("items").of("u1");

        Position second = items.position("b", 2).orElseThrow();

        assertThat(List.of(second.place(), second.size())).containsExactly(2L, 5L);
        assertThat(values(second.rows())).containsExactly("a", "b", "c", "d");
        assertThat(values(items.position("e", 1).orElseThrow().rows())).containsExactly("d", "e");
        assertThat(items.position("z", 2)).isEmpty();
        assertThat(items.size()).isEqualTo(5);
    }

    @Test
    void topOfEachKeepsTheOrderOfItsEntities() {
        ODD.forEach(name -> redis.rows(key("items", name), Map.of(name, 2, "other", 1)));
        List<String> asked =
                Stream.concat(ODD.stream(), Stream.of("nobody", "*")).toList();

        Map<String, Page> pages = ranking("items").topOfEach(asked, 1);

        assertThat(pages.keySet()).containsExactlyElementsOf(asked.subList(0, asked.size() - 1));
        ODD.forEach(name -> assertThat(values(pages.get(name).rows())).containsExactly(name));
        assertThat(pages.get("nobody").rows()).isEmpty();
    }

    @Test
    void globalRankingIgnoresTheEntity() {
        redis.rows(key("trending", ""), Map.of("apple", 1));

        assertThat(values(ranking("trending").top(1).rows())).containsExactly("apple");
        assertThat(values(ranking("trending").of("u1").top(1).rows())).containsExactly("apple");
        assertThat(ranking("trending").samples(5)).containsExactly(new Sample(null, Map.of(), 1, null));
    }

    @Test
    void samplesComeFromEveryNodeAndOnlyFromTheirRanking() {
        ODD.forEach(name -> redis.rows(key(SeededRedis.ODD_NAME, name), Map.of("a", 1)));
        redis.rows(key(SeededRedis.ODD_NAME, "Zoë"), Map.of("b", 1));
        redis.rows(key("items", "u1"), Map.of("a", 1));

        List<Sample> samples = ranking(SeededRedis.ODD_NAME).samples(50);

        assertThat(samples).extracting(Sample::entity).containsExactlyInAnyOrderElementsOf(ODD);
        assertThat(samples.get(0)).isEqualTo(new Sample("Zoë", Map.of(), 2, null));
        assertThat(ranking(SeededRedis.ODD_NAME).samples(2)).hasSize(2);
        assertThat(ranking("buyers").samples(2)).isEmpty();
    }

    @Test
    void refusalsNameTheValidChoices() {
        Ranking items = ranking("items").of("u1");
        assertRefused(() -> ranking("nope").top(1), "shop.purchases.nope is not declared", "shop.purchases.items");
        assertRefused(() -> ranking("items").top(1), "needs an entity", "source");
        assertRefused(() -> ranking("spent").of("u1").top(1), "needs a value for \"category\"");
        assertRefused(() -> ranking("spent").of("u1").where("colour", "red").top(1), "\"colour\"", "category");
        assertRefused(() -> items.top(0), "from 1 to 10,000");
        assertRefused(() -> items.top(10_001), "from 1 to 10,000");
        assertRefused(() -> items.position("a", -1), "around");
        assertRefused(() -> items.after("20", 1), "is not a cursor");
        assertRefused(() -> items.after("!", 1), "is not a cursor");
        assertRefused(() -> items.of("é".repeat(2049)).top(1), "4 KiB");
        assertRefused(
                () -> items.topOfEach(
                        IntStream.range(0, 10_001).mapToObj(n -> "u" + n).toList(), 1),
                "10,000");
    }

    @Test
    void twinFailsItsStageAndDoesNotThrow() {
        assertThat(ranking("items").topAsync(0))
                .failsWithin(Duration.ofSeconds(10))
                .withThrowableOfType(ExecutionException.class)
                .withCauseInstanceOf(InvalidReadException.class);
    }

    @Test
    void readsThroughTheClientOfAServiceAndLeavesItOpen() {
        redis.rows(key("items", "u1"), Map.of("apple", 1));
        Duration timeout = Duration.ofSeconds(5);
        try (AbstractRedisClient client = topology == Topology.CLUSTER
                ? RedisClusterClient.create(topology.uri())
                : RedisClient.create(topology.uri())) {
            for (int i = 0; i < 2; i++) {
                try (Podium reader = client instanceof RedisClient single
                        ? Podium.connect(single, timeout)
                        : Podium.connect((RedisClusterClient) client, timeout)) {
                    assertThat(reader.ranking("shop", "purchases", "items")
                                    .of("u1")
                                    .size())
                            .isEqualTo(1);
                }
            }
        }
    }
}
