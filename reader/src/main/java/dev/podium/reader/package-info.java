/** Reads rankings and rollups from Redis. Start at {@link dev.podium.reader.Podium}. */
@NullMarked
package dev.podium.reader;

import org.jspecify.annotations.NullMarked;
