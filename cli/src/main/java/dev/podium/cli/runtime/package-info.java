/** The one-machine runtime: Flink in this JVM, and the directory that it resumes from. */
@NullMarked
package dev.podium.cli.runtime;

import org.jspecify.annotations.NullMarked;
