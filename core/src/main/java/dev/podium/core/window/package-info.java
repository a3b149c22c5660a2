/** Calendar arithmetic: which bucket holds an instant, and when a bucket is in a window. Instants are epoch milliseconds. */
@NullMarked
package dev.podium.core.window;

import org.jspecify.annotations.NullMarked;
