/** What Podium keeps in Redis: the names of keys, and the formats of the values under {@code podium:}. */
@NullMarked
package dev.podium.core.layout;

import org.jspecify.annotations.NullMarked;
