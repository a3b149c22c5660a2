package dev.podium.job.rows;

import dev.podium.core.declaration.Aggregation;
import dev.podium.core.declaration.Periods;
import dev.podium.core.declaration.Standings;
import dev.podium.core.layout.CatalogEntry;
import dev.podium.core.window.Window;
import dev.podium.job.plan.Plan;
import dev.podium.job.plan.WindowSchedule;
import dev.podium.job.rows.ledger.AverageMetric;
import dev.podium.job.rows.ledger.BestMetric;
import dev.podium.job.rows.ledger.CountingRule;
import dev.podium.job.rows.ledger.DecayMetric;
import dev.podium.job.rows.ledger.DistinctMetric;
import dev.podium.job.rows.ledger.EarliestSumMetric;
import dev.podium.job.rows.ledger.HolderProperties;
import dev.podium.job.rows.ledger.Metric;
import dev.podium.job.rows.ledger.PeriodDrops;
import dev.podium.job.rows.ledger.RetractableBestMetric;
import dev.podium.job.rows.ledger.RowOperands;
import dev.podium.job.rows.ledger.SlidingBestMetric;
import dev.podium.job.rows.ledger.SumMetric;
import dev.podium.job.rows.publish.DisplayPolicy;
import dev.podium.job.rows.publish.Publication;
import dev.podium.job.shuffle.OperandFormat;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** Turns a {@link Plan} into the parts of the rows stage. A new metric gets a line in {@link #metric}. */
record RowPlan(CountingRule rule, Publication publication) {
    static RowPlan of(Plan plan, CatalogEntry entry, RowOperands operands) {
        Aggregation declared = plan.declared();
        Metric metric = metric(plan, operands);
        HolderProperties holders =
                plan.carriesHolder() ? new HolderProperties((BestMetric) metric, new OperandFormat(declared)) : null;
        DisplayPolicy policy = declared.cells() == null
                ? DisplayPolicy.byMetric(metric, entry, declared.standings().minCount())
                : DisplayPolicy.byBucket();
        return new RowPlan(
                new CountingRule(
                        metric,
                        new WindowSchedule(plan.window(), plan.refresh()),
                        plan.keepsCandidates(),
                        holders,
                        drops(declared.periods())),
                new Publication(plan.index(), entry, plan.tag(), declared.shards(), policy));
    }

    private static @Nullable PeriodDrops drops(@Nullable Periods periods) {
        return periods == null || periods.retention() == null
                ? null
                : new PeriodDrops(
                        periods.retention().toMillis(),
                        periods.names().buckets().hasSeasons());
    }

    private static Metric metric(Plan plan, RowOperands operands) {
        Window window = plan.window();
        return switch (plan.metric()) {
            case COUNT, SUM -> sum(plan, operands);
            case AVG -> new AverageMetric();
            case DISTINCT -> new DistinctMetric(operands);
            case MAX, MIN -> best(plan, plan.retracts(), !plan.slides(), operands);
            case LAST -> best(plan, plan.retracts(), window == null || !window.hasGaps(), operands);
        };
    }

    private static Metric sum(Plan plan, RowOperands operands) {
        Standings standings = plan.declared().standings();
        Duration halfLife = standings.halfLife();
        Metric sum = halfLife == null ? new SumMetric(standings.showsZero()) : new DecayMetric(halfLife.toMillis());
        return standings.earliest() && plan.mayAddZero()
                ? new EarliestSumMetric(sum, best(plan, plan.edgesGoInAnyOrder(), !plan.slides(), operands))
                : sum;
    }

    private static BestMetric best(Plan plan, boolean keepsAll, boolean bestGoesLast, RowOperands operands) {
        OperandFormat format = new OperandFormat(plan.declared());
        if (keepsAll) {
            return new RetractableBestMetric(format, operands);
        }
        return bestGoesLast ? new BestMetric(format) : new SlidingBestMetric(format, operands);
    }
}
