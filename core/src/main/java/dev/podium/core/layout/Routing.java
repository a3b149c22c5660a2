package dev.podium.core.layout;

/**
 * What the stages have seen as they made one aggregation's deltas. Instants are epoch milliseconds.
 *
 * @param earliest of the times that were offered to a ranking with periods, in a season or not
 * @param late how many events and changes came after the close of their period or stretch
 */
public record Routing(long earliest, long latest, long late) {
    public static final Routing NONE = new Routing(Long.MAX_VALUE, Long.MIN_VALUE, 0);

    public Routing plus(Routing other) {
        return new Routing(Math.min(earliest, other.earliest), Math.max(latest, other.latest), late + other.late);
    }
}
