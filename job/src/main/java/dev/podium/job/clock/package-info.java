/** Where {@code now} comes from. */
@NullMarked
package dev.podium.job.clock;

import org.jspecify.annotations.NullMarked;
