package dev.podium.job.progress;

import dev.podium.core.Text;
import dev.podium.core.declaration.Aggregation;
import dev.podium.core.declaration.Declarations;
import dev.podium.core.layout.Routing;
import dev.podium.formats.schemas.Schemas;
import dev.podium.job.plan.Run;
import dev.podium.job.source.InputOffsets;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** What is wrong with a run that goes on nonetheless. Each warning is logged as it arises, and is in every report. */
final class Warnings {
    private static final Logger LOG = LoggerFactory.getLogger(Warnings.class);

    /** More than a time zone that is mistaken for UTC explains. */
    private static final Duration FAR_AHEAD = Duration.ofDays(1);

    /** A healthy job never goes this long without a checkpoint, and so asks a schema registry only for schemas. */
    private static final Duration STUCK = Duration.ofSeconds(25);

    private final Declarations declarations;
    private final boolean live;

    private final boolean wallClock;

    private final Set<String> logged = new HashSet<>();
    private final Schemas schemas;
    private @Nullable CheckpointSummary latest;
    private Instant latestSince = Instant.now();

    /** A job is live if it follows Kafka. Files may be ranked as of any time. */
    Warnings(Run run, InputOffsets.@Nullable Opener backlog) {
        this.declarations = run.declarations();
        this.live = backlog != null;
        this.schemas = backlog == null ? Schemas.NONE : backlog.schemas();

        this.wallClock = run.clock().followsSystem();
    }

    List<String> of(CheckpointSummary covered) {
        Map<String, String> byKind = new LinkedHashMap<>();

        registryDown(covered).ifPresent(warning -> byKind.put("registry", warning));
        if (SubtaskReport.Watermark.NONE.equals(covered.watermark())
                && covered.counts().read() > 0) {
            byKind.put(
                    "watermarks",
                    "The streams have given no watermark, so there is no asOf, no bucket is sealed, and answers are"
                            + " stale. Assign watermarks to them.");
        }
        clockAhead(covered).ifPresent(warning -> byKind.put("clock", warning));
        // The log quotes no value, since erasing could not reach it there.
        Map<String, String> forTheLog = new HashMap<>();
        for (Aggregation aggregation : declarations.aggregations()) {
            String kind = "lookup of " + aggregation.id();
            Routing seen = covered.counts().routingOf(aggregation.id());
            seen.warning(aggregation.id()).ifPresent(warning -> byKind.put(kind, warning));
            seen.withoutValues().warning(aggregation.id()).ifPresent(warning -> forTheLog.put(kind, warning));
        }

        // A job on files says these in its summary.
        if (live) {
            byKind.putAll(covered.counts().warnings());
        }
        logged.retainAll(byKind.keySet());
        byKind.forEach((kind, warning) -> {
            if (logged.add(kind)) {
                LOG.warn("{}", Text.printable(forTheLog.getOrDefault(kind, warning)));
            }
        });
        return List.copyOf(byKind.values());
    }

    @SuppressWarnings("ReferenceEquality") // Each checkpoint has its own, also where nothing has changed.
    private Optional<String> registryDown(CheckpointSummary covered) {
        if (covered != latest) {
            latest = covered;
            latestSince = Instant.now();
        }
        return Instant.now().isBefore(latestSince.plus(STUCK))
                ? Optional.empty()
                : schemas.outage()
                        .map(outage -> outage + " The job waits at any record whose schema it has yet to fetch.");
    }

    private Optional<String> clockAhead(CheckpointSummary covered) {
        return covered.written().stream()
                .map(part -> Instant.ofEpochMilli(part.refreshedTo()))
                .max(Instant::compareTo)
                .filter(now -> live && now.isAfter(Instant.now().plus(FAR_AHEAD)))
                .map(now -> "The job's clock stands at " + now + ", far ahead of the wall clock, and never moves back."
                        + " Windows are as of that time, so they may be empty. Resume from a savepoint from before the"
                        + " clock jumped, or start a new run with --replace."
                        + (wallClock ? "" : " Give --clock wall if the event that moved it would be read again."));
    }
}
