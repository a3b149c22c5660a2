package dev.podium.job.progress;

import dev.podium.core.Json;
import dev.podium.core.layout.Counts;
import dev.podium.job.codec.SharedState;
import dev.podium.job.manifest.Agreement;
import dev.podium.job.run.Run;
import dev.podium.job.source.Backlog;
import dev.podium.job.source.TopicPast;
import dev.podium.sink.Refusal;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.apache.flink.runtime.state.StateInitializationContext;
import org.apache.flink.runtime.state.StateSnapshotContext;
import org.apache.flink.streaming.api.operators.AbstractStreamOperator;
import org.apache.flink.streaming.api.operators.OneInputStreamOperator;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.jspecify.annotations.Nullable;

/** Gathers the reports that precede a checkpoint's barrier, and hands them to the {@link Publisher} once it is complete. */
@SuppressWarnings("NullAway.Init") // Flink sets an operator up through initializeState and open.
public final class ProgressOperator extends AbstractStreamOperator<Void>
        implements OneInputStreamOperator<String, Void> {
    private static final long serialVersionUID = 1L;

    private final Run run;
    private final Backlog.@Nullable Opener backlog;
    private final @Nullable TopicPast past;
    private final Agreement agreement;

    private transient SharedState<Totals> state;
    private transient SharedState<Gaps.Stored> gapsState;
    private transient Gaps gaps;
    private transient Map<String, Long> positions;
    private transient Counts restoredCounts;
    private transient Map<Integer, Report.Read> read;
    private transient Map<Integer, Report.Written> written;
    private transient Map<String, Report.Pending> screening;
    private transient TreeMap<Long, Covered> pending;
    private transient Publisher publisher;
    private transient long lastCheckpoint;
    private transient long finishedAfter;

    private record Totals(Map<String, Long> positions, Counts counts) {}

    public ProgressOperator(Run run, Backlog.@Nullable Opener backlog, @Nullable TopicPast past, Agreement agreement) {
        this.run = run;
        this.backlog = backlog;
        this.past = past;
        this.agreement = agreement;
    }

    @Override
    public void initializeState(StateInitializationContext context) throws Exception {
        state = new SharedState<>(context, "totals", Totals.class);
        gapsState = new SharedState<>(context, "gaps", Gaps.Stored.class);
        Totals restored = state.restored().stream()
                .findFirst()
                .orElse(new Totals(backlog == null ? Map.of() : backlog.start(), Counts.NONE));
        positions = new HashMap<>(restored.positions);
        if (backlog != null) {
            // A topic that comes back is read from its beginning.
            positions.keySet().removeIf(name -> !backlog.topics().contains(Backlog.topic(name)));
        }
        restoredCounts = restored.counts;
        read = new HashMap<>();
        written = new TreeMap<>();
        screening = new TreeMap<>();
        pending = new TreeMap<>();
        finishedAfter = Long.MAX_VALUE;
    }

    @Override
    public void open() throws Exception {
        gaps = new Gaps(
                run.declarations(),
                agreement.await(getRuntimeContext()),
                past,
                gapsState.restored().stream()
                        .findFirst()
                        .orElse(
                                state.restored().isEmpty()
                                        ? new Gaps.Stored(positions, Map.of())
                                        : Gaps.Stored.judgedBy(positions)));
        publisher = new Publisher(
                run,
                backlog,
                gaps,
                getMetricGroup().addGroup("podium"),
                getContainingTask().getEnvironment()::failExternally);
    }

    @Override
    public void processElement(StreamRecord<String> record) {
        Report report = Json.read(record.getValue(), Report.class);
        if (report.read() != null) {
            positions.putAll(report.read().positions());
            gaps.follow(report.read());
            read.put(report.read().subtask(), report.read());
        }
        if (report.pending() != null) {
            screening.put(report.pending().subtask(), report.pending());
        }
        if (report.written() != null) {
            written.put(report.written().subtask(), report.written());
        }
    }

    @Override
    public void snapshotState(StateSnapshotContext context) throws Exception {
        Counts counts = read.values().stream().map(Report.Read::counts).reduce(restoredCounts, Counts::plus);
        // Warnings are for these declarations, and the next start may have others.
        Totals totals = new Totals(Map.copyOf(positions), counts.withoutValues().with(Map.of()));
        state.store(totals);
        gapsState.store(gaps.stored());
        lastCheckpoint = context.getCheckpointId();
        pending.put(
                lastCheckpoint,
                new Covered(
                        totals.positions,
                        screening.values().stream().anyMatch(Report.Pending::erased) ? counts.withoutValues() : counts,
                        List.copyOf(written.values()),
                        backfillShare(),
                        List.copyOf(screening.values())));
    }

    private double backfillShare() {
        List<Report.Share> shares = read.values().stream()
                .map(Report.Read::backfill)
                .filter(Objects::nonNull)
                .toList();
        long all = shares.stream().mapToLong(Report.Share::all).sum();
        return all == 0
                ? 1
                : (double) shares.stream().mapToLong(Report.Share::done).sum() / all;
    }

    @Override
    public void notifyCheckpointComplete(long checkpointId) throws Exception {
        super.notifyCheckpointComplete(checkpointId);
        Covered covered = pending.get(checkpointId);
        pending.headMap(checkpointId, true).clear();
        if (covered != null && checkpointId > finishedAfter) {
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
    public void finish() {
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
