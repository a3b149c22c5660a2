package dev.podium.server;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static dev.podium.reader.SeededRedis.key;
import static org.assertj.core.api.Assertions.assertThat;

import com.microsoft.playwright.CDPSession;
import com.microsoft.playwright.Locator;
import com.microsoft.playwright.options.RequestOptions;
import dev.podium.core.layout.Coverage;
import dev.podium.core.layout.Gap;
import dev.podium.reader.SeededRedis;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledIfSystemProperty;

class RankingPageTest extends InABrowser {
    private static final String SPENT = "#topk/shop/purchases/spent";

    @Test
    void everyChoiceIsInTheAddressAndOutlastsAReloadAndTheBackButton() {
        String odd = "b&o=?#+ 50%";
        redis.rows(key("spent", "ann", "fruit"), Map.of("apple", 3, "pear", 2));
        redis.rows(key("spent", odd, "a=b"), Map.of("fig", 1));
        redis.rows(key("spent", odd, "dairy"), Map.of("milk", 2, "feta", 1));
        page.setViewportSize(PHONE, 740);
        open(SPENT);
        assertThat(values()).hasCount(2);
        assertThat(address()).isEqualTo(SPENT + "?entity=ann&where=category=fruit");

        field("source").clear();
        field("source").pressSequentially(odd);
        assertThat(field("category")).hasValue("dairy");
        field("category").fill("a=b");
        field("Rows").selectOption("25");
        field("Find target").fill("fig");
        page.reload();

        assertThat(values()).hasText("fig");
        assertThat(field("source")).hasValue(odd);
        assertThat(page.locator("#java")).containsText(".where(\"category\", \"a=b\"); Page top = ranking.top(25)");
        assertThat(page.locator(".position p")).hasText("fig is number 1 of 1, at percentile 100.");

        page.evaluate("history.go(-4)");
        assertThat(values()).hasText(new String[] {"apple", "pear"});
        assertThat(field("source")).hasValue("ann");
        assertThat(field("Rows")).hasValue("10");
    }

    @Test
    void suggestionsAreWholeAndRenewedAndOfferTheEmptySplit() {
        IntStream.range(0, 120).forEach(n -> redis.rows(key("spent", "u" + n, "fruit"), Map.of("fig", 1)));
        open(SPENT + "?entity=u1&where=category=fruit");

        field("source").click();
        assertThat(page.getByText("20 more: type to narrow")).isVisible();
        assertThat(field("source")).hasValue("u1");

        field("source").blur();
        redis.rows(key("spent", "Newcomer", ""), Map.of("kiwi", 1));
        field("source").fill("new");
        suggestions().click();
        field("category").click();
        assertThat(suggestions()).hasText(new String[] {"(none)"});
        suggestions().click();

        assertThat(values()).hasText("kiwi");
        assertThat(address()).isEqualTo(SPENT + "?entity=Newcomer&where=category=");
    }

    @Test
    void suggestionsThatAreCutSaySo() {
        redis.rows(
                key("trending", ""),
                IntStream.range(0, 10_001).boxed().collect(Collectors.toMap(n -> "i" + n + ".", n -> n + 1)));
        open("#topk/shop/purchases/trending");

        field("Find target").fill("i0");

        assertThat(page.getByText("Not all are listed")).isVisible();
        assertThat(suggestions()).hasCount(0);
    }

    @Test
    void anOpenChoiceIsAskedForAndNotCalledEmpty() {
        open(SPENT + "?where=category=rare");

        assertThat(page.locator("#result .empty")).containsText("Choose the source, or wait");
    }

    @Test
    void aComparisonWithIncompleteOrOldRowsSaysSo() {
        redis.rows(key("items", "ann"), Map.of("apple", 9));
        redis.cover(
                SeededRedis.ODD_NAME,
                new Coverage(false, null, null, List.of(new Gap(Gap.Cause.LOST, null, null, 0, null)), Map.of()));
        open("#topk/shop/purchases/items?entity=ann");

        field("Compare with").selectOption(SeededRedis.ODD_NAME);
        assertThat(page.locator("#result .notice")).containsText("The comparison is with incomplete rows");

        redis.cover(SeededRedis.ODD_NAME, Coverage.WHOLE_TOPIC.keptAt(1000L));
        assertThat(page.locator("#result .notice")).containsText("The comparison is with old rows");
    }

    @Test
    void worksWithAKeyboardAlone() {
        redis.rows(
                key("buyers", "fig"),
                IntStream.range(0, 30).boxed().collect(Collectors.toMap(n -> "u" + n, n -> n + 1)));
        open("#topk/shop/purchases/trending");
        assertThat(page.locator("#result")).containsText("No rows");

        page.keyboard().press("Tab");
        page.keyboard().press("Enter");
        assertThat(values()).hasCount(10);
        field("Rows").press("Tab");
        page.keyboard().type("u4");

        assertThat(page.locator(".position p")).hasText("u4 is number 26 of 30, at percentile 16.6.");
        assertThat(page.locator(".position .place")).hasText(new String[] {"25", "26", "27"});

        page.keyboard().press("Backspace");
        assertThat(page.locator(".position p")).containsText("u is not ranked here. Find needs the whole value");
        assertThat(suggestions()).hasCount(30);
        page.keyboard().press("ArrowDown");
        page.keyboard().press("ArrowDown");
        page.keyboard().press("Enter");
        assertThat(page.locator(".position p")).hasText("u28 is number 2 of 30, at percentile 96.6.");
    }

    @Test
    void noNumberNameOrPropertyIsCutAtEitherWidth() {
        String key = key("spent", "ann", "fruit");
        String name = "WHITE_HANGING_HEART_T-LIGHT_HOLDER_IN_A_GIFT_BOX_OF_TWELVE";
        redis.rows(key, Map.of("huge", 1e37, name, 12345678.91, "tiny", 1e-7, "owed", -2345.67));
        redis.properties(key, name, Map.of("brand", "Hillside Farm and Orchard"));

        open(SPENT);

        assertThat(page.locator(".metric"))
                .hasText(new String[] {"10" + ",000".repeat(12), "12,345,678.91", "0.0000001", "-2,345.67"});
        assertThat(page.locator(".value small")).hasText("brand: Hillside Farm and Orchard");
        assertNothingIsCutAt(DESKTOP);
        assertNothingIsCutAt(PHONE);
    }

    @Test
    void aSelectionAndTheFocusOutlastNewRows() {
        String key = key("trending", "");
        redis.rows(key, Map.of("apple", 3, "pear", 2, "fig", 1));
        open("");
        assertThat(values()).hasCount(3);
        Locator link = page.locator("nav a").first();
        link.focus();
        values().last().evaluate("name => getSelection().selectAllChildren(name.firstChild)");

        redis.rows(key, Map.of("fig", 9, "kiwi", 4));

        assertThat(values()).hasText(new String[] {"fig", "kiwi", "apple", "pear"});
        assertThat(page.evaluate("String(getSelection())")).isEqualTo("fig");
        assertThat(link).isFocused();
    }

    @Test
    void rowsAreNarrowedToSomeValuesAndComparedWithAnotherRanking() {
        redis.rows(key("items", "ann"), Map.of("apple", 9, "pear", 5, "fig", 1));
        redis.rows(key(SeededRedis.ODD_NAME, "ann"), Map.of("fig", 3, "apple", 2));
        open("#topk/shop/purchases/items?entity=ann");

        field("Compare with").selectOption(SeededRedis.ODD_NAME);
        assertThat(page.locator("#result .movement")).hasText(new String[] {"▲1", "new", "▼2"});

        for (String value : List.of("fig", "quince", "apple")) {
            field("Only among").fill(value);
            field("Only among").press("Enter");
            assertThat(field("Remove " + value)).isVisible();
        }
        page.reload();
        assertThat(values()).hasText(new String[] {"apple", "fig"});
        assertThat(page.locator(".aside")).hasText("Not ranked here: quince.");
        assertNothingIsCutAt(PHONE);

        field("Remove fig").click();
        assertThat(values()).hasText(new String[] {"apple"});
    }

    @Test
    void friendsHaveTheirPlacesInTheWholeRankingAsInTheComparison() {
        redis.rows(key("items", "ann"), Map.of("apple", 9, "pear", 5, "kiwi", 4, "fig", 1));
        redis.rows(key(SeededRedis.ODD_NAME, "ann"), Map.of("fig", 3, "pear", 2));
        open("#topk/shop/purchases/items?entity=ann&among=pear&among=fig");

        field("Compare with").selectOption(SeededRedis.ODD_NAME);

        assertThat(page.locator("#result .movement")).hasText(new String[] {"=", "▼3"});
        assertThat(places()).hasText(new String[] {"2", "4"});
    }

    @Test
    void theSnippetsFindTheValueThatWasFound() throws Exception {
        redis.rows(key("items", "ann"), numbered(30));
        open("#topk/shop/purchases/items?entity=ann&find=i4");
        assertThat(page.locator("#java")).containsText("Standing found = ranking.standing(\"i4\", 1);");

        // The shell runs the lines with a function in place of curl, which prints the address and the body.
        String script = "curl() { for last; do :; done; printf '%s\\n' \"$1\" \"$last\"; }\n"
                + page.locator("#curl").textContent();
        List<String> calls = new ProcessBuilder("sh", "-c", script)
                .start()
                .inputReader()
                .lines()
                .toList();

        assertThat(calls).hasSize(4);
        assertThat(page.request()
                        .post(
                                calls.get(2),
                                RequestOptions.create()
                                        .setHeader("Content-Type", "application/json")
                                        .setData(calls.get(3)))
                        .text())
                .contains("\"position\":27,");
    }

    @Test
    @DisabledIfSystemProperty(
            named = "podium.browser",
            matches = "firefox.*",
            disabledReason = "only Chromium counts its layouts")
    void aThousandRowsThatAllMoveCostFewLayoutsAndAnimations() {
        String key = key("trending", "");
        redis.rows(key, numbered(1000));
        open("#topk/shop/purchases/trending?limit=1000");
        assertThat(values().first()).hasText("i1000");
        CDPSession tools = page.context().newCDPSession(page);
        tools.send("Performance.enable");
        page.evaluate("""
                () => {
                  const { animate } = Element.prototype;
                  window.slides = 0;
                  Element.prototype.animate = function (...how) { slides++; return animate.apply(this, how); };
                }""");

        redis.rows(
                key,
                numbered(1000).entrySet().stream()
                        .collect(Collectors.toMap(Map.Entry::getKey, row -> 2000 - row.getValue())));

        assertThat(values().first()).hasText("i1");
        assertThat(tools.send("Performance.getMetrics").getAsJsonArray("metrics"))
                .filteredOn(metric ->
                        metric.getAsJsonObject().get("name").getAsString().equals("LayoutCount"))
                .singleElement()
                .satisfies(metric -> assertThat(
                                metric.getAsJsonObject().get("value").getAsInt())
                        .isBetween(1, 100));
        assertThat((int) page.evaluate("slides")).isBetween(1, 30);
    }
}
