package dev.podium.server;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.podium.reader.InvalidReadException;
import dev.podium.reader.Page;
import dev.podium.reader.Place;
import dev.podium.reader.Ranking;
import dev.podium.reader.Row;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** Reads that involve two periods. The game's clock stands on Wednesday of week 11. */
class AcrossPeriodsTest extends OnRedis {
    @Test
    void aCursorStaysInThePeriodOfItsFirstPage() {
        new SeededGame(redis);
        redis.rows(SeededGame.key("weekly", "", "2026-10"), Map.of("ann", 9, "bo", 5));
        redis.rows(SeededGame.key("weekly", "", "2026-11"), Map.of("cy", 1));
        Ranking weekly = reader.ranking("game", "races", "weekly");
        String cursor = weekly.period("2026-10").top(1).cursor();

        for (Ranking moving : List.of(weekly, weekly.period("now"), weekly.period("now-2"))) {
            Page next = moving.after(cursor, 1);
            assertThat(next.rows()).extracting(Row::value).containsExactly("bo");
            assertThat(next.period().name()).isEqualTo("2026-10");
        }
        redis.rows(SeededGame.key("weekly", "", "2026-09"), Map.of("bo", 2));
        assertThat(weekly.comparePeriod("weekly", "now-1", weekly.after(cursor, 1))
                        .places())
                .isEqualTo(Map.of("bo", new Place(1, 2)));
        assertThatThrownBy(() -> weekly.period("2026-11").after(cursor, 1))
                .isInstanceOf(InvalidReadException.class)
                .hasMessageContaining("another period");
    }

    @Test
    void versusReadsTheOtherRankingAtTheSameInstantOrInThePeriodThatHoldsThisOne() {
        new SeededGame(redis);
        redis.rows(SeededGame.key("weekly", "", "2026-10"), Map.of("ann", 10));
        redis.rows(SeededGame.key("weekly", "", "2026-11"), Map.of("ann", 11));
        redis.rows(SeededGame.key("today", "", "2026-03-08"), Map.of("ann", 8));
        redis.rows(SeededGame.key("today", "", "2026-03-11"), Map.of("ann", 11));
        Ranking weekly = reader.ranking("game", "races", "weekly");

        assertThat(metricIn("today", weekly)).isEqualTo(11);
        assertThat(metricIn("today", weekly.period("now"))).isEqualTo(11);
        assertThat(metricIn("today", weekly.period("2026-03-08T12:00:00Z"))).isEqualTo(8);
        assertThat(metricIn("weekly", reader.ranking("game", "races", "today").period("now-3")))
                .isEqualTo(10);
        assertThatThrownBy(() -> metricIn("today", weekly.period("2026-10")))
                .isInstanceOf(InvalidReadException.class)
                .hasMessageContaining("give versus a period");
    }

    private static double metricIn(String other, Ranking ranking) {
        return ranking.compare(other, ranking.top(1)).places().get("ann").metric();
    }
}
