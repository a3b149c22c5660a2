/** Where messages come from, and where the rejected ones go. */
@NullMarked
package dev.podium.job.source;

import org.jspecify.annotations.NullMarked;
