package dev.podium.job.rows.publish;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.podium.core.declaration.Standings;
import dev.podium.core.layout.CatalogEntry;
import dev.podium.core.layout.Cell;
import dev.podium.core.layout.Scoring;
import dev.podium.job.rows.ledger.Metric;
import dev.podium.job.rows.ledger.RowTotal;
import dev.podium.job.shuffle.Candidate;
import dev.podium.sink.write.RowChange;
import java.util.function.Predicate;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/** Which rows of one aggregation are shown, and as what. */
public interface DisplayPolicy {
    /** The row as Redis is to have it, or null if Redis is not to have it. */
    @Nullable
    RowChange show(byte[] member, RowTotal total);

    /** The same, but for some members. */
    default DisplayPolicy hiding(Predicate<byte[]> hidden) {
        return (member, total) -> hidden.test(member) ? null : show(member, total);
    }

    /** A ranking's rows are scored by their metric, and carry their properties. */
    static DisplayPolicy byMetric(Metric metric, CatalogEntry entry, long minCount) {
        Scoring scoring = entry.scoring();
        boolean carries = entry.hasHash();
        Standings.TieBreak tieBreak = scoring.tieBreak();
        ToLongFunction<RowTotal> tie = tieBreak != null && scoring.type().adds()
                ? total -> tieBreak.rank(total.secondSum())
                : scoring.hasPrefixes() ? metric::since : total -> 0;
        return (member, total) -> {
            if (!metric.ranks(total) || (minCount > 1 && total.count() < minCount)) {
                return null;
            }
            Candidate winner = carries ? total.winner() : null;
            return new RowChange(
                    member, metric.score(total), winner == null ? null : winner.properties(), tie.applyAsLong(total));
        };
    }

    /** A rollup's cells are scored by their bucket, and carry their exact totals. Adjustments may take events away, or only change them. */
    static DisplayPolicy byBucket() {
        return (member, total) -> {
            String cell = new String(member, UTF_8);
            boolean shown = total.count() > 0
                    || ((total.count() < 0 || total.sum().signum() != 0) && Cell.isOfAdjustments(cell));
            return shown
                    ? RowChange.of(
                            member,
                            (double) Cell.score(Cell.start(cell)),
                            new Cell.Totals(total.sum(), total.count()).format().getBytes(UTF_8))
                    : null;
        };
    }
}
