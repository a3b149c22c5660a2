package dev.podium.core.declaration;

import java.math.BigDecimal;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * How a ranking scores its rows, orders them and picks those that it shows.
 *
 * @param earliest whether the row that got there first wins a tie
 * @param tieBreak null unless a second number decides a tie
 * @param shared whether rows with equal metrics share a place
 * @param showsZero whether a row whose sum is 0 is shown while any event counts in it
 * @param minCount how many events must count in a row for it to be shown
 * @param halfLife null unless amounts fade
 * @param keep how many of the first rows Redis holds; null for all
 * @param announced how many of the first rows the feed follows; 0 for none
 */
public record Standings(
        boolean ascending,
        boolean earliest,
        @Nullable TieBreak tieBreak,
        boolean shared,
        boolean showsZero,
        long minCount,
        @Nullable Duration halfLife,
        @Nullable Integer keep,
        int announced) {
    static final Standings PLAIN = new Standings(false, false, null, false, false, 1, null, null, 0);

    /** The field whose number decides among equal metrics, and whether the least comes first. */
    public record TieBreak(String field, boolean ascending) {
        /** The rank of a row that has no such number. */
        public static final long MISSING = Long.MAX_VALUE;

        /** Of two rows, the one with the lesser rank comes first. */
        public long rank(@Nullable BigDecimal number) {
            if (number == null) {
                return MISSING;
            }
            return sortable(Double.doubleToLongBits((ascending ? number : number.negate()).doubleValue() + 0.0));
        }

        /** Undoes {@link #rank}, to the nearest double. */
        public @Nullable Double number(long rank) {
            return rank == MISSING ? null : (ascending ? 1 : -1) * Double.longBitsToDouble(sortable(rank)) + 0.0;
        }

        private static long sortable(long bits) {
            return bits ^ (bits >> 63 >>> 1);
        }
    }
}
