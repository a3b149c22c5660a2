package dev.podium.cli.verify;

import dev.podium.core.declaration.Aggregation;
import dev.podium.core.declaration.RankingDeclaration;
import dev.podium.core.declaration.Standings;
import dev.podium.core.layout.Cell;
import dev.podium.core.layout.Scoring;
import dev.podium.events.Contribution;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.Collection;
import java.util.Comparator;
import java.util.Objects;
import java.util.SortedMap;
import java.util.stream.DoubleStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A row as Redis has it or should have it.
 *
 * @param detail its entry in the hash beside the sorted set
 * @param prefix what leads its member
 * @param slack how far a score may lie from this one
 */
record RowValue(@Nullable Double score, @Nullable String detail, String prefix, double slack) {
    static final RowValue NOTHING = new RowValue(null, null, "", 0);

    private static final double MILLIONTH = 1e-6;

    boolean allows(RowValue actual) {
        return ((score == null || actual.score == null)
                        ? Objects.equals(score, actual.score)
                        : Math.abs(score - actual.score) <= slack)
                && Objects.equals(detail, actual.detail)
                && prefix.equals(actual.prefix);
    }

    /** The ways in which Redis may show a row that counts these buckets, newest first. */
    static Stream<RowValue> of(Aggregation aggregation, String member, SortedMap<Long, RowHistory.Bucket> buckets) {
        long count =
                buckets.values().stream().mapToLong(RowHistory.Bucket::count).sum();
        BigDecimal sum = buckets.values().stream().map(RowHistory.Bucket::sum).reduce(BigDecimal.ZERO, BigDecimal::add);
        if (!(aggregation instanceof RankingDeclaration ranking)) {
            return Stream.of(
                    count == 0 && sum.signum() == 0
                            ? NOTHING
                            : new RowValue(
                                    (double) Cell.score(Cell.start(member)),
                                    new Cell.Totals(sum, count).format(),
                                    "",
                                    0));
        }
        if (count < ranking.standings().minCount()) {
            return Stream.of(NOTHING);
        }
        Scoring scoring = Scoring.of(ranking, false);
        return carried(aggregation, buckets.values()).flatMap(decisive -> {
            Standings.TieBreak tieBreak = scoring.tieBreak();
            long since = tieBreak != null
                    ? tieBreak.rank(scoring.type().adds() ? secondSum(buckets.values()) : decisive.tieBreak())
                    : scoring.type().adds() ? sumReached(buckets.values()) : decisive.time();
            RowValue bare =
                    new RowValue(null, decisive.properties(), scoring.hasPrefixes() ? scoring.prefix(since) : "", 0);
            Long halfLife = scoring.halfLifeMillis();
            return halfLife != null
                    ? bare.faded(buckets, halfLife)
                    : Stream.of(
                            switch (scoring.type()) {
                                case COUNT, SUM ->
                                    sum.signum() == 0 && !ranking.standings().showsZero()
                                            ? NOTHING
                                            : bare.at(sum.doubleValue(), 0);
                                case MAX, MIN, LAST -> bare.at(decisive.amount().doubleValue(), 0);
                                case AVG ->
                                    bare.at(
                                            sum.divide(BigDecimal.valueOf(count), new MathContext(200))
                                                    .doubleValue(),
                                            0);
                                case DISTINCT ->
                                    bare.at(
                                            (double) buckets.values().stream()
                                                    .mapToLong(RowHistory.Bucket::values)
                                                    .sum(),
                                            0);
                            });
        });
    }

    /** The events whose properties the row may carry. All have the same time. */
    private static Stream<Contribution> carried(Aggregation aggregation, Collection<RowHistory.Bucket> buckets) {
        Comparator<Contribution> order = RowHistory.order(aggregation);
        return buckets.stream()
                .min(Comparator.comparing(bucket -> bucket.leaders().findFirst().orElseThrow(), order))
                .orElseThrow()
                .leaders();
    }

    private static @Nullable BigDecimal secondSum(Collection<RowHistory.Bucket> buckets) {
        return buckets.stream()
                .flatMap(bucket -> Stream.ofNullable(bucket.second()))
                .reduce(BigDecimal::add)
                .orElse(null);
    }

    /** The time of the newest amount other than 0, or else of the oldest event. */
    private static long sumReached(Collection<RowHistory.Bucket> buckets) {
        return buckets.stream()
                .flatMapToLong(bucket -> bucket.lastMove().stream())
                .max()
                .orElseGet(() -> buckets.stream()
                        .mapToLong(RowHistory.Bucket::oldest)
                        .min()
                        .orElseThrow());
    }

    /** It is promised to a millionth of the sum of its terms' sizes, so one that is nearer to 0 may or may not be shown. */
    private Stream<RowValue> faded(SortedMap<Long, RowHistory.Bucket> buckets, long halfLife) {
        long newest = buckets.firstKey();
        double[] terms = buckets.entrySet().stream()
                .mapToDouble(bucket -> bucket.getValue().sum().doubleValue()
                        * Math.pow(2, (double) (bucket.getKey() - newest) / halfLife))
                .toArray();
        double sum = DoubleStream.of(terms).sum();
        double error = MILLIONTH * DoubleStream.of(terms).map(Math::abs).sum();
        double offset = (double) newest / halfLife;
        if (sum > error) {
            return Stream.of(at(offset + log2(sum), log2(sum) - log2(sum - error)));
        }
        return sum <= -error
                ? Stream.of(NOTHING)
                : Stream.of(NOTHING, at(offset + log2(sum + error) - Long.SIZE, Long.SIZE));
    }

    private RowValue at(double other, double otherSlack) {
        return new RowValue(other, detail, prefix, otherSlack);
    }

    private static double log2(double number) {
        return Math.log(number) / Math.log(2);
    }
}
