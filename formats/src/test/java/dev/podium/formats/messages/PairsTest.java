package dev.podium.formats.messages;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import dev.podium.core.Json;
import dev.podium.core.Samples;
import dev.podium.core.declaration.Table;
import dev.podium.events.Contribution;
import dev.podium.events.Edge;
import dev.podium.events.Event;
import dev.podium.events.FanOut;
import dev.podium.events.RejectedEvent;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What an array's elements give, where they are paired or required. */
class PairsTest {
    private static final Table TABLE = Samples.table(
            "required: [lines.sku], groups: [{unnest: lines, aggregations: {topk: [{topk: r, entity: lines.sku, dimension: other.lines.aisle}]}}]");

    private final EventParser parser = new EventParser(List.of(TABLE));

    @Test
    void anElementIsPairedWithAnotherThatHasTheSameValueOfAnotherField() throws RejectedEvent {
        Edge edge = parse(Stream.of("tea", "coffee", "tea")).get(0).edge();
        FanOut fanOut = new FanOut(TABLE);

        assertThat(IntStream.range(0, fanOut.parts(0, edge))
                        .mapToObj(i -> fanOut.contribution(0, fanOut.part(0, edge, i))))
                .extracting(Contribution::entity, Contribution::member)
                .containsExactly(tuple("tea", "drinks"), tuple("coffee", "drinks"));
    }

    @Test
    void theLimitHoldsForBothSidesOfAPair() {
        assertThatThrownBy(() -> parse(IntStream.range(0, 201).mapToObj(Integer::toString)))
                .isInstanceOfSatisfying(
                        RejectedEvent.class,
                        why -> assertThat(why.reason()).contains("too many different values to pair"));
    }

    @Test
    void fewValuesInManyDifferentElementsHaveTheirOwnLimit() {
        EventParser filtering = new EventParser(
                List.of(
                        Samples.table(
                                "groups: [{unnest: lines, aggregations: {topk: [{topk: r, entity: lines.sku, dimension: other.lines.sku, ranges: 'lines.price:gt:0'}]}}]")));
        byte[] order = Json.write(Map.of(
                        "lines",
                        IntStream.range(0, 801)
                                .mapToObj(line -> Map.of("sku", line % 200, "price", line))
                                .toList()))
                .getBytes(UTF_8);

        assertThatThrownBy(() -> filtering.parse(order))
                .isInstanceOfSatisfying(
                        RejectedEvent.class,
                        why -> assertThat(why.reason())
                                .contains("too many different elements to pair", "160000 pairs"));
    }

    @Test
    void anEventWithoutElementsLacksWhatIsRequiredOfThem() {
        assertThatThrownBy(() -> parse(Stream.empty()))
                .isInstanceOfSatisfying(
                        RejectedEvent.class, why -> assertThat(why.reason()).startsWith("lines.sku is missing"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"", ", \"lines\": []", ", \"op\": \"u\", \"lines\": []"})
    void aChangeMayLeaveARequiredArrayAsItIsButNotEmpty(String more) throws RejectedEvent {
        EventParser changes = new EventParser(
                List.of(
                        Samples.table(
                                "schema: {type: MULTI_EDGE, updateWhen: 'op:eq:u'}, required: [lines.sku], groups: [{unnest: lines, aggregations: {topk: [{topk: r, dimension: lines.sku}]}}]")));

        assertThat(changes.parse("{\"id\": 1, \"op\": \"u\"}".getBytes(UTF_8))).hasSize(1);
        assertThatThrownBy(() -> changes.parse(("{\"id\": 1" + more + "}").getBytes(UTF_8)))
                .isInstanceOfSatisfying(
                        RejectedEvent.class, why -> assertThat(why.reason()).startsWith("lines.sku is missing"));
    }

    private List<Event> parse(Stream<String> skus) throws RejectedEvent {
        return parser.parse(Json.write(Map.of(
                        "lines",
                        skus.map(sku -> Map.of("sku", sku, "aisle", "drinks")).toList()))
                .getBytes(UTF_8));
    }
}
