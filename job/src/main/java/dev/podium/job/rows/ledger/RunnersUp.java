package dev.podium.job.rows.ledger;

import static java.util.Objects.requireNonNull;

import dev.podium.job.codec.Bytes;
import dev.podium.job.codec.Decoder;
import dev.podium.job.codec.Encoder;
import dev.podium.job.rows.store.BTree;
import dev.podium.job.rows.store.RowSlot;
import dev.podium.job.shuffle.Candidate;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/**
 * The properties that a row falls back on when its newest edge goes.
 *
 * <p>The row's total holds the winner: the candidate of its newest edge. The candidates of its other edges are here, newest first,
 * each with the number of edges that offer it. The winner's own edge is not counted, so a row with one edge, as most are, stores
 * nothing here. A count is negative for a moment if a retraction comes before what it retracts.
 *
 * <pre>
 * stamp  to  number(count) raw(properties)
 * </pre>
 */
public final class RunnersUp {
    private final RowOperands others;
    private final Encoder encoder = new Encoder();

    public RunnersUp(BTree tree) {
        this.others = new RowOperands(tree, BTree.Region.RUNNERS_UP);
    }

    /** Adds so many of a candidate, and keeps the newest that has any as the winner. */
    public void add(RowSlot slot, RowTotal row, Candidate candidate, long change) throws IOException {
        Candidate winner = row.winner;
        // By their stamps, since one of the two may have been stripped of a property.
        int order = winner == null ? -1 : candidate.compareStamp(winner);
        if (order > 0) {
            count(slot, row, candidate, change);
            return;
        }
        Decoder stored = row.runnersUp == 0 ? null : others.get(slot, candidate.stamp());
        long beside = change + (order == 0 ? 1 : 0);
        if (beside + (stored == null ? 0 : stored.number()) > 0) {
            count(slot, row, candidate, beside - 1);
            if (winner != null && order < 0) {
                count(slot, row, winner, 1);
            }
            row.winner = candidate;
        } else {
            count(slot, row, candidate, beside);
            if (order == 0) {
                row.winner = takeNewest(slot, row);
            }
        }
    }

    void strip(RowSlot slot, RowTotal row, ErasureFilter filter) throws IOException {
        for (Bytes stamp = first(slot, row); stamp != null; stamp = others.after(slot, stamp)) {
            Decoder stored = requireNonNull(others.get(slot, stamp));
            long count = stored.number();
            Candidate candidate = new Candidate(stamp).with(stored.rest());
            Candidate stripped = filter.strip(candidate);
            if (!stripped.equals(candidate)) {
                others.put(
                        slot,
                        row,
                        stamp,
                        encoder.number(count).raw(stripped.properties()).take());
            }
        }
    }

    void clear(RowSlot slot, RowTotal row, long most) throws IOException {
        others.clear(slot, row, most);
    }

    private @Nullable Candidate takeNewest(RowSlot slot, RowTotal row) throws IOException {
        for (Bytes stamp = first(slot, row); stamp != null; stamp = others.after(slot, stamp)) {
            Decoder stored = requireNonNull(others.get(slot, stamp));
            if (stored.number() > 0) {
                Candidate newest = new Candidate(stamp).with(stored.rest());
                count(slot, row, newest, -1);
                return newest;
            }
        }
        return null;
    }

    private @Nullable Bytes first(RowSlot slot, RowTotal row) throws IOException {
        return row.runnersUp == 0 ? null : others.after(slot, RowOperands.FIRST);
    }

    private void count(RowSlot slot, RowTotal row, Candidate candidate, long change) throws IOException {
        if (change != 0) {
            others.count(slot, row, candidate.stamp(), change, candidate.properties());
        }
    }
}
