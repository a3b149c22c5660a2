/** The stage that works out a run's {@code asOf} and counts, and records them in Redis. */
@NullMarked
package dev.podium.job.progress;

import org.jspecify.annotations.NullMarked;
