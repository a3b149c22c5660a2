package dev.podium.job.manifest;

import dev.podium.core.Text;
import dev.podium.core.declaration.Aggregation;
import dev.podium.core.declaration.AggregationId;
import dev.podium.core.declaration.Feed;
import dev.podium.core.declaration.History;
import dev.podium.core.declaration.Meaning;
import dev.podium.core.declaration.Table;
import dev.podium.core.layout.Coverage;
import dev.podium.core.layout.Gap;
import dev.podium.formats.files.Disk;
import dev.podium.formats.files.HistoryFiles;
import dev.podium.formats.files.InputException;
import dev.podium.job.codec.SharedState;
import dev.podium.job.coverage.Loss;
import dev.podium.job.coverage.ReadSoFar;
import dev.podium.job.plan.Run;
import dev.podium.job.source.FlinkDisk;
import dev.podium.job.source.HistoryWait;
import dev.podium.job.source.InputOffsets;
import dev.podium.job.source.Rewind;
import dev.podium.job.source.TopicPast;
import dev.podium.sink.link.Refusal;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.apache.flink.api.common.functions.RuntimeContext;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Decides the manifest with which a run starts: what is kept, what is refused, and what a backfill is to read. */
public final class StartPlanner {
    private static final Logger LOG = LoggerFactory.getLogger(StartPlanner.class);
    private static final Disk DISK = new FlinkDisk();

    private final Run run;
    private final Manifest before;
    private final ReadSoFar read;
    private final boolean stateless;
    private final @Nullable TopicPast topics;
    private final AvailableEvents supplies;
    private final Redeclared redeclared;
    private final GapMending mending;
    private final long wallTime;
    private final long now;
    private final Map<String, Manifest.Entry> entries = new TreeMap<>();
    private final Map<String, BackfillPlan.Past> pasts = new TreeMap<>();

    private final Map<AggregationId, Integer> begun = new HashMap<>();
    private final Set<String> refusals = new LinkedHashSet<>();
    private final Map<String, Long> histories;
    private int generations;

    private StartPlanner(Run run, Manifest restored, ReadSoFar read, @Nullable TopicPast topics, long wallTime) {
        this.run = run;
        this.read = read;
        this.stateless = restored.generations() == 0;
        this.topics = topics;
        this.wallTime = wallTime;
        this.now = run.clock().followsSystem() ? Math.max(wallTime, restored.now()) : restored.now();
        this.before = topics == null ? restored : ReplacedLogs.settle(run, restored, read, topics, now);
        this.histories = before.histories(run.declarations());
        this.supplies = new AvailableEvents(before, topics, DISK, Map.copyOf(histories));
        this.redeclared = new Redeclared(run.declarations(), before, read, now);
        this.mending = new GapMending(run, before, read, topics, supplies, now);
        this.generations = before.generations();
    }

    /**
     * Has the first subtask of the rows stage decide, unless it has done so before a restart, and returns the decision.
     * It reads, and changes nothing.
     *
     * @param topics null unless the input is Kafka
     * @throws Refusal if the declarations would change what the state means, or a backfill or the topics would be wrong
     */
    public static Manifest agree(
            Run run,
            Manifest restored,
            @Nullable TopicPast topics,
            ManifestExchange manifests,
            RuntimeContext task,
            long wallTime)
            throws IOException, InterruptedException {
        boolean first = SharedState.isFirst(task.getTaskInfo());
        if (first && manifests.decided(task) == null) {
            ReadSoFar read = restored.generations() == 0 ? ReadSoFar.NOTHING : manifests.awaitReadSoFar(task);
            try {
                manifests.propose(task, new StartPlanner(run, restored, read, topics, wallTime).decide());
            } catch (InputException unreadable) {
                throw new Refusal("The history cannot be read. " + unreadable.getMessage());
            }
        }
        Manifest decided = manifests.await(task);
        if (first && topics != null) {
            Rewind.DECIDED.offer(task, decided.rewind());
        }
        return decided;
    }

    private Manifest decide() {
        List<Table> tables = run.declarations().tables();
        // There is one backfill at a time, so a further one takes over the work of one that is under way, from its
        // start.
        boolean anew = run.consent().backfill()
                && tables.stream()
                        .anyMatch(table -> hasOtherHistory(table)
                                || !table.aggregations().stream().allMatch(this::isKept));
        for (Table table : tables) {
            List<Aggregation> added = new ArrayList<>();
            for (Aggregation aggregation : table.aggregations()) {
                if (isKept(aggregation) && !(anew && before.isFilling(feeds(aggregation)))) {
                    entries.put(
                            Manifest.key(table, aggregation),
                            before.entry(table, aggregation).redeclared(aggregation, meaning(table, aggregation)));
                } else {
                    added.add(aggregation);
                }
            }
            if (stateless || anew) {
                fill(table, added);
            } else {
                added.forEach(aggregation -> addFromNow(table, aggregation));
                resume(table);
            }
        }
        if (!refusals.isEmpty()) {
            throw new Refusal(String.join("\n", refusals));
        }
        BackfillPlan under = before.backfill();
        BackfillPlan backfill = pasts.isEmpty()
                ? null
                : under == null || anew
                        ? new BackfillPlan(before.generations(), generations, now, pasts)
                        : new BackfillPlan(under.first(), under.end(), under.now(), pasts);
        Set<Integer> kept =
                entries.values().stream().map(Manifest.Entry::generation).collect(Collectors.toSet());
        boolean dropping = before.dropping()
                || before.aggregations().values().stream().anyMatch(entry -> !kept.contains(entry.generation()));
        return new Manifest(
                Manifest.FORMAT,
                before.run(),
                before.now(),
                generations,
                entries,
                dropping,
                backfill,
                before.completeBelow(),
                before.rewind(),
                before.formerLogs(),
                histories);
    }

    private boolean isKept(Aggregation aggregation) {
        return redeclared.isSame(aggregation) && !mending.countsAgain(aggregation);
    }

    /** On the event clock no event that has been read is later than {@code now}. On the wall clock some may be dated ahead. */
    private Gap leftOut(Table table, Aggregation aggregation) {
        return (run.clock().followsSystem() || now == Long.MIN_VALUE
                        ? Loss.fromNow(table, aggregation, wallTime, read, topics)
                        : Loss.fromNow(table, now))
                .gap(aggregation);
    }

    private List<Feed> feeds(Aggregation aggregation) {
        return run.declarations().sources(aggregation.id());
    }

    /** All that adds to one ranking shares its new generation. */
    private void begin(
            Table table,
            Aggregation aggregation,
            @Nullable Long since,
            List<Long> liveFrom,
            Coverage.@Nullable Cut cut,
            List<Gap> gaps,
            List<Loss> losses) {
        entries.put(
                Manifest.key(table, aggregation),
                new Manifest.Entry(
                        begun.computeIfAbsent(aggregation.id(), id -> generations++),
                        meaning(table, aggregation),
                        since,
                        liveFrom,
                        cut,
                        gaps,
                        losses.stream().map(Loss::before).max(Long::compare).orElse(null)));
    }

    /** Only its own table's entry has the whole meaning. */
    private Map<String, String> meaning(Table table, Aggregation aggregation) {
        return aggregation.id().isOf(table)
                ? Meaning.of(run.declarations(), aggregation.id())
                : Map.of("topic", table.topic());
    }

    private BackfillPlan.@Nullable Past unfinished(Table table) {
        BackfillPlan under = before.backfill();
        return under == null
                        || table.aggregations().stream().noneMatch(aggregation -> before.isFilling(table, aggregation))
                ? null
                : under.tables().get(table.fullName());
    }

    private boolean hasOtherHistory(Table table) {
        BackfillPlan.Past past = unfinished(table);
        return past != null && !Objects.equals(past.history(), table.history());
    }

    private void addFromNow(Table table, Aggregation aggregation) {
        boolean hasIdentity = feeds(aggregation).stream()
                .anyMatch(feed -> feed.table().schema().hasIdentity());
        String changed = redeclared.refusal(aggregation);
        if (changed != null) {
            refusals.add(changed);
        } else if (!run.consent().fromNow() || hasIdentity) {
            refusals.add(
                    "The " + aggregation.id() + " is new, so it would lack the events that this job has already read."
                            + " Pass --backfill to count it from the history and the topic, or run"
                            + " it as a second job with another --name"
                            + (hasIdentity
                                    ? ". --from-now is only for an IMMUTABLE_EDGE table."
                                    : ", or pass --from-now to count from here on."));
        }
        // The source reads a topic that is new to it from its beginning.
        boolean leavesOut = topics == null
                || table.history() != null
                || !supplies.outOfReach(table).isEmpty()
                || read.positions().entrySet().stream()
                        .anyMatch(position -> position.getValue() > 0
                                && InputOffsets.topic(position.getKey()).equals(table.topic()));
        begin(
                table,
                aggregation,
                leavesOut ? wallTime : null,
                List.of(),
                null,
                leavesOut ? List.of(leftOut(table, aggregation)) : List.of(),
                List.of());
    }

    /** Goes on with the backfill that is under way, if it has work for the table. */
    private void resume(Table table) {
        BackfillPlan.Past past = unfinished(table);
        if (past == null) {
            return;
        }
        if (hasOtherHistory(table)) {
            refusals.add("The history of " + table.fullName()
                    + " has changed while a backfill reads it. Put it back, or pass --backfill to start over.");
        }
        try {
            HistoryWait.insist(() -> HistoryFiles.checkUnchanged(DISK, past.files()));
        } catch (InputException changed) {
            refusals.add("The backfill cannot go on. " + changed.getMessage()
                    + ". Put it back as it was, or name the files anew under history and pass --backfill to"
                    + " start over.");
        }
        pasts.put(table.fullName(), past);
        if (run.consent().acceptGap() && !past.ends().isEmpty()) {
            List<Loss> losses = supplies.losses(table);
            for (Aggregation aggregation : table.aggregations()) {
                if (before.isFilling(table, aggregation)) {
                    entries.computeIfPresent(
                            Manifest.key(table, aggregation),
                            (key, entry) -> entry.lacking(
                                    accept(aggregation, Loss.lacking(losses, aggregation, entry.history(), now))
                                            .stream()));
                }
            }
        }
    }

    /** Makes new generations that count all there is. In a job without state the source gives them the whole topic. */
    private void fill(Table table, List<Aggregation> added) {
        if (added.isEmpty()) {
            return;
        }
        History history = topics == null ? null : table.history();
        // What --start leaves out, and all that is gone before it, becomes a gap once the job runs.
        boolean startsLater = stateless && topics != null && topics.startsLater();
        if ((topics == null && stateless) || (startsLater && history == null)) {
            added.forEach(aggregation -> begin(table, aggregation, null, List.of(), null, List.of(), List.of()));
            return;
        }
        AvailableEvents.OfTable supply = supplies.of(table);
        if (history != null
                && !supply.readBefore()
                && supply.losses().stream().noneMatch(loss -> loss.cause() == Gap.Cause.HISTORY)) {
            // The next start dates the new export.
            histories.remove(table.fullName());
        }
        List<Long> starts = stateless
                ? List.of()
                : supply.extents().stream().map(TopicPast.Extent::start).toList();
        List<Long> ends = stateless
                ? List.of()
                : supply.extents().stream().map(TopicPast.Extent::end).toList();
        for (Aggregation aggregation : added) {
            begin(
                    table,
                    aggregation,
                    null,
                    ends,
                    supply.cut(),
                    startsLater ? List.of() : accept(aggregation, supply.lacking(aggregation, now)),
                    supply.lacking(aggregation, Long.MIN_VALUE));
        }
        if (history != null || !stateless) {
            pasts.put(
                    table.fullName(),
                    new BackfillPlan.Past(history, supply.files(), supply.readBefore(), starts, ends));
        }
    }

    /** The gaps of what a new count would lack. Unless they were accepted, the start is refused. */
    private List<Gap> accept(Aggregation aggregation, List<Loss> lacking) {
        lacking.stream()
                .max(Comparator.comparingLong(Loss::before))
                .map(latest -> latest.explain(aggregation))
                .ifPresent(why -> {
                    if (stateless || run.consent().acceptGap()) {
                        LOG.warn("{}", Text.printable(why));
                    } else {
                        refusals.add(why
                                + " Declare a history that reaches that far, or pass --accept-gap to count"
                                + " what is left.");
                    }
                });
        return Gap.merged(lacking.stream().map(loss -> loss.gap(aggregation)));
    }
}
