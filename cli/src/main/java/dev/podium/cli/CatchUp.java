package dev.podium.cli;

import static java.util.Objects.requireNonNullElse;

import dev.podium.reader.RunStatus;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** Decides from a series of one run's progress reports that all that had reached Kafka by some instant is in Redis. */
final class CatchUp {
    private final Instant sent;
    private @Nullable Instant firstLaterReport;

    CatchUp(Instant sent) {
        this.sent = sent;
    }

    boolean isShownBy(RunStatus status, @Nullable Instant asOf) {
        if (status.readsFiles()) {
            return true;
        }
        if (status.wallClock()) {
            return asOf != null && !asOf.isBefore(sent);
        }
        if (status.writtenAt().isBefore(sent) || status.lag() == null) {
            return false;
        }
        // The event clock's asOf says nothing of unread input, and the first later report may rest on an earlier
        // sample.
        firstLaterReport = requireNonNullElse(firstLaterReport, status.writtenAt());
        return status.writtenAt().isAfter(firstLaterReport) && status.lag() == 0;
    }
}
