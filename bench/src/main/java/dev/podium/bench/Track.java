package dev.podium.bench;

import static java.util.Objects.requireNonNull;

import dev.podium.core.declaration.Declarations;
import dev.podium.job.options.CommandFailure;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Runs entrants on the same orders and under the same settings. */
final class Track {
    /** A warm-up takes one order in so many, so that it spans all the time and rows expire in it too. */
    private static final int WARM_UP_SHARE = 5;

    private final Orders orders;
    private final Map<String, String> settings;
    private final Path dir;
    private final Map<Integer, Feed> feeds = new HashMap<>();
    private @Nullable Feed warmUp;

    Track(Orders orders, Map<String, String> settings, Path dir) {
        this.orders = orders;
        this.settings = Map.copyOf(settings);
        this.dir = dir;
    }

    Orders orders() {
        return orders;
    }

    Map<String, String> settings() {
        return settings;
    }

    /** Runs each entrant once a round, so that a slow spell of the machine falls on all alike. */
    Map<String, Series> race(Collection<Entrant> entrants, int rounds) throws Exception {
        Map<String, List<Series.Sample>> samples = new HashMap<>();
        for (int round = 1; round <= rounds; round++) {
            for (Entrant entrant : entrants) {
                System.err.printf(Locale.ROOT, "%s, run %d of %d: ", entrant.name(), round, rounds);
                Series.Sample sample = run(entrant);
                System.err.printf(
                        Locale.ROOT,
                        "%,.0f events a second (%,d in %.1f s; ended after %.1f s and %.1f s of CPU)%n",
                        sample.rate(),
                        sample.events(),
                        sample.lap().seconds(),
                        sample.lap().secondsToEnd(),
                        sample.lap().cpuSeconds());
                samples.computeIfAbsent(entrant.name(), name -> new ArrayList<>())
                        .add(sample);
            }
        }
        Map<String, Series> all = new LinkedHashMap<>();
        entrants.forEach(entrant ->
                all.put(entrant.name(), new Series(entrant, requireNonNull(samples.get(entrant.name())))));
        return all;
    }

    /** Has Podium put other orders in Redis, for a measurement of reads. */
    void load(String name, Declarations declarations, Orders loaded, FreshRedis redis) throws Exception {
        Feed feed = Feed.write(loaded, dir.resolve(name));
        String uri = redis.uri();
        Map<String, String> flink = settings;
        Child.call(name + ".load", () -> Lap.run(new PodiumJob(declarations), feed, uri, flink, null));
    }

    private Series.Sample run(Entrant entrant) throws Exception {
        Orders read = entrant.scale() == 1 ? orders : orders.timesUsers(entrant.scale());
        if (warmUp == null) {
            warmUp = Feed.write(orders.where(order -> order.id() % WARM_UP_SHARE == 0), dir.resolve("warm-up"));
        }
        Feed feed = feeds.get(entrant.scale());
        if (feed == null) {
            feed = Feed.write(read, dir.resolve("orders-" + entrant.scale()));
            feeds.put(entrant.scale(), feed);
        }
        try (FreshRedis redis = new FreshRedis()) {
            long empty = redis.usedBytes();
            Lap lap = Child.call(entrant.name(), new Trial(entrant.contender(), warmUp, feed, redis.uri(), settings));
            long grown = redis.usedBytes() - empty;
            long rows = 0;
            if (entrant.contender().writesRedis()) {
                Recount recount = new Recount(entrant.workload(), read);
                recount.check(redis.commands());
                rows = recount.rows();
            }
            if (lap.seconds() == 0) {
                throw CommandFailure.failed(entrant.name() + " put out no result, so it has no rate.");
            }
            Long stoppedAt = lap.stoppedAt();
            long events = stoppedAt == null
                    ? feed.events()
                    : read.where(order -> order.at() < stoppedAt).count();
            return new Series.Sample(events, lap, rows, grown);
        }
    }
}
