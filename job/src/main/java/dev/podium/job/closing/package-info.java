/** Decides which records came too late for a period, and up to when no more can come in time. */
@NullMarked
package dev.podium.job.closing;

import org.jspecify.annotations.NullMarked;
