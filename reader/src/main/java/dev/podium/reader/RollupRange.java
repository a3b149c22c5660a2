package dev.podium.reader;

import dev.podium.core.declaration.AggregationId;
import dev.podium.core.window.Buckets;
import dev.podium.core.window.Grain;
import java.time.Instant;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Checks the time range and the interval of a rollup query against the rollup's buckets. */
final class RollupRange {
    private static final Instant EARLIEST = Instant.parse("0001-01-01T00:00:00Z");
    private static final Instant LATEST = Instant.parse("9999-12-31T23:59:59Z");

    private RollupRange() {}

    static void check(Listing listing, Buckets buckets, Instant from, Instant to) {
        if (Stream.of(from, to).anyMatch(bound -> bound.isBefore(EARLIEST) || bound.isAfter(LATEST))) {
            throw new InvalidReadException("from and to must lie in the years 1 to 9999");
        }
        if (from.isAfter(to)) {
            throw new InvalidReadException(
                    "from is " + local(from, buckets) + ", which is after to, " + local(to, buckets));
        }
        List<String> faults = new ArrayList<>();
        Instant oldest = listing.oldestBucket();
        if (oldest != null && from.isBefore(oldest)) {
            faults.add("from is " + local(from, buckets) + ", which is past its retention; the earliest is "
                    + local(oldest, buckets));
        } else {
            checkEdge("from", from, buckets, faults);
        }
        checkEdge("to", to, buckets, faults);
        if (!faults.isEmpty()) {
            throw new InvalidReadException(listing.entry().id() + ": " + String.join("; and ", faults));
        }
    }

    /** The buckets of the interval, in the same zone. */
    static Buckets intervals(AggregationId id, Buckets buckets, Interval interval) {
        Grain grain = Grain.valueOf(interval.name());
        List<Grain> whole = buckets.grain().makesUp();
        if (!whole.contains(grain)) {
            throw new InvalidReadException(id + " has " + buckets.grain().word() + " buckets, which do not make up "
                    + grain.word() + "s; "
                    + ReadLimits.choices(
                            "intervals", whole.stream().map(Grain::word).toList()));
        }
        return buckets.makingUp(grain);
    }

    private static void checkEdge(String name, Instant bound, Buckets buckets, List<String> faults) {
        long start = buckets.start(bound.toEpochMilli());
        if (!Instant.ofEpochMilli(start).equals(bound)) {
            faults.add(name + " is " + local(bound, buckets) + ", which is not an edge of its "
                    + buckets.grain().word() + " buckets ("
                    + buckets.zone() + "); the nearest are " + local(Instant.ofEpochMilli(start), buckets) + " and "
                    + local(Instant.ofEpochMilli(buckets.end(start)), buckets));
        }
    }

    /** As the buckets' zone has it, in a form that a query takes. */
    private static String local(Instant instant, Buckets buckets) {
        return DateTimeFormatter.ISO_OFFSET_DATE_TIME.format(instant.atZone(buckets.zone()));
    }
}
