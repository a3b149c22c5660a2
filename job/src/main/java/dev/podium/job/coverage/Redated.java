package dev.podium.job.coverage;

/**
 * Updates that gave edges other times in one aggregation. What those edges had lost before is then lacking at these times too.
 *
 * @param keptSince the earliest Kafka timestamp among the events of which those edges keep something. The least long if one was never read
 * @param from with {@code to}, spans the new times
 * @param late whether those had closed, so that only a rollup's adjustments change
 */
public record Redated(int generation, String table, long keptSince, long from, long to, boolean late) {
    public Redated plus(Redated other) {
        return new Redated(
                generation,
                table,
                Math.min(keptSince, other.keptSince),
                Math.min(from, other.from),
                Math.max(to, other.to),
                late);
    }
}
