package dev.podium.server;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static org.assertj.core.api.Assertions.assertThat;

import com.microsoft.playwright.Locator;
import com.microsoft.playwright.options.SelectOption;
import dev.podium.core.window.Buckets;
import dev.podium.core.window.Grain;
import dev.podium.core.window.StartsAt;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class RollupPageTest extends InABrowser {
    private static final String USAGE = "#rollup/shop/purchases/usage";

    @Test
    void opensAsAChartWithItsWatermarkExplainedAndFitsAPhone() {
        cell("2026-03-01T01:00:00Z", "12345678901234567.8", "fig", "fruit");
        cell("2026-03-01T02:00:00Z", "0.1", "fig", "fruit");
        cell("2026-03-01T02:00:00Z", "-0.35", "pear", "fruit");

        open(USAGE);

        assertThat(page.locator(".totals dd")).hasText(new String[] {
            "12,345,678,901,234,567.553 events", "12,345,678,901,234,567.81 event", "-0.252 events"
        });
        assertThat(page.locator(".chart g")).hasClass(new String[] {"sealed", "open"});
        assertThat(page.locator(".chart .watermark")).hasCount(1);
        assertThat(page.locator(".breakdown .metric")).hasText(new String[] {"12,345,678,901,234,567.9", "-0.35"});
        assertThat(newestInterval()).hasText(new String[] {"2026-03-01 03:00 open", "-0.25", "2", "0.1", "-0.35"});
        assertThat(page.locator("#result"))
                .containsText("but not including, 2026-03-01 04:00 (Europe/Berlin). The job has counted every event"
                        + " that came on time up to the watermark, 2026-03-01 03:00.");
        assertNothingIsCutAt(DESKTOP);
        assertNothingIsCutAt(PHONE);
    }

    @Test
    void nothingIsCalledSealedBesideAProblem() {
        cell("2026-03-01T01:00:00Z", "1", "fig", "fruit");
        open(USAGE);
        assertThat(page.locator("#result")).containsText("Sealed");

        redis.reportAt(Instant.EPOCH);

        assertThat(page.locator("#problems")).containsText("has not reported");
        assertThat(page.locator("#freshness")).containsText("Stale");
        assertThat(page.locator(".totals dt")).hasText("TotalStale");
        assertThat(page.locator(".chart g")).hasClass("open");
        assertThat(page.locator("#result")).not().containsText("sealed");
    }

    @Test
    void boundsIntervalFilterAndGroupingAreChosenTogetherAndKeptInTheAddress() {
        cell("2026-01-09T22:00:00Z", "1000", "fig", "");
        cell("2026-01-09T23:00:00Z", "1", "fig", "");
        cell("2026-01-10T12:00:00Z", "2", "pear", "");
        cell("2026-01-10T12:00:00Z", "1000", "pear", "veg");
        cell("2026-01-11T04:00:00Z", "4", "fig", "");
        cell("2026-01-11T05:00:00Z", "1000", "fig", "");
        page.setViewportSize(PHONE, 740);
        open(USAGE + "?entity=acme");

        field("From").fill("2026-01-10T00:00");
        field("To (excluded)").fill("2026-01-11T05:30");
        field("Interval").selectOption("day");
        field("category").check();
        field("Only category").click();
        assertThat(suggestions()).hasText(new String[] {"(any)", "veg", "(none)"});
        suggestions().last().click();
        page.reload();

        assertThat(page.locator(".breakdown .name")).hasText(new String[] {"fig · (none)", "pear · (none)"});
        assertThat(page.locator("tbody tr > *"))
                .hasText(new String[] {"2026-01-11 in part", "4", "1", "4", "", "2026-01-10", "3", "2", "1", "2"});
        assertThat(page.locator("#curl")).containsText("""
                {"entity":"acme","dimensionValues":{"category":""},"from":"2026-01-09T23:00:00Z",\
                "to":"2026-01-11T05:00:00Z","groupBy":["target","category"],"interval":"day"}""");
        assertThat(page.locator("#java")).containsText(".groupBy(List.of(\"target\", \"category\"))");

        field("Range").selectOption(new SelectOption().setLabel("Last 12 months"));
        assertThat(page.locator(".totals .total")).containsText("2,007");
        assertThat(field("From")).hasValue("2025-04-01T00:00");
    }

    @Test
    void aLinksBoundsFillTheFieldsWithATimeOrWithout() {
        open("#rollup/shop/purchases/recent?from=2026-02-25T04:00&to=2026-02-27");
        assertThat(field("From")).hasValue("2026-02-25");

        open(USAGE + "?entity=acme&from=2026-03-01&to=2026-03-02");
        assertThat(field("To (excluded)")).hasValue("2026-03-02T00:00");
        field("From").fill("2026-02-28T06:00");

        assertThat(page.locator("#result"))
                .containsText("From 2026-02-28 06:00 up to, but not including, 2026-03-02 00:00");
    }

    @Test
    void onAPhoneEverySumEndsUnderItsHeading() {
        cell("2026-03-01T01:00:00Z", "1234567.89", "fig", "fruit");
        cell("2026-03-01T02:00:00Z", "1", "pear", "fruit");
        page.setViewportSize(PHONE, 740);
        open(USAGE);
        assertThat(page.locator("tbody tr")).hasCount(2);

        String rightEdges = "all => all.map(cell => Math.round(cell.getBoundingClientRect().right))";
        List<?> headings = (List<?>) page.locator("thead th:visible").evaluateAll(rightEdges);
        assertThat(page.locator("thead th:visible")).hasText(new String[] {"hour", "Sum", "Events"});
        assertThat(page.locator("td:nth-child(2), td.part:visible").evaluateAll(rightEdges))
                .isEqualTo(Collections.nCopies(4, headings.get(1)));
        assertThat(page.locator("td:nth-child(3)").evaluateAll(rightEdges))
                .isEqualTo(Collections.nCopies(2, headings.get(2)));
    }

    @Test
    void boundsOffABucketsEdgeGetTheNearestEdgesInItsZone() {
        open(USAGE + "?entity=acme&from=2026-01-10T04:30&to=2026-01-10T06:10Z");

        assertThat(page.locator("#result"))
                .containsText("From 2026-01-10 04:00 up to, but not including, 2026-01-10 08:00"
                        + " (Europe/Berlin): the nearest edges of whole hours.");
        assertThat(field("To (excluded)")).hasValue("2026-01-10T07:10");
        client.post(
                        Client.TABLE + "/rollups/usage",
                        "{'entity': 'acme', 'from': '2026-01-10T04:30:00+01:00', 'to': '2026-01-11T00:00:00Z'}")
                .fails(400, "the nearest are 2026-01-10T04:00:00+01:00 and 2026-01-10T05:00:00+01:00");
    }

    @Test
    void theHourThatTheClocksRepeatIsToldApartAndCanBeABound() {
        for (int hour = 0; hour < 3; hour++) {
            cell("2025-10-26T0" + hour + ":00:00Z", "1", "fig", "fruit");
        }
        Locator hours = page.locator("tbody th");

        open(USAGE + "?entity=acme&from=2025-10-26&to=2025-10-27");
        assertThat(hours)
                .hasText(new String[] {"2025-10-26 03:00", "2025-10-26 02:00 UTC+01:00", "2025-10-26 02:00 UTC+02:00"});

        open(USAGE + "?entity=acme&from=2025-10-26T02:00+01:00&to=2025-10-27");
        field("To (excluded)").fill("2025-10-26T03:00");
        assertThat(hours).hasText(new String[] {"2025-10-26 02:00 UTC+01:00"});
    }

    @Test
    void breakdownSaysHowManyGroupsItLeavesOut() {
        IntStream.rangeClosed(1, 12).forEach(n -> cell("2026-03-01T01:00:00Z", "0." + (100 + n), "item" + n, "fruit"));
        open(USAGE);

        assertThat(page.locator(".breakdown")).containsText("These are the largest 10 of 12 groups.");
        assertThat(page.locator("thead th").last()).hasText("6 others");
        assertThat(newestInterval().last()).hasText("0.621");

        field("Groups").selectOption("25");
        assertThat(page.locator(".breakdown li")).hasCount(12);
    }

    @Test
    void noRangeClaimsMoreThanTheRetention() {
        redis.cell("recent", "", Instant.parse("2026-02-25T00:00:00Z"), "1", 1);

        open("#rollup/shop/purchases/recent?last=months");

        assertThat(field("Range").locator("option"))
                .hasText(new String[] {"Last 10 days", "As far as it is kept", "From and to"});
        assertThat(field("From")).hasValue("2026-02-20");
        assertThat(newestInterval()).hasText(new String[] {"2026-02-23 open", "1", "1"});
    }

    @Test
    void itsCalendarCutsTimeAsTheJobDoesThroughChangesOfTheClocks() {
        open(USAGE);
        for (String zone : List.of("Z", "GMT-03:30", "Europe/Berlin", "America/Santiago", "America/Havana")) {
            List<String> asked = new ArrayList<>();
            List<String> edges = new ArrayList<>();
            ZoneId id = ZoneId.of(zone);
            List<Buckets> cuts = new ArrayList<>();
            Grain.HOUR.makesUp().forEach(grain -> cuts.add(new Buckets(grain, id)));
            Map.of(
                            Grain.DAY,
                            new StartsAt(0, 150),
                            Grain.WEEK,
                            new StartsAt(6, 30),
                            Grain.MONTH,
                            new StartsAt(26, 1020))
                    .forEach((grain, at) -> cuts.add(new Buckets(grain, id, at, List.of())));
            for (String season : List.of("2024-01-31T00:00:00Z", "2024-06-30T00:00:00Z")) {
                Instant start = Instant.parse(season);
                Instant change = id.getRules().isFixedOffset()
                        ? start
                        : id.getRules().nextTransition(start).getInstant();
                for (int minutes = -1500; minutes <= 1500; minutes += 50) {
                    long instant = change.plus(Duration.ofMinutes(minutes)).toEpochMilli();
                    for (Buckets buckets : cuts) {
                        StartsAt at = buckets.startsAt();
                        asked.add(instant + " " + buckets.grain().word() + " " + at.days() + " " + at.minutes());
                        edges.add(buckets.start(instant) + " " + buckets.end(buckets.start(instant)));
                    }
                }
            }
            Object cut = page.evaluate("""
                    async ([zone, asked]) => {
                      const { Calendar } = await import('/page/calendar.js');
                      return asked.map(one => one.split(' ')).map(([instant, grain, days, minutes]) => {
                        const calendar = new Calendar(zone, { days: +days, minutes: +minutes });
                        return [0, 1].map(later => calendar.start(+instant, grain, later)).join(' ');
                      });
                    }""", List.of(zone, asked));
            assertThat(cut).as(zone).isEqualTo(edges);
        }
    }

    private void cell(String start, String sum, String target, String category) {
        redis.cell("usage", "acme", Instant.parse(start), sum, 1, target, category);
    }

    private Locator newestInterval() {
        return page.locator("tbody tr:first-child > *");
    }
}
