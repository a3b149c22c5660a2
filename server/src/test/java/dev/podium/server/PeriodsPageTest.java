package dev.podium.server;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static dev.podium.server.SeededGame.key;
import static org.assertj.core.api.Assertions.assertThat;

import com.microsoft.playwright.Locator;
import dev.podium.core.layout.Gap;
import dev.podium.core.layout.Keys;
import dev.podium.core.layout.Scoring;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.Objects;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Periods, places and closed books on the page. */
class PeriodsPageTest extends InABrowser {
    private static final String RANKING = "#topk/game/races/";
    private static final String FEES = "#rollup/game/races/fees";

    private SeededGame game;

    @BeforeEach
    void seedTheGame() {
        game = new SeededGame(redis);
    }

    @Test
    void aPeriodIsPickedAndComparedWithTheOneBeforeInTheAddressAndTheSnippets() {
        redis.rows(key("weekly", "", "2026-11"), Map.of("ann", 3, "bo", 2));
        redis.rows(key("weekly", "", "2026-10"), Map.of("bo", 9, "cy", 8, "ann", 7));
        redis.rows(key("weekly", "", "2026-09"), Map.of("cy", 1));
        open(RANKING + "weekly");
        assertThat(page.locator(".period")).containsText("2026-11Not finalFrom 2026-03-09 00:00:00 UTC to 2026-03-16");

        field("Compare with").selectOption("The period before");
        assertThat(movements()).hasText(new String[] {"▲2", "▼1"});
        assertThat(page.locator("#curl")).containsText("\"versus\":{\"period\":\"now-1\"}");

        field("Period").selectOption("2026-10 · final");
        page.reload();
        assertThat(values()).hasText(new String[] {"bo", "cy", "ann"});
        assertThat(movements()).hasText(new String[] {"new", "▼1", "new"});
        assertThat(page.locator(".period .mark")).hasText("Final");
        assertThat(page.locator(".value small").nth(1)).hasText("2026-09: number 1 with 1");
        assertThat(address()).isEqualTo(RANKING + "weekly?versusPeriod=-1&period=2026-10");
        assertThat(page.locator("#curl")).containsText("\"period\":\"2026-10\",\"versus\":{\"period\":\"2026-09\"}");
        assertThat(page.locator("#java"))
                .containsText(".period(\"2026-10\"); Page top = ranking.top(10);"
                        + " Comparison versus = ranking.comparePeriod(\"weekly\", \"2026-09\", top);");

        field("Period").selectOption("The one before");
        assertThat(page.locator("#curl")).containsText("\"period\":\"now-1\",\"versus\":{\"period\":\"now-2\"}");
        assertNothingIsCutAt(PHONE);
    }

    @Test
    void betweenSeasonsTheLastIsShownAndTheFirstHasNoneBeforeIt() {
        redis.rows(key("seasonal", "alps", "frost"), Map.of("ann", 1));
        redis.rows(key("seasonal", "alps", "thaw"), Map.of("bo", 2, "ann", 1));
        open("");
        assertThat(page.locator("#view")).isVisible();

        open(RANKING + "seasonal?versusPeriod=-1");
        assertThat(movements()).hasText(new String[] {"new", "▼1"});
        assertThat(field("Period")).hasValue("thaw");

        field("Period").selectOption("frost");
        assertThat(page.locator("#result .notice")).containsText("No period before this one");
        assertThat(values()).hasText(new String[] {"ann"});
    }

    @Test
    void periodsPastTheEndOfTheListAreReachedAndCompared() {
        redis.rows(key("daily", "alps", "2025-10-03"), Map.of("ann", 1));
        redis.rows(key("daily", "alps", "2025-10-02"), Map.of("bo", 2, "ann", 1));
        open(RANKING + "daily?period=2025-10-03&versusPeriod=-1");
        assertThat(movements()).hasText(new String[] {"▲1"});

        field("Period").selectOption("Older…");
        field("Period").selectOption("2025-10-02");

        assertThat(values()).hasText(new String[] {"bo", "ann"});
    }

    @Test
    void aGapConcernsOnlyItsOwnPeriod() {
        redis.rows(key("weekly", "", "2026-11"), Map.of("ann", 3));
        long lost = Instant.parse("2026-03-03T00:00:00Z").toEpochMilli();
        game.reportGap("weekly", new Gap(Gap.Cause.LOST, null, lost, lost + 1000, null));
        open(RANKING + "weekly");
        assertThat(values()).hasText(new String[] {"ann"});
        assertThat(page.locator("#problems")).isEmpty();

        field("Period").selectOption("2026-10");

        assertThat(page.locator("#problems")).containsText("game.races lost events between");
        assertThat(page.locator(".period .mark")).hasText("Not final");
        assertThat(page.locator("#result .empty")).containsText("It may lack events");
    }

    @Test
    void sharedPlacesThePercentileAndTieBreaksAreShown() {
        redis.rows(key("weekly", "", "2026-11"), Map.of("ann", 3, "bo", 2, "cy", 2, "di", 1));
        Scoring ties = SeededGame.entry("all_time").scoring();
        redis.commands()
                .zadd(
                        key("all_time", ""),
                        5,
                        ties.prefix(Objects.requireNonNull(ties.tieBreak()).rank(new BigDecimal("1061.5"))) + "ann");

        open(RANKING + "weekly?find=bo");
        assertThat(places()).hasText(new String[] {"1", "2", "2", "4"});
        assertThat(page.locator(".position p")).hasText("bo shares number 2 of 4, at percentile 75.");

        open(RANKING + "all_time");
        assertThat(page.locator(".value small")).hasText(new String[] {"seconds: 1,061.5"});
    }

    @Test
    void aRowPastWhatARankingKeepsIsNotCalledNewAndItsSizeIsWhole() {
        redis.rows(key("weekly", "", "2026-11"), Map.of("ann", 3, "di", 2));
        redis.rows(key("podium", ""), Map.of("cy", 9, "bo", 8, "ann", 7));
        redis.rows(Keys.BEYOND + key("podium", ""), Map.of("0", 37));

        open(RANKING + "weekly?versus=podium");
        assertThat(page.locator(".value small"))
                .hasText(new String[] {"podium: number 3 with 7", "podium: not in its first 3"});
        assertThat(movements()).hasText(new String[] {"▲2", "?"});

        open(RANKING + "podium?find=ann");
        assertThat(page.locator(".position p")).hasText("ann is number 3 of 40, at percentile 95.");
        field("Find player").fill("di");
        assertThat(page.locator(".position p")).containsText("di is not in the first 3 of 40");
    }

    @Test
    void aMetricThatHasFadedAwayHasAnExponent() {
        double today =
                (double) SeededGame.NOW.toEpochMilli() / Duration.ofDays(1).toMillis();
        redis.rows(key("hot", ""), Map.of("alps", today + 0.5, "dunes", today - 80));

        open(RANKING + "hot");

        assertThat(page.locator(".metric")).hasText(new String[] {"≈1.41421", "≈8.27181e-25"});
    }

    @Test
    void adjustmentsStandApartFromAFinalRangeOfDaysThatStartAtFour() {
        game.fee("2026-02-02T09:00:00Z", "alps", "10", false);
        game.fee("2026-02-02T09:00:00Z", "alps", "-0.5", true);
        game.fee("2026-02-03T09:00:00Z", "dunes", "2", true);
        open(FEES + "?from=2026-02-01&to=2026-03-01");

        assertThat(page.locator(".totals > div"))
                .hasText(new String[] {"TotalFinal101 event", "Adjustments1.52 events"});
        assertThat(page.locator("#result"))
                .containsText("From 2026-02-01 04:00 up to, but not including, 2026-03-01 04:00");
        assertThat(page.locator("td[data-name=Adjustments]")).hasText(new String[] {"2", "-0.5"});
        assertThat(page.locator("#java")).containsText("sums.adjustments()");
        assertNothingIsCutAt(PHONE);

        field("Show").selectOption("Adjustments");
        page.reload();
        assertThat(page.locator(".breakdown .metric")).hasText(new String[] {"2", "-0.5"});

        open(FEES + "?from=2026-02-03&to=2026-03-11");
        assertThat(page.locator(".totals dt")).hasText(new String[] {"Total", "Sealed", "Open", "Adjustments"});
        assertThat(page.locator("#result .empty")).hasCount(0);
    }

    private Locator movements() {
        return page.locator("#result > .bars .movement");
    }
}
