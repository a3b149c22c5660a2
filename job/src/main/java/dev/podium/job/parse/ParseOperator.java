package dev.podium.job.parse;

import dev.podium.core.declaration.Declarations;
import dev.podium.core.declaration.Table;
import dev.podium.core.layout.Counts;
import dev.podium.events.Event;
import dev.podium.events.RejectedEvent;
import dev.podium.formats.messages.EventParser;
import dev.podium.formats.schemas.Schemas;
import dev.podium.job.backfill.BackfillFeed;
import dev.podium.job.closing.Arrivals;
import dev.podium.job.codec.Bytes;
import dev.podium.job.edges.EdgeInput;
import dev.podium.job.internals.KeyGroups;
import dev.podium.job.internals.Stage;
import dev.podium.job.manifest.Manifest;
import dev.podium.job.manifest.ManifestExchange;
import dev.podium.job.plan.Clock;
import dev.podium.job.plan.Run;
import dev.podium.job.progress.SubtaskReport;
import dev.podium.job.shuffle.Arrival;
import dev.podium.job.shuffle.DeltaOutputs;
import dev.podium.job.shuffle.RowInput;
import dev.podium.job.source.FileInput;
import dev.podium.job.source.HiddenInput;
import dev.podium.job.source.InputDescription;
import dev.podium.job.source.InputOffsets;
import dev.podium.job.source.Message;
import dev.podium.job.source.TopicPast;
import dev.podium.kafka.Sweep;
import dev.podium.kafka.Unsent;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.flink.runtime.state.StateInitializationContext;
import org.apache.flink.runtime.state.StateSnapshotContext;
import org.apache.flink.util.OutputTag;
import org.jspecify.annotations.Nullable;

/**
 * Reads each message once. Events of a table where every event counts become deltas at once; changes of edges go
 * to their table's edge stage. It runs in the source's task, so it sees each partition in order.
 */
@SuppressWarnings("NullAway.Init") // Flink sets an operator up through initializeState and open.
public final class ParseOperator extends Stage<Message, RowInput> {

    /** The accumulator that counts the events with a time after the clock's horizon. */
    public static final String AHEAD = "events ahead";

    private static final long serialVersionUID = 1L;

    private final Declarations declarations;
    private final Map<String, List<String>> tablesByTopic;
    private final @Nullable String controlTopic;
    private final Schemas schemas;
    private final HiddenInput hidden;
    private final Clock clock;
    private final boolean hasFeed;
    private final boolean mayEnd;
    private final @Nullable TopicPast past;
    private final InputOffsets.@Nullable Opener offsets;
    private final ManifestExchange manifests;

    private transient PartitionPositions partitions;
    private transient Arrivals arrivals;
    private transient Map<String, EventParser> parsers;
    private transient SubtaskReport.Watermark watermark;
    private transient DeltaOutputs batches;
    private transient EventOutput eventOutput;
    private transient Broadcaster broadcaster;
    private transient BackfillFeed backfill;
    private transient MessageCounters counters;
    private transient BacklogWatch backlog;
    private transient EventClockTicker ticker;

    public ParseOperator(Run run, InputDescription input, HiddenInput hidden, ManifestExchange manifests) {
        this.declarations = run.declarations();
        this.clock = run.clock();
        this.tablesByTopic = Map.copyOf(input.tables());
        this.schemas = input.schemas();
        this.controlTopic = input.controlTopic().orElse(null);
        this.offsets = input.backlog().orElse(null);
        this.past = input.past().orElse(null);
        this.hidden = hidden;
        this.mayEnd = input.mayEnd();
        this.hasFeed = input.moves().isPresent() && declarations.hasFeed();
        this.manifests = manifests;
    }

    /** The side output with the changes of a table's edges. */
    public static OutputTag<EdgeInput> changes(Table table) {
        return new OutputTag<>("changes of " + table.fullName(), EdgeInput.wireType());
    }

    @Override
    public void initializeState(StateInitializationContext context) throws Exception {
        partitions = new PartitionPositions(
                context,
                tablesByTopic::containsKey,
                topic -> topic.equals(controlTopic) || topic.equals(hidden.topic()));
        Manifest manifest = manifests.await(context());
        partitions.rewind(manifest.rewind());
        arrivals = new Arrivals(this, context, declarations, clock, offsets, manifest.rewind());
        watermark = SubtaskReport.Watermark.NONE;
        parsers = parsers();
        counters = new MessageCounters(metrics(), declarations, manifest);
        KeyGroups keyGroups = keyGroups();
        List<Bytes> keys = keyGroups.keysOfSubtasks(parallelismsDownstream());
        broadcaster = new Broadcaster(this, keys, declarations, hasFeed);
        ticker = new EventClockTicker(broadcaster);
        batches = new DeltaOutputs(this, keyGroups, keys);
        eventOutput = new EventOutput(
                declarations,
                manifest,
                hidden.erased(declarations.tables()),
                this,
                batches,
                broadcaster,
                ticker,
                clock,
                context().getLongCounter(AHEAD));
        backfill = new BackfillFeed(this, context, declarations, manifest, past, eventOutput);
        backlog = new BacklogWatch(this::idleMillis, this::announceBacklog);
    }

    /** By topic. */
    private Map<String, EventParser> parsers() {
        Map<String, EventParser> byTopic = new HashMap<>();
        tablesByTopic.forEach((topic, names) -> {
            List<Table> tables = declarations.tables().stream()
                    .filter(table -> names.contains(table.fullName()))
                    .toList();
            byTopic.put(
                    topic,
                    FileInput.isHistory(topic)
                            ? EventParser.ofHistoryAlone(tables.get(0), declarations)
                            : EventParser.ofTopic(tables, schemas));
        });
        if (past == null && tablesByTopic.keySet().stream().allMatch(FileInput::isOfFiles)) {
            byTopic.values().forEach(EventParser::watchFiles);
        }
        return byTopic;
    }

    @Override
    public void open() {
        after(BacklogWatch.PERIOD_MILLIS, this::watchBacklog);
        backfill.start();
    }

    private void watchBacklog() {
        backlog.check(wallTime());
        after(BacklogWatch.PERIOD_MILLIS, this::watchBacklog);
    }

    @Override
    protected void process(Message message) {
        flushSoon();
        backlog.count(message);
        backfill.countLive();
        Arrival arrival = partitions.arrive(message);
        long reached = arrivals.reach(message);
        EventParser parser = parsers.get(message.topic());
        try {
            message.check();
            if (parser == null) {
                if (message.topic().equals(hidden.topic())) {
                    broadcaster.notice(message);
                } else if (message.topic().equals(Message.TIME)) {
                    ticker.observe(message.timestamp());
                    arrivals.streamsPassed(message.timestamp());
                } else if (Unsent.isKey(message.key())) {
                    counters.unsent(Unsent.parse(message.bytes()));
                } else {
                    batches.flush();
                    eventOutput.sweep(Sweep.parse(message.bytes()));
                }
                return;
            }
            List<Event> events = message.events(parser);
            counters.accepted(message, events);
            if (events.isEmpty() && message.bytes() == null) {
                partitions.noteNameless(message, wallTime());
            }
            for (Event event : events) {
                partitions.date(event.edge().latestTime());
                eventOutput.fromSource(message, event, arrival, reached);
            }
        } catch (RejectedEvent why) {
            counters.rejected(why, parser == null ? List.of() : parser.tables());
            why.effects().forEach(event -> eventOutput.fromSource(message, event, arrival, reached));
            eventOutput.setAside(message, why, parser);
        }
    }

    @Override
    protected void onWatermark(long time) {
        if (time == Long.MAX_VALUE && !mayEnd) {
            return;
        }
        watermark = new SubtaskReport.Watermark(time, false);
        if (clock.followsSystem()) {
            arrivals.streamsPassed(Math.min(time, wallTime()));
        }
    }

    @Override
    protected void onIdle(boolean idle) {
        watermark = new SubtaskReport.Watermark(watermark.time(), idle);
        arrivals.setIdle(idle && clock.followsSystem());
    }

    @Override
    protected void beforeFlush() {
        batches.flush();
        ticker.tick();
    }

    @Override
    protected void beforeBarrier() {
        beforeFlush();
        Map<String, String> warnings = new HashMap<>();
        parsers.values().forEach(parser -> warnings.putAll(parser.warnings()));
        Counts counts = counters.counts()
                .plus(backfill.counts())
                .plus(eventOutput.routing())
                .with(warnings);
        emit(
                SubtaskReport.OUTPUT,
                SubtaskReport.of(new SubtaskReport.Read(
                        task().getIndexOfThisSubtask(),
                        partitions.stretches(),
                        counts,
                        backfill.share(),
                        watermark,
                        arrivals.report())));
    }

    @Override
    public void snapshotState(StateSnapshotContext context) throws Exception {
        partitions.snapshot(task());
        arrivals.snapshot();
        backfill.snapshot(context.getCheckpointId());
    }

    @Override
    public void notifyCheckpointComplete(long checkpointId) throws Exception {
        super.notifyCheckpointComplete(checkpointId);
        backfill.covered(checkpointId);
    }

    @Override
    public void close() throws Exception {
        if (backfill != null) {
            backfill.close();
        }
        if (arrivals != null) {
            arrivals.close();
        }
        super.close();
    }
}
