/** The benchmark: Podium and its Flink SQL peers on the same orders, each run checked against a recount. */
@NullMarked
package dev.podium.bench;

import org.jspecify.annotations.NullMarked;
