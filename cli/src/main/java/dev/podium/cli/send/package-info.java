/** Puts checked events on their topics. */
@NullMarked
package dev.podium.cli.send;

import org.jspecify.annotations.NullMarked;
