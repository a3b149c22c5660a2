/** The keyed stage: the sums of rows, their expiry, and keeping Redis equal to them. {@link dev.podium.job.rows.Ledger} has the idea. */
@NullMarked
package dev.podium.job.rows;

import org.jspecify.annotations.NullMarked;
