package dev.podium.job.parse;

import dev.podium.events.Edge;
import dev.podium.job.shuffle.RowInput;

/** The event clock is a maximum, which watermarks cannot carry, so it goes to every subtask of the rows stage as a tick. */
final class EventClockTicker {

    private final Broadcaster broadcaster;
    private long latestTime = Edge.NO_TIME;
    private boolean due;

    EventClockTicker(Broadcaster broadcaster) {

        this.broadcaster = broadcaster;
    }

    void observe(long time) {
        if (time > latestTime) {
            latestTime = time;
            due = true;
        }
    }

    /** Sends the latest time at once, unless it has been sent. */
    void tick() {
        if (due) {
            due = false;
            broadcaster.toRows(key -> new RowInput.Tick(key, latestTime));
            broadcaster.toLookups(key -> new RowInput.Tick(key, latestTime));
        }
    }
}
