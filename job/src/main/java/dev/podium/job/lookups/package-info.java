/** The stage that joins deltas with the present row of another table, and moves them when that row changes. */
@NullMarked
package dev.podium.job.lookups;

import org.jspecify.annotations.NullMarked;
