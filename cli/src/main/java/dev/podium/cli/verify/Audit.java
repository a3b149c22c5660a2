package dev.podium.cli.verify;

import dev.podium.cli.terminal.Terminal;
import dev.podium.core.Text;
import dev.podium.core.declaration.Aggregation;
import dev.podium.core.declaration.AggregationId;
import dev.podium.core.declaration.Explanation;
import dev.podium.core.layout.CatalogEntry;
import dev.podium.core.layout.Gap;
import dev.podium.core.layout.Progress;
import dev.podium.sink.admin.RedisAdmin;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** Holds Redis to a recount, at the {@code now} of the run that owns each aggregation. */
public final class Audit {
    /** How long after it is due a refresh may take to show. */
    private static final long REFRESH_MILLIS = 2000;

    private final RecountPlan scope;
    private final RawEvents events;
    private final RedisAdmin redis;
    private final @Nullable Instant now;
    private final int limit;
    private final List<CatalogEntry> catalog;
    private final List<AggregationId> unverified = new ArrayList<>();
    private final List<AggregationId> fromNow = new ArrayList<>();
    private final Set<AggregationId> incomplete = new LinkedHashSet<>();
    private final Set<String> doubts = new LinkedHashSet<>();
    private final Map<String, Optional<Progress>> reports = new HashMap<>();
    private final List<Supplier<Verdict>> verdicts = new ArrayList<>();

    /**
     * What was found for one aggregation.
     *
     * @param rows those that were compared, whichever side has them
     * @param moving those that were not, since an event for them arrived while Redis was being read
     * @param listed the first of the differences
     */
    record Verdict(AggregationId id, long rows, long moving, long differences, List<String> listed) {}

    /** When Redis was read, on the wall clock and on the event clock. */
    private record Reading(long from, long to, long greatestTime) {}

    /** A {@code now} replaces that of the runs. A verdict lists no more differences than the limit. */
    public Audit(RecountPlan scope, RawEvents events, RedisAdmin redis, @Nullable Instant now, int limit) {
        this.limit = limit;
        this.scope = scope;
        this.events = events;
        this.redis = redis;
        this.now = now;
        this.catalog = redis.catalog();
    }

    /** Reads the aggregations from Redis. One that cannot be recounted gets no verdict, and the doubts say why. */
    public void look() throws InterruptedException {
        for (Aggregation aggregation : scope.aggregations()) {
            look(aggregation);
        }
    }

    private void look(Aggregation aggregation) throws InterruptedException {
        CatalogEntry entry = catalog.stream()
                .filter(listed -> listed.id().equals(aggregation.id()))
                .findFirst()
                .orElse(null);
        if (entry == null) {
            verdicts.add(() -> new Verdict(
                    aggregation.id(), 0, 0, 1, List.of("Redis does not list it: no job has written it there")));
            return;
        }
        String obstacle = entry.equals(scope.entry(aggregation))
                ? scope.obstacle(aggregation)
                : "its job has listed it anew during the recount. Try again";
        if (obstacle != null) {
            unverified.add(entry.id());
            doubts.add("The " + entry.id() + " was not verified: " + obstacle + ".");
            return;
        }
        if (entry.since() != null) {
            fromNow.add(entry.id());
            doubts.add("The " + entry.id() + " was not verified: it counts only what arrived since "
                    + Instant.ofEpochMilli(entry.since()) + ".");
            return;
        }
        if (!entry.description().equals(Explanation.of(scope.declarations(), aggregation.id()))) {
            doubts.add("The " + entry.id() + " is declared otherwise in the job that wrote it.");
        }
        Progress progress =
                reports.computeIfAbsent(entry.run(), redis::progress).orElse(null);
        doubtProgress(entry, progress);
        Long asOf = entry.asOf(progress);
        long from = System.currentTimeMillis();
        events.traces().read(redis, entry, scope.entity());
        Reading reading = new Reading(from, System.currentTimeMillis(), events.greatestTime());
        doubtCompleteness(
                entry, progress, instants(progress, asOf, reading).max().orElseThrow());
        boolean fromFiles = progress != null && progress.readsFiles();
        verdicts.add(() -> {
            Verdict verdict = new Differences(
                            aggregation,
                            entry,
                            ExpectedRows.distinct(aggregation, instants(progress, asOf, reading), fromFiles),
                            limit)
                    .in(events.traces());
            if (verdict.differences > 0 && entry.closes()) {
                doubts.add(
                        "The recount of the " + entry.id()
                                + " tells what was late by the records' timestamps. The job also saw when each came, so they differ where a late record bears an old timestamp.");
            }
            return verdict;
        });
    }

    /** Where both may lack the same events, their agreement shows nothing. */
    private void doubtCompleteness(CatalogEntry entry, @Nullable Progress progress, long instant) {
        List<Gap> gaps = entry.gaps(progress);
        if (!gaps.isEmpty()) {
            incomplete.add(entry.id());
            gaps.forEach(gap -> doubts.add("The " + entry.id() + " is incomplete: " + gap.explain(entry.id())));
            return;
        }
        for (String shortfall : scope.shortfalls(entry.id(), events.losses(), Long.MIN_VALUE, instant)) {
            incomplete.add(entry.id());
            doubts.add(shortfall + " A row that counts lost events differs, and one that lacks them agrees.");
        }
    }

    /** To be asked once, when the events that arrived during the looks have been read too. */
    List<Verdict> verdicts() {
        events.finish();
        return verdicts.stream().map(Supplier::get).toList();
    }

    /** The words that limit what was compared, with a space after them; empty if it was all that is declared. */
    String narrowing() {
        return (scope.entity() == null ? "" : "of the entity " + Text.quoted(scope.entity()) + " ")
                + (scope.tables().size() == scope.declarations().tables().size()
                        ? ""
                        : "of " + scope.tables().get(0).fullName() + " ");
    }

    /** The topics that have lost their first records. */
    List<String> shortenedTopics() {
        return events.losses().stream()
                .map(loss -> loss.table().topic())
                .distinct()
                .sorted()
                .toList();
    }

    /** Why the recount may differ from a Redis that is right. */
    List<String> doubts() {
        return new ArrayList<>(doubts);
    }

    /** Those that should have been recounted and could not be. */
    List<AggregationId> unverified() {
        return unverified;
    }

    /** Those that no recount can match, since they began to count in the middle of their topic. */
    List<AggregationId> fromNow() {
        return fromNow;
    }

    /** Those whose recount lacks events that their topic has lost. */
    List<AggregationId> incomplete() {
        return List.copyOf(incomplete);
    }

    /** The instants that Redis may have shown while it was read, earliest first. */
    private LongStream instants(@Nullable Progress progress, @Nullable Long asOf, Reading reading) {
        if (now != null) {
            return LongStream.of(now.toEpochMilli());
        }
        if (progress != null && progress.onWallClock()) {
            return LongStream.concat(
                    LongStream.iterate(reading.from - REFRESH_MILLIS, time -> time < reading.to, time -> time + 1000),
                    LongStream.of(reading.to));
        }
        long reported = asOf == null ? Long.MIN_VALUE : asOf;
        // A run on files may have been given any now, and has none if no event moved it. One on Kafka may have moved on
        // since its report.
        return progress != null && progress.readsFiles()
                ? LongStream.of(asOf == null ? 0 : asOf)
                : LongStream.of(reading.greatestTime, events.greatestTime()).map(time -> Math.max(time, reported));
    }

    private void doubtProgress(CatalogEntry entry, @Nullable Progress progress) {
        String job = "Job " + entry.job();
        if (progress == null) {
            doubts.add(job + " may still be moving: it has reported no progress yet.");
        } else if (progress.isOverdue(System.currentTimeMillis())) {
            doubts.add(job + " may have stopped: its last report is from " + Instant.ofEpochMilli(progress.writtenAt())
                    + ".");
        } else if (progress.pace().resyncing() || (progress.asOf() == null && progress.onWallClock())) {
            doubts.add(job + " has no asOf, as during a resync. Try podium status --wait first.");
        } else if (progress.erasure() != null) {
            doubts.add(job + " is still erasing. Try podium status --wait first.");
        } else if (progress.lag() != null && progress.lag() > 0) {
            doubts.add(job + " is still moving: its last report was " + Terminal.count(progress.lag(), "offset")
                    + " behind. Try podium status --wait first.");
        } else if (!hasReadHistory(entry.run())) {
            doubtCounts(job, progress.counts().counted() + progress.counts().skipped());
        }
    }

    /** Rejected events are left out, since the job also counts those that {@code podium send} kept off the topic. */
    private void doubtCounts(String job, long accepted) {
        long recounted = events.read() - events.omissions().rejected();
        if (accepted < recounted) {
            doubts.add(job + " may still be moving: by its last report it had read " + Terminal.grouped(accepted)
                    + " of these " + Terminal.count(recounted, "event") + ". Try podium status --wait first.");
        } else if (accepted > recounted) {
            doubts.add(job + " has read " + Terminal.count(accepted, "event") + ", and the recount only "
                    + Terminal.grouped(recounted) + ".");
        }
    }

    /** A history that a later backfill has read is not in the run's counts. */
    private boolean hasReadHistory(String run) {
        return catalog.stream()
                .anyMatch(entry -> entry.run().equals(run) && entry.coverage().history() != null);
    }
}
