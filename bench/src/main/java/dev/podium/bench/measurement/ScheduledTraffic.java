package dev.podium.bench.measurement;

import dev.podium.bench.workload.Order;
import dev.podium.bench.workload.OrderSequence;
import dev.podium.bench.workload.Purchases;
import dev.podium.bench.workload.Variant;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Predicate;

/**
 * Purchases on a fixed schedule, which waits for neither Kafka nor the job. Fifty a second are {@link Probes probes}, so a
 * stall is sampled as often as any other stretch of the same length.
 */
record ScheduledTraffic(Purchases purchases, Variant variant) {
    private static final int PROBES_A_SECOND = 50;

    ScheduledTraffic(Purchases purchases) {
        this(purchases, Variant.PLAIN);
    }

    OrderSequence orders() {
        return purchases.map(order -> isProbe(order) ? Purchases.unique(order) : order);
    }

    /** Sends them all, and returns how many probes are followed: those that are wanted when their time comes. */
    long send(LiveSystem live, Probes probes, Predicate<Order> wanted) {
        AtomicLong followed = new AtomicLong();
        double nanosApart = (double) purchases.span().toNanos() / purchases.count();
        long start = System.nanoTime();
        orders().forEach(order -> {
            long due = start + (long) ((order.id() - purchases.first()) * nanosApart);
            while (System.nanoTime() < due) {
                LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(1));
            }
            if (isProbe(order) && wanted.test(order)) {
                followed.incrementAndGet();
                live.send(variant.message(order), () -> probes.follow(order, due));
            } else {
                live.send(variant.message(order), () -> {});
            }
        });
        return followed.get();
    }

    private boolean isProbe(Order order) {
        long every = Math.max(1, purchases.count() / purchases.span().toSeconds() / PROBES_A_SECOND);
        return (order.id() - purchases.first()) % every == 0;
    }
}
