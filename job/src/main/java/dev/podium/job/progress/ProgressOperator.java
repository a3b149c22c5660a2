package dev.podium.job.progress;

import static java.util.stream.Collectors.toSet;

import dev.podium.core.Json;
import dev.podium.core.layout.Counts;
import dev.podium.core.layout.Keys;
import dev.podium.job.codec.SharedState;
import dev.podium.job.coverage.KnownLogs;
import dev.podium.job.coverage.ReadSoFar;
import dev.podium.job.erasure.NoticeWatch;
import dev.podium.job.erasure.Unfinished;
import dev.podium.job.internals.JobSettings;
import dev.podium.job.internals.Stage;
import dev.podium.job.manifest.Manifest;
import dev.podium.job.manifest.ManifestExchange;
import dev.podium.job.migration.ProgressMigration;
import dev.podium.job.plan.Run;
import dev.podium.job.source.HiddenInput;
import dev.podium.job.source.InputDescription;
import dev.podium.job.source.InputOffsets;
import dev.podium.job.source.Rewind;
import dev.podium.job.source.TopicPast;
import dev.podium.sink.link.Refusal;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.apache.flink.configuration.CheckpointingOptions;
import org.apache.flink.runtime.state.StateInitializationContext;
import org.apache.flink.runtime.state.StateSnapshotContext;
import org.jspecify.annotations.Nullable;

/** Gathers the reports that precede a checkpoint's barrier, and hands them to the {@link ProgressPublisher} once it is complete. */
@SuppressWarnings("NullAway.Init") // Flink sets an operator up through initializeState and open.
public final class ProgressOperator extends Stage<String, Void> {
    private static final long serialVersionUID = 1L;

    private final Run run;
    private final InputOffsets.@Nullable Opener backlog;
    private final @Nullable TopicPast past;
    private final HiddenInput hidden;
    private final boolean hasWatermarks;
    private final ManifestExchange manifests;

    private transient SharedState<Totals> state;
    private transient SharedState<GapFinder.Stored> gapsState;
    private transient Totals restored;
    private transient GapFinder.Stored restoredGaps;
    private transient Manifest manifest;
    private transient GapFinder gaps;
    private transient LogWatch logs;
    private transient RecentCounts recent;
    private transient Map<String, Long> positions;
    private transient Counts restoredCounts;
    private transient Map<Integer, SubtaskReport.Read> read;
    private transient Map<Integer, SubtaskReport.Written> written;
    private transient Map<String, SubtaskReport.Pending> unfinished;
    private transient TreeMap<Long, CheckpointSummary> pending;
    private transient ProgressPublisher publisher;
    private transient long lastCheckpoint;
    private transient long finishedAfter;

    /**
     * @param generations how many aggregations the run had had
     * @param rewinds how many {@link Rewind}s the positions have been through
     */
    private record Totals(
            Map<String, Long> positions,
            Counts counts,
            KnownLogs logs,
            List<RecentCounts.Moment> recent,
            int generations,
            int rewinds) {}

    public ProgressOperator(Run run, InputDescription input, ManifestExchange manifests) {
        this.run = run;
        this.backlog = input.backlog().orElse(null);
        this.past = input.past().orElse(null);
        this.hidden = input.hidden();
        this.hasWatermarks = input.hasWatermarks();
        this.manifests = manifests;
    }

    @Override
    public void initializeState(StateInitializationContext context) throws Exception {
        state = new SharedState<>(context, "totals", Totals.class, ProgressMigration::upgradeTotals);
        gapsState = new SharedState<>(context, "gaps", GapFinder.Stored.class, ProgressMigration::upgradeGaps);
        restored = state.restored().stream()
                .findFirst()
                .orElse(new Totals(
                        backlog == null ? Map.of() : backlog.start(),
                        Counts.NONE,
                        KnownLogs.NONE,
                        List.of(new RecentCounts.Moment(0, Counts.NONE)),
                        0,
                        0));
        positions = new HashMap<>(restored.positions);
        restoredGaps = gapsState.restored().stream()
                .findFirst()
                .orElse(
                        state.restored().isEmpty()
                                ? GapFinder.Stored.startingAt(positions)
                                : GapFinder.Stored.of(ProgressMigration.accountedFor(positions)));
        if (backlog == null) {
            manifests.offer(
                    context(),
                    new ReadSoFar(
                            List.of(),
                            Map.of(),
                            KnownLogs.NONE,
                            Map.of(),
                            restored.counts.routing(),
                            restored.counts.tables(),
                            null));
        } else {
            // A topic that comes back is read from its beginning.
            positions.keySet().removeIf(name -> !backlog.topics().contains(InputOffsets.topic(name)));
            Map<String, Long> known = new HashMap<>(positions);
            restoredGaps.accounted().keySet().forEach(partition -> known.putIfAbsent(partition, 0L));
            known.keySet().removeIf(name -> !backlog.topics().contains(InputOffsets.topic(name)));
            manifests.offer(
                    context(),
                    new ReadSoFar(
                            backlog.topics(),
                            known,
                            restored.logs,
                            restoredGaps.byGeneration(),
                            restored.counts.routing(),
                            restored.counts.tables(),
                            restoredGaps.closedThrough()));
        }
        read = new HashMap<>();
        written = new TreeMap<>();
        unfinished = new TreeMap<>();
        pending = new TreeMap<>();
        finishedAfter = Long.MAX_VALUE;
    }

    @Override
    public void open() throws Exception {
        manifest = manifests.await(context());
        Map<String, Long> rewound = manifest.rewind().after(restored.rewinds);
        positions.putAll(rewound);
        gaps = new GapFinder(run.declarations(), manifest, past, restoredGaps, rewound);
        logs = new LogWatch(
                run.declarations().topics().keySet(),
                restored.logs
                        .only(topic -> backlog != null && backlog.topics().contains(topic), partition -> true)
                        .without(rewound.keySet()));
        Set<String> begun = begunSinceTheCounts();
        restoredCounts = restored.counts.retaining(field -> !begun.contains(field));
        recent = new RecentCounts(
                run.declarations(),
                run.clock().isExact(),
                restored.recent.stream()
                        .map(moment -> new RecentCounts.Moment(
                                moment.at(), moment.counts().retaining(field -> !begun.contains(field))))
                        .toList());
        publisher = new ProgressPublisher(
                run,
                backlog,
                gaps,
                logs,
                new NoticeWatch(hidden, this::fail),
                JobSettings.of(context())
                        .getOptional(CheckpointingOptions.CHECKPOINTING_INTERVAL)
                        .orElse(Duration.ofDays(1)),
                metrics(),
                this::fail);
    }

    /** The aggregations that count anew, by their field in the catalog. Their tallies are of their predecessors. */
    private Set<String> begunSinceTheCounts() {
        int generations = ProgressMigration.generations(restored.generations, manifest);
        return run.declarations().aggregations().stream()
                .filter(aggregation -> manifest.generation(aggregation) >= generations)
                .map(aggregation -> Keys.field(aggregation.id()))
                .collect(toSet());
    }

    @Override
    protected void process(String json) {
        SubtaskReport report = Json.read(json, SubtaskReport.class);
        if (report.read() != null) {
            report.read()
                    .stretches()
                    .forEach(stretch -> positions.put(
                            stretch.last().partition(), stretch.last().offset() + 1));
            logs.follow(report.read());
            gaps.follow(report.read());
            read.put(report.read().subtask(), report.read());
        }
        if (report.pending() != null) {
            unfinished.put(report.pending().subtask(), report.pending());
            report.pending().redated().forEach(gaps::follow);
        }
        if (report.written() != null) {
            written.put(report.written().subtask(), report.written());
        }
    }

    @Override
    public void snapshotState(StateSnapshotContext context) throws Exception {
        List<Unfinished> work =
                unfinished.values().stream().map(SubtaskReport.Pending::work).toList();
        Counts counts = Stream.concat(
                        read.values().stream().map(SubtaskReport.Read::counts),
                        unfinished.values().stream().map(SubtaskReport.Pending::counts))
                .reduce(restoredCounts, Counts::plus);
        // Warnings are for these declarations, and the next start may have others.
        Counts bare = counts.withoutValues().with(Map.of());
        long takenAt = System.currentTimeMillis();
        recent.add(takenAt, bare);
        Totals totals = new Totals(
                Map.copyOf(positions),
                bare,
                logs.stored(),
                recent.moments(),
                manifest.generations(),
                manifest.rewind().number());
        state.store(totals);
        gapsState.store(gaps.stored(totals.positions));
        lastCheckpoint = context.getCheckpointId();
        pending.put(
                lastCheckpoint,
                new CheckpointSummary(
                        takenAt,
                        totals.positions,
                        logs.latest(),
                        hasWatermarks
                                ? read.values().stream()
                                        .map(SubtaskReport.Read::watermark)
                                        .reduce(SubtaskReport.Watermark::and)
                                        .orElse(SubtaskReport.Watermark.NONE)
                                : null,
                        work.stream().anyMatch(Unfinished::erased) ? counts.withoutValues() : counts,
                        recent.uncounted(),
                        List.copyOf(written.values()),
                        backfillShare(),
                        work,
                        read.values().stream().map(SubtaskReport.Read::arrivals).toList()));
    }

    private double backfillShare() {
        List<SubtaskReport.Share> shares = read.values().stream()
                .map(SubtaskReport.Read::backfill)
                .filter(Objects::nonNull)
                .toList();
        long all = shares.stream().mapToLong(SubtaskReport.Share::all).sum();
        return all == 0
                ? 1
                : (double) shares.stream().mapToLong(SubtaskReport.Share::done).sum() / all;
    }

    @Override
    public void notifyCheckpointComplete(long checkpointId) throws Exception {
        super.notifyCheckpointComplete(checkpointId);
        CheckpointSummary covered = pending.get(checkpointId);
        pending.headMap(checkpointId, true).clear();
        if (covered != null && checkpointId > finishedAfter) {
            // A stop with --drain may take a further checkpoint, which has nothing new.
            finishedAfter = Long.MAX_VALUE;
            // A job on Kafka that is being stopped will resync when it resumes. One on files has no later chance.
            if (!publisher.finishWith(covered) && backlog == null) {
                throw new Refusal(
                        "Redis went away or lost data as the job ended, so its rows may be incomplete. Run it again.");
            }
        } else if (covered != null) {
            publisher.offer(covered);
        }
    }

    @Override
    public void notifyCheckpointAborted(long checkpointId) throws Exception {
        super.notifyCheckpointAborted(checkpointId);
        pending.remove(checkpointId);
    }

    @Override
    protected void drain() {
        finishedAfter = lastCheckpoint;
    }

    @Override
    public void close() throws Exception {
        if (publisher != null) {
            publisher.close();
        }
        super.close();
    }
}
