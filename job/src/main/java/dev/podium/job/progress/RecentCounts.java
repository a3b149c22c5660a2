package dev.podium.job.progress;

import dev.podium.core.Text;
import dev.podium.core.declaration.Aggregation;
import dev.podium.core.declaration.Declarations;
import dev.podium.core.declaration.Feed;
import dev.podium.core.declaration.Table;
import dev.podium.core.layout.Counts;
import dev.podium.core.layout.Keys;
import dev.podium.core.layout.Routing;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** The run's counts as they stood over the last few minutes, which tell whether its events have stopped counting. */
final class RecentCounts {
    private static final long SPAN_MILLIS = Duration.ofMinutes(5).toMillis();
    private static final long STEP_MILLIS = SPAN_MILLIS / 10;
    /** More than one rejected event in so many is a problem. */
    private static final int TOLERATED = 100;

    private final Declarations declarations;
    private final boolean wholeRun;
    private final List<Moment> moments;

    /** The counts at an instant of the wall clock. */
    record Moment(long at, Counts counts) {}

    /**
     * @param wholeRun whether all events matter, as for files, whose result stays
     * @param restored oldest first, and at least one
     */
    RecentCounts(Declarations declarations, boolean wholeRun, List<Moment> restored) {
        this.declarations = declarations;
        this.wholeRun = wholeRun;
        this.moments = new ArrayList<>(restored);
    }

    /** It keeps the latest, one a step before it, and of those that are too old the last. */
    void add(long at, Counts counts) {
        int last = moments.size() - 1;
        if (last > 0 && (wholeRun || moments.get(last).at - moments.get(last - 1).at < STEP_MILLIS)) {
            moments.remove(last);
        }
        moments.add(new Moment(
                at, new Counts(0, 0, 0, Map.of(), counts.aggregations(), counts.tables(), Map.of(), counts.routing())));
        while (!wholeRun && moments.get(1).at <= at - SPAN_MILLIS) {
            moments.remove(0);
        }
    }

    List<Moment> moments() {
        return List.copyOf(moments);
    }

    /** By the aggregations' fields in the catalog, a sentence for each whose events have not been counted. */
    Map<String, String> uncounted() {
        Map<String, String> uncounted = new HashMap<>();
        for (Aggregation aggregation : declarations.aggregations()) {
            declarations.sources(aggregation.id()).stream()
                    .flatMap(feed ->
                            rejected(feed.table()).or(() -> skipped(feed)).or(() -> skippedByLookup(feed)).stream())
                    .findFirst()
                    .ifPresent(why -> uncounted.put(Keys.field(aggregation.id()), Text.printable(why)));
        }
        return uncounted;
    }

    private Optional<String> rejected(Table table) {
        Counts.Events then = first().tables().getOrDefault(table.fullName(), Counts.Events.NONE);
        Counts.Events now = last().tables().getOrDefault(table.fullName(), Counts.Events.NONE);
        long rejected = now.rejected() - then.rejected();
        long all = rejected + now.accepted() - then.accepted();
        return rejected * TOLERATED > all
                ? Optional.of(rejected + " of the " + all + " events of " + table.fullName() + lately()
                        + " were rejected. podium status gives the reasons; mend them and send them again.")
                : Optional.empty();
    }

    private Optional<String> skipped(Feed feed) {
        Counts.Tally then = tally(first(), feed);
        Counts.Tally now = tally(last(), feed);
        if (now.counted() > then.counted()) {
            return Optional.empty();
        }
        Map<String, Long> missing = new TreeMap<>(now.missing());
        then.missing().forEach((field, events) -> missing.merge(field, -events, Long::sum));
        return Counts.Tally.lacking(missing)
                .map(fields -> "The " + feed.aggregation().id() + " has skipped all events of "
                        + feed.table().fullName() + lately() + ": " + fields
                        + ". Mend the producer or the declaration.");
    }

    private Optional<String> skippedByLookup(Feed feed) {
        Aggregation aggregation = feed.aggregation();
        Routing then = first().routingOf(aggregation.id());
        Routing now = last().routingOf(aggregation.id());
        boolean noRow = now.hasOnlyMissedSince(then);
        return (noRow ? List.copyOf(now.lacking().keySet()) : now.lackingSince(then))
                .stream()
                        .filter(field -> field.equals(aggregation.entity()) || field.equals(aggregation.dimension()))
                        .sorted()
                        .findFirst()
                        .map(field -> "The " + aggregation.id() + " has skipped all events of "
                                + feed.table().fullName() + lately()
                                + (noRow ? ": none has found the row that gives " : ": no row that they look up gives ")
                                + Text.quoted(field) + ". Mend the producer or the declaration.");
    }

    private static Counts.Tally tally(Counts counts, Feed feed) {
        Counts.Tally none = new Counts.Tally(0, Map.of());
        Counts.Tally own =
                counts.aggregations().getOrDefault(Keys.field(feed.aggregation().id()), none);
        return feed.aggregation().feeder()
                ? own.feeders().getOrDefault(feed.table().fullName(), none)
                : own;
    }

    private String lately() {
        return wholeRun ? "" : " in the last five minutes";
    }

    private Counts first() {
        return moments.get(0).counts;
    }

    private Counts last() {
        return moments.get(moments.size() - 1).counts;
    }
}
