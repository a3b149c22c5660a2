package dev.podium.bench;

import java.time.Duration;
import java.util.Map;

/** A warm-up into a Redis that is thrown away, and then the lap that counts. */
record Trial(Contender contender, Feed warmUp, Feed feed, String redisUri, Map<String, String> settings)
        implements Child.Task<Lap> {
    private static final Duration LONGEST_WARM_UP = Duration.ofSeconds(8);
    private static final Duration CAP = Duration.ofSeconds(20);

    @Override
    public Lap call() throws Exception {
        try (FreshRedis thrownAway = new FreshRedis()) {
            Lap.run(contender, warmUp, thrownAway.uri(), settings, LONGEST_WARM_UP);
        }
        System.gc();
        return Lap.run(contender, feed, redisUri, settings, contender.isCapped() ? CAP : null);
    }
}
