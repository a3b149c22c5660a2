/** All writing to Redis: rows, ownership, fencing, progress and clearing. It serves the job and the commands, and is not a public API. */
@NullMarked
package dev.podium.sink;

import org.jspecify.annotations.NullMarked;
