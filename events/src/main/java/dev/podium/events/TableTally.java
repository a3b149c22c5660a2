package dev.podium.events;

import dev.podium.core.declaration.Aggregation;
import dev.podium.core.declaration.Table;
import dev.podium.core.layout.Counts;
import dev.podium.core.layout.Keys;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Counts what each aggregation of one table makes of its events. An element of an array is an event here. */
final class TableTally {
    private final Table table;
    private final FanOut fanOut;
    private final long[] counted;
    private final List<Map<String, Long>> missing;
    private final FilterWatch[] filters;
    private long accepted;
    private long rejected;
    private long newest = Long.MIN_VALUE;

    TableTally(Table table) {
        this.table = table;
        this.fanOut = new FanOut(table);
        this.counted = new long[fanOut.size()];
        this.missing = Stream.<Map<String, Long>>generate(HashMap::new)
                .limit(fanOut.size())
                .toList();
        this.filters = IntStream.range(0, fanOut.size())
                .mapToObj(i -> new FilterWatch(fanOut.filters(i)))
                .toArray(FilterWatch[]::new);
    }

    void accept(Event event) {
        long time = event.edge().latestTime();
        accepted++;
        newest = time == Edge.NO_TIME ? newest : Math.max(newest, time);
    }

    void reject() {
        rejected++;
    }

    Counts.Events events() {
        return new Counts.Events(accepted, rejected, newest);
    }

    /** Takes an insert or an update. Returns whether it counts, as one that gives only some of an edge always does. */
    boolean offer(Event event, EventCounter.Takers takers) {
        boolean whole = event.isWhole();
        boolean used = !whole;
        for (int i = 0; i < counted.length; i++) {
            if (whole && fanOut.offersToPair(i, event.edge())) {
                // One element makes no pair, and yet nothing is wrong with its event.
                used = true;
                counted[i] += takers.take(event, i) ? 1 : 0;
                filters[i].stop();
                continue;
            }
            int parts = fanOut.parts(i, event.edge());
            if (!takers.take(event, i)) {
                used |= parts > 0 && fanOut.missingField(i, fanOut.part(i, event.edge(), 0)) == null;
                continue;
            }
            for (int index = 0; index < parts; index++) {
                Edge part = fanOut.part(i, event.edge(), index);
                if (whole) {
                    used |= count(i, part);
                } else {
                    filters[i].offerChange(part, fanOut.time(i, part));
                }
            }
            if (parts == 0 && whole) {
                missing.get(i)
                        .merge(
                                String.valueOf(
                                        table.array(table.aggregations().get(i).group())),
                                1L,
                                Long::sum);
            } else if (parts == 0) {
                filters[i].offerChange(event.edge(), fanOut.time(i, event.edge()));
            }
        }
        return used;
    }

    private boolean count(int aggregation, Edge part) {
        String field = fanOut.missingField(aggregation, part);
        if (field != null) {
            missing.get(aggregation).merge(field, 1L, Long::sum);
            if (table.schema().hasIdentity()) {
                // A later change may bring the field.
                filters[aggregation].offer(part, fanOut.time(aggregation, part));
            }
            return false;
        }
        counted[aggregation]++;
        filters[aggregation].offer(part, fanOut.time(aggregation, part));
        return true;
    }

    /** By the aggregations' fields in the catalog. */
    void addTo(Map<String, Counts.Tally> tallies) {
        for (int i = 0; i < counted.length; i++) {
            Aggregation aggregation = table.aggregations().get(i);
            Counts.Tally own =
                    new Counts.Tally(counted[i], new TreeMap<>(missing.get(i)), Map.of(), filters[i].unmatched());
            tallies.merge(
                    Keys.field(aggregation.id()),
                    aggregation.feeder() ? own.asFeeder(table.fullName()) : own,
                    Counts.Tally::plus);
        }
    }
}
