package dev.podium.job.backfill;

import static java.util.Objects.requireNonNull;

import dev.podium.core.declaration.Declarations;
import dev.podium.core.declaration.Table;
import dev.podium.core.layout.Counts;
import dev.podium.events.EventCounter;
import dev.podium.job.manifest.BackfillPlan;
import dev.podium.job.manifest.Manifest;
import dev.podium.job.source.Message;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Counts what a backfill reads. The aggregations that are being filled count every event that they are given. The run's own totals count
 * each event once, so they take a history's events only at the run's first start: later, the topic has already brought many of them.
 * Rejected events of files that no backfill has read before always count.
 */
final class BackfillCounts {
    private final @Nullable BackfillPlan plan;
    private final Set<String> filled;

    /** Of files that no backfill has read before. */
    private final EventCounter firstReading = new EventCounter();

    private final EventCounter secondReading = new EventCounter();

    BackfillCounts(Declarations declarations, Manifest manifest) {
        this.plan = manifest.backfill();
        this.filled = manifest.filling(declarations);
    }

    EventCounter counter(Message message, List<Table> tables) {
        return message.file() == null
                        || requireNonNull(requireNonNull(plan)
                                        .tables()
                                        .get(tables.get(0).fullName()))
                                .readBefore()
                ? secondReading
                : firstReading;
    }

    Counts total() {
        Counts files = firstReading.counts();
        boolean atTheStart = plan != null && plan.first() == 0;
        return new Counts(
                atTheStart ? files.counted() : 0,
                atTheStart ? files.skipped() : 0,
                files.rejected(),
                files.reasons(),
                files.plus(secondReading.counts()).retaining(filled::contains).aggregations(),
                files.tables(),
                Map.of(),
                Map.of());
    }
}
