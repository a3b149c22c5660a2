package dev.podium.job.coverage;

import dev.podium.core.layout.Gap;
import dev.podium.core.layout.Routing;
import java.util.List;
import java.util.Map;

/**
 * What the stage that records progress has restored, as far as a start needs it.
 *
 * @param topics all that the job reads now
 * @param positions of every partition that it knows, the offset after the last record that was read
 * @param gaps by generation, those that have opened since its first count
 * @param routing by the aggregations' fields in the catalog
 */
public record ReadSoFar(
        List<String> topics,
        Map<String, Long> positions,
        KnownLogs logs,
        Map<Integer, List<Gap>> gaps,
        Map<String, Routing> routing) {

    public static final ReadSoFar NOTHING = new ReadSoFar(List.of(), Map.of(), KnownLogs.NONE, Map.of(), Map.of());
}
