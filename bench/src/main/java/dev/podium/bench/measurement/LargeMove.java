package dev.podium.bench.measurement;

import dev.podium.bench.race.FileRunner;
import dev.podium.bench.report.Report;
import dev.podium.bench.report.Target;
import dev.podium.bench.rig.JobHealth;
import dev.podium.bench.workload.ExpectedSums;
import dev.podium.bench.workload.Order;
import dev.podium.bench.workload.OrderSequence;
import dev.podium.bench.workload.Products;
import dev.podium.bench.workload.Purchases;
import dev.podium.bench.workload.Variant;
import dev.podium.job.plan.Clock;
import java.time.Duration;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.FutureTask;
import java.util.stream.IntStream;

/** A product that each of W5's users has bought changes its category, under live traffic. */
record LargeMove(Purchases past) implements Measurement {
    private static final String ITEM = "i0";
    private static final int EVENTS_A_SECOND = 5000;
    private static final Duration BEFORE = Duration.ofSeconds(15);
    private static final Duration AFTER = Duration.ofSeconds(55);
    private static final int TARGET_MILLIS = 1000;

    /** The move is taken to have ended when so many rows, spread over the users, have all arrived. */
    private static final int WATCHED_ROWS = 2000;

    @Override
    public void finish(FileRunner track, Report report) throws Exception {
        int products = Products.countFor(past);
        String category = Products.categoryOf(ITEM, products);
        OrderSequence bought = action -> IntStream.range(0, past.users())
                .forEach(user -> action.accept(Order.of(user, "u" + user, ITEM, 1, past.from())));
        Map<String, String> settings = new HashMap<>(Map.of("execution.checkpointing.interval", "3s"));
        settings.putAll(track.settings());
        // A probe's item is no product, so its category is empty.
        try (LiveSystem live = new LiveSystem(Clock.WALL, settings);
                Probes probes = new Probes(live.redis().async(), "|")) {
            live.start("move", Variant.CATEGORY.declarations(0), null);
            Products.forEach(products, product -> live.send(product, () -> {}));
            live.send(Products.message(ITEM, "former"), () -> {});
            live.awaitCaughtUp();
            bought.forEach(order -> live.send(Products.message(order), () -> {}));
            live.awaitCaughtUp();

            long start = System.currentTimeMillis() + BEFORE.toMillis();
            ScheduledTraffic traffic = new ScheduledTraffic(
                    past.next(EVENTS_A_SECOND, start - BEFORE.toMillis(), BEFORE.plus(AFTER)), Variant.CATEGORY);
            FutureTask<Long> move = new FutureTask<>(() -> {
                Thread.sleep(BEFORE.toMillis());
                live.send(Products.message(ITEM, category), () -> {});
                for (int user = 0; user < past.users(); user += Math.max(1, past.users() / WATCHED_ROWS)) {
                    String key = Variant.CATEGORY.key("u" + user, "|" + category);
                    live.await("the rows to move", () -> live.redis().commands().zscore(key, ITEM) != null);
                }
                return System.currentTimeMillis();
            });
            new Thread(move, "move").start();
            long followed = traffic.send(live, probes, order -> order.at() >= start && !move.isDone());
            double seconds = (move.get() - start) / 1e3;
            live.await("the last probe", () -> probes.found() == followed);
            live.awaitCaughtUp();
            JobHealth vitals = live.stopJob().vitals();
            new ExpectedSums(bought.then(traffic.orders()), System.currentTimeMillis(), Variant.CATEGORY, products)
                    .check(live.redis().async());
            describe(vitals, probes, seconds, report);
        }
    }

    private void describe(JobHealth vitals, Probes probes, double seconds, Report report) {
        double p99 = probes.sinceDue().getValueAtPercentile(99) / 1e3;
        report.add(
                "A product with " + Report.whole(past.users()) + " rows changes its category, at "
                        + Report.whole(EVENTS_A_SECOND) + " events a second",
                String.format(
                        Locale.ROOT,
                        "%.1f s; p99 %,.0f ms over %,d probes meanwhile; %s; at most %s of heap after a collection",
                        seconds,
                        p99,
                        probes.found(),
                        vitals.failuresInWords(),
                        Report.mebibytes(vitals.heapBytes())),
                new Target(
                        "p99 under 1 s, and no failed checkpoint",
                        probes.found() > 0
                                && p99 < TARGET_MILLIS
                                && vitals.failures().isEmpty()));
        report.numbers("move")
                .put("seconds", seconds)
                .put("p99Millis", p99)
                .put("failedCheckpoints", vitals.failures().size())
                .put("heapBytes", vitals.heapBytes());
    }
}
