package dev.podium.core.declaration;

import static dev.podium.core.Samples.DAYS;
import static dev.podium.core.Samples.bucketed;
import static dev.podium.core.Samples.table;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ExplanationTest {
    @Test
    void anAllTimeRanking() {
        assertThat(explain("groups: [{topk: r}]"))
                .containsExactly(
                        "For each source, ranks target by the number of events, over all time.",
                        "An event never leaves.");
    }

    @Test
    void aRankingWithEverything() {
        assertThat(explain("""
                schema: {type: MULTI_EDGE, id: {field: [order, line]}},
                groups: [{type: SUM, valueField: price*quantity,
                  fields: [{name: shop}, {name: category}, {name: at, bucket: {format: yyyy-MM-dd, timezone: Asia/Seoul}}],
                  aggregations: {topk: [{topk: r, entity: __GLOBAL__, dimension: item, additionalProperties: [brand, size],
                    ranges: 'state:in:paid,sent;price:gt:{floor};at:bt:now-6d,now', refreshAfterMillis: 691200000}]}}]
                """))
                .containsExactly(
                        "Across all events, ranks item by the sum of price * quantity, separately for each shop and"
                                + " category, over the last 7 days (Asia/Seoul).",
                        "An event counts if state is \"paid\" or \"sent\" and price is above \"{floor}\".",
                        "An event of 2025-06-01 12:00:00 counts at once and leaves at 2025-06-08 00:00:00.",
                        "Redis shows the leaving 8d after the bucket's end, or sooner at the row's next event or a sweep.",
                        "A row carries brand and size from its newest event.",
                        "Events with the same order and line change one edge, which counts once.");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            yyyy-MM-dd    | b:bt:now-364d,now   | the last 365 days             | 2025-06-01 12:00:00 counts at once and leaves at 2026-06-01 00:00:00
            yyyy-MM-dd HH | b:bt:now-1d,now     | the last 25 hours             | 2025-06-01 12:00:00 counts at once and leaves at 2025-06-02 13:00:00
            yyyy-MM       | b:bt:now-2M,now     | the last 3 months             | 2025-06-01 12:00:00 counts at once and leaves at 2025-09-01 00:00:00
            YYYY-ww       | b:eq:now            | the current week              | 2025-06-01 12:00:00 counts at once and leaves at 2025-06-02 00:00:00
            YYYY-ww       | b:eq:now-1w         | each week that is now-1w      | 2025-06-01 12:00:00 enters at 2025-06-02 00:00:00 and leaves at 2025-06-09 00:00:00
            yyyy-MM-dd    | b:eq:now+1d         | each day that is now+1d       | 2025-06-01 12:00:00 enters at 2025-05-31 00:00:00 and leaves at 2025-06-01 00:00:00
            yyyy-MM-dd    | b:lt:now            | each day that is below now    | 2025-06-01 12:00:00 enters at 2025-06-02 00:00:00 and never leaves
            yyyy-MM-dd    | b:bt:2026-01-01,now | each day that is at most now  | 2026-01-01 00:00:00 counts at once and never leaves
            yyyy-MM-dd    | b:in:now,now-7d     | each day that is now or now-7d | 2025-06-01 12:00:00 counts at once and leaves at 2025-06-02 00:00:00, then enters at 2025-06-08 00:00:00 and leaves at 2025-06-09 00:00:00
            """)
    void aWindowIsNamedAndShownByAnExample(String format, String ranges, String extent, String example) {
        List<String> sentences = explain(bucketed("format: " + format, "ranges: '" + ranges + "'"));

        assertThat(sentences.get(0)).endsWith(", over " + extent + " (UTC).");
        assertThat(sentences).last().isEqualTo("An event of " + example + ".");
    }

    @Test
    void fixedBoundsAreNotCalledAllTime() {
        assertThat(explain(bucketed(DAYS, "ranges: 'b:bt:2026-01-01,2026-01-31'")))
                .containsExactly(
                        "For each source, ranks target by the number of events.",
                        "An event counts if at is at least \"2026-01-01\" and at is at most \"2026-01-31\".",
                        "An event never leaves.");
    }

    @Test
    void refreshThatIsOffIsSaid() {
        assertThat(explain(bucketed(DAYS, "ranges: 'b:eq:now', refreshAfterMillis: -1")))
                .contains("Redis shows the leaving only at the row's next event or a sweep.");
    }

    @Test
    void aRollup() {
        assertThat(explain("groups: [{fields: [{name: meter}, {name: at, bucket: {format: yyyy-MM-dd HH}}],"
                        + " aggregations: {rollup: [{rollup: u, entity: account, retention: 2w}]}}]"))
                .containsExactly(
                        "For each account, keeps the number of events per hour and meter (UTC).",
                        "A bucket is kept for 14d after its end.");
    }

    @Test
    void controlCharactersInNamesAreEscaped() {
        assertThat(explain(bucketed(DAYS, "entity: \"a\\e[2Jb\"")).get(0)).startsWith("For each a\\u001b[2Jb,");
    }

    private static List<String> explain(String tableKeys) {
        Table table = table(tableKeys);
        return Explanation.of(table, table.aggregations().get(0));
    }
}
