/** Events: how their JSON is read and checked, and what each contributes to the aggregations of its table. */
@NullMarked
package dev.podium.core.event;

import org.jspecify.annotations.NullMarked;
