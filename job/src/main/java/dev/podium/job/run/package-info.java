/** What one run of the job is given. */
@NullMarked
package dev.podium.job.run;

import org.jspecify.annotations.NullMarked;
