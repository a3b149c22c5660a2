package dev.podium.reader;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import dev.podium.core.declaration.Group;
import dev.podium.core.layout.Coverage;
import dev.podium.core.layout.Keys;
import dev.podium.core.layout.Scoring;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Reads of rankings with another order, with times in their members, with {@code keep}, and that fade. */
class ScoringTest extends OnEachTopology {
    private static final String KEY = SeededRedis.key("items", "u1");

    @ParameterizedTest
    @CsvSource({
        "false, false, 'e,d,c,b,a'",
        "true, false, 'a,b,c,d,e'",
        "false, true, 'e,c,b,d,a'",
        "true, true, 'a,c,b,d,e'"
    })
    void everyReadFollowsTheOrderAndEndsAtKeep(boolean ascending, boolean earliest, String order) {
        Scoring scoring = new Scoring(Group.Type.MIN, ascending, earliest, null, false, 4, null, false);
        redis.score("items", scoring);
        Map.of("a", 1, "b", 2, "c", 2, "d", 2, "e", 3)
                .forEach((value, metric) -> redis.row(
                        KEY, scoring, value, metric, Map.of("c", -5, "d", 7).getOrDefault(value, 0)));
        List<String> all = List.of(order.split(","));
        Ranking items = ranking("items").of("u1");

        assertThat(values(items.top(9).rows())).isEqualTo(all.subList(0, 4));
        assertThat(items.top(4).cursor()).isNull();
        assertThat(items.size()).isEqualTo(5);
        Page first = items.top(2);
        assertThat(values(items.after(first.cursor(), 9).rows())).isEqualTo(all.subList(2, 4));
        Position third = items.position(all.get(2), 9).orElseThrow();
        assertThat(List.of(third.place(), third.size(), values(third.rows())))
                .containsExactly(3L, 5L, all.subList(0, 4));
        assertThat(items.position(all.get(4), 1)).isEmpty();
        assertThat(values(items.among(List.of(all.get(4), all.get(3), "nobody", all.get(1), all.get(3), all.get(2)))
                        .rows()))
                .isEqualTo(all.subList(1, 4));

        redis.commands().zrem(KEY, Cursor.decode(first.cursor()).member());
        assertThat(values(items.after(first.cursor(), 2).rows())).isEqualTo(all.subList(2, 4));
    }

    @Test
    void versusGivesThePlacesInARankingOfTheSameShape() {

        redis.rows(KEY, Map.of("new", 9, "old", 5));
        redis.rows(SeededRedis.key(SeededRedis.ODD_NAME, "u1"), Map.of("gone", 8, "old", 2.5));
        Ranking items = ranking("items").of("u1");
        List<Row> rows = items.top(5).rows();

        assertThat(items.versus(SeededRedis.ODD_NAME, rows)).isEqualTo(Map.of("old", new Place(2, 2.5)));
        assertRefused(() -> items.versus("spent", rows), "the same entity and splits", "[category]");
        assertRefused(() -> items.versus("nope", List.of()), "is not declared");
    }

    @Test
    void versusARankingThatWaitsForItsBackfillIsUnavailable() {
        redis.cover(SeededRedis.ODD_NAME, Coverage.WHOLE_TOPIC.keptAt(null));
        assertThatThrownBy(() -> ranking("items").of("u1").versus(SeededRedis.ODD_NAME, List.of()))
                .isInstanceOf(UnavailableException.class)
                .hasMessageContaining("backfill");
    }

    @Test
    void aFadingMetricIsAsOfTheRunsClockAndUnavailableWithoutIt() {
        long hour = Duration.ofHours(1).toMillis();
        redis.score("items", new Scoring(Group.Type.SUM, false, false, hour, false, null, null, false));
        redis.rows(KEY, Map.of("tea", (double) SeededRedis.AS_OF.toEpochMilli() / hour + 3));
        Ranking items = ranking("items").of("u1");
        assertThat(items.top(1).rows().get(0).metric()).isCloseTo(8, within(1e-6));
        assertThat(items.describe().metric())
                .isEqualTo(new Declared.Metric("SUM", false, Duration.ofHours(1), null, null));

        redis.progress("event", null);
        podium.declared();
        assertThatThrownBy(() -> items.top(1))
                .isInstanceOf(UnavailableException.class)
                .hasMessageContaining("fades");

        redis.rows(
                Keys.clock(SeededRedis.RUN), Map.of("0", 0.0, "1", (double) SeededRedis.AS_OF.toEpochMilli() + hour));
        assertThat(items.top(1).rows().get(0).metric()).isCloseTo(4, within(1e-6));
        assertThat(items.position("tea", 0).orElseThrow().rows().get(0).metric())
                .isCloseTo(4, within(1e-6));

        redis.score("items", new Scoring(Group.Type.SUM, false, false, hour, true, null, null, false));
        redis.rows(KEY, Map.of("tea", (double) System.currentTimeMillis() / hour - 1));
        podium.declared();
        assertThat(items.top(1).rows().get(0).metric()).isBetween(0.49, 0.500001);
    }
}
