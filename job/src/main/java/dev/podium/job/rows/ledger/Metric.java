package dev.podium.job.rows.ledger;

import dev.podium.job.rows.store.RowSlot;
import dev.podium.job.shuffle.Delta;
import java.io.IOException;

/** What a row makes of the edges that count in it. The result must not depend on the order of the deltas. */
public interface Metric {
    /**
     * Takes in a delta that the total's count already has.
     *
     * @param leaves when the delta's edges leave, or have left
     */
    void add(RowSlot slot, RowTotal total, Delta delta, long leaves) throws IOException;

    /** Whether the row has a place in a ranking. */
    boolean ranks(RowTotal total);

    /** The score of a row that {@link #ranks}. */
    double score(RowTotal total);

    /** When such a row got to its score, under {@code ties: EARLIEST}; or the rank of its holder's second number. */
    default long since(RowTotal total) {
        // A retraction may have come before what it retracts.
        return total.winner == null ? Long.MIN_VALUE : total.winner.time();
    }

    /** Whether it needs every delta's operand, when it leaves too, and not just the least. */
    default boolean keepsOperands() {
        return false;
    }

    /** A delta as it counts in a bucket. */
    default Delta inBucket(long bucket, Delta delta) {
        return delta;
    }

    /** How long a leaving may wait to be applied while new deltas come. */
    default long mostLagMillis() {
        return Long.MAX_VALUE;
    }
}
