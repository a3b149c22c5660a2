package dev.podium.job;

import dev.podium.job.plan.Clock;
import java.util.concurrent.ConcurrentSkipListMap;

/** A wall clock that a test sets forward, and that runs on from there. The job's tasks find it, since they share the test's JVM. */
final class SetClock {
    private static final ConcurrentSkipListMap<Long, Long> SHIFTS = new ConcurrentSkipListMap<>();

    final Clock clock = Clock.shifted(SetClock::at);

    SetClock(long start) {
        SHIFTS.clear();
        SHIFTS.put(Long.MIN_VALUE, start - System.currentTimeMillis());
    }

    long now() {
        return at(System.currentTimeMillis());
    }

    /** From the next millisecond on, so that nothing that was read before turns out wrong. */
    void set(long time) {
        long from = System.currentTimeMillis() + 2;
        if (time > at(from)) {
            SHIFTS.put(from, time - from);
            LiveJob.eventually().until(() -> now() >= time);
        }
    }

    /** Checkpoints until asOf has passed this moment. */
    void awaitAsOf(LiveJob job) {
        long now = now();
        LiveJob.eventually().until(() -> job.checkpoint() != null && job.asOf() > now);
    }

    private static long at(long systemTime) {
        return systemTime + SHIFTS.floorEntry(systemTime).getValue();
    }
}
