package dev.podium.job.migration;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.podium.core.Json;
import dev.podium.core.declaration.Aggregation;
import dev.podium.core.declaration.Table;
import dev.podium.core.layout.Gap;
import dev.podium.job.coverage.Loss;
import dev.podium.job.manifest.Manifest;
import dev.podium.job.plan.Run;
import dev.podium.job.source.Rewind;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Format 1 has no backfill, and format 2 no rewind and one gap at most. Both have only the instant of {@code --from-now}, and not its gap. */
public final class ManifestMigration {
    private ManifestMigration() {}

    /** Adds what is missing, and leaves the number of the format. */
    public static String upgrade(String json) {
        ObjectNode manifest = Json.read(json, ObjectNode.class);
        manifest.putIfAbsent("rewind", manifest.pojoNode(Rewind.NONE));
        manifest.putIfAbsent("formerLogs", manifest.objectNode());
        manifest.putIfAbsent("histories", manifest.objectNode());
        for (JsonNode stored : manifest.path("aggregations")) {
            ObjectNode entry = (ObjectNode) stored;
            entry.putIfAbsent("liveFrom", entry.arrayNode());
            entry.putIfAbsent(
                    "gaps", entry.hasNonNull("gap") ? entry.arrayNode().add(entry.get("gap")) : entry.arrayNode());
        }
        return Json.write(manifest);
    }

    /** Gives each aggregation that was added with {@code --from-now} its gap. */
    public static Manifest withFirstGaps(Manifest manifest, Run run) {
        Map<String, Manifest.Entry> entries = new TreeMap<>(manifest.aggregations());
        for (Table table : run.declarations().tables()) {
            for (Aggregation aggregation : table.aggregations()) {
                entries.computeIfPresent(Manifest.key(table, aggregation), (key, entry) -> {
                    Long since = entry.since();
                    if (since == null || entry.gaps().stream().anyMatch(gap -> gap.cause() == Gap.Cause.FROM_NOW)) {
                        return entry;
                    }
                    // On the event clock no event that has been read is later than now.
                    long end = run.clock().followsSystem() || manifest.now() == Long.MIN_VALUE ? since : manifest.now();
                    return entry.lacking(Stream.of(Loss.fromNow(table, end).gap(aggregation)));
                });
            }
        }
        return manifest.with(entries);
    }
}
