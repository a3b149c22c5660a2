/** The Flink job: {@link dev.podium.job.Pipeline} draws it, and each package under this one is a stage or a part of one. Its classes are not a public API. */
@NullMarked
package dev.podium.job;

import org.jspecify.annotations.NullMarked;
