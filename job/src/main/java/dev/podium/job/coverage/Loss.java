package dev.podium.job.coverage;

import static java.util.Objects.requireNonNull;

import dev.podium.core.declaration.Aggregation;
import dev.podium.core.declaration.History;
import dev.podium.core.declaration.LookedUp;
import dev.podium.core.declaration.Table;
import dev.podium.core.layout.Counts;
import dev.podium.core.layout.Coverage;
import dev.podium.core.layout.Gap;
import dev.podium.core.layout.Routing;
import dev.podium.core.window.Closing;
import dev.podium.core.window.Span;
import dev.podium.events.Edge;
import dev.podium.events.Event;
import dev.podium.events.FanOut;
import dev.podium.events.HistoryCut;
import dev.podium.events.RejectedEvent;
import dev.podium.formats.messages.EventParser;
import dev.podium.job.source.InputOffsets;
import dev.podium.job.source.Message;
import dev.podium.job.source.TopicPast;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * Events of one table that a partition does not give to the job. This is the one place that decides whether a ranking or
 * rollup lacks them: for a start, a backfill, the running job and {@code verify}.
 *
 * <p>Lost records cannot be seen, so their times are judged by their neighbours'. Events are taken to reach a partition
 * roughly in the order of their times.
 *
 * @param offset they lay before this; {@link #UNKNOWN} if they have no place in the log as it is now
 * @param after their times are no earlier than about this; null if that is not known
 * @param before and no later than about this
 */
public record Loss(
        Gap.Cause cause,
        Table table,
        int partition,
        long offset,
        @Nullable Long after,
        long before) {
    private static final long UNKNOWN = Long.MAX_VALUE;

    /** One for each partition of the table's topic that no longer begins with its first record. */
    public static List<Loss> deleted(Table table, List<TopicPast.Extent> extents, TopicPast topics) {
        return IntStream.range(0, extents.size())
                .filter(partition -> extents.get(partition).start() > 0)
                .mapToObj(partition ->
                        before(table, partition, extents.get(partition).start(), null, topics))
                .toList();
    }

    /** What is gone before an offset, dated by the median of the events that follow. If none does, anything up to now may be. */
    public static Loss before(Table table, int partition, long offset, @Nullable Long after, TopicPast topics) {
        List<Message> following = topics.sampleFrom(InputOffsets.partition(table.topic(), partition), offset);
        List<Long> times = times(table, following, topics);
        long before = times.isEmpty() ? arrival(following) : times.get(times.size() / 2);
        return new Loss(Gap.Cause.LOST, table, partition, offset, after, before);
    }

    /** What {@code --start} passes over, dated by the latest of its last events. */
    public static Loss leftOut(Table table, int partition, long offset, TopicPast topics) {
        List<Long> times =
                times(table, topics.sampleBefore(InputOffsets.partition(table.topic(), partition), offset), topics);
        long before =
                times.isEmpty() ? before(table, partition, offset, null, topics).before : times.get(times.size() - 1);
        return new Loss(Gap.Cause.START, table, partition, offset, null, before);
    }

    /** What went with a topic that was made anew, or with the end of a partition. */
    public static Loss ofFormerLog(Table table, @Nullable Long after, long before) {
        return new Loss(Gap.Cause.LOST, table, 0, UNKNOWN, after, before);
    }

    /** The deletions of exported edges that a compacted topic may no longer have, if the table's history is old enough for that. */
    public static Optional<Loss> sinceTheExport(Table table, TopicPast topics) {
        return Optional.ofNullable(table.history())
                .map(History::until)
                .filter(until -> table.schema().hasIdentity() && topics.mayLackTombstonesSince(table.topic(), until))
                .map(until -> new Loss(Gap.Cause.COMPACTED, table, 0, UNKNOWN, null, until));
    }

    /**
     * What only a history had that is no longer declared. Empty if today's reaches as far as that one, or as far as the topic.
     *
     * @param until that history's; the least long if it had none
     */
    public static Optional<Loss> ofFormerHistory(
            Table table, long until, List<TopicPast.Extent> extents, TopicPast topics) {
        History declared = table.history();
        boolean dated = until != Long.MIN_VALUE;
        if (declared != null) {
            Long reaches = declared.until();
            if (reaches == null || (dated && reaches >= until)) {
                return Optional.empty();
            }
            long needed = Math.min(dated ? until : Long.MAX_VALUE, beginning(table, extents, topics));
            return Optional.of(new Loss(Gap.Cause.HISTORY, table, 0, UNKNOWN, null, needed))
                    .filter(loss -> reaches < needed);
        }
        // An until bounds only one of several times.
        long before =
                dated && table.timeFields().size() <= 1 ? until : Math.max(until, beginning(table, extents, topics));
        return Optional.of(new Loss(Gap.Cause.HISTORY, table, 0, UNKNOWN, null, before));
    }

    /** About the time of the topic's first events, or now if it has none. */
    private static long beginning(Table table, List<TopicPast.Extent> extents, TopicPast topics) {
        return IntStream.range(0, extents.size())
                .filter(partition ->
                        extents.get(partition).start() < extents.get(partition).end())
                .mapToLong(partition ->
                        before(table, partition, extents.get(partition).start(), null, topics).before)
                .min()
                .orElseGet(System::currentTimeMillis);
    }

    /** What an aggregation leaves out that begins to count at an instant. */
    public static Loss fromNow(Table table, long instant) {
        return new Loss(Gap.Cause.FROM_NOW, table, 0, 0, null, instant);
    }

    /** The same, up to the latest of its times that has been read, if that is later. Unless the job has kept track of that, the last events tell. */
    public static Loss fromNow(
            Table table, Aggregation aggregation, long instant, ReadSoFar read, @Nullable TopicPast topics) {
        if (aggregation.group().bucket() == null) {
            return fromNow(table, instant);
        }
        LongStream.Builder times = LongStream.builder().add(instant);
        if (table.timeFields().size() == 1) {
            times.add(read.tables()
                    .getOrDefault(table.fullName(), Counts.Events.NONE)
                    .newest());
        }
        FanOut fanOut = new FanOut(table);
        int index = table.aggregations().indexOf(aggregation);
        read.positions().forEach((partition, offset) -> {
            if (topics != null && offset > 0 && InputOffsets.topic(partition).equals(table.topic())) {
                forEachEvent(
                        table,
                        topics.sampleBefore(partition, offset),
                        topics,
                        (message, event) -> IntStream.range(0, fanOut.parts(index, event.edge()))
                                .forEach(
                                        part -> times.add(fanOut.time(index, fanOut.part(index, event.edge(), part)))));
            }
        });
        return fromNow(table, times.build().max().orElseThrow());
    }

    /** Those that an aggregation lacks if it counts the topic as it is, and the history if that is not null. */
    public static List<Loss> lacking(
            List<Loss> losses, Aggregation aggregation, Coverage.@Nullable Cut history, long now) {
        return losses.stream()
                .filter(loss -> loss.gap(aggregation, history, List.of(), now).isPresent())
                .toList();
    }

    /**
     * Empty if the aggregation has these events from elsewhere, or if none of them would count from {@code now} on.
     *
     * @param history null unless it counts the table's
     * @param backfilledTo by partition, the offset before which a backfill reads the topic for it
     */
    public Optional<Gap> gap(
            Aggregation aggregation, Coverage.@Nullable Cut history, List<Long> backfilledTo, long now) {
        if (isIn(history) || liesBefore(backfilledTo)) {
            return Optional.empty();
        }
        return Optional.of(gap(aggregation)).filter(gap -> gap.isOpen(now));
    }

    /** A loss of edges is kept even if it has left the window by now, since updates can bring them back. */
    public long mattersFrom(long now) {
        return table.schema().hasIdentity() ? Long.MIN_VALUE : now;
    }

    /** What an aggregation lacks that has these events from nowhere else. */
    public Gap gap(Aggregation aggregation) {
        return new Gap(
                aggregation instanceof LookedUp ? Gap.Cause.LOOKED_UP : cause,
                table.fullName(),
                earliest(aggregation),
                before,
                passes(aggregation, before));
    }

    /**
     * Takes out of a gap the periods that had closed before its records came, so that they stay final.
     *
     * @param closedThrough no record that the job had yet to read came before this; null if that is not known
     */
    public static List<Gap> sparingClosed(Gap gap, Aggregation aggregation, @Nullable Long closedThrough) {
        Closing closing = aggregation.closing();
        if (closing == null || closedThrough == null || gap.first() >= closing.firstOpen(closedThrough)) {
            return List.of(gap);
        }
        long open = closing.firstOpen(closedThrough);
        long since = Math.max(open, gap.since());
        Gap rest = new Gap(gap.cause(), gap.table(), open, since, passes(aggregation, since));
        return aggregation.cells() == null
                ? List.of(rest)
                : List.of(
                        new Gap(
                                Gap.Cause.ADJUSTMENTS,
                                gap.table(),
                                gap.from(),
                                open - 1,
                                passes(aggregation, open - 1)),
                        rest);
    }

    /** What an aggregation lacks of the rows that were first seen after a close. A looked-up row bears only on the times that have had events. */
    public static List<Gap> unseen(Routing seen, Aggregation aggregation) {
        return seen.unseen().stream()
                .filter(gap -> seen.earliest() <= gap.since())
                .map(gap -> new Gap(
                        gap.cause(),
                        gap.table(),
                        Math.max(
                                gap.first(),
                                requireNonNull(aggregation.closing())
                                        .stretches()
                                        .start(seen.earliest())),
                        gap.since(),
                        passes(aggregation, gap.since())))
                .toList();
    }

    /** What an aggregation lacks after the end of a loss, if updates have moved edges there that are older than it. */
    public static Optional<Gap> carried(long end, Redated moved, Aggregation aggregation) {
        long from = Math.max(end + 1, moved.from());
        return moved.keptSince() > end || moved.to() < from
                ? Optional.empty()
                : Optional.of(new Gap(
                        moved.late() ? Gap.Cause.ADJUSTMENTS : Gap.Cause.REDATED,
                        moved.table(),
                        from,
                        moved.to(),
                        passes(aggregation, moved.to())));
    }

    /** The same gaps, for as long as they now last: a season may have been given a later end since they were found. */
    public static List<Gap> prolonged(List<Gap> gaps, Aggregation aggregation) {
        return gaps.stream()
                .map(gap -> gap.isOpen(aggregation.passes(gap.since()) - 1)
                        ? gap
                        : new Gap(gap.cause(), gap.table(), gap.from(), gap.since(), passes(aggregation, gap.since())))
                .toList();
    }

    /** When a time has left the window; null if it never does. */
    private static @Nullable Long passes(Aggregation aggregation, long time) {
        long passed = aggregation.passes(time);
        return passed == Span.NEVER ? null : passed;
    }

    /** A lost change may be of an edge of any age. Nor do neighbours that are out of order, or that have several times, bound anything. */
    private @Nullable Long earliest(Aggregation aggregation) {
        if (after == null
                || after > before
                || table.schema().hasIdentity()
                || table.timeFields().size() > 1) {
            return null;
        }
        Closing closing = aggregation.closing();
        // An event is expected for as long as its period is open.
        return Math.min(after - aggregation.safetyLagMillis(), closing == null ? after : closing.firstOpen(after));
    }

    /** An export has at most what the topic held when it was first read. One without {@code until} has all of that. */
    private boolean isIn(Coverage.@Nullable Cut history) {
        if (history == null || cause == Gap.Cause.COMPACTED) {
            return false;
        }
        Long until = history.until();
        return offset == UNKNOWN
                ? until != null && until >= before
                : (until == null || until >= before) && liesBefore(history.ends());
    }

    private boolean liesBefore(List<Long> ends) {
        return partition < ends.size() && ends.get(partition) >= offset;
    }

    /** A sentence. */
    public String explain(Aggregation aggregation) {
        String where = "partition " + partition + " of the topic " + table.topic();
        String what = switch (cause) {
            case LOST, LOOKED_UP, ADJUSTMENTS, UNSEEN, REDATED ->
                offset == UNKNOWN
                        ? "the topic " + table.topic() + " was made anew or lost its end"
                        : where + " has lost its records before offset " + offset;
            case COMPACTED ->
                "compaction may have removed tombstones of the topic " + table.topic()
                        + " (which is taken to be compacted unless the job may see its settings)";
            case START -> "--start leaves out " + where + " before offset " + offset;
            case HISTORY ->
                "the history that " + table.fullName() + " had is no longer declared, or no longer reaches as far";
            case FROM_NOW -> "--from-now leaves out what the job has read";
        };
        return "The " + aggregation.id() + " lacks events: " + what + ", up to about " + Instant.ofEpochMilli(before)
                + ", and no history covers them.";
    }

    /** Earliest first. */
    private static List<Long> times(Table table, List<Message> messages, TopicPast topics) {
        History history = table.history();
        HistoryCut cut = history == null || history.field() == null ? null : new HistoryCut(table, history.field(), 0);
        List<Long> times = new ArrayList<>();
        forEachEvent(
                table,
                messages,
                topics,
                (message, event) -> times.add(
                        // A change can come long after its edge's own time.
                        table.schema().hasIdentity()
                                ? Math.max(event.edge().latestTime(), message.timestamp())
                                : cut == null ? event.edge().latestTime() : cut.time(event)));
        return times.stream().filter(time -> time != Edge.NO_TIME).sorted().toList();
    }

    private static void forEachEvent(
            Table table, List<Message> messages, TopicPast topics, BiConsumer<Message, Event> action) {
        EventParser parser = topics.parser(List.of(table));
        for (Message message : messages) {
            try {
                parser.parse(message.key(), message.bytes()).forEach(event -> action.accept(message, event));
            } catch (RejectedEvent unreadable) {
                // The others tell the time.
            }
        }
    }

    private static long arrival(List<Message> messages) {
        return messages.isEmpty() || messages.get(0).timestamp() < 0
                ? System.currentTimeMillis()
                : messages.get(0).timestamp();
    }
}
