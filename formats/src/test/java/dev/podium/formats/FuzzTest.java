package dev.podium.formats;

import static dev.podium.core.Samples.bucketed;
import static dev.podium.core.Samples.json;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.podium.core.Json;
import dev.podium.core.Samples;
import dev.podium.core.Text;
import dev.podium.core.declaration.Aggregation;
import dev.podium.core.declaration.DeclarationException;
import dev.podium.core.declaration.Declarations;
import dev.podium.core.declaration.Explanation;
import dev.podium.core.declaration.Meaning;
import dev.podium.core.declaration.Table;
import dev.podium.core.window.Grain;
import dev.podium.events.Edge;
import dev.podium.events.Event;
import dev.podium.events.FanOut;
import dev.podium.events.Readings;
import dev.podium.events.RejectedEvent;
import dev.podium.events.Times;
import dev.podium.formats.messages.EventParser;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Damages good input at random. Each parser must give a result or a clear refusal, never another exception. */
class FuzzTest {
    private static final int ROUNDS = Integer.getInteger("podium.tries", 2000);
    private static final Pattern TOKEN = Pattern.compile("(?s)[0-9]+|[A-Za-z_]+|.");
    private static final List<String> PIECES = List.of(
            "",
            " ",
            "\n",
            "\0",
            "\u001b",
            "\u00ff",
            "\u00c3",
            "\"",
            "'",
            "\\",
            "\\ud800",
            "{",
            "}",
            "[",
            "]",
            "{}",
            "[]",
            ":",
            ";",
            ",",
            ".",
            "-",
            "+",
            "*",
            "&",
            "!",
            "0",
            "1",
            "60",
            "9999",
            "999999999",
            "9223372036854775807",
            "99999999999999999999",
            "1e999",
            "1e999999999",
            "null",
            "true",
            "now",
            "M",
            "w",
            "in",
            "{at}",
            "٣");
    private static final String DECLARATION = json("""
            {'tables':[{'database':'d','table':'t','schema':{'type':'MULTI_EDGE','id':{'field':['o','l']},
            'retention':'400d','groups':[{'type':'SUM','valueField':'p*q','topk':'s','ttl':604800000,
            'fields':[{'name':'i.c'},{'name':'at','bucket':{'format':'yyyy-MM-dd','timezone':'+09:00','writtenIn':'UTC','pattern':'d/M/yyyy H:mm'}}],
            'aggregations':{'topk':[{'topk':'r','ranges':'p:gt:{q};at:gte:{w};at:bt:now-6d,now','refreshAfterMillis':1,
            'additionalProperties':['b']}],'rollup':[{'rollup':'u','retention':'9w','shards':2}]}}]}}]}""");
    private static final String ROW =
            "{'o':1,'l':2,'version':3,'source':'u','target':'t','i':{'c':'c'},'p':1.5,'q':'1','b':'b','w':'2026-01-01','at':1767277920000}";

    private interface Reader {
        void read(String text) throws RejectedEvent;
    }

    @ParameterizedTest
    @ValueSource(strings = {"d.json", "d.yaml"})
    void declarations(String file) {
        fuzz(file.endsWith("json") ? ROUNDS : ROUNDS / 4, DECLARATION, text -> use(Declarations.parse(file, text)));
    }

    @ParameterizedTest
    @ValueSource(strings = {"yyyy-MM", "YYYY-ww", "yyyy-MM-dd HH"})
    void ranges(String format) {
        String ranking = "{'tables':[{'database':'d','table':'t','groups':[{'fields':[{'name':'at','bucket':"
                + "{'format':'" + format + "'}}],'aggregations':{'topk':[{'topk':'r','ranges':RANGES}]}}]}]}";
        for (String good : List.of("at:bt:now-3w,now+1d", "x:in:a,{y};at:lt:now-2d", "at:in:now,now-1w;x:gte:1.5")) {
            fuzz(
                    ROUNDS / 4,
                    good,
                    text -> use(Declarations.parse("d.json", json(ranking).replace("RANGES", Json.write(text)))));
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "2026-03-04T08:26:07.123+09:00",
                "2026/3/4 8:26 PM",
                "4 Mar 2026 08:26",
                "1767277920000",
                "4/3/2026 8:26",
                "Wed Mar 04 14:32:05 GMT+01:00 2026",
                "04-MAR-26 02.32.05.123 PM Europe/Paris",
                "/Date(1772634725000+0100)/"
            })
    void times(String good) {
        Times times = new Times(Samples.ranking(bucketed("format: yyyy-MM, pattern: 'd/M/y H:mm'", ""))
                .group()
                .bucket());

        fuzz(ROUNDS, good, text -> {
            if (!text.isBlank()) {
                assertThat(times.parse(text) / Grain.DAY.millis() / 365).isBetween(-2000L, 8100L);
            }
        });
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                ROW,
                "{'table':'t','type':'UPDATE','edge':{'id':1,'properties':" + ROW + "}}",
                "{'payload':{'op':'u','before':{'o':2,'l':2},'after':" + ROW + "}}"
            })
    void events(String good) {
        String format = good.contains("payload") ? "debezium" : "json";
        List<Table> tables = Declarations.parse(
                        "d.json", DECLARATION.replace(json("'schema'"), json("'format':'" + format + "','schema'")))
                .tables();
        EventParser parser = new EventParser(tables);
        FanOut fanOut = new FanOut(tables.get(0));

        fuzz(3 * ROUNDS, json(good), text -> {
            for (Event event : parser.parse(text.getBytes(ISO_8859_1))) {
                for (int i = 0; i < fanOut.size() && event.type() == Event.Type.INSERT; i++) {
                    assertThat(fanOut.contribution(i, event.edge()) == null
                                    || fanOut.missingField(i, event.edge()) == null)
                            .isTrue();
                }
            }
        });
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "{'id':1,'version':'2026-03-04 14:32:05 UTC','op':'edit','u':' U ','at':{'$date':{'$numberLong':'1772634725000'}},'l':[{'s':'a','p':1.5},{'s':{'$oid':'b'},'p':'-'}],'t':['x',7]}",
                "{'id':1,'u':'u','at':[2026,3,4,14,32],'l':'[{`s`:`a`,`p`:2},{`s`:`b`,`p`:3}]','t':'x'}",
                "{'op':'u','before':null,'after':'{`id`:{`$oid`:`1`},`u`:`u`,`at`:`Wed Mar 04 14:32:05 CET 2026`,`l`:[{`s`:`a`,`p`:2}]}'}"
            })
    void arraysAndUntidyValuesAreNeverCountedFromBrokenJson(String good) {
        for (String onBadField : List.of("reject", "skip")) {
            Table table = Samples.table((good.contains("after")
                            ? "format: debezium, schema: {type: MULTI_EDGE}"
                            : "schema: {type: MULTI_EDGE, deleteWhen: 'op:eq:M', updateWhen: 'op:eq:edit'}")
                    + ", onBadField: " + onBadField
                    + ", missing: ['-'], clean: {u: [trim, lowercase, nfc, number]}, groups: ["
                    + "{unnest: l, type: SUM, valueField: l.p, fields: [{name: at, bucket: {format: yyyy-MM}}], aggregations: {topk: [{topk: a, entity: u, dimension: l.s}]}},"
                    + "{unnest: t, aggregations: {topk: [{topk: b, entity: l.0.s, dimension: t}]}}]");
            EventParser parser = new EventParser(List.of(table));
            Readings readings = new Readings(table);
            parser.watchFiles();

            fuzz(ROUNDS, json(good).replace("`", "\\\""), text -> {
                for (Event event : parser.parse(text.getBytes(UTF_8))) {
                    assertThat(Json.read(text, JsonNode.class).isObject()).isTrue();
                    assertThat(event.edge().values())
                            .noneMatch(
                                    value -> value != null && value.toString().contains(Edge.UNREADABLE));
                    assertThat(readings.read(event.edge().values())).isNull();
                }
            });
            assertThat(parser.warnings()).hasSizeLessThan(20);
        }
    }

    private static void use(Declarations declarations) {
        for (Table table : declarations.tables()) {
            assertThat(new FanOut(table).size()).isPositive();
            for (Aggregation aggregation : table.aggregations()) {
                assertThat(Explanation.of(table, aggregation)).allMatch(sentence -> sentence.endsWith("."));
                assertThat(Meaning.of(table, aggregation)).containsKey("entity");
            }
        }
    }

    private static void fuzz(int rounds, String good, Reader reader) {
        Random random = new Random(good.hashCode());
        List<String> tokens =
                TOKEN.matcher(good).results().map(MatchResult::group).toList();
        int refused = 0;
        for (int round = 0; round < rounds; round++) {
            String text = damaged(tokens, random);
            try {
                reader.read(text);
            } catch (RejectedEvent | DeclarationException refusal) {
                refused++;
                assertThat(refusal.getMessage())
                        .as(text)
                        .contains(": ")
                        .doesNotContain("\u001b", "Exception", "Source:", "Feature", "dev.podium");
            } catch (RuntimeException crash) {
                throw new AssertionError("crashed on " + Text.printable(text), crash);
            }
        }
        assertThat(refused).as("refusals, with results among them").isBetween(1, rounds - rounds / 100);
    }

    private static String damaged(List<String> good, Random random) {
        List<String> tokens = new ArrayList<>(good);
        for (int left = random.nextInt(1, 3); left > 0; left--) {
            List<String> source = random.nextInt(4) == 0 ? good : PIECES;
            String piece = source.get(random.nextInt(source.size()));
            int at = random.nextInt(tokens.size());
            tokens.set(at, random.nextInt(3) == 0 ? tokens.get(at) + piece : piece);
        }
        return String.join("", tokens);
    }
}
