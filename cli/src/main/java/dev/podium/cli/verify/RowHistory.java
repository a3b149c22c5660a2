package dev.podium.cli.verify;

import dev.podium.core.declaration.Aggregation;
import dev.podium.core.declaration.Group;
import dev.podium.core.declaration.Standings;
import dev.podium.events.Contribution;
import java.math.BigDecimal;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;
import java.util.NavigableMap;
import java.util.OptionalLong;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What counts in one row at one instant, or may linger there, by bucket. */
final class RowHistory {

    private final Group.Type type;
    private final Comparator<Contribution> order;
    private final ExpectedRows expectation;
    private final SortedMap<Long, Bucket> counted = new TreeMap<>(Comparator.reverseOrder());
    private final NavigableMap<Long, Bucket> lingering = new TreeMap<>(Comparator.reverseOrder());

    /** The last that {@code DISTINCT} counted. Its buckets never linger, so any one of them can count a value. */
    private @Nullable String value;

    /** The events of a row in one bucket. */
    static final class Bucket {
        private BigDecimal sum = BigDecimal.ZERO;
        private long count;
        private long values;
        private @Nullable BigDecimal second;
        private long oldest = Long.MAX_VALUE;
        private OptionalLong lastMove = OptionalLong.empty();
        private final Map<String, RowEvidence.Part> leaderByLane = new HashMap<>(2);

        BigDecimal sum() {
            return sum;
        }

        long count() {
            return count;
        }

        /** The first event by {@link #order}. There are several where a tie fell to an order of arrival that is unknown here. */
        Stream<Contribution> leaders() {
            return leaderByLane.values().stream().map(RowEvidence.Part::contribution);
        }

        /** How many that {@code DISTINCT} counts were first met here. */
        long values() {
            return values;
        }

        /** The sum of the numbers that decide ties, if any event has one. */
        @Nullable
        BigDecimal second() {
            return second;
        }

        long oldest() {
            return oldest;
        }

        /** The time of the newest amount other than 0. */
        OptionalLong lastMove() {
            return lastMove;
        }

        private void add(RowEvidence.Part arrived, Group.Type type, Comparator<Contribution> order) {
            Contribution part = arrived.contribution();
            if (arrived.undone()) {
                sum = sum.subtract(part.amount());
                count--;
                return;
            }
            count++;
            sum = sum.add(part.amount());
            if (part.tieBreak() != null) {
                second = second == null ? part.tieBreak() : second.add(part.tieBreak());
            }
            oldest = Math.min(oldest, part.time());
            if (part.amount().signum() != 0) {
                lastMove = OptionalLong.of(Math.max(part.time(), lastMove.orElse(Long.MIN_VALUE)));
            }
            int place = leaderByLane.isEmpty()
                    ? 0
                    : order.compare(
                            part, leaderByLane.values().iterator().next().contribution());
            if (place < 0) {
                leaderByLane.clear();
            }
            if (place <= 0) {
                leaderByLane.merge(
                        arrived.lane(),
                        arrived,
                        (one, other) -> (one.arrival() < other.arrival()) == type.isExtreme() ? one : other);
            }
        }
    }

    /** Puts first the event that a row takes its properties from: the oldest of the best that hold a MAX or MIN, and else the newest. */
    static Comparator<Contribution> order(Aggregation aggregation) {
        Group.Type type = aggregation.group().type();
        Standings.TieBreak tieBreak = aggregation.standings().tieBreak();
        int sign = type == Group.Type.MAX ? -1 : 1;
        return type.isExtreme()
                ? Comparator.comparingDouble(
                                (Contribution part) -> sign * part.amount().doubleValue())
                        .thenComparingLong(part -> tieBreak == null ? 0 : tieBreak.rank(part.tieBreak()))
                        .thenComparingLong(Contribution::time)
                : Comparator.comparingLong(Contribution::time).reversed();
    }

    RowHistory(Aggregation aggregation, ExpectedRows expectation) {
        this.type = aggregation.group().type();
        this.order = order(aggregation);
        this.expectation = expectation;
    }

    /** Parts with the same distinct value must follow each other. */
    void add(RowEvidence.Part part) {
        long start = part.bucket();
        boolean counts = expectation.counts(start);
        if (!counts && !expectation.letsLinger(start)) {
            return;
        }
        Bucket bucket = (counts ? counted : lingering).computeIfAbsent(start, key -> new Bucket());
        bucket.add(part, type, order);
        String distinct = part.contribution().distinct();
        if (distinct != null && !distinct.equals(value)) {
            value = distinct;
            bucket.values++;
        }
    }

    /** The buckets that count exactly, and then with more and more of those that may linger. Each has the newest first. */
    Stream<SortedMap<Long, Bucket>> allowed() {
        return Stream.concat(Stream.of(counted), lingering.keySet().stream().map(oldest -> {
            SortedMap<Long, Bucket> more = new TreeMap<>(counted);
            more.putAll(lingering.headMap(oldest, true));
            return more;
        }));
    }
}
