/** What the keyed stage is told, and under which key. */
@NullMarked
package dev.podium.job.route;

import org.jspecify.annotations.NullMarked;
