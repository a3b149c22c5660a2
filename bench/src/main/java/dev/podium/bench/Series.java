package dev.podium.bench;

import java.util.Comparator;
import java.util.List;

/** The runs of one entrant. */
record Series(Entrant entrant, List<Series.Sample> samples) {

    /**
     * One run.
     *
     * @param events those that the lap's results cover
     * @param rows in Redis at the end
     * @param redisBytes what Redis grew by
     */
    record Sample(long events, Lap lap, long rows, long redisBytes) {
        double rate() {
            return events / lap.seconds();
        }
    }

    Series {
        samples = samples.stream()
                .sorted(Comparator.comparingDouble(Sample::rate))
                .toList();
    }

    /** Of an even number, the faster of the middle two. */
    Sample median() {
        return samples.get(samples.size() / 2);
    }

    /** In events a second. */
    double rate() {
        return median().rate();
    }

    double slowest() {
        return samples.get(0).rate();
    }

    double fastest() {
        return samples.get(samples.size() - 1).rate();
    }

    boolean isExtrapolated() {
        return median().lap.stoppedAt() != null;
    }
}
