package dev.podium.bench.measurement;

import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.HdrHistogram.Histogram;

/** Times calls that wait for their answer, one at a time. */
final class CallTimes {
    /** The JIT compiler needs some 50,000 calls of each. */
    private static final Duration WARM_UP = Duration.ofSeconds(30);

    private static final Duration MEASURED = Duration.ofSeconds(6);
    private static final Duration TURN = Duration.ofMillis(20);

    private CallTimes() {}

    /** The median of each call, in microseconds. They take short turns, so that a slow spell falls on all alike. */
    static double[] medians(Runnable... calls) {
        time(calls, WARM_UP);
        return time(calls, MEASURED).stream()
                .mapToDouble(nanos -> nanos.getValueAtPercentile(50) / 1e3)
                .toArray();
    }

    private static List<Histogram> time(Runnable[] calls, Duration length) {
        List<Histogram> times =
                Stream.generate(() -> new Histogram(3)).limit(calls.length).toList();
        long start = System.nanoTime();
        while (System.nanoTime() - start < length.toNanos()) {
            for (int i = 0; i < calls.length; i++) {
                takeTurn(calls[i], times.get(i));
            }
        }
        return times;
    }

    private static void takeTurn(Runnable call, Histogram times) {
        long start = System.nanoTime();
        for (long before = start; before - start < TURN.toNanos(); before = System.nanoTime()) {
            call.run();
            times.recordValue(System.nanoTime() - before);
        }
    }
}
