package dev.podium.job.migration;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.podium.core.Json;
import dev.podium.job.coverage.KnownLogs;
import dev.podium.job.manifest.BackfillPlan;
import dev.podium.job.manifest.Manifest;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The state of the progress stage. Format 1 has only positions and counts, and format 2 adds the offsets that are accounted for and the gaps. */
public final class ProgressMigration {
    /** Stands for the number of generations in totals that do not have it. */
    private static final int UNKNOWN = -1;

    private ProgressMigration() {}

    public static String upgradeTotals(String json) {
        ObjectNode totals = Json.read(json, ObjectNode.class);
        totals.putIfAbsent("logs", totals.pojoNode(KnownLogs.NONE));
        totals.putIfAbsent(
                "recent",
                totals.arrayNode().add(totals.objectNode().put("at", 0).set("counts", totals.get("counts"))));
        totals.putIfAbsent("generations", totals.numberNode(UNKNOWN));
        return Json.write(totals);
    }

    public static String upgradeGaps(String json) {
        ObjectNode gaps = Json.read(json, ObjectNode.class);
        List.of("eventTimes", "caughtUpAt", "leftOut", "orphanedAt")
                .forEach(name -> gaps.putIfAbsent(name, gaps.objectNode()));
        gaps.putIfAbsent("carried", gaps.pojoNode(Map.of("lostBefore", Map.of(), "moves", List.of())));
        return Json.write(gaps);
    }

    /** For state that has only positions. The offset at one may be a transaction's marker. */
    public static Map<String, Long> accountedFor(Map<String, Long> positions) {
        Map<String, Long> accounted = new HashMap<>(positions);
        accounted.replaceAll((partition, position) -> position + 1);
        return accounted;
    }

    /** How many generations there were when the totals were stored. Where they do not say, those of a backfill count as later. */
    public static int generations(int stored, Manifest manifest) {
        BackfillPlan backfill = manifest.backfill();
        if (stored != UNKNOWN) {
            return stored;
        }
        return backfill == null ? manifest.generations() : backfill.first();
    }
}
