/** The stage that merges the shards' first rows, and announces how they move. */
@NullMarked
package dev.podium.job.feed;

import org.jspecify.annotations.NullMarked;
