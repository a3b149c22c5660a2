package dev.podium.cli;

import dev.podium.reader.Declared;
import dev.podium.reader.RunStatus;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Decides from a series of progress reports that all that had reached Kafka by some instant is in Redis. */
final class CatchUp {
    private final Instant sent;
    private final Map<String, Instant> firstLaterReport = new HashMap<>();

    CatchUp(Instant sent) {
        this.sent = sent;
    }

    boolean isShownBy(List<Declared> all) {
        boolean shown = !all.isEmpty();
        for (Declared declared : all) {
            shown &= hasCaughtUp(declared);
        }
        return shown;
    }

    private boolean hasCaughtUp(Declared declared) {
        RunStatus status = declared.status();
        if (status == null) {
            return false;
        }
        if (status.wallClock()) {
            return declared.asOf() != null && !declared.asOf().isBefore(sent);
        }
        if (status.lag() == null) {
            return declared.asOf() != null;
        }
        if (status.writtenAt().isBefore(sent)) {
            return false;
        }
        // The event clock's asOf says nothing of unread input, and the first later report may rest on an earlier
        // sample.
        Instant first = firstLaterReport.computeIfAbsent(declared.run(), run -> status.writtenAt());
        return status.writtenAt().isAfter(first) && status.lag() == 0;
    }
}
