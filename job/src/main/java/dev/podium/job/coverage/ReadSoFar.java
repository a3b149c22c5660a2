package dev.podium.job.coverage;

import dev.podium.core.layout.Counts;
import dev.podium.core.layout.Gap;
import dev.podium.core.layout.Routing;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What the stage that records progress has restored, as far as a start needs it.
 *
 * @param topics all that the job reads now
 * @param positions of every partition that it knows, the offset after the last record that was read
 * @param gaps by generation, those that have opened since its first count
 * @param routing by the aggregations' fields in the catalog
 * @param tables by their full names
 * @param closedThrough no record that is yet to be read came before this; null if that is not known
 */
public record ReadSoFar(
        List<String> topics,
        Map<String, Long> positions,
        KnownLogs logs,
        Map<Integer, List<Gap>> gaps,
        Map<String, Routing> routing,
        Map<String, Counts.Events> tables,
        @Nullable Long closedThrough) {

    public static final ReadSoFar NOTHING =
            new ReadSoFar(List.of(), Map.of(), KnownLogs.NONE, Map.of(), Map.of(), Map.of(), null);
}
