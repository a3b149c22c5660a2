/** What every part of Podium agrees on. Nothing under this package is a public API: it may change in any release. */
@NullMarked
package dev.podium.core;

import org.jspecify.annotations.NullMarked;
