package dev.podium.job.coverage;

/**
 * Updates that gave edges other times in one aggregation. What those edges had lost before is then lacking at these times too.
 *
 * @param inserted the earliest Kafka timestamp among their last insertions or deletions. The least long if one has had none
 * @param from with {@code to}, spans the new times
 * @param late whether those had closed, so that only a rollup's adjustments change
 */
public record Redated(int generation, String table, long inserted, long from, long to, boolean late) {
    public Redated plus(Redated other) {
        return new Redated(
                generation,
                table,
                Math.min(inserted, other.inserted),
                Math.min(from, other.from),
                Math.max(to, other.to),
                late);
    }
}
