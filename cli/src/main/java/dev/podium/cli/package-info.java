/** The podium command: one class for each subcommand. */
@NullMarked
package dev.podium.cli;

import org.jspecify.annotations.NullMarked;
