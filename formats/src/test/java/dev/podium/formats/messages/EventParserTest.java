package dev.podium.formats.messages;

import static dev.podium.core.Samples.json;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.podium.core.Limits;
import dev.podium.core.Samples;
import dev.podium.core.declaration.Declarations;
import dev.podium.core.declaration.Table;
import dev.podium.core.layout.Counts;
import dev.podium.events.Contribution;
import dev.podium.events.Event;
import dev.podium.events.EventCounter;
import dev.podium.events.FanOut;
import dev.podium.events.RejectedEvent;
import dev.podium.events.Rejection;
import java.math.BigDecimal;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class EventParserTest {
    private static final String GROUPS = """
        groups: [{type: SUM, valueField: price * quantity,
          fields: [{name: item.category}, {name: at, bucket: {format: yyyy-MM-dd}}],
          aggregations: {topk: [{topk: r, additionalProperties: [brand, size]}]}}]
        """;
    private static final String GOOD = "'source': 'u', 'target': 't', 'price': 1, 'quantity': 1, 'at': '2026-01-01'";

    private final ParserFixture events = new ParserFixture(GROUPS);

    @ParameterizedTest
    @CsvSource(delimiter = '~', quoteCharacter = '`', textBlock = """
        {'source': 17, 'target': 1.50, 'item': {'category': 'a|b'}, 'price': 0.1, 'quantity': 3, 'at': 1767225600000, 'brand': true}
        {'_source': '17', '_target': '1.50', 'item.category': 'a|b', 'price': '0.1', 'quantity': ' 3', 'at': '2026-01-01', 'brand': 'true', 'size': null}
        {'edge': {'source': 17, 'target': '1.50', 'properties': {'source': 'x', 'item': {'category': 'a|b'}, 'price': 1e-1, 'quantity': 3, 'at': '1767225600000', 'brand': true, 'size': '', 'other': [{}]}}}
        """)
    void flatEventsAndEnvelopesGiveTheSameContributionWithNamesAsWritten(String message) throws Exception {
        assertThat(events.contribution(message))
                .isEqualTo(new Contribution(
                        0,
                        "17",
                        "|a\\|b",
                        "1.50",
                        1767225600000L,
                        new BigDecimal("0.3"),
                        null,
                        json("{'brand':'true'}"),
                        null));
    }

    @Test
    void aMissingSplitIsEmptyAndPropertiesAreEscaped() throws Exception {
        Contribution contribution = events.contribution("{" + GOOD + ", 'brand': 'a\\'b', 'size': '\\n'}");

        assertThat(contribution.splits()).isEqualTo("|");
        assertThat(contribution.properties()).isEqualTo(json("{'brand':'a\\'b','size':'\\n'}"));
    }

    @Test
    void aRollupsMemberNamesItsBucketAndDimensions() throws Exception {
        ParserFixture usage =
                new ParserFixture("groups: [{fields: [{name: meter}, {name: at, bucket: {format: yyyy-MM-dd HH}}],"
                        + " aggregations: {rollup: [{rollup: u}]}}]");

        assertThat(usage.contribution("{'source': 'a', 'meter': 'm', 'at': '2026-01-01T00:59:59Z'}")
                        .member())
                .isEqualTo("1767225600|meter|m");
    }

    @Test
    void groupsReadOneFieldEachInTheirOwnZone() throws Exception {
        ParserFixture zones = new ParserFixture("groups: [{topk: a, fields: [{name: at, bucket: {format: yyyy-MM}}]},"
                + " {topk: b, fields: [{name: at, bucket: {format: yyyy-MM, timezone: '-01:00'}}]}]");

        Event event = zones.parse("{'source': 'u', 'target': 't', 'at': '1970-01-01'}")
                .get(0);
        FanOut fanOut = new FanOut(event.table());

        assertThat(List.of(0, 1))
                .map(i -> fanOut.contribution(i, event.edge()).time())
                .containsExactly(0L, 3_600_000L);
    }

    @Test
    void anEventWithoutANeededFieldIsSkippedAndTheFieldIsNamed() throws Exception {
        EventCounter counter = new EventCounter();
        for (String lack : new String[] {"'price': null", "'price': ''", "'source': null"}) {
            String message = "{" + GOOD + ", " + lack + "}";
            assertThat(events.contribution(message)).isNull();
            assertThat(counter.accepted(events.parse(message))).isFalse();
        }
        Counts.Tally tally = counter.counts().aggregations().get("TOPK|shop|t|r");
        assertThat(tally.missing()).isEqualTo(Map.of("price", 2L, "source", 1L));
        assertThat(tally.warning())
                .contains("has skipped every event: some lack a usable value for \"price\", and others for \"source\"");

        counter.accepted(events.parse("{" + GOOD + "}"));
        counter.rejected(RejectedEvent.tooLarge());
        Counts twice = counter.counts().plus(counter.counts());
        assertThat(new long[] {twice.read(), twice.counted(), twice.skipped(), twice.rejected()})
                .containsExactly(10, 2, 6, 2);
        assertThat(twice.reasons()).isEqualTo(Map.of("the event is too large", 2L));
        assertThat(twice.aggregations().get("TOPK|shop|t|r").warning()).isEmpty();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '~', quoteCharacter = '`', textBlock = """
        ``                                 ~ not a JSON object: the event is empty
        [{GOOD}]                           ~ not a JSON object (several events in one record are not supported): it is an array; write each event as a record of its own
        7                                  ~ not a JSON object: an event starts with {
        {GOOD                              ~ broken JSON: Unexpected end-of-input: expected close marker for Object
        {GOOD} {}                          ~ broken JSON: more text follows the event's closing brace
        {GOOD, 'at': null}                 ~ at is missing: the event has no time to put it in a bucket
        {GOOD, 'price': 'much'}            ~ price is not a number: "much"
        {GOOD, 'target': ['a']}            ~ target is not a single value (give the group unnest: target, or name one element as target.0): it is an array
        {GOOD, 'brand': {}}                ~ brand is not a single value (name a field inside it, as brand.FIELD): it is an object
        {GOOD, 'target': '\\ud800'}        ~ target is not valid Unicode: "\\ud800"
        {'edge': {'properties': []}}       ~ edge.properties is not an object: it holds the edge's fields by name
        {'type': 'UPSERT', 'edge': {GOOD}} ~ unknown type: "UPSERT"; the types are INSERT, UPDATE and DELETE
        {'type': 'DELETE', 'edge': {GOOD}} ~ DELETE on an IMMUTABLE_EDGE table: every event of shop.t counts for good; set schema.type to MULTI_EDGE or EDGE to change edges
        """)
    void anUnreadableEventIsRejectedWithItsReason(String message, String reason) {
        assertThat(events.reason(message.replace("GOOD", GOOD))).isEqualTo(reason);
    }

    @Test
    void eachLimitIsReachedAndThenRefused() throws Exception {
        int room = Limits.EVENT_BYTES - withExtra("''").length();
        assertThat(events.parse(withExtra("'" + "x".repeat(room) + "'"))).hasSize(1);
        assertThat(events.reason(withExtra("'" + "x".repeat(room + 1) + "'"))).endsWith("the limit is 512 KiB");

        assertThat(events.parse(withExtra("[".repeat(63) + "]".repeat(63)))).hasSize(1);
        assertThat(events.reason(withExtra("[".repeat(64) + "]".repeat(64)))).endsWith("the limit is 64 levels");
        assertThat(events.reason(withExtra("[".repeat(10_000)))).endsWith("the limit is 64 levels");

        String longest = "{" + GOOD + ", 'target': '" + "é".repeat(2048);
        assertThat(events.parse(longest + "'}")).hasSize(1);
        assertThat(events.reason(longest + "x'}")).isEqualTo("target is too long: the limit is 4 KiB");
    }

    @Test
    void aRejectionKeepsTheStartOfTheText() {
        Rejection rejection = Rejection.of(
                "f:1", RejectedEvent.tooLarge(), " ".repeat(Limits.EVENT_BYTES).getBytes(UTF_8));

        assertThat(rejection.text()).hasSize(256 * 1024);
        assertThat(rejection.truncated()).isTrue();
        assertThat(Rejection.of("f:1", new RejectedEvent("a", "b"), new byte[] {'\n'})
                        .toJson())
                .isEqualTo(json("{'origin':'f:1','reason':'a: b','text':'\\n','truncated':false,'cause':'a'}"));
    }

    @Test
    void databaseAndTableRouteAnEvent() throws Exception {
        String second = "groups: [{topk: r}]}, {database: shop, table: u, groups: [{topk: r}]";
        ParserFixture shared = new ParserFixture(second + ", topic: shop.t");

        assertThat(shared.parse("{'table': 'u', 'edge': {}}"))
                .extracting(event -> event.table().name())
                .containsExactly("u");
        assertThat(shared.parse("{'table': 'u'}")).hasSize(1);
        assertThat(shared.parse("{'table': 'by the window'}")).isEmpty();
        assertThat(shared.parse("{'database': 'other', 'table': 'u'}")).isEmpty();
        assertThat(shared.parse("{'database': 'other', 'table': 'u', 'edge': {}}"))
                .isEmpty();
        assertThat(new ParserFixture(second).reason("{}")).endsWith("pass --table with one of shop.t, shop.u");
    }

    @Test
    void aFlatEventForAnotherTableOfTheDatabaseIsSkippedUnlessItsTableIsAFieldThatIsRead() throws Exception {
        String other = "{'database': 'shop', 'table': 'refunds', " + GOOD + "}";
        ParserFixture shared = new ParserFixture(
                "groups: [{topk: r}]}, {database: shop, table: queries, topic: shop.t, groups: [{aggregations: {topk:"
                        + " [{topk: r, dimension: table}]}}]");

        assertThat(events.parse(other)).isEmpty();
        assertThat(events.parse(other.replace("refunds", "t"))).hasSize(1);
        assertThat(events.parse(other.replace("shop", "postgres"))).hasSize(1);
        assertThat(shared.parse(other))
                .extracting(event -> event.table().name())
                .containsExactly("queries");
    }

    @Test
    void aGroupSkipsAnEventThatLacksItsTimeIfAnotherGroupOfTheTopicFindsItsOwn() throws Exception {
        String group = "{topk: %s, fields: [{name: %1$s, bucket: {format: yyyy-MM}}]}";
        String shipped = "groups: [{topk: all}, " + group.formatted("shipped");
        for (String ordered : List.of(", ", "]}, {database: shop, table: u, topic: shop.t, groups: [")) {
            ParserFixture both = new ParserFixture(shipped + ordered + group.formatted("at") + "]");
            EventCounter counter = new EventCounter();

            assertThat(counter.accepted(both.parse("{" + GOOD + ", 'shipped': ' '}")))
                    .isTrue();
            assertThat(counter.counts()
                            .aggregations()
                            .get("TOPK|shop|t|shipped")
                            .missing())
                    .isEqualTo(Map.of("shipped", 1L));
            assertThat(both.reason("{'source': 'u', 'target': 't'}")).startsWith("shipped is missing");
            assertThat(both.reason("{" + GOOD + ", 'shipped': 'soon'}")).startsWith("shipped is not a time");
        }
    }

    @Test
    void aHistoryThatIsADumpOfASharedTopicGivesATableOnlyItsOwnEvents() throws Exception {
        Declarations both = Samples.declare(
                "groups: [{topk: r}]}, {database: site, table: views, topic: shop.t, groups: [{topk: r}]");
        EventParser history = EventParser.ofHistory(both.tables().get(0), both);

        assertThat(List.of("{'table': 't'}", "{}", "{'table': 'views'}", "{'database': 'site', 'table': 'views'}"))
                .map(event -> history.parse(json(event).getBytes(UTF_8)).size())
                .containsExactly(1, 1, 0, 0);
    }

    private static String withExtra(String value) {
        return "{" + GOOD + ", 'extra': " + value + "}";
    }

    @Test
    void aRejectionKnowsTheTableThatItsEventNames() throws Exception {
        String table = "{database: d, table: %s, topic: all, groups: [{topk: r}]}";
        List<Table> tables = Declarations.parse(
                        "d.yaml", "tables: [" + table.formatted("a") + ", " + table.formatted("b") + "]")
                .tables();
        EventParser parser = new EventParser(tables);

        assertThatThrownBy(() -> parser.parse("{\"table\": \"b\", \"source\": []}".getBytes(UTF_8)))
                .isInstanceOfSatisfying(
                        RejectedEvent.class, why -> assertThat(why.tables()).containsExactly(tables.get(1)));
    }

    @Test
    void theWarningOfSkippedEventsNamesTheColumnsThatEachLacked() {
        ParserFixture events = new ParserFixture("schema: {source: {field: user}}, groups: [{topk: r}]");

        assertThat(events.counts("{'source': 's', 'target': 't'}", "{'target': 't'}", "{'user': 'u'}")
                        .aggregations()
                        .values())
                .singleElement()
                .satisfies(tally -> assertThat(tally.warning())
                        .contains("has skipped every event: some lack a usable value for \"user\", and others"
                                + " for \"target\""));
    }
}
