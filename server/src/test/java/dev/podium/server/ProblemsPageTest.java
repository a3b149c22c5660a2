package dev.podium.server;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static dev.podium.reader.SeededRedis.key;
import static org.assertj.core.api.Assertions.assertThat;

import com.microsoft.playwright.Locator;
import com.microsoft.playwright.Route;
import com.microsoft.playwright.assertions.LocatorAssertions;
import dev.podium.core.layout.Coverage;
import dev.podium.core.layout.Gap;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The page never shows an answer as healthy that is not. */
class ProblemsPageTest extends InABrowser {
    private static final String TRENDING = "#topk/shop/purchases/trending";
    private static final String USAGE = "#rollup/shop/purchases/usage?entity=acme";
    private static final Duration THREE_REPORTS = Duration.ofMinutes(30);

    @ParameterizedTest
    @ValueSource(strings = {"wall", "event"})
    void aJobThatHasMissedThreeReportsIsStaleAlsoInTheList(String clock) {
        redis.rows(key("trending", ""), numbered(1));
        redis.progress(clock, Instant.now());
        redis.reportAt(Instant.now().minus(THREE_REPORTS).plusSeconds(120));
        open(TRENDING);
        assertThat(values()).hasCount(1);
        assertThat(page.locator(".mark")).hasCount(0);

        redis.reportAt(Instant.now().minus(THREE_REPORTS));

        assertThat(page.locator("#freshness")).hasClass("stale");
        assertThat(page.locator("#problems")).containsText("has not reported since");
        assertThat(page.locator("#problems")).containsText("See that it runs");
        assertThat(page.locator("nav [aria-current] .mark")).hasText("Stale");
    }

    @Test
    void aRangeWithAGapIsIncompleteAndNotSealed() {
        loseEventsOfJanuaryTheTenth();

        open(USAGE + "&from=2026-01-01&to=2026-02-01");

        assertThat(page.locator("#problems"))
                .hasText("Incomplete shop.purchases lost events between 2026-01-10T00:00:00Z"
                        + " and 2026-01-10T06:00:00Z. Declare a history that covers them, and backfill.");
        assertThat(page.locator(".totals dt")).hasText("TotalIncomplete");
        assertThat(page.locator(".chart .sealed")).hasCount(0);
        assertThat(page.locator("#result")).not().containsText("has counted every event");
    }

    @Test
    void aRangeThatTheGapDoesNotTouchHasNoNotice() {
        loseEventsOfJanuaryTheTenth();

        open(USAGE + "&from=2026-01-11&to=2026-02-01");

        assertThat(page.locator(".chart g")).hasClass("sealed");
        assertThat(page.locator("#view :is(.notice, .mark):visible")).hasCount(0);
        assertThat(page.locator("nav .mark")).hasText("Incomplete");
    }

    @Test
    void whatIsBeingFilledIsNotCalledEmpty() {
        for (String name : List.of("usage", "trending")) {
            redis.cover(name, Coverage.WHOLE_TOPIC.keptAt(1000L));
        }

        open(USAGE);
        assertThat(page.locator("#result .empty"))
                .hasText("Nothing is counted in this range so far. It is still being filled.");
        assertThat(page.locator(".totals dt")).hasText("TotalFilling");

        redis.cover("usage", Coverage.WHOLE_TOPIC.keptAt(null));
        assertThat(page.locator("#freshness")).hasText("Backfilling");
        assertThat(page.locator("#result .empty")).containsText("It is still being filled.");

        open(TRENDING + "?find=fig");
        assertThat(page.locator("#result .empty")).hasText("No rows so far. It is still being filled.");
        assertThat(page.locator(".position p")).hasText("fig is not ranked here. It is still being filled.");
    }

    @Test
    void onAPhoneProblemsStayInSightWhereverTheRowsAreScrolledTo() {
        redis.rows(key("spent", "ann", "fruit"), numbered(100));
        redis.reportUncounted("Mind <b>the</b> producer.", "spent");
        page.setViewportSize(PHONE, 560);
        LocatorAssertions.IsInViewportOptions whole = new LocatorAssertions.IsInViewportOptions().setRatio(0.99);
        Locator problem = page.locator("#problems .notice");

        open("#topk/shop/purchases/spent?limit=100");
        assertThat(values()).hasCount(100);
        assertThat(problem).hasText("Incomplete Mind <b>the</b> producer.");
        assertThat(problem).isInViewport(whole);

        values().nth(80).scrollIntoViewIfNeeded();
        assertThat(page.locator("#title")).not().isInViewport();
        assertThat(problem).isInViewport(whole);
    }

    @Test
    void rowsThatAreNotRenewedAreNotCalledFresh() {
        redis.rows(key("trending", ""), numbered(1));
        redis.progress("wall", Instant.now());
        page.clock().install();
        // A request that timed out would have the page say that instead.
        page.addInitScript("AbortSignal.timeout = () => new AbortController().signal");
        open(TRENDING);
        assertThat(page.locator("#freshness")).hasClass("fresh");

        List<Route> held = new ArrayList<>();
        page.route("**/declarations", held::add);
        page.waitForCondition(() -> !held.isEmpty());
        page.clock().fastForward(6000);

        assertThat(page.locator("#freshness")).containsText("Not updating: read");
        assertThat(page.locator("#freshness")).hasClass("stale");
    }

    private void loseEventsOfJanuaryTheTenth() {
        Instant lost = Instant.parse("2026-01-10T00:00:00Z");
        redis.cell("usage", "acme", lost.plus(Duration.ofDays(5)), "1", 1, "fig", "fruit");
        redis.reportGap(
                "usage",
                new Gap(
                        Gap.Cause.LOST,
                        null,
                        lost.toEpochMilli(),
                        lost.plus(Duration.ofHours(6)).toEpochMilli(),
                        null));
    }
}
