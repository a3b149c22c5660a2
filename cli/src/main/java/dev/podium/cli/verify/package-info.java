/** Recounts raw events in the plainest way, apart from the job, and compares the result with Redis. */
@NullMarked
package dev.podium.cli.verify;

import org.jspecify.annotations.NullMarked;
