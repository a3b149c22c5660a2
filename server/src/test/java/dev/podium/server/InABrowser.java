package dev.podium.server;

import static org.assertj.core.api.Assertions.assertThat;

import com.microsoft.playwright.Browser;
import com.microsoft.playwright.BrowserType;
import com.microsoft.playwright.Locator;
import com.microsoft.playwright.Page;
import com.microsoft.playwright.Playwright;
import com.microsoft.playwright.assertions.PlaywrightAssertions;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;

/** Gives each test a tab, in a zone that no rollup has, and fails it on an error in the page. */
@Tag("browser")
abstract class InABrowser extends OnRedis {
    static final int PHONE = 360;
    static final int DESKTOP = 1280;

    /** Other modules' tests share the cores. */
    private static final int PATIENCE_MILLIS = 90_000;

    private final List<String> faults = new ArrayList<>();
    Page page;

    /** One for all classes. It ends with the JVM, whose pipe keeps it alive. */
    private static final class Shared {
        static final Browser BROWSER = launch();

        private static Browser launch() {
            String program = System.getProperty("podium.browser", "chromium");
            Path executable = Pattern.compile(File.pathSeparator)
                    .splitAsStream(System.getenv("PATH"))
                    .map(dir -> Path.of(dir, program))
                    .filter(Files::isExecutable)
                    .findFirst()
                    .orElseThrow(() -> new IllegalStateException("the browser tests need " + program + " on PATH"));
            PlaywrightAssertions.setDefaultAssertionTimeout(PATIENCE_MILLIS);
            BrowserType.LaunchOptions options = new BrowserType.LaunchOptions().setExecutablePath(executable);
            // That channel drives a stock Firefox, through WebDriver BiDi.
            return program.startsWith("firefox")
                    ? Playwright.create().firefox().launch(options.setChannel("moz-firefox"))
                    : Playwright.create().chromium().launch(options);
        }
    }

    @BeforeEach
    void openTab() {
        faults.clear();
        page = Shared.BROWSER.newPage(new Browser.NewPageOptions().setTimezoneId("Asia/Kathmandu"));
        page.setDefaultTimeout(PATIENCE_MILLIS);
        page.onPageError(faults::add);
        page.onConsoleMessage(message -> {
            if (message.text().contains("Content Security Policy")) {
                faults.add(message.text());
            }
        });
    }

    @AfterEach
    void closeTab() {
        page.close();
        assertThat(faults).isEmpty();
    }

    void open(String address) {
        open(server, address);
    }

    void open(ApiServer at, String address) {
        page.navigate("http://127.0.0.1:" + at.port() + "/" + address);
    }

    String address() {
        return (String) page.evaluate("location.hash");
    }

    Locator field(String label) {
        return page.getByLabel(label, new Page.GetByLabelOptions().setExact(true));
    }

    Locator suggestions() {
        return page.locator("[role=option]:visible");
    }

    Locator values() {
        return page.locator("#result > .bars .name");
    }

    Locator places() {
        return page.locator("#result > .bars .place");
    }

    /** The values from i1 on, each with its number as its metric. */
    static Map<String, Integer> numbered(int rows) {
        return IntStream.rangeClosed(1, rows).boxed().collect(Collectors.toMap(n -> "i" + n, n -> n));
    }

    /** All text lies inside its own box, and the page needs no scrolling sideways. */
    void assertNothingIsCutAt(int width) {
        page.setViewportSize(width, 740);
        assertThat((List<?>)
                        page.locator(".value, .metric, .place, .totals dd, td").evaluateAll("""
                        all => all.filter(box => box.scrollWidth > box.clientWidth + 1
                            || box.getBoundingClientRect().right > box.closest('#result').getBoundingClientRect().right + 1)
                          .map(box => box.textContent)"""))
                .isEmpty();
        assertThat((int) page.evaluate("document.documentElement.scrollWidth")).isLessThanOrEqualTo(width);
    }
}
