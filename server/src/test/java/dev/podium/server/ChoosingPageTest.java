package dev.podium.server;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static dev.podium.reader.SeededRedis.key;
import static org.assertj.core.api.Assertions.assertThat;

import com.microsoft.playwright.Locator;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** The pickers, the list and the way back. */
class ChoosingPageTest extends InABrowser {
    private static final String SPENT = "#topk/shop/purchases/spent";
    private static final String TRENDING = "#topk/shop/purchases/trending";

    @Test
    void backUndoesEachChoiceInTurnAndNoHalfTypedOne() {
        redis.rows(key("items", "ann"), Map.of("apple", 3, "pear", 2));
        redis.rows(key("items", "bob"), Map.of("fig", 3, "kiwi", 2));
        String items = "#topk/shop/purchases/items?entity=";
        open(items + "ann");

        field("source").fill("b");
        suggestions().click();
        field("Rows").selectOption("25");
        field("Find target").pressSequentially("ki");
        suggestions().click();
        field("Find target").fill("fig");
        assertThat(address()).isEqualTo(items + "bob&limit=25&find=fig");

        assertBackGives(items + "bob&limit=25&find=kiwi");
        assertBackGives(items + "bob&limit=25");
        // The field still has the focus, and what is typed now must not take the place of the step that Back led to.
        page.keyboard().type("fig");
        assertBackGives(items + "bob&limit=25");
        assertBackGives(items + "bob");
        assertBackGives(items + "ann");
        assertThat(values()).hasText(new String[] {"apple", "pear"});
    }

    @Test
    void anotherRankingOpensAtItsTop() {
        redis.rows(key("trending", ""), numbered(100));
        redis.rows(key("pages", "ann"), numbered(100));
        page.setViewportSize(DESKTOP, 300);
        open(TRENDING + "?limit=100");
        assertThat(values()).hasCount(100);
        Locator last = page.locator("nav a[href$=pages]");
        last.scrollIntoViewIfNeeded();
        assertThat(page.locator("#title")).not().isInViewport();

        last.click();

        assertThat(values()).hasCount(10);
        assertThat(page.evaluate("scrollY")).isEqualTo(0);
    }

    @Test
    void aSplitThatThePagePickedIsPickedAgainForAnotherEntityAndAChosenOneStays() {
        redis.rows(key("spent", "ann", "fruit"), Map.of("apple", 3));
        redis.rows(key("spent", "bob", "drinks"), Map.of("tea", 1));
        open(SPENT + "?entity=ann");
        assertThat(values()).hasText(new String[] {"apple"});
        page.reload();

        field("source").fill("bo");
        assertThat(page.locator("#result .empty")).isVisible();
        field("source").fill("bob");
        assertThat(values()).hasText(new String[] {"tea"});
        assertThat(field("category")).hasValue("drinks");

        field("category").click();
        suggestions().click();
        field("source").fill("ann");
        assertThat(page.locator("#result .empty")).containsText("No rows for this choice");
        assertThat(field("category")).hasValue("drinks");
    }

    @Test
    void aWholeNameIsOfferedFirstAndThenThoseThatBeginWithIt() {
        redis.rows(key("trending", ""), Map.of("iced tea", 4, "teapot", 3, "Tea", 2, "tea", 1));
        open(TRENDING);

        field("Find target").fill("tea");

        assertThat(suggestions()).hasText(new String[] {"tea", "Tea", "teapot", "iced tea"});
    }

    @Test
    void aNameInAnotherCaseIsMatched() {
        redis.rows(key("items", "Ann"), Map.of("Apple", 2, "pear", 1));
        open("#topk/shop/purchases/items?entity=bob");

        for (Map.Entry<String, String> typed : List.of(
                Map.entry("source", "ann"), Map.entry("Find target", "PEAR "), Map.entry("Only among", "apple"))) {
            field(typed.getKey()).fill(typed.getValue());
            assertThat(suggestions()).hasCount(1);
            page.keyboard().press("Enter");
        }

        assertThat(values()).hasText(new String[] {"Apple"});
        assertThat(page.locator(".position p")).containsText("pear is number 2 of 2");
    }

    @Test
    void aPastedListGivesSeveralValuesAndANameWithACommaStaysWhole() {
        redis.rows(key("trending", ""), Map.of("apple", 5, "pear", 4, "fig", 3, "salt, coarse", 2, "tea", 1));
        open(TRENDING);
        Locator chips = page.locator(".chips bdi");

        paste("Apple\r\nsalt, coarse\n");
        assertThat(chips).hasText(new String[] {"apple", "salt, coarse"});
        paste("salt, coarse");
        paste("fig, quince");
        field("Only among").fill("tea;apple");
        page.keyboard().press("Enter");

        assertThat(chips).hasText(new String[] {"apple", "salt, coarse", "fig", "quince", "tea"});
        assertThat(values()).hasText(new String[] {"apple", "fig", "salt, coarse", "tea"});
        assertThat(field("Only among")).isEmpty();
    }

    private void assertBackGives(String address) {
        String left = address();
        page.evaluate("history.back()");
        page.waitForCondition(() -> !address().equals(left));
        assertThat(address()).isEqualTo(address);
    }

    /** Through the real clipboard, from a field that keeps the lines. */
    private void paste(String text) {
        page.evaluate("""
                text => {
                  const source = document.body.appendChild(Object.assign(document.createElement('textarea'), {id: 'source', value: text}));
                  source.focus();
                  source.select();
                }""", text);
        page.keyboard().press("ControlOrMeta+C");
        page.evaluate("document.getElementById('source').remove()");
        field("Only among").press("ControlOrMeta+V");
    }
}
