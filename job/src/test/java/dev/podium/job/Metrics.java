package dev.podium.job;

import dev.podium.core.declaration.RankingDeclaration;
import dev.podium.core.declaration.Standings;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;

/** What a row of a ranking shows of the edges that count in it, worked out the slow and obvious way. */
final class Metrics {
    private Metrics() {}

    /** An edge's part in a row. */
    record Part(PurchaseEvent edge, BigDecimal amount) {
        long time() {
            return edge.time();
        }
    }

    /** The score is null if the row is not shown. */
    record Scored(Double score, long since) {}

    static Scored of(RankingDeclaration ranking, List<Part> parts) {
        Part decisive = decisive(ranking, parts);
        BigDecimal sum = parts.stream().map(Part::amount).reduce(BigDecimal.ZERO, BigDecimal::add);
        Double score = switch (ranking.group().type()) {
            case COUNT, SUM ->
                ranking.standings().halfLife() != null
                        ? faded(ranking, parts)
                        : sum.signum() == 0 && !ranking.standings().showsZero()
                                ? null
                                : Double.valueOf(sum.doubleValue());
            case MAX, MIN, LAST -> Double.valueOf(decisive.amount.doubleValue());
            case AVG ->
                Double.valueOf(sum.divide(BigDecimal.valueOf(parts.size()), new MathContext(99))
                        .doubleValue());
            case DISTINCT ->
                Double.valueOf((double) parts.stream()
                        .map(part -> part.edge.fields().get(ranking.group().distinct()))
                        .distinct()
                        .count());
        };
        return new Scored(
                parts.size() < ranking.standings().minCount() ? null : score,
                ranking.standings().tieBreak() != null
                        ? tieRank(ranking, ranking.group().type().adds() ? parts : List.of(decisive))
                        : ranking.group().type().adds() ? sumReached(parts) : decisive.time());
    }

    /** The part whose properties the row carries. */
    static Part decisive(RankingDeclaration ranking, List<Part> parts) {
        Comparator<Part> byTie = Comparator.comparing((Part part) -> tieRank(ranking, List.of(part)))
                .thenComparing(Part::time);
        Comparator<Part> byAmount = Comparator.comparing(Part::amount);
        return switch (ranking.group().type()) {
            case MAX -> Collections.min(parts, byAmount.reversed().thenComparing(byTie));
            case MIN -> Collections.min(parts, byAmount.thenComparing(byTie));
            default -> Collections.max(parts, Comparator.comparing(Part::time));
        };
    }

    private static long tieRank(RankingDeclaration ranking, List<Part> parts) {
        Standings.TieBreak tieBreak = ranking.standings().tieBreak();
        return tieBreak == null
                ? 0
                : tieBreak.rank(parts.stream()
                        .map(part -> part.edge.fields().getOrDefault(tieBreak.field(), ""))
                        .filter(text -> !text.isEmpty())
                        .map(BigDecimal::new)
                        .reduce(BigDecimal::add)
                        .orElse(null));
    }

    private static long sumReached(List<Part> parts) {
        return parts.stream()
                .filter(part -> part.amount.signum() != 0)
                .mapToLong(Part::time)
                .max()
                .orElse(parts.stream().mapToLong(Part::time).min().orElseThrow());
    }

    private static Double faded(RankingDeclaration ranking, List<Part> parts) {
        long halfLife = ranking.standings().halfLife().toMillis();
        long base = parts.get(0).time() / halfLife;
        BigDecimal sum = BigDecimal.ZERO;
        for (Part part : parts) {
            long bucket = ranking.window().buckets().start(part.time());
            double weight =
                    Math.scalb(Math.pow(2, (double) (bucket % halfLife) / halfLife), (int) (bucket / halfLife - base));
            sum = sum.add(part.amount.multiply(new BigDecimal(weight)));
        }
        return sum.signum() <= 0 ? null : Double.valueOf((double) base + Math.log(sum.doubleValue()) / Math.log(2));
    }
}
