package dev.podium.job.edges;

import static java.util.Objects.requireNonNull;

import dev.podium.core.declaration.Table;
import dev.podium.events.Event;
import dev.podium.job.backfill.BackfillEnd;
import dev.podium.job.manifest.BackfillPlan;
import dev.podium.job.manifest.Manifest;
import org.jspecify.annotations.Nullable;

/** Backfill in an edge stage: it applies each change, from the source or from a second reading, to the generations that are to count it. */
final class EdgeBackfill {
    /** Spans the generations that the table has now. */
    final GenerationRange all;

    /** Those of the backfill that was under way at the start, if it is one of this table. */
    final @Nullable GenerationRange filled;

    private final BackfillEnd end = new BackfillEnd();
    private boolean underWay;

    EdgeBackfill(Table table, Manifest manifest) {
        BackfillPlan plan = manifest.backfill();
        this.all = new GenerationRange(
                table.aggregations().stream()
                        .mapToInt(manifest::generation)
                        .min()
                        .orElseThrow(),
                manifest.generations());
        this.filled = plan != null && plan.tables().containsKey(table.fullName())
                ? new GenerationRange(plan.first(), plan.end())
                : null;
        this.underWay = filled != null;
    }

    boolean isUnderWay() {
        return underWay;
    }

    void hear(EdgeInput.BackfillDone share) {
        if (end.isReached(share.subtask(), share.subtasks())) {
            underWay = false;
        }
    }

    /** The change may be a deletion only because it has an erased value, so its type as {@code given} is another. */
    void apply(EdgeChange change, Event.Type given, EdgeHistory history) {
        if (!change.replayed()) {
            history.apply(change, underWay);
            history.range = change.type() == Event.Type.INSERT ? history.range.with(all) : history.range;
        } else if (given == Event.Type.DELETE && history.isInsertedBy(change.arrival())) {
            // Only the new declarations reject this row, so it goes on counting where it did.
            history.range = history.range.before(requireNonNull(filled));
        } else {
            history.apply(change, true);
            history.range = history.range.with(requireNonNull(filled));
        }
    }
}
