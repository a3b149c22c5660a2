package dev.podium.bench.measurement;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.podium.bench.race.FileRunner;
import dev.podium.bench.report.Report;
import dev.podium.bench.report.Target;
import dev.podium.bench.rig.FileRunResult;
import dev.podium.bench.rig.Stopwatch;
import dev.podium.bench.workload.ExpectedSums;
import dev.podium.bench.workload.Order;
import dev.podium.bench.workload.Purchases;
import dev.podium.bench.workload.Variant;
import dev.podium.job.plan.Clock;
import dev.podium.kafka.Announcement;
import dev.podium.kafka.TopicTail;
import dev.podium.kafka.Topics;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.LongSummaryStatistics;
import java.util.concurrent.FutureTask;
import java.util.stream.StreamSupport;

/**
 * What {@code notify: 10} costs W5 and a global ranking, and how soon a move is on the topic. A job announces nothing until it has
 * caught up once, so here it starts on an empty topic, and is then given its backlog.
 */
record FeedCosts(Purchases past) implements Measurement {
    private static final int NOTIFY = 10;
    private static final int EVENTS_A_SECOND = 5000;
    private static final Duration TRAFFIC = Duration.ofSeconds(20);
    private static final int TARGET_MILLIS = 2000;

    @Override
    public void finish(FileRunner track, Report report) throws Exception {
        for (Variant variant : List.of(Variant.PLAIN, Variant.GLOBAL)) {
            double without = rate(variant, 0, track, report);
            double with = rate(variant, NOTIFY, track, report);
            double least = variant == Variant.GLOBAL ? 0.9 : 0.7;
            report.add(
                    title(variant) + " with notify: 10, against without",
                    Report.times(with / without) + ": " + Report.whole(with) + " and " + Report.whole(without)
                            + " events a second",
                    Target.atLeast(with / without, least, Report.times(least)));
            report.numbers("feed")
                    .putObject(variant.name().toLowerCase(Locale.ROOT))
                    .put("rate", Math.round(with))
                    .put("rateWithout", Math.round(without));
        }
    }

    private double rate(Variant variant, int notify, FileRunner track, Report report) throws Exception {
        try (LiveSystem live = new LiveSystem(Clock.WALL, track.settings())) {
            live.start("feed", variant.declarations(notify), null);
            live.awaitCaughtUp();
            if (notify > 0) {
                delay(live, variant, 0);
            }
            live.sendAsBacklog(past);
            double seconds = secondsToLastWrite(live);
            new ExpectedSums(
                            past.then(action -> {
                                if (notify > 0) {
                                    action.accept(probe(0));
                                }
                            }),
                            System.currentTimeMillis(),
                            variant,
                            0)
                    .check(live.redis().async());
            if (notify > 0) {
                timeMoves(live, variant, report);
            }
            live.stopJob();
            return past.count() / seconds;
        }
    }

    private static double secondsToLastWrite(LiveSystem live) throws Exception {
        Stopwatch stopwatch = Stopwatch.reset();
        stopwatch.start();
        FutureTask<Boolean> reading = new FutureTask<>(() -> {
            live.awaitCaughtUp();
            return true;
        });
        new Thread(reading, "reading").start();
        for (List<String> writes = List.of(); !reading.isDone(); Thread.sleep(50)) {
            List<String> before = writes;
            writes = FileRunResult.writes(live.redis().commands());
            if (!writes.equals(before)) {
                stopwatch.mark();
            }
        }
        reading.get();
        return stopwatch.secondsToMark();
    }

    /** One probe after another, under live traffic. */
    private void timeMoves(LiveSystem live, Variant variant, Report report) throws Exception {
        try (Probes none = new Probes(live.redis().async())) {
            ScheduledTraffic traffic =
                    new ScheduledTraffic(past.next(EVENTS_A_SECOND, System.currentTimeMillis(), TRAFFIC));
            FutureTask<Long> sending = new FutureTask<>(() -> traffic.send(live, none, order -> false));
            new Thread(sending, "traffic").start();
            LongSummaryStatistics delays = new LongSummaryStatistics();
            while (!sending.isDone()) {
                delays.accept(delay(live, variant, delays.getCount() + 1));
            }
            sending.get();
            report.add(
                    title(variant) + ", until a move is read from the topic, at " + Report.whole(EVENTS_A_SECOND)
                            + " events a second",
                    String.format(
                            Locale.ROOT,
                            "%,.0f ms on average and %,d at most, of %d",
                            delays.getAverage(),
                            delays.getMax(),
                            delays.getCount()),
                    new Target("within 2 s", delays.getMax() <= TARGET_MILLIS));
        }
    }

    /** Sends a probe, and returns the milliseconds until a record names it. */
    private long delay(LiveSystem live, Variant variant, long number) throws Exception {
        Order probe = probe(number);
        byte[] key = variant.key(probe.user(), "").getBytes(UTF_8);
        try (TopicTail feed = new TopicTail(live.client(), new Topics(Topics.DEFAULT_PREFIX).moves())) {
            feed.seek(null);
            long start = System.nanoTime();
            live.send(Purchases.message(probe), () -> {});
            live.await(
                    "a move",
                    () -> StreamSupport.stream(feed.poll().spliterator(), false)
                            .filter(record -> Arrays.equals(record.key(), key))
                            .anyMatch(record -> requireNonNull(Announcement.parse(record.value()))
                                    .top()
                                    .get(0)
                                    .value()
                                    .equals(probe.item())));
            return (System.nanoTime() - start) / 1_000_000;
        }
    }

    /** Each takes the lead. The first does so in an empty ranking. */
    private Order probe(long number) {
        return Purchases.unique(
                Order.of(2 * past.count() + number, "u0", "", 1 + number * 1_000_000_000, System.currentTimeMillis()));
    }

    private static String title(Variant variant) {
        return variant == Variant.GLOBAL ? "W5 as one global ranking" : "W5";
    }
}
