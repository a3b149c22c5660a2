/** What a person sees: lines, columns, progress, and where the logs go instead. */
@NullMarked
package dev.podium.cli.terminal;

import org.jspecify.annotations.NullMarked;
