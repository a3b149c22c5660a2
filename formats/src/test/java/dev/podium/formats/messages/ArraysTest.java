package dev.podium.formats.messages;

import static org.assertj.core.api.Assertions.assertThat;

import dev.podium.core.Limits;
import dev.podium.core.layout.Counts;
import java.time.Instant;
import java.util.Collections;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ArraysTest {
    private static final String BY_LINE =
            "{unnest: lines, type: SUM, valueField: lines.price * rate, aggregations: {topk: [{topk: r, entity: user,"
                    + " dimension: lines.sku}]}}";
    private static final String BY_TAG =
            "{unnest: tags, aggregations: {topk: [{topk: tags, entity: user, dimension: tags}]}}";

    private final ParserFixture lines = new ParserFixture("groups: [" + BY_LINE + "]");
    private final ParserFixture tags = new ParserFixture("groups: [" + BY_TAG + "]");

    private static String order(String members) {
        return "{'user': 'u', 'rate': 2, " + members.replace("`", "\\'") + "}";
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "'lines': [{'sku': 'a:1', 'price': 3}, {'sku': 'b'}, null, 7]",
                "'lines': {'sku': 'a:1', 'price': 3}",
                "'lines': ' [{`sku`: `a:1`, `price`: 3}]'",
                "'lines': '{`sku`: `a:1`, `price`: 3}'",
                "'lines': ['{`sku`: `a:1`, `price`: 3}']",
                "'lines': [{'sku': {'$oid': 'a:1'}, 'price': {'$numberInt': '3'}}]",
                "'lines': '`[{\\\\`sku\\\\`: \\\\`a:1\\\\`, \\\\`price\\\\`: 3}]`'",
                "'lines.sku': 'a:1', 'lines.price': 3, 'lines': null",
                "'lines.sku': 'a:1', 'lines.price': 3"
            })
    void anElementIsAnEventWithTheEventsOtherFields(String members) throws Exception {
        assertThat(lines.rows(order(members))).containsExactly("r u a:1 6");
    }

    @Test
    void singleValuesAreElementsAndEachCounts() throws Exception {
        assertThat(tags.rows(order("'tags': ['x', 7, 'x', '', null]")))
                .containsExactly("tags u x 1", "tags u 7 1", "tags u x 1");
        assertThat(tags.rows(order("'tags': '[deleted]'"))).containsExactly("tags u [deleted] 1");
        assertThat(tags.reason(order("'tags': [['x']]")))
                .startsWith("tags is not a single value (a group cannot unnest one array inside another");
        assertThat(tags.rows(order("'tags': '`[live]`'"))).containsExactly("tags u \"[live]\" 1");
    }

    @Test
    void anEventWithNoElementsIsSkippedAlsoWhereNoFieldOfThemIsRead() {
        ParserFixture counted = new ParserFixture(
                "missing: ['-'], groups: [{unnest: lines, aggregations: {topk: [{topk: r, entity: __GLOBAL__,"
                        + " dimension: user}]}}]");
        Counts counts = counted.counts(
                order("'lines': []"),
                order("'lines': null"),
                order("'lines': ''"),
                order("'lines': '[]'"),
                order("'lines': 'null'"),
                order("'lines': '-'"),
                order("'other': 1"),
                order("'lines': [{}, {}]"));

        assertThat(counts.skipped()).isEqualTo(7);
        assertThat(counts.aggregations()).containsValue(new Counts.Tally(2, Map.of("lines", 7L)));
    }

    @Test
    void oneArrayServesAGroupThatUnnestsItAndOneThatIndexesIt() throws Exception {
        ParserFixture both = new ParserFixture("groups: [" + BY_LINE
                + ", {aggregations: {topk: [{topk: last, entity: user, dimension: lines.1.sku}]}}]");

        assertThat(both.rows(
                        order("'lines': [{'sku': 'a', 'price': 1.50}, {'sku': 'b`', 'price': 1, 'more': [{}, true]}]")))
                .containsExactly("r u a 3.00", "r u b\" 2", "last u b\" 1");
    }

    @Test
    void anElementMayHaveItsOwnTimeAndPlayARole() throws Exception {
        ParserFixture legs = new ParserFixture("schema: {source: {field: user}, target: {field: trip.legs.to}},"
                + " groups: [{unnest: trip.legs, topk: r, fields: [{name: trip.legs.at, bucket: {format: yyyy-MM}}]}]");
        String trip = order(
                "'trip': {'legs': [{'to': 'a', 'at': '2026-02-01'}, {'to': 'b'}, {'to': 'c', 'at': '2026-01-01'}]}");

        assertThat(legs.rows(trip)).containsExactly("r u a 1", "r u c 1");
        assertThat(Instant.ofEpochMilli(legs.parse(trip).get(0).edge().latestTime()))
                .isEqualTo("2026-02-01T00:00:00Z");
    }

    @Test
    void aChangeThatNamesTheArrayReplacesAllOfItAndAnotherKeepsIt() throws Exception {
        ParserFixture edges =
                new ParserFixture("schema: {type: MULTI_EDGE, updateWhen: 'op:eq:edit'}, groups: [" + BY_LINE + "]");

        assertThat(edges.described("{'id': 1, 'op': 'edit', 'lines': [{'sku': 'ab'}]}"))
                .containsExactly("UPDATE 1 vnull [lines[*]=1, lines[*].lines.sku=[ab], lines[*].lines.price=[]]");
        assertThat(edges.described("{'type': 'UPDATE', 'edge': {'id': 1, 'properties': {'lines': null}}}"))
                .containsExactly("UPDATE 1 vnull [lines[*]=, lines[*].lines.sku=, lines[*].lines.price=]");
        assertThat(edges.described("{'id': 1, 'op': 'edit', 'rate': 3}")).containsExactly("UPDATE 1 vnull [rate=3]");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "'__debezium_unavailable_value'",
                "['__debezium_unavailable_value']",
                "['b68a35a7-17ad-35b3-af2a-ae46edb4545a']",
                "[95,95,100,101,98,101,122,105,117,109,95,117,110,97,118,97,105,108,97,98,108,101,95,118,97,108,117,101]"
            })
    void anArrayThatTheLogLeavesOutIsKept(String leftOut) throws Exception {
        ParserFixture log = new ParserFixture("format: debezium, schema: {type: MULTI_EDGE}, groups: [" + BY_TAG + "]");

        assertThat(log.described("{'op': 'u', 'after': {'id': 1, 'user': 'u', 'tags': " + leftOut + "}}"))
                .containsExactly("INSERT 1 vnull [user=u, tags[*] kept, tags[*].tags kept]");
        assertThat(byField("tags.1").described("{'op': 'u', 'after': {'id': 1, 'tags': " + leftOut + "}}"))
                .containsExactly("INSERT 1 vnull [tags.1 kept]");
    }

    @ParameterizedTest
    @ValueSource(strings = {"{'%s': '%s'}", "'{\\'%s\\': \\'%s\\'}'"})
    void anHstoreThatTheLogLeavesOutIsKept(String form) throws Exception {
        String leftOut = form.replace("%s", "__debezium_unavailable_value");

        assertThat(byField("attrs.colour").described("{'op': 'u', 'after': {'id': 1, 'attrs': " + leftOut + "}}"))
                .containsExactly("INSERT 1 vnull [attrs.colour kept]");
    }

    @Test
    void anArrayThatOnlyBeginsLikeThePlaceholderIsRead() throws Exception {
        assertThat(byField("tags.1").described("{'op': 'u', 'after': {'id': 1, 'tags': [95, 95, 100]}}"))
                .containsExactly("INSERT 1 vnull [tags.1=95]");
    }

    private static ParserFixture byField(String dimension) {
        return new ParserFixture(
                "format: debezium, schema: {type: MULTI_EDGE}, groups: [{aggregations: {topk: [{topk: k, entity: __GLOBAL__, dimension: "
                        + dimension + "}]}}]");
    }

    @ParameterizedTest
    @ValueSource(strings = {"[{`sku`: `a`, `price`: 3}, {`sku`", "[{`sku`: `a`, `price`: 3}] x", "{a,b}", "[a, b]"})
    void brokenJsonInTextIsRejectedAndNamed(String text) {
        assertThat(lines.reason(order("'lines': '" + text + "'"))).startsWith("lines holds text that is not JSON");
    }

    @Test
    void anArrayIsRefusedPastItsLimits() throws Exception {
        String most = String.join(",", Collections.nCopies(Limits.ELEMENTS, "1"));

        assertThat(tags.rows(order("'tags': [" + most + "]"))).hasSize(Limits.ELEMENTS);
        assertThat(tags.reason(order("'tags': [1," + most + "]")))
                .isEqualTo("tags has too many elements: the limit is 10,000");
        assertThat(tags.reason("{'user': '" + "u".repeat(4000) + "', 'tags': [" + most + "]}"))
                .contains("too large once tags is unnested", "16 MiB");
        assertThat(tags.reason(order("'tags': '" + "[".repeat(100_000) + "'"))).contains("nested too deeply");
    }

    @Test
    void arraysSideBySideAreRejectedAndNotSkipped() {
        assertThat(lines.reason(order("'lines.sku': ['a', 'b'], 'lines.price': [1, 2]")))
                .startsWith("lines.sku is not a single value");
    }
}
