package dev.podium.server;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static dev.podium.reader.SeededRedis.key;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.microsoft.playwright.Page;
import com.microsoft.playwright.options.ColorScheme;
import dev.podium.core.layout.Coverage;
import dev.podium.core.layout.Gap;
import dev.podium.reader.SeededRedis;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledIfSystemProperty;

class PageTest extends InABrowser {
    @Test
    void opensOnARankingWithRowsAndFollowsIt() {
        String key = key("spent", "ann", "fruit");
        redis.rows(key, Map.of("apple", 3000, "pear", 2));

        open("");

        assertThat(page.locator("#summary")).containsText("ranks target by the sum of price");
        assertThat(values()).hasText(new String[] {"apple", "pear"});
        assertThat(page.locator("#java"))
                .containsText(".of(\"ann\") .where(\"category\", \"fruit\"); Page top = ranking.top(10);");
        assertThat(page.locator("#freshness")).hasText("Event time 2026-03-01 02:30:00 UTC");

        redis.rows(key, Map.of("pear", 4000.5, "fig", 1));
        redis.commands().zrem(key, "apple");
        redis.progress("wall", Instant.now().minusSeconds(600));
        redis.reportAt(Instant.EPOCH);

        assertThat(values()).hasText(new String[] {"pear", "fig"});
        assertThat(page.locator(".metric").first()).hasText("4,000.5");
        assertThat(page.locator("#freshness")).hasText(Pattern.compile("^Stale: as of 1\\d min ago$"));
        assertThat(page.locator("#problems")).containsText("has not reported");
    }

    @Test
    void namesABackfillAGapAnErasureAndTheRunsWarnings() {
        redis.cover("trending", Coverage.WHOLE_TOPIC.keptAt(1000L));
        redis.reportBackfill("trending", 0.25);
        open("#topk/shop/purchases/trending");

        assertThat(page.locator("#view .notice:visible")).containsText(new String[] {
            "25% of its past. Until it is complete, these are the rows from before",
            "2 values",
            "Mind <b>this</b>.",
            "A backfill has yet"
        });
        assertThat(page.locator("#freshness")).hasText("Backfilling: old rows as of 1970-01-01 00:00:01 UTC");

        redis.cover(
                "trending",
                new Coverage(false, null, null, List.of(new Gap(Gap.Cause.LOST, null, null, 0, null)), Map.of()));
        redis.progress("wall", Instant.now());

        assertThat(page.locator("#freshness")).containsText("Incomplete");
        assertThat(page.locator("#view .notice:visible")).containsText("shop.purchases lost events");
    }

    @Test
    @DisabledIfSystemProperty(
            named = "podium.browser",
            matches = "firefox.*",
            disabledReason = "Playwright cannot change its colour scheme")
    void followsADarkSystem() {
        page.emulateMedia(new Page.EmulateMediaOptions().setColorScheme(ColorScheme.DARK));

        open("");

        assertThat(page.locator("body")).hasCSS("background-color", "rgb(16, 17, 25)");
    }

    @Test
    void usersTextStaysTextOnThePageAndInTheShell() throws Exception {
        String markup = "<img src=x onerror=alert(1)>";
        String entity = "it's \"$(echo x)\" \\";
        redis.rows(key(SeededRedis.ODD_NAME, entity), Map.of(markup, 1));

        open("");

        assertThat(values()).hasText(markup);
        assertThat(page.locator("main img")).hasCount(0);
        // The shell runs the line with a function in place of curl, which prints its last argument.
        String script = "curl() { for last; do :; done; printf %s \"$last\"; }\n"
                + page.locator("#curl").textContent();
        byte[] body =
                new ProcessBuilder("sh", "-c", script).start().getInputStream().readAllBytes();
        assertThat(new ObjectMapper().readTree(body).get("entity").asText()).isEqualTo(entity);
    }

    @Test
    void asksForTheReadTokenAndNeverShowsIt() {
        redis.rows(key("trending", ""), Map.of("apple", 1));
        try (ApiServer guarded =
                ApiServer.builder(reader).tokens("r-secret", null).start()) {
            open(guarded, "");
            page.getByLabel("Read token").fill("wrong");
            page.keyboard().press("Enter");
            assertThat(page.locator("#error")).hasText("The server refused this token.");

            page.getByLabel("Read token").fill("r-secret");
            page.keyboard().press("Enter");

            assertThat(values()).hasText("apple");
            assertThat(page.locator("#curl")).containsText("Bearer $PODIUM_READ_TOKEN");
            assertThat(page.content()).doesNotContain("r-secret");
        }
    }

    @Test
    void inAnOutageOldRowsStayOnlyUnderTheirOwnChoice() {
        redis.rows(key("items", "ann"), Map.of("apple", 1));
        open("#topk/shop/purchases/items?entity=ann");
        assertThat(values()).hasText("apple");

        process.kill();
        try {
            assertThat(page.locator("#error")).hasText(Pattern.compile("^Cannot read from Redis at 127.0.0.1"));
            assertThat(values()).isVisible();

            field("source").fill("bo");
            assertThat(values()).isHidden();
            assertThat(page.locator("#curl")).isHidden();

            page.locator("nav a[href$=buyers]").click();
            assertThat(page.locator("#title")).hasText("buyers");
            assertThat(values()).isHidden();
        } finally {
            process.restart();
        }
        assertThat(page.locator("#nothing")).isVisible();
        assertThat(page.locator("#error")).isHidden();

        redis.reset();
        assertThat(page.locator("#result")).containsText("found no rows. Choose the target");
    }

    @Test
    void aLinkToWhatIsNotDeclaredSaysSoAndOpensNothingElse() {
        redis.rows(key("trending", ""), Map.of("apple", 1));

        open("#topk/shop/purchases/dropped?limit=25");

        assertThat(page.locator("#missing")).isVisible();
        assertThat(page.locator("#view")).isHidden();
        assertThat(address()).isEqualTo("#topk/shop/purchases/dropped?limit=25");

        page.locator("nav a[href$=trending]").click();
        assertThat(values()).hasText("apple");
        assertThat(page.locator("#missing")).isHidden();
    }

    @Test
    void aLinkWithAWrongChoiceGetsTheReasonAndNoRows() {
        redis.rows(key("trending", ""), Map.of("apple", 1));
        Map<String, String> reasons = Map.of(
                "#topk/shop/purchases/trending?limit=many", "limit",
                "#topk/shop/purchases/trending?where=colour=red", "has no field \"colour\"",
                "#rollup/shop/purchases/recent?last=aeons", "the choices are days, weeks, months",
                "#rollup/shop/purchases/recent?from=2026-02-30", "no time such as",
                "#rollup/shop/purchases/recent?from=2020-01-01", "past its retention");
        open("");
        assertThat(values()).hasText("apple");

        reasons.forEach((link, reason) -> {
            open(link);
            assertThat(page.locator("#error")).containsText(reason);
            assertThat(page.locator("#result")).isHidden();
        });
    }
}
