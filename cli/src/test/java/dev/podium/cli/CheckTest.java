package dev.podium.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CheckTest {
    private static final String OLD = """
            tables:
              - {database: d, table: t, groups: [{aggregations: {topk: [
                  {topk: same, dimension: item}, {topk: other, dimension: item}, {topk: gone, dimension: item}]}}]}
            """;

    @TempDir
    Path dir;

    @Test
    void anUpgradeKeepsDropsAndBackfillsAndNamesTheFieldsThatCanNowReject() throws IOException {
        String next = """
                tables:
                  - database: d
                    table: t
                    groups:
                      - aggregations: {topk: [{topk: same, dimension: item}, {topk: other, dimension: brand}]}
                      - type: SUM
                        valueField: price
                        fields: [{name: at, bucket: {name: day, format: yyyy-MM-dd}}]
                        aggregations: {rollup: [{rollup: spent}]}
                """;

        assertThat(against(next, OLD)).startsWith("""
                kept        ranking d.t.same
                backfilled  ranking d.t.other: changed, and shows its old rows until it is complete
                              dimension was item and is now brand
                backfilled  rollup d.t.spent: new, and empty until it is complete
                dropped     ranking d.t.gone: its state goes, and its keys stay in Redis until podium drop

                The upgrade needs --backfill.
                d.t has no history. If the topic d.t has lost events that would count, it needs one, or --accept-gap.

                An event of the topic d.t could now be rejected, for kept rankings too, if
                  at is an array or an object, or not a time in ISO text or milliseconds
                  brand is an array or an object, or too long for a name
                  price is an array or an object, or not a number
                  it has no time in at

                """);
    }

    @Test
    void fromNowIsOfferedOnlyWhereTheJobTakesIt() throws IOException {
        String added = OLD.replace("gone", "new");
        String identity = "table: t, schema: {type: EDGE},";

        assertThat(against(OLD, OLD)).contains("needs no flag").doesNotContain("rejected");
        assertThat(against(added, OLD)).contains("--backfill, or --from-now").doesNotContain("rejected");
        assertThat(against(added.replace("table: t,", identity), OLD.replace("table: t,", identity)))
                .contains("needs --backfill.");
    }

    @Test
    void aHistoryIsSaidInWords() throws IOException {
        Path file = Files.writeString(
                dir.resolve("d.yaml"),
                OLD.replace("table: t,", "table: t, history: {files: [past], field: at, until: 2026-03-01},"));

        assertThat(Outcome.podium("check", "-c", file).endedWith(0).out())
                .contains("Its history is in " + dir.resolve("past"), "whose at is before 2026-03-01T00:00:00Z");
    }

    @Test
    void anUpgradeThatLeavesAHistoryOutIsToldToDeclareItAgain() throws IOException {
        String withHistory =
                OLD.replace("table: t,", "table: t, history: {files: [past], field: at, until: 2026-03-01},");

        assertThat(against(OLD.replace("gone", "new"), withHistory)).contains("d.t had a history", "declare it again");
    }

    private String against(String next, String old) throws IOException {
        return Outcome.podium(
                        "check",
                        "-c",
                        Files.writeString(dir.resolve("new.yaml"), next),
                        "--against",
                        Files.writeString(dir.resolve("old.yaml"), old))
                .endedWith(0)
                .out();
    }

    @Test
    void anUpgradeThatPairsAnArrayNamesItsLimit() throws IOException {
        String table =
                "tables: [{database: d, table: t, groups: [{unnest: lines, aggregations: {topk: [{topk: sold, dimension: lines.sku}%s]}}]}]";

        assertThat(against(
                        table.formatted(", {topk: together, entity: lines.sku, dimension: other.lines.sku}"),
                        table.formatted("")))
                .contains("lines.sku is of over 200 different values")
                .doesNotContain("other.lines.sku is");
    }
}
