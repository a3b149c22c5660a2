package dev.podium.job.erasure;

/**
 * What hiding and erasing have yet to do in one subtask.
 *
 * @param erasing how many erased values it may still have
 * @param holdsAsOf whether {@code asOf} must wait, since it has yet to write some row that is hidden, unhidden, truncated or moved by a lookup
 * @param erased whether any value is erased at all
 */
public record Unfinished(int erasing, boolean holdsAsOf, boolean erased) {}
