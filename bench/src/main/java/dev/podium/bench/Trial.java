package dev.podium.bench;

import java.time.Duration;
import java.util.Map;

/** A warm-up into a Redis that is thrown away, and then the lap that counts. */
record Trial(Contender contender, Feed warmUp, Feed feed, String redisUri, Map<String, String> settings)
        implements Child.Task<Lap> {
    private static final Duration WARM_UP = Duration.ofSeconds(8);
    private static final Duration CAP = Duration.ofSeconds(20);

    @Override
    public Lap call() throws Exception {
        // Every contender runs for the same time, however many laps that makes.
        Duration left = WARM_UP;
        while (left.toSeconds() > 0) {
            try (FreshRedis thrownAway = new FreshRedis()) {
                Lap lap = Lap.run(contender, warmUp, thrownAway.uri(), settings, left);
                left = left.minusMillis((long) (lap.secondsToEnd() * 1000));
            }
        }
        System.gc();
        return Lap.run(contender, feed, redisUri, settings, contender.isCapped() ? CAP : null);
    }
}
