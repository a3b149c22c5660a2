/** A real Redis and a real Kafka broker on loopback, for the one-machine runtime and for tests. */
@NullMarked
package dev.podium.local;

import org.jspecify.annotations.NullMarked;
