package dev.podium.job.manifest;

import dev.podium.core.declaration.Aggregation;
import dev.podium.core.declaration.Declarations;
import dev.podium.core.declaration.Meaning;
import dev.podium.core.layout.Keys;
import dev.podium.core.layout.Routing;
import dev.podium.job.coverage.ReadSoFar;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Compares what an aggregation is declared to mean with what its stored state means. */
record Redeclared(Declarations declarations, Manifest before, ReadSoFar read, long now) {
    boolean isSame(Aggregation aggregation) {
        Manifest.Entry known = known(aggregation);
        return known != null && differences(known, aggregation).isEmpty();
    }

    /** Why one that has changed cannot go on with its state. Null if it has none. */
    @Nullable
    String refusal(Aggregation aggregation) {
        Manifest.Entry known = known(aggregation);
        return known == null
                ? null
                : "The " + aggregation.id() + " has changed since its state was stored: "
                        + String.join("; ", differences(known, aggregation))
                        + (differences(known, aggregation, now).isEmpty()
                                ? ". Only the future changes, but the job has read an event that is dated "
                                        + Instant.ofEpochMilli(latestEvent(aggregation))
                                        + ", and those up to then are counted by the old seasons"
                                : "")
                        + ". Put it back, or pass --backfill to count it again from the history and the topic.";
    }

    private Manifest.@Nullable Entry known(Aggregation aggregation) {
        return before.aggregations().get(Keys.field(aggregation.id()));
    }

    /** What seasons say of the time after now, and after every event so far, is free to change. */
    private List<String> differences(Manifest.Entry known, Aggregation aggregation) {
        return differences(known, aggregation, Math.max(now, latestEvent(aggregation)));
    }

    private List<String> differences(Manifest.Entry known, Aggregation aggregation, long past) {
        return Meaning.differences(
                Meaning.upTo(past, known.meaning()), Meaning.upTo(past, Meaning.of(declarations, aggregation.id())));
    }

    private long latestEvent(Aggregation aggregation) {
        return read.routing()
                .getOrDefault(Keys.field(aggregation.id()), Routing.NONE)
                .latest();
    }
}
