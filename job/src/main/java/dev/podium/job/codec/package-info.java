/** How values become bytes, in state and between tasks. */
@NullMarked
package dev.podium.job.codec;

import org.jspecify.annotations.NullMarked;
