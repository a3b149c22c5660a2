package dev.podium.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.podium.core.Json;
import dev.podium.core.layout.Keys;
import dev.podium.local.LocalRedis;
import io.lettuce.core.RedisClient;
import io.lettuce.core.api.sync.RedisCommands;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** One {@code run}, and the commands that read, verify and remove what it left in Redis. */
class RankedFilesTest {
    private static final String DECLARATIONS = """
            tables:
              - database: shop
                table: orders
                schema:
                  type: MULTI_EDGE
                  groups:
                    - group: g
                      type: SUM
                      valueField: price
                      fields: [{name: item}, {name: at, bucket: {name: day, timezone: "+09:00", format: yyyy-MM-dd}}]
                      aggregations:
                        topk:
                          - {topk: recent, entity: user, dimension: item, ranges: "day:bt:now-1d,now", additionalProperties: [brand]}
                          - {topk: by_colour, entity: __GLOBAL__, dimension: colour}
                        rollup:
                          - {rollup: spent, entity: user}
            """;
    private static final String EVENTS = """
            {"id":1,"user":"ann","item":"apple","brand":"old","price":1.10,"at":"2026-03-02T10:00:00+09:00"}
            {"id":2,"user":"ann","item":"apple","brand":"new","price":2.20,"at":"2026-03-03T10:00:00+09:00"}
            {"id":2,"user":"ann","item":"apple","brand":"new","price":2.20,"at":"2026-03-03T10:00:00+09:00"}
            {"id":3,"user":"ann","item":"=1+1","price":-4,"at":"2026-03-01T10:00:00+09:00"}
            {"id":4,"user":"ann","item":"\\u001b[2J","price":1,"at":"2026-03-03T11:00:00+09:00"}
            {"id":5,"user":"anna","item":"pear","price":7,"at":"2026-03-03T12:00:00+09:00"}
            {"id":6,"user":"anna","item":"pear","price":"much","at":"2026-03-03T12:00:00+09:00"}
            """;
    private static final String ANN = "topk.rank:{shop|orders|recent|ann}";
    private static final String ANNA = "topk.rank:{shop|orders|recent|anna}";

    @TempDir
    static Path dir;

    private static LocalRedis server;
    private static RedisClient client;
    private static RedisCommands<String, String> redis;
    private static Path events;
    private static Outcome run;
    private static final Map<String, byte[]> written = new HashMap<>();

    @BeforeAll
    static void rank() throws IOException {
        server = LocalRedis.start(dir.resolve("redis"), 0);
        client = RedisClient.create(server.uri());
        redis = client.connect().sync();
        Files.writeString(dir.resolve("podium.yaml"), DECLARATIONS);
        events = Files.writeString(dir.resolve("events.jsonl"), EVENTS);
        run = podium("run", "--rejected", dir.resolve("rejected.jsonl"), events).endedWith(3);
        redis.keys("*").forEach(key -> written.put(key, redis.dump(key)));
    }

    @AfterEach
    void undo() {
        redis.flushall();
        written.forEach((key, value) -> redis.restore(key, 0, value));
    }

    @AfterAll
    static void stop() {
        client.close();
        server.close();
    }

    private static Outcome podium(Object... words) {
        return Outcome.podium(
                Map.of(
                        "PODIUM_REDIS",
                        server.uri(),
                        "PODIUM_CONFIG",
                        dir.resolve("podium.yaml").toString()),
                words);
    }

    @Test
    void aMistypedYearMovesNoWindowAndTheRecountAgreesOnScores() throws IOException {
        redis.flushall();
        Path game = Files.writeString(
                dir.resolve("game.yaml"), """
                tables:
                  - database: game
                    table: rounds
                    groups:
                      - {type: MAX, valueField: n, fields: [%1$s], aggregations: {topk: [
                          {topk: best, ranges: "day:bt:now-1d,now", additionalProperties: [note]}]}}
                      - {type: SUM, valueField: n, fields: [%1$s], aggregations: {topk: [
                          {topk: golf, order: ASC, ties: EARLIEST}]}}
                """.formatted("{name: at, bucket: {name: day, format: yyyy-MM-dd}}"));
        Path rounds = Files.writeString(dir.resolve("rounds.csv"), """
                source,target,n,note,at
                u,ann,2,record,2026-03-01
                u,ann,2,equalled,2026-03-01
                u,ann,-4,slow,2026-03-02
                u,ann,0,idle,2026-03-02T12:00:00Z
                u,bo,0,par,2026-03-01
                u,bo,0,par again,2026-03-02
                u,cy,1,mistyped,2126-03-01
                """);

        assertThat(podium("run", "-c", game, rounds).endedWith(0).out())
                .contains("Windows are as of 2026-03-02T12:00:00Z", "1 event is dated ahead of this machine's clock");
        assertThat(redis.hgetall("topk.rank:{game|rounds|best|u}:props"))
                .isEqualTo(Map.of("ann", "{\"note\":\"record\"}", "bo", "{\"note\":\"par\"}"));
        assertThat(redis.zrange("topk.rank:{game|rounds|golf|u}", 0, -1))
                .extracting(member -> member.substring(member.indexOf(':') + 1))
                .containsExactly("bo", "ann", "cy");
        assertThat(podium("verify", "-c", game, rounds).endedWith(0).out())
                .contains("agrees with the recount on 5 rows");
    }

    @Test
    void runEndsWithCountsWarningsAndReasons() {
        assertThat(run.out())
                .contains(
                        "Read 7 events: 6 counted, 0 skipped, 1 rejected.",
                        "Warning: ranking shop.orders.by_colour has skipped every event: they lack a usable value for \"colour\"",
                        "1  price is not a number",
                        "Windows are as of 2026-03-03T03:00:00Z");
        assertThat(dir.resolve("rejected.jsonl")).content(UTF_8).hasLineCount(1).contains("events.jsonl:7", "much");
    }

    @Test
    void anotherRunIsRefusedUnlessItReplaces() {
        Path rejected = dir.resolve("again.jsonl");
        assertThat(podium("run", "--rejected", rejected, events).refusal(1)).contains("--replace");
        assertThat(redis.zscore(ANN, "apple")).isEqualTo(3.3);
        podium("run", "--replace", "--now", "2026-03-04T00:00+09:00", "--rejected", rejected, events)
                .endedWith(3);
        assertThat(redis.zscore(ANN, "apple")).isEqualTo(2.2);
        podium("verify", events).endedWith(0);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            empty.jsonl   | ``                                                 | Read 0 events
            header.csv    | id,user,item,colour,price,at,brand                 | Read 0 events
            renamed.jsonl | {"id":1,"name":"ann","price":1,"at":"2026-03-02"}  | 1 skipped
            gone.jsonl    | {"type":"DELETE","edge":{"properties":{"id":1}}}   | 0 rejected
            """)
    void replaceRefusesInputThatMakesNoRowAndChangesNothing(String name, String text, String summary)
            throws IOException {
        Map<String, String> catalog = redis.hgetall(Keys.CATALOG);

        Outcome refused = podium("run", "--replace", Files.writeString(dir.resolve(name), text));

        assertThat(refused.refusal(2)).contains("--replace would only clear", "podium drop");
        assertThat(refused.out()).contains(summary);
        assertThat(redis.zscore(ANN, "apple")).isEqualTo(3.3);
        assertThat(redis.hgetall(Keys.CATALOG)).isEqualTo(catalog);
    }

    @Test
    void replaceWithEventsThatAreAllRejectedSetsThemAsideAndChangesNothing() throws IOException {
        Path broken = Files.writeString(dir.resolve("broken.jsonl"), "<html>Access denied</html>");

        Outcome outcome = podium("run", "--replace", "--rejected", dir.resolve("aside.jsonl"), broken)
                .endedWith(3);

        assertThat(outcome.err()).contains("Redis is unchanged");
        assertThat(dir.resolve("aside.jsonl")).content(UTF_8).contains("Access denied");
        assertThat(redis.zscore(ANN, "apple")).isEqualTo(3.3);
    }

    @Test
    void replaceRefusesAnEmptyFolderAndEventsThatAreAllOutsideTheWindow() throws IOException {
        Path recent = Files.writeString(
                dir.resolve("recent.yaml"), DECLARATIONS.replaceAll("(?s)\\s+- \\{topk: by_colour.*", ""));

        assertThat(podium("run", "--replace", Files.createDirectory(dir.resolve("none")))
                        .refusal(2))
                .contains("holds no files");
        assertThat(podium("run", "-c", recent, "--replace", "--now", "2027-01-01", events)
                        .refusal(2))
                .contains("as of 2027-01-01");

        assertThat(redis.zscore(ANN, "apple")).isEqualTo(3.3);
    }

    @Test
    void replaceRefusesToClearOneTableBecauseAnotherHasEvents() throws IOException {
        Path two = Files.writeString(
                dir.resolve("two.yaml"),
                DECLARATIONS + "  - {database: shop, table: likes, groups: [{topk: liked}]}\n");
        Path likes = Files.writeString(dir.resolve("likes.csv"), "source,target\nann,tea\n");

        assertThat(podium("run", "-c", two, "--replace", "--table", "shop.likes", likes)
                        .refusal(2))
                .contains("a row of the ranking shop.orders.recent");

        assertThat(redis.zscore(ANN, "apple")).isEqualTo(3.3);
    }

    @Test
    void topPrintsATableWithControlCharactersEscaped() {
        assertThat(podium("top", "recent", "--entity", "ann").endedWith(0).out())
                .isEqualTo("""
                        #  item       metric  brand
                        1  apple         3.3  new
                        2  \\u001b[2J       1
                        """);
    }

    @Test
    void topStartsAtAPlace() {
        assertThat(podium("top", "recent", "--entity", "ann", "--from", 2)
                        .endedWith(0)
                        .out())
                .containsIgnoringWhitespaces("2 \\u001b[2J 1")
                .doesNotContain("apple");
    }

    @Test
    void amongTakesAValueWithACommaInQuotes() {
        redis.zadd(ANN, 9, "salt, coarse");
        redis.zadd(ANN, 8, "\"fig\"");
        redis.zadd(ANN, 7, "27\" screen");

        Outcome read = podium(
                "top", "recent", "--entity=ann", "--json", "--among", "\"salt, coarse\",27\" screen,apple,\"fig\"");

        assertThat(Json.read(read.endedWith(0).out(), ObjectNode.class).findValuesAsText("value"))
                .containsExactly("salt, coarse", "\"fig\"", "27\" screen", "apple");
    }

    @Test
    void aRollupIsNotNarrowedToTheLastOfTwoValues() {
        assertThat(podium(
                                "rollup",
                                "spent",
                                "--entity=ann",
                                "--from=2026-03-01",
                                "--to=2026-03-04",
                                "--where=item=apple",
                                "--where=item=pear")
                        .refusal(2))
                .contains("--where names \"item\" more than once");
    }

    @Test
    void amongSaysThatAValueMayLieBeyondKeep() {
        String field = "TOPK|shop|orders|recent";
        String listed = redis.hget(Keys.CATALOG, field);
        ObjectNode keeping = Json.read(listed, ObjectNode.class);
        keeping.withObjectProperty("scoring").put("keep", 1);
        Object[] among = {"top", "recent", "--entity", "ann", "--among", "apple,fig"};
        assertThat(podium(among).endedWith(0).err()).contains("Not ranked: \"fig\"");

        redis.hset(Keys.CATALOG, field, Json.write(keeping));
        try {
            assertThat(podium(among).endedWith(0).err()).contains("Not in the first 1: \"fig\"");
        } finally {
            redis.hset(Keys.CATALOG, field, listed);
        }
    }

    @Test
    void topPrintsTheHttpBody() {
        assertThat(podium("top", "shop.orders.recent", "--entity", "ann", "--limit", 1, "--json")
                        .endedWith(0)
                        .out())
                .startsWith(
                        "{\"topks\":[{\"place\":1,\"value\":\"apple\",\"metric\":3.3,\"properties\":{\"brand\":\"new\"}}]");
    }

    @Test
    void topNamesTheChoices() {
        assertThat(podium("top", "recnet").refusal(2)).contains("shop.orders.recent");
        assertThat(podium("top", "recent").refusal(2)).contains("entity");
    }

    @Test
    void rollupKeepsFormulasAsTextAndNumbersAsNumbers() {
        assertThat(podium((Object[])
                                "rollup spent --entity ann --from 2026-03-01 --to 2026-03-03 --group-by item --interval day --csv"
                                        .split(" "))
                        .endedWith(0)
                        .out())
                .isEqualTo("""
                        start,"item",sum,count
                        2026-03-01T00:00:00+09:00,"'=1+1",-4,1
                        2026-03-02T00:00:00+09:00,"apple",1.1,1
                        """);
    }

    @Test
    void rollupPartsTheTotalAtTheWatermark() {
        assertThat(podium("rollup", "spent", "--entity", "ann", "--from", "2026-03-01", "--to", "2026-04-01")
                        .endedWith(0)
                        .out())
                .contains("Total 0.3 (4 events): sealed -2.9 (2 events), open 3.2 (2 events).");
    }

    @Test
    void statusGivesARunsWarningsAndItsWaitForRedisAsTextAndAsJson() {
        String id = redis.hkeys(Keys.PROGRESS).get(0);
        ObjectNode progress = Json.read(redis.hget(Keys.PROGRESS, id), ObjectNode.class);
        progress.put("clock", "wall").put("writtenAt", 0).putArray("warnings").add("Mind \u001b[2J.");
        progress.withObjectProperty("pace").put("ended", false);
        redis.hset(Keys.PROGRESS, id, progress.toString());

        assertThat(podium("status").endedWith(0).out()).contains("Its report is overdue", "Warning: Mind \\u001b[2J.");
        JsonNode shown = Json.read(podium("status", "--json").endedWith(0).out(), JsonNode.class)
                .at("/runs/0");
        assertThat(shown.get("waiting").asText()).contains("overdue");
        assertThat(shown.get("warnings")).isEqualTo(progress.get("warnings"));
        assertThat(shown.get("rejected").asLong()).isOne();
        assertThat(shown.get("declarations").findValuesAsText("name")).contains("recent", "by_colour");
        assertThat(shown.at("/declarations/0/asOf").asText()).isEqualTo("2026-03-03T03:00:00Z");
    }

    @Test
    void commandsNameProblemsAndStatusCheckFailsOnThem() {
        String id = redis.hkeys(Keys.PROGRESS).get(0);
        ObjectNode progress = Json.read(redis.hget(Keys.PROGRESS, id), ObjectNode.class);
        progress.put("writtenAt", 0).putObject("uncounted");
        redis.hset(Keys.PROGRESS, id, progress.toString());
        assertThat(podium("status", "--check").endedWith(0).out()).doesNotContain("Problem");
        assertThat(podium("status", "--check", "--name", "other").refusal(1)).contains("owns nothing");

        progress.put("clock", "event").withObjectProperty("pace").put("ended", false);
        redis.hset(Keys.PROGRESS, id, progress.toString());

        for (String read : List.of("top recent", "rollup spent --from 2026-03-01 --to 2026-04-01")) {
            Outcome outcome = podium((Object[]) (read + " --entity ann --json").split(" "))
                    .endedWith(0);
            assertThat(outcome.err()).startsWith("Problem (stale): The job");
            assertThat(Json.read(outcome.out(), JsonNode.class).findValuesAsText("kind"))
                    .containsExactly("stale");
        }
        Outcome checked = podium("status", "--check");
        assertThat(checked.refusal(1)).contains("shop.orders.recent", "shop.orders.spent");
        assertThat(checked.out()).containsOnlyOnce("Problem (stale)");
        assertThat(podium("status", "--json").endedWith(0).out()).contains("\"problems\":[{\"kind\":\"stale\"");
    }

    @Test
    void whatOnlyALaterReleaseCanReadIsNamedAndStopsNothingElse() {
        redis.hset(Keys.CATALOG, "TOPK|shop|orders|later", "{\"format\": 99}");
        redis.hset(Keys.PROGRESS, "later", "{\"format\": 99}");

        podium("top", "recent", "--entity", "ann").endedWith(0);
        assertThat(podium("top", "later").refusal(2)).contains("upgrade Podium");
        assertThat(podium("status").endedWith(0).out()).contains("later cannot be read", "shop.orders.recent");
        assertThat(podium("status", "--check").refusal(1)).contains("upgrade Podium");
    }

    @Test
    void statusSaysWhyAJobThatHasWrittenNothingWaits() {
        redis.flushall();
        redis.hset(
                Keys.WAITING,
                "r1",
                Json.write(Map.of(
                        "purpose", "hold the lease", "reason", "NOPERM", "writtenAt", System.currentTimeMillis())));

        assertThat(podium("status").endedWith(1).out()).contains("Waiting for Redis to hold the lease: NOPERM");
    }

    @Test
    void statusOfAnEndedRunNeedsNoWaiting() {
        assertThat(podium("status", "--wait", "--timeout", "1ms").endedWith(0).out())
                .contains("Job podium", "1 rejected", "ranking shop.orders.recent", "2026-03-03T03:00:00Z");
    }

    @Test
    void verifyAgreesWithAnUntouchedRedis() {
        assertThat(podium("verify", events).endedWith(0).out())
                .contains("recent: 3 rows, 0 differences", "spent: 5 rows, 0 differences", "Redis agrees")
                .doesNotContain("moving");
    }

    @Test
    void verifyListsEachKindOfTampering() {
        redis.zadd(ANN, 3.4, "apple");
        redis.zadd("topk.rank:{shop|orders|recent|nobody}", 1, "ghost");
        redis.zrem(ANNA, "pear");
        redis.hset(ANN + ":props", "\u001b[2J", "{\"brand\":\"forged\"}");
        String cells = "podium:rollup:{shop|orders|spent|anna}:props";
        redis.hset(cells, redis.hkeys(cells).get(0), "7 2");
        Outcome verified = podium("verify", events);
        assertThat(verified.refusal(1)).startsWith("5 differences");
        assertThat(verified.out())
                .contains(
                        ANN + " apple: Redis has 3.4 {\"brand\":\"new\"}, the recount 3.3",
                        "ghost: Redis has 1, the recount no row",
                        ANNA + " pear: Redis has no row",
                        "forged",
                        "Redis has the sum and count 7 2");
    }

    @Test
    void verifyOfOneEntityLooksAtNoOther() {
        redis.zadd(ANNA, 8, "pear");
        assertThat(podium("verify", "--entity", "ann", events).endedWith(0).out())
                .contains("of the entity \"ann\"");
        assertThat(podium("verify", "--entity", "an", events).refusal(1)).contains("no row to compare");
        assertThat(podium("verify", "--entity", "anna", events).refusal(1)).startsWith("1 difference.");
    }

    @Test
    void dropAsksFirstAndRemovesOneRanking() {
        assertThat(podium("drop", "recent").refusal(2)).contains("--yes");
        assertThat(redis.exists(ANN)).isOne();
        podium("drop", "recent", "--yes").endedWith(0);
        assertThat(redis.keys("topk.rank:*")).isEmpty();
        assertThat(redis.keys("podium:rollup:*")).hasSize(4);
        assertThat(podium("verify", events).endedWith(1).out()).contains("Redis does not list it");
    }
}
