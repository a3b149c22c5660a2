/** The stage that turns changes of an edge, in any order, into a retraction of what it counted and an addition of what it counts. */
@NullMarked
package dev.podium.job.edges;

import org.jspecify.annotations.NullMarked;
