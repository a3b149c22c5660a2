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
    private static final int EVENTS_A_SECOND = 15_000;
    private static final Duration TRAFFIC = Duration.ofSeconds(30);
    private static final int TARGET_MILLIS = 2000;

    private record Cost(double rate, double liveMicros) {}

    @Override
    public void finish(FileRunner track, Report report) throws Exception {
        for (Variant variant : List.of(Variant.PLAIN, Variant.GLOBAL)) {
            Cost without = cost(variant, 0, track, report);
            Cost with = cost(variant, NOTIFY, track, report);
            double least = variant == Variant.GLOBAL ? 0.9 : 0.7;
            report.add(
                    title(variant) + " with notify: 10 behind a backlog, against without",
                    Report.times(with.rate / without.rate) + ": " + Report.whole(with.rate) + " and "
                            + Report.whole(without.rate) + " events a second",
                    Target.atLeast(with.rate / without.rate, least, Report.times(least)));
            report.add(
                    "The same live, in events for the job's CPU",
                    Report.times(without.liveMicros / with.liveMicros) + ": " + Report.decimal(with.liveMicros)
                            + " and " + Report.decimal(without.liveMicros) + " µs an event");
            report.numbers("feed")
                    .putObject(variant.name().toLowerCase(Locale.ROOT))
                    .putPOJO("with", with)
                    .putPOJO("without", without);
        }
    }

    private Cost cost(Variant variant, int notify, FileRunner track, Report report) throws Exception {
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
            Duration before = live.jobCpuSoFar();
            goLive(live, variant, notify > 0, report);
            double micros = live.jobCpuSoFar().minus(before).toNanos() / 1e3 / EVENTS_A_SECOND / TRAFFIC.toSeconds();
            live.stopJob();
            return new Cost(past.count() / seconds, micros);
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

    /** Sends live traffic, and meanwhile may time one move after another. */
    private void goLive(LiveSystem live, Variant variant, boolean timed, Report report) throws Exception {
        try (Probes none = new Probes(live.redis().async())) {
            ScheduledTraffic traffic =
                    new ScheduledTraffic(past.next(EVENTS_A_SECOND, System.currentTimeMillis(), TRAFFIC));
            FutureTask<Long> sending = new FutureTask<>(() -> traffic.send(live, none, order -> false));
            new Thread(sending, "traffic").start();
            LongSummaryStatistics delays = new LongSummaryStatistics();
            while (timed && !sending.isDone()) {
                delays.accept(delay(live, variant, delays.getCount() + 1));
            }
            sending.get();
            if (timed) {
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
