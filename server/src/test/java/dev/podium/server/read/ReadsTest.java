package dev.podium.server.read;

import static dev.podium.reader.SeededRedis.key;
import static dev.podium.server.Client.API;
import static dev.podium.server.Client.TABLE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.podium.core.layout.Coverage;
import dev.podium.core.layout.Gap;
import dev.podium.core.layout.Keys;
import dev.podium.reader.Page;
import dev.podium.reader.SeededRedis;
import dev.podium.server.Client;
import dev.podium.server.OnRedis;
import dev.podium.server.Responses;
import java.io.IOException;
import java.net.URLEncoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class ReadsTest extends OnRedis {
    private static final String SPENT = TABLE + "/topks/spent";
    private static final String ANN = "'entity': 'ann', 'dimensionValues': {'category': 'a=b'}";

    @BeforeEach
    void seed() {
        redis.rows(key("spent", "ann", "a=b"), Map.of("apple", 20_000_000, "pear", 2, "fig", 0.0000001));
        redis.properties(key("spent", "ann", "a=b"), "apple", Map.of("brand", "b"));
    }

    @Test
    void topksWritesPlainNumbersAndIsWhatACommandPrints() {
        Client.Answer answer = client.postValid(SPENT, "{" + ANN + "}");

        answer.is("""
                {'topks':[{'place':1,'value':'apple','metric':20000000,'properties':{'brand':'b'}},
                          {'place':2,'value':'pear','metric':2,'properties':{}},
                          {'place':3,'value':'fig','metric':0.0000001,'properties':{}}],
                 'count':3,'offset':null,'asOf':'2026-03-01T02:30:00Z','problems':[]}""");
        Page page = reader.ranking("shop", "purchases", "spent")
                .of("ann")
                .where("category", "a=b")
                .top(10);
        assertThat(Responses.topks(page, null)).isEqualTo(answer.text());
    }

    @Test
    void offsetLeadsToTheNextPageByPostAndByGet() {
        String offset = client.postValid(SPENT, "{" + ANN + ", 'limit': 2, 'offset': null}")
                .json()
                .get("offset")
                .asText();

        Client.Answer next = client.postValid(SPENT, "{" + ANN + ", 'offset': '" + offset + "'}");

        assertThat(next.each("value")).containsExactly("fig");
        assertThat(client.get(SPENT + "?entity=ann&where=category=a%3Db&offset=" + offset)
                        .text())
                .isEqualTo(next.text());
    }

    @Test
    void amongGivesJustThoseRowsAndVersusTheirPlacesInAnotherRanking() {
        String items = TABLE + "/topks/items";
        String versus = "'versus': '" + SeededRedis.ODD_NAME.replace("\\", "\\\\") + "'";
        redis.rows(key("items", "ann"), Map.of("apple", 9, "pear", 5, "a,b", 7, "fig", 1));
        redis.rows(key(SeededRedis.ODD_NAME, "ann"), Map.of("kiwi", 3, "pear", 0.0000001));

        Client.Answer answer = client.postValid(
                items, "{'entity': 'ann', 'among': ['pear', 'quince', 'a,b', 'pear'], " + versus + "}");

        answer.is("""
                {'topks':[{'place':2,'value':'a,b','metric':7,'properties':{},'versus':null},
                          {'place':3,'value':'pear','metric':5,'properties':{},'versus':{'position':2,'metric':0.0000001}}],
                 'count':2,'offset':null,'asOf':'2026-03-01T02:30:00Z','problems':[]}""");
        assertThat(client.get(items + "?entity=ann&among=pear&among=a,b&versus="
                                + URLEncoder.encode(SeededRedis.ODD_NAME, UTF_8))
                        .text())
                .isEqualTo(answer.text());
        assertThat(client.postValid(items + "/position", "{'entity': 'ann', 'value': 'pear', " + versus + "}")
                        .text())
                .contains("\"versus\":{\"position\":2,");
        assertThat(client.postValid(items, "{'entity': 'ann', 'among': []}").each("value"))
                .isEmpty();
        assertThat(client.postValid(items, "{'entity': 'ann', 'among': ['fig', 'pear'], 'limit': 1}")
                        .each("value"))
                .containsExactly("pear");
        for (String wrong : List.of(
                "'among': ['a'], 'limit': 0",
                "'among': ['a'], 'offset': 'x'",
                "'among': [null]",
                "'versus': 'spent'",
                "'versus': 'none'")) {
            assertThat(client.post(items, "{'entity': 'bo', " + wrong + "}").status())
                    .as(wrong)
                    .isEqualTo(400);
        }
    }

    @Test
    void whatIsMissingReadsAsTheEmptyStringWithAWarning() {
        redis.rows(key("spent", "ann", ""), Map.of("kiwi", 1));

        Client.Answer answer = client.post(SPENT, "{'entity': 'ann'}");

        assertThat(answer.each("value")).containsExactly("kiwi");
        assertThat(answer.each("warning"))
                .singleElement()
                .asString()
                .contains("category")
                .doesNotContain("entity");
        assertThat(client.post(SPENT, "").each("warning"))
                .singleElement()
                .asString()
                .contains("entity, category");
        assertThat(client.get(TABLE + "/topks/trending").each("warning")).isEmpty();
    }

    @Test
    void namesStayAsWritten() {
        redis.rows(key(SeededRedis.ODD_NAME, "1.50"), Map.of("사과", 1));
        String path = TABLE + "/topks/"
                + URLEncoder.encode(SeededRedis.ODD_NAME, UTF_8).replace("+", "%20");

        assertThat(client.post(path, "{'entity': 1.50}").each("value")).containsExactly("사과");
    }

    @Test
    void positionIsNullForAValueThatIsNotRanked() {
        Client.Answer fig = client.postValid(SPENT + "/position", "{" + ANN + ", 'value': 'fig', 'around': 1}");

        assertThat(fig.text()).startsWith("{\"position\":3,\"size\":3,");
        assertThat(fig.each("value")).containsExactly("pear", "fig");
        client.postValid(SPENT + "/position", "{" + ANN + ", 'value': 'kiwi'}")
                .is(
                        "{'position':null,'size':3,'percentile':null,'topks':[],'asOf':'2026-03-01T02:30:00Z','problems':[]}");
    }

    @Test
    void metadataHasOneItemForEachTableAndKind() {
        client.get(API + "/metadata?type=TOPK").is("""
                {'items':[{'type':'TOPK','database':'shop','table':'purchases','dedupeFields':['id']},
                          {'type':'TOPK','database':'site','table':'views','dedupeFields':[]}]}""");
        assertThat(client.get(API + "/metadata").each("type")).containsExactly("TOPK", "TOPK", "ROLLUP");
    }

    @Test
    void queryChainsSteps() {
        redis.rows(key("buyers", "apple"), Map.of("ann", 1, "bo", 1));
        redis.rows(key("items", "ann"), Map.of("pear", 4, "fig", 1));
        redis.rows(key("items", "bo"), Map.of("pear", 6));
        String step = "{'type': 'TOPK', 'database': 'shop', 'table': 'purchases', 'include': true, ";
        String items = "'topk': 'items', 'entity': {'type': 'REF', 'ref': 'a', 'field': 'target'}, 'aggregators': ";

        client.postValid(
                        "/graph/v3/query",
                        "{'fetch': ["
                                + step.replace("true", "false")
                                + "'name': 'a', 'topk': 'buyers', 'entity': {'type': 'VALUE', 'value': 'apple'}},"
                                + step + "'name': 'b', " + items
                                + "[{'type': 'SUM', 'valueField': 'metric', 'keyFields': ['target'], 'limit': 1}]},"
                                + step + "'name': 'c', " + items
                                + "[{'type': 'COUNT', 'field': 'target', 'order': 'ASC'}]},"
                                + step
                                + "'name': 'd', 'topk': 'items', 'entity': {'type': 'VALUE', 'value': ['bo']}}]}")
                .is("""
                        {'items':[{'name':'b','data':[{'target':'pear','metric':10}],'rows':1},
                          {'name':'c','data':[{'target':'fig','count':1},{'target':'pear','count':2}],'rows':2},
                          {'name':'d','data':[{'source':'shop|purchases|items|bo','entity':'bo','target':'pear','metric':6,
                                               'additionalProperties':'{}','place':1}],'rows':1}],
                         'asOf':'2026-03-01T02:30:00Z','problems':[]}""");
    }

    @Test
    void rollupHasExactSumsOnEitherSideOfTheWatermark() {
        redis.cell("usage", "ann", Instant.parse("2026-03-01T01:00:00Z"), "100", 2, "a", "fruit");
        redis.cell("usage", "ann", Instant.parse("2026-03-01T02:00:00Z"), "0.000000000000000001", 1, "a", "fruit");
        redis.cell("usage", "ann", Instant.parse("2026-03-01T02:00:00Z"), "7", 1, "a", "veg");

        client.postValid(TABLE + "/rollups/usage", """
                        {'entity': 'ann', 'from': '2026-03-01T00:00:00+01:00', 'to': '2026-03-02T00:00:00Z',
                         'dimensionValues': {'category': 'fruit'}, 'groupBy': ['_target'], 'interval': 'day', 'limit': 5}""").is("""
                        {'rows':[{'start':'2026-02-28T23:00:00Z','dimensionValues':{'_target':'a'},'sum':100.000000000000000001,'count':3}],
                         'total':{'sum':100.000000000000000001,'count':3},'sealed':{'sum':100,'count':2},
                         'open':{'sum':0.000000000000000001,'count':1},
                         'watermark':'2026-03-01T02:00:00Z','asOf':'2026-03-01T02:30:00Z','problems':[],'final':false}""");
        client.get(TABLE + "/rollups/usage/samples").is("{'items':[{'entity':'ann','splits':{},'size':3}]}");
    }

    @Test
    void everyAnswerNamesItsProblems() {
        String items = TABLE + "/topks/items";
        String versus = "'versus': '" + SeededRedis.ODD_NAME.replace("\\", "\\\\") + "'";
        redis.rows(key("items", "ann"), Map.of("apple", 9));
        redis.reportAt(Instant.EPOCH);
        redis.reportGap(SeededRedis.ODD_NAME, new Gap(Gap.Cause.LOST, null, null, 0, null));
        reader.declared();

        assertThat(
                        List.of(
                                client.get(items + "?entity=ann"),
                                client.postValid(items, "{'entity': 'ann', 'among': ['apple']}"),
                                client.postValid(items + "/position", "{'entity': 'ann', 'value': 'apple'}"),
                                client.postValid(items + "/position", "{'entity': 'ann', 'value': 'kiwi'}"),
                                client.postValid(
                                        TABLE + "/rollups/usage",
                                        "{'entity': 'ann', 'from': '2026-03-01T00:00:00Z', 'to': '2026-03-02T00:00:00Z'}"),
                                client.postValid(
                                        "/graph/v3/query",
                                        "{'fetch': [{'type': 'TOPK', 'name': 'a', 'database': 'shop', 'table': 'purchases', 'topk': 'trending'}]}")))
                .allSatisfy(answer -> {
                    assertThat(answer.each("kind")).containsExactly("stale");
                    assertThat(answer.each("message"))
                            .singleElement()
                            .asString()
                            .contains("has not reported");
                });
        assertThat(List.of(
                        client.postValid(items, "{'entity': 'ann', " + versus + "}"),
                        client.postValid(items + "/position", "{'entity': 'ann', 'value': 'kiwi', " + versus + "}")))
                .allSatisfy(answer -> assertThat(answer.each("kind")).containsExactly("stale", "gap"));
    }

    @Test
    void metricsHaveAGaugeForEachKindOfProblemAndEachTablesNewestEvent() {
        redis.reportUncounted("Half were rejected.", "trending");
        redis.reportNewestEvent("shop.purchases", Instant.ofEpochSecond(90));
        String gauge =
                "podium_problem{database=\"shop\",kind=\"%s\",name=\"trending\",table=\"purchases\",type=\"TOPK\"} %s";

        assertThat(client.get("/metrics").text())
                .contains(
                        gauge.formatted("stale", "0.0"),
                        gauge.formatted("filling", "0.0"),
                        gauge.formatted("gap", "0.0"),
                        gauge.formatted("uncounted", "1.0"),
                        "podium_newest_event_seconds{database=\"shop\",job_name=\"podium\",table=\"purchases\"} 90.0",
                        "podium_unreadable 0.0");

        redis.reportAt(Instant.EPOCH);
        redis.commands().hset(Keys.CATALOG, "TOPK|shop|purchases|later", "{\"format\": 99}");
        assertThat(client.get("/metrics").text()).contains(gauge.formatted("stale", "1.0"), "podium_unreadable 1.0");
    }

    @Test
    void theAlertsNameOnlySeriesThatTheServerGives() throws IOException {
        redis.reportBackfill("trending", 0.25);
        String metrics = client.get("/metrics").text();
        String rules = Files.readString(Path.of(System.getProperty("podium.home"), "k8s", "alerts.yaml"));

        assertThat(Pattern.compile("\\bpodium_\\w+|kind=\"\\w+\"")
                        .matcher(rules)
                        .results()
                        .map(MatchResult::group))
                .isNotEmpty()
                .allSatisfy(name -> assertThat(metrics).containsPattern("\\b" + name + "[{ ,]"));
    }

    @Test
    void everyRangeThatDeclarationsOffersIsAccepted() {
        List<Integer> statuses = new ArrayList<>();
        for (JsonNode item : client.get(API + "/declarations").json().get("items")) {
            for (JsonNode range : item.get("ranges")) {
                String body = "{'entity': 'ann', 'from': %s, 'to': %s, 'interval': %s}"
                        .formatted(range.get("from"), range.get("to"), range.get("interval"));
                statuses.add(
                        client.postValid(TABLE + "/rollups/" + item.get("name").asText(), body)
                                .status());
            }
        }
        assertThat(statuses).hasSize(7).containsOnly(200);
    }

    @Test
    void samplesNameWhatHasRows() {
        client.get(SPENT + "/samples").is("{'items':[{'entity':'ann','splits':{'category':'a=b'},'size':3}]}");
        client.get(SPENT + "/samples?entity=bo").is("{'items':[]}");
    }

    @Test
    void metricsCountByRouteAndShowFreshness() {
        client.get(TABLE + "/topks/nope");

        assertThat(client.get("/metrics").text())
                .contains("topks/{topk}\",status=\"400\"", "podium_redis_up 1.0")
                .contains(
                        "podium_as_of_seconds{database=\"site\",name=\"pages\",table=\"views\",type=\"TOPK\"} 1.7723322E9")
                .doesNotContain("nope");
    }

    @Test
    void declarationsAndMetricsShowABackfillAGapAndAnErasure() {
        redis.cover(
                "trending",
                new Coverage(true, 1000L, null, List.of(new Gap(Gap.Cause.LOST, null, null, 0, null)), Map.of()));
        redis.reportBackfill("trending", 0.25);
        String labels = "{database=\"shop\",name=\"trending\",table=\"purchases\",type=\"TOPK\"} ";

        assertThat(client.get(API + "/declarations").text())
                .contains(
                        "\"erasing\":2,\"newestEvents\":{}},\"backfill\":{\"share\":0.25,\"showsOldRows\":true},\"gap\":{\"since\":\"1970-01-01T00:00:00");
        assertThat(client.get("/metrics").text())
                .contains(
                        "podium_backfill_share" + labels + "0.25",
                        "podium_incomplete" + labels + "1.0",
                        "podium_erasing" + labels + "2.0")
                .containsOnlyOnce("podium_backfill_share{");

        redis.reset();
        assertThat(client.get("/metrics").text())
                .contains("podium_incomplete" + labels + "0.0")
                .doesNotContain("podium_backfill_share{");
    }
}
