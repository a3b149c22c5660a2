package dev.podium.core.layout;

import dev.podium.core.declaration.Group;
import dev.podium.core.declaration.RankingDeclaration;
import dev.podium.core.declaration.Standings;
import java.time.Duration;
import java.util.HexFormat;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * How the sorted sets of a ranking are to be read.
 *
 * <pre>
 * member = the value; under ties, 16 hexadecimal digits that order its time or its second number, a colon and the value
 * score  = the metric; with a half-life, log2(metric at an instant) + that instant / half-life, in epoch milliseconds
 * </pre>
 *
 * @param earliest whether the row that got there first wins a tie
 * @param wallClock whether a metric fades with the wall clock, rather than with its run's {@code now}
 * @param shared whether rows with equal scores share a place
 * @param keep reads end after this many rows, since those beyond may have gaps
 */
public record Scoring(
        Group.Type type,
        boolean ascending,
        boolean earliest,
        @Nullable Long halfLifeMillis,
        boolean wallClock,
        @Nullable Integer keep,
        Standings.@Nullable TieBreak tieBreak,
        boolean shared) {
    /** That of a rollup, and of all that release 1 wrote, which did not tell a count from a sum. */
    public static final Scoring PLAIN = new Scoring(Group.Type.SUM, false, false, null, false, null, null, false);

    public static final int PREFIX_LENGTH = 17;

    public static Scoring of(RankingDeclaration ranking, boolean wallClock) {
        Standings standings = ranking.standings();
        Duration halfLife = standings.halfLife();
        return new Scoring(
                ranking.group().type(),
                standings.ascending(),
                standings.earliest(),
                halfLife == null ? null : halfLife.toMillis(),
                halfLife != null && wallClock,
                standings.keep(),
                standings.tieBreak(),
                standings.shared());
    }

    /** Whether each member is led by what decides its ties. */
    public boolean hasPrefixes() {
        return earliest || tieBreak != null;
    }

    /** Whether a reader needs the run's {@code now} to work out a metric. */
    public boolean fadesByItsRun() {
        return halfLifeMillis != null && !wallClock;
    }

    /** The first format whose readers read it right. */
    int format() {
        return tieBreak != null || shared ? 3 : ascending || earliest || halfLifeMillis != null || keep != null ? 2 : 1;
    }

    /** Whether a member and a score mean the same under both. */
    public boolean spellsLike(Scoring other) {
        return earliest == other.earliest
                && Objects.equals(tieBreak, other.tieBreak)
                && (!hasPrefixes() || ascending == other.ascending)
                && Objects.equals(halfLifeMillis, other.halfLifeMillis);
    }

    /** What leads the member of a row that got there at a time, or has that {@link Standings.TieBreak#rank}. Redis orders ties by their bytes, in the direction of the read. */
    public String prefix(long time) {
        return HexFormat.of().toHexDigits((ascending ? time : ~time) ^ Long.MIN_VALUE) + ":";
    }

    /** The ranked value in a member. */
    public String value(String member) {
        return hasPrefixes() ? member.substring(Math.min(PREFIX_LENGTH, member.length())) : member;
    }

    /** The second number in a member, if it has one. */
    public @Nullable Double tieBreakOf(String member) {
        if (tieBreak == null) {
            return null;
        }
        long rank = HexFormat.fromHexDigitsToLong(member, 0, PREFIX_LENGTH - 1) ^ Long.MIN_VALUE;
        return tieBreak.number(ascending ? rank : ~rank);
    }

    /** The metric that a score stands for at an instant. */
    public double metric(double score, long now) {
        return halfLifeMillis == null
                ? score
                : Math.min(Double.MAX_VALUE, Math.pow(2, score - (double) now / halfLifeMillis));
    }
}
