/** Generated traffic for the example shop. */
@NullMarked
package dev.podium.cli.demo;

import org.jspecify.annotations.NullMarked;
