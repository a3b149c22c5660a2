/** The command-line options that the job on a cluster shares with the podium command. */
@NullMarked
package dev.podium.job.options;

import org.jspecify.annotations.NullMarked;
