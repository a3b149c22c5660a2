/** Declarations: what they say, and how a file of them is read and checked. */
@NullMarked
package dev.podium.core.declaration;

import org.jspecify.annotations.NullMarked;
