package dev.podium.job.rows.ledger;

import java.time.Duration;

/**
 * When to look whether a period's row is past its retention.
 *
 * @param movable whether a period's end may be moved to any later instant than now, as a season's may
 */
public record PeriodDrops(long retentionMillis, boolean movable) {
    private static final long LEAST_WAIT_MILLIS = Duration.ofDays(1).toMillis();

    /** {@code leaves} is when it goes by the present declaration. Rows share their instants, and so their timers. */
    long due(long leaves, long now) {
        long wait = Math.max(retentionMillis, LEAST_WAIT_MILLIS);
        return movable ? Math.min(leaves, now + wait - Math.floorMod(now, wait / 2)) : leaves;
    }
}
