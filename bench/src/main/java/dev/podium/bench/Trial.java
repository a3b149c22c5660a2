package dev.podium.bench;

import java.time.Duration;
import java.util.Map;

/** A warm-up into a Redis that is thrown away, and then the lap that counts. */
record Trial(Contender contender, Duration warmUp, Feed feed, String redisUri, Map<String, String> settings)
        implements Child.Task<Lap> {
    private static final Duration CAP = Duration.ofSeconds(15);

    @Override
    public Lap call() throws Exception {
        try (Rig rig = new Rig(settings)) {
            // Every contender runs for the same time, however many laps that makes.
            Duration left = warmUp;
            while (left.toSeconds() > 0) {
                try (FreshRedis thrownAway = new FreshRedis()) {
                    Lap lap = Lap.run(rig, contender, feed, thrownAway.uri(), left);
                    left = left.minusMillis((long) (lap.secondsToEnd() * 1000));
                }
            }
            System.gc();
            return Lap.run(rig, contender, feed, redisUri, contender.isCapped() ? CAP : null);
        }
    }
}
