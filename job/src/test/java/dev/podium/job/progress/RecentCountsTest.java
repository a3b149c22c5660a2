package dev.podium.job.progress;

import static org.assertj.core.api.Assertions.assertThat;

import dev.podium.core.declaration.Declarations;
import dev.podium.core.layout.Counts;
import java.util.List;
import java.util.Map;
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
