/** Reads the topic of rejected events. */
@NullMarked
package dev.podium.cli.rejected;

import org.jspecify.annotations.NullMarked;
