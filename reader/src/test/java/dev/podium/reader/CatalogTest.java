package dev.podium.reader;

import static dev.podium.reader.SeededRedis.key;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.podium.core.Json;
import dev.podium.core.layout.CatalogEntry;
import dev.podium.core.layout.Keys;
import dev.podium.core.layout.Progress;
import dev.podium.local.Ports;
import java.time.Instant;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class CatalogTest extends OnEachTopology {
    @Test
    void listsWhatIsDeclaredWithItsProgress() {
        redis.reportAt(Instant.ofEpochMilli(1000));

        List<Declared> all = podium.declared();

        assertThat(all)
                .extracting(Declared::name)
                .containsExactly(
                        "buyers", "items", SeededRedis.ODD_NAME, "spent", "trending", "pages", "recent", "usage");
        Declared pages = all.get(5);
        assertThat(pages.asOf()).isEqualTo(SeededRedis.AS_OF);
        assertThat(pages.skipped()).isEqualTo(2);
        assertThat(pages.warning()).contains("\"target\"");
        assertThat(pages.status())
                .isEqualTo(new RunStatus(
                        false,
                        false,
                        Instant.ofEpochMilli(1000),
                        5L,
                        7,
                        2,
                        1,
                        Map.of("broken JSON", 1L),
                        List.of(),
                        0,
                        Map.of()));
        assertThat(all.get(7).buckets())
                .isEqualTo(new Declared.Buckets(
                        Interval.HOUR, ZoneId.of("Europe/Berlin"), null, Instant.parse("2026-03-01T02:00:00Z"), 0, 0));
    }

    @Test
    void anotherDatabaseIsAnotherCatalogAndAClusterHasNone() {
        try (Podium other = Podium.connect(topology.uri() + "/3")) {
            assertThatThrownBy(
                            () -> other.ranking("shop", "purchases", "trending").top(1))
                    .isInstanceOf(UnavailableException.class)
                    .hasMessageContaining(
                            topology == Topology.CLUSTER ? "has only database 0" : "holds no declarations");
        }
    }

    @Test
    void aDeadHostInTheUriIsPassedOver() {
        try (Podium listing = Podium.connect(topology.uri().replace("//", "//127.0.0.1:" + Ports.free() + ","))) {
            assertThat(listing.declared()).hasSameSizeAs(SeededRedis.SHOP.aggregations());
        }
    }

    @Test
    void newRankingIsReadableAtOnce() {
        redis.commands()
                .hdel(Keys.CATALOG, Keys.field(SeededRedis.entry("trending").id()));
        assertRefused(() -> ranking("trending").top(1), "is not declared");

        redis.declare(SeededRedis.entry("trending"));

        assertThat(ranking("trending").top(1).rows()).isEmpty();
    }

    @Test
    void replacedRankingIsReadUnderItsNewKeys() {
        Ranking items = ranking("items").of("u1");
        redis.rows(key("items", "u1"), Map.of("old", 1));
        assertThat(values(items.top(1).rows())).containsExactly("old");

        CatalogEntry replaced = CatalogEntry.parse(Json.write(SeededRedis.entry("items"))
                .replace("topk.rank", "other.rank")
                .replace(SeededRedis.RUN, "run-2"));
        redis.declare(replaced);
        redis.rows(replaced.key("u1", List.of()), Map.of("new", 1));

        await().untilAsserted(() -> assertThat(values(items.top(1).rows())).containsExactly("new"));
        assertThat(items.top(1).asOf()).isNull();
    }

    @Test
    void aMasterWithoutTheLastReportsReceiptHasLostRows() {
        Progress progress = Progress.parse(redis.commands().hget(Keys.PROGRESS, SeededRedis.RUN));
        redis.commands().hset(Keys.PROGRESS, SeededRedis.RUN, Json.write(progress.on(List.of(0, 1))));
        redis.commands().hset(Keys.receipt(SeededRedis.RUN, 0), Keys.RECEIVED, Long.toString(progress.writtenAt()));
        for (long age : new long[] {0, 1}) {
            redis.commands()
                    .hset(Keys.receipt(SeededRedis.RUN, 1), Keys.RECEIVED, Long.toString(progress.writtenAt() - age));
            podium.declared();

            Page page = ranking("trending").top(1);

            assertThat(page.asOf()).isEqualTo(age == 0 ? SeededRedis.AS_OF : null);
            assertThat(page.problems())
                    .extracting(Problem::kind)
                    .isEqualTo(age == 0 ? List.of() : List.of(Problem.Kind.FILLING));
        }
    }

    @Test
    void emptyRedisIsUnavailableAndNotAnEmptyRanking() {
        redis.commands().flushall();

        assertThat(podium.declared()).isEmpty();
        assertThatThrownBy(() -> ranking("trending").top(1))
                .isInstanceOf(UnavailableException.class)
                .hasMessageContaining("holds no declarations");
    }

    @Test
    void entryOfANewerFormatFailsOnlyItsOwnReads() {
        redis.commands()
                .hset(Keys.CATALOG, Keys.field(SeededRedis.entry("items").id()), "{\"format\": 99}");

        assertOnlyItemsIsUnreadable();
    }

    @Test
    void progressOfANewerFormatFailsOnlyTheReadsOfItsRun() {
        redis.declare(SeededRedis.entry("items").ownedBy("later"));
        redis.commands().hset(Keys.PROGRESS, "later", "{\"format\": 99}");

        assertOnlyItemsIsUnreadable();
    }

    private void assertOnlyItemsIsUnreadable() {
        redis.rows(key("trending", ""), Map.of("tea", 1));

        assertThat(values(ranking("trending").top(1).rows())).containsExactly("tea");
        assertThatThrownBy(() -> ranking("items").of("u1").top(1))
                .isInstanceOf(UnavailableException.class)
                .hasMessageContainingAll("items", "version 99", "upgrade Podium");
        assertThat(podium.declared()).hasSize(SeededRedis.SHOP.aggregations().size() - 1);
        assertThat(podium.unreadable()).singleElement().asString().contains("items", "upgrade Podium");
    }

    @Test
    void samplesPassOverKeysThatNoReadLeadsTo() {
        redis.rows(key("items", "u1"), Map.of("tea", 1));
        for (String rest : List.of("a\\b}", "a\\}", "u2|extra}")) {
            redis.rows(SeededRedis.entry("items").head() + rest, Map.of("tea", 1));
        }

        assertThat(ranking("items").samples(10)).containsExactly(new Sample("u1", Map.of(), 1, null));
    }
}
