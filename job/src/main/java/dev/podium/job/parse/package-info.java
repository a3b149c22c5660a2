/** The stage that reads messages, sets aside those that it cannot read, and routes the rest. */
@NullMarked
package dev.podium.job.parse;

import org.jspecify.annotations.NullMarked;
