package dev.podium.cli;

import dev.podium.core.layout.Progress;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;

/** Decides from a series of progress reports that all that had reached Kafka by some instant is in Redis. */
final class CatchUp {
    private final long sent;
    private final Map<String, Long> firstLaterReport = new HashMap<>();

    CatchUp(Instant sent) {
        this.sent = sent.toEpochMilli();
    }

    boolean isShownBy(String run, Progress progress) {
        if (progress.readsFiles()) {
            return true;
        }
        Long asOf = progress.asOf();
        Long lag = progress.lag();
        if (progress.onWallClock()) {
            return asOf != null && asOf >= sent;
        }
        if (progress.writtenAt() < sent || lag == null) {
            return false;
        }
        // The event clock's asOf says nothing of unread input, and the first later report may rest on an earlier
        // sample.
        return progress.writtenAt() > firstLaterReport.computeIfAbsent(run, same -> progress.writtenAt()) && lag == 0;
    }
}
