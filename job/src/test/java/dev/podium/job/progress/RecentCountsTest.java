package dev.podium.job.progress;

import static org.assertj.core.api.Assertions.assertThat;

import dev.podium.core.declaration.Declarations;
import dev.podium.core.layout.Counts;
import dev.podium.core.layout.Routing;
import java.util.List;
import java.util.Map;
import java.util.function.LongFunction;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RecentCountsTest {
    private static final long MINUTE = 60_000;
    private static final Declarations SHOP =
            Declarations.parse("shop.yaml", "tables: [{database: shop, table: purchases, groups: [{topk: k}]}]");
    private static final String FIELD = "TOPK|shop|purchases|k";

    @ParameterizedTest
    @CsvSource({"false, 4, true", "false, 6, false", "true, 60, true"})
    void rejectionsAreForgottenAfterFiveMinutesExceptInFiles(boolean files, int minutes, boolean named) {
        RecentCounts recent = new RecentCounts(SHOP, files, List.of(new RecentCounts.Moment(0, Counts.NONE)));
        for (long at = 10_000; at <= minutes * MINUTE; at += 10_000) {
            recent.add(at, counts(10, 0, 5));
        }

        assertThat(recent.uncounted().containsKey(FIELD)).isEqualTo(named);
        assertThat(recent.moments()).hasSizeLessThan(14);
    }

    @Test
    void aFieldThatProducersHaveStoppedSendingIsNamedOnceNothingRecentHasIt() {
        RecentCounts recent = new RecentCounts(SHOP, false, List.of(new RecentCounts.Moment(0, Counts.NONE)));
        recent.add(MINUTE, counts(1000, 0, 0));
        recent.add(3 * MINUTE, counts(1000, 20, 0));
        assertThat(recent.uncounted()).isEmpty();

        recent.add(7 * MINUTE, counts(1000, 60, 0));

        assertThat(recent.uncounted().get(FIELD)).contains("skipped all events of shop.purchases", "\"target\"");
    }

    @Test
    void aLookupThatHasStoppedFindingRowsIsNamedWhereItGivesTheDimension() {
        Declarations game = Declarations.parse("game.yaml", """
                tables:
                  - {database: shop, table: players, schema: {type: MULTI_EDGE, id: {field: name}}}
                  - {database: shop, table: purchases, lookups: {member: {table: players, by: source}}, groups: [
                      {aggregations: {topk: [{topk: k, dimension: member.guild}]}}]}
                """);
        RecentCounts recent = new RecentCounts(game, false, List.of(new RecentCounts.Moment(0, Counts.NONE)));
        LongFunction<Counts> missing =
                times -> Counts.of(Map.of(FIELD, Routing.ofLookups(1000, times, Map.of("member.guild", 0L), "")));
        recent.add(MINUTE, missing.apply(0));
        recent.add(3 * MINUTE, missing.apply(20));
        assertThat(recent.uncounted()).isEmpty();

        recent.add(7 * MINUTE, missing.apply(60));

        assertThat(recent.uncounted().get(FIELD)).contains("none has found the row that gives \"member.guild\"");
    }

    private static Counts counts(long counted, long skipped, long rejected) {
        return new Counts(
                counted,
                skipped,
                rejected,
                Map.of(),
                Map.of(FIELD, new Counts.Tally(counted, Map.of("target", skipped))),
                Map.of("shop.purchases", new Counts.Events(counted + skipped, rejected, 0)),
                Map.of(),
                Map.of());
    }
}
