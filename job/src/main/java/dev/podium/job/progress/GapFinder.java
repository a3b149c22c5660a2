package dev.podium.job.progress;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.podium.core.Text;
import dev.podium.core.declaration.Aggregation;
import dev.podium.core.declaration.Declarations;
import dev.podium.core.declaration.Table;
import dev.podium.core.layout.Counts;
import dev.podium.core.layout.Gap;
import dev.podium.core.layout.Keys;
import dev.podium.job.coverage.Bookmark;
import dev.podium.job.coverage.Loss;
import dev.podium.job.coverage.Redated;
import dev.podium.job.manifest.Manifest;
import dev.podium.job.source.InputOffsets;
import dev.podium.job.source.TopicPast;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Finds the records that the running job never gets. The source passes over them without a word, as it does over
 * transaction markers.
 *
 * <p>So each partition has an offset up to which it is <em>accounted</em> for. That follows the source for as long as it
 * passes over nothing, and moves past a break once that is explained. A partition that now begins after that offset has lost
 * records. In a compacted one, a break that was reached late may have held tombstones.
 *
 * <p>The task's thread calls {@code follow} and {@link #stored}, and the publisher's the rest.
 */
final class GapFinder {
    private static final Logger LOG = LoggerFactory.getLogger(GapFinder.class);

    private final Declarations declarations;
    private final Map<String, List<Table>> tables;
    private final Manifest manifest;
    private final @Nullable TopicPast past;
    private final Map<String, Long> accounted = new ConcurrentHashMap<>();
    private final Map<String, Long> eventTimes = new ConcurrentHashMap<>();
    private final Map<String, Long> caughtUpAt = new ConcurrentHashMap<>();
    private final Map<String, Long> leftOut = new ConcurrentHashMap<>();
    private final Map<String, Long> orphanedAt = new ConcurrentHashMap<>();
    private final Map<Integer, List<Gap>> byGeneration = new ConcurrentHashMap<>();
    private final CarriedLosses carried;
    private @Nullable Map<String, Long> earlierStarts;
    private volatile @Nullable Long closedThrough;

    /**
     * The maps of offsets and instants are by partition.
     *
     * @param eventTimes about the time of the last events that are accounted for
     * @param caughtUpAt on the wall clock: what is not accounted for was written after this, or before the job first saw it
     * @param leftOut the offsets that {@code --start} stood for, until their gaps are known
     * @param orphanedAt as {@link SubtaskReport.Stretch} has it, until it has been judged
     * @param closedThrough the last that was published
     */
    record Stored(
            Map<String, Long> accounted,
            Map<String, Long> eventTimes,
            Map<String, Long> caughtUpAt,
            Map<String, Long> leftOut,
            Map<String, Long> orphanedAt,
            Map<Integer, List<Gap>> byGeneration,
            CarriedLosses.Stored carried,
            @Nullable Long closedThrough) {
        static Stored startingAt(Map<String, Long> offsets) {
            return new Stored(
                    offsets, Map.of(), Map.of(), offsets, Map.of(), Map.of(), CarriedLosses.Stored.NONE, null);
        }

        static Stored of(Map<String, Long> accounted) {
            return new Stored(
                    accounted, Map.of(), Map.of(), Map.of(), Map.of(), Map.of(), CarriedLosses.Stored.NONE, null);
        }
    }

    /** {@code rewound} are the offsets at which the reading of some partitions goes on instead. */
    GapFinder(
            Declarations declarations,
            Manifest manifest,
            @Nullable TopicPast past,
            Stored restored,
            Map<String, Long> rewound) {
        this.declarations = declarations;
        this.tables = declarations.topics();
        this.manifest = manifest;
        this.past = past;
        this.closedThrough = restored.closedThrough;
        this.carried = new CarriedLosses(declarations, manifest, restored.carried, restored.byGeneration);
        accounted.putAll(restored.accounted);
        accounted.putAll(rewound);
        eventTimes.putAll(restored.eventTimes);
        caughtUpAt.putAll(restored.caughtUpAt);
        if (manifest.now() != Long.MIN_VALUE) {
            // For state that has no such instants: the job ran until its clock stopped.
            accounted.keySet().forEach(partition -> caughtUpAt.putIfAbsent(partition, manifest.now()));
        }
        orphanedAt.putAll(restored.orphanedAt);
        leftOut.putAll(restored.leftOut);
        leftOut.entrySet().removeIf(first -> first.getValue() == 0 || rewound.containsKey(first.getKey()));
        Stream.of(accounted, eventTimes, caughtUpAt, leftOut, orphanedAt)
                .forEach(known -> known.keySet().removeIf(partition -> !isOfATable(partition)));
        for (Aggregation aggregation : declarations.aggregations()) {
            int generation = manifest.generation(aggregation);
            byGeneration.put(
                    generation, Loss.prolonged(restored.byGeneration.getOrDefault(generation, List.of()), aggregation));
        }
    }

    void follow(SubtaskReport.Read read) {
        read.stretches().forEach(stretch -> {
            Bookmark last = stretch.last();
            // One that is older than the job has replaced a row that the job never had.
            if (stretch.orphanedAt() > caughtUpAt.getOrDefault(last.partition(), Long.MAX_VALUE)) {
                orphanedAt.put(last.partition(), stretch.orphanedAt());
            }
            if (isOfATable(last.partition()) && stretch.from() <= accounted.getOrDefault(last.partition(), 0L)) {
                accounted.merge(last.partition(), last.offset() + 1, Math::max);
                noteEventTime(last);
            }
        });
        if (read.backfill() != null) {
            read.backfill().overtaken().forEach((generation, gaps) -> {
                gaps.forEach(gap -> carry(generation, requireNonNull(gap.table()), gap.since()));
                add(generation, gaps);
            });
        }
    }

    synchronized void follow(Redated moved) {
        carried.follow(moved).ifPresent(gap -> add(moved.generation(), List.of(gap)));
    }

    /** A gap is noted before its offsets are accounted for, so in this order none is stored as accounted without it. */
    synchronized Stored stored(Map<String, Long> positions) {
        Map<String, Long> caughtUp = Map.copyOf(caughtUpAt);
        Map<String, Long> orphaned = Map.copyOf(orphanedAt);
        return new Stored(
                Map.copyOf(accounted),
                Map.copyOf(eventTimes),
                caughtUp,
                Map.copyOf(leftOut),
                orphaned,
                Map.copyOf(byGeneration),
                carried.checkpoint(positions, this::isAccounted),
                closedThrough);
    }

    /** Notes where the partitions begin, once. */
    void prepare(InputOffsets backlog) {
        if (earlierStarts == null) {
            earlierStarts = backlog.starts();
        }
    }

    /** @param unread as {@link InputOffsets#firstUnread} has just given it for this checkpoint */
    void look(CheckpointSummary covered, Map<String, Long> unread, InputOffsets backlog) {
        leftOut.forEach((partition, offset) -> {
            note(
                    partition,
                    covered,
                    table -> Loss.leftOut(table, InputOffsets.number(partition), offset, requireNonNull(past)));
            leftOut.remove(partition);
        });
        Map<String, Long> starts = backlog.starts();
        Map<String, Long> earlier = requireNonNull(earlierStarts);
        Map<String, OptionalLong> retentions = new HashMap<>();
        long wallNow = System.currentTimeMillis();
        unread.forEach((partition, next) -> {
            if (!isOfATable(partition)) {
                return;
            }
            int number = InputOffsets.number(partition);
            long start = starts.getOrDefault(partition, 0L);
            long known = accounted.getOrDefault(partition, 0L);
            if (known < start) {
                if (Math.max(covered.positions().getOrDefault(partition, 0L), earlier.getOrDefault(partition, 0L))
                        <= known) {
                    // The job may have read them since this checkpoint. The next one tells.
                    return;
                }
                note(
                        partition,
                        covered,
                        table -> Loss.before(table, number, start, eventTimes.get(partition), requireNonNull(past)));
            }
            long waited = wallNow - caughtUpAt.computeIfAbsent(partition, first -> wallNow);
            Long orphan = orphanedAt.get(partition);
            if ((orphan != null || (known > 0 && Math.max(known, start) < next))
                    && hasEdges(partition)
                    && retentions.computeIfAbsent(InputOffsets.topic(partition), backlog::tombstoneRetention).stream()
                            .anyMatch(retention -> orphan != null || waited > retention)) {
                long latest = covered.clock() == Long.MIN_VALUE ? wallNow : covered.clock();
                note(
                        partition,
                        covered,
                        table -> table.schema().hasIdentity()
                                ? new Loss(Gap.Cause.COMPACTED, table, number, next, null, latest)
                                : null);
            }
            if (orphan != null) {
                orphanedAt.remove(partition, orphan);
            }
            accounted.merge(partition, Math.max(start, next), Math::max);
            Optional.ofNullable(covered.bookmarks().get(partition)).ifPresent(this::noteEventTime);
        });
        earlierStarts = starts;
    }

    void noteUnseen(Counts counts) {
        for (Aggregation aggregation : declarations.aggregations()) {
            List<Gap> unseen = Loss.unseen(counts.routingOf(aggregation.id()), aggregation);
            if (!unseen.isEmpty()) {
                add(manifest.generation(aggregation), unseen);
            }
        }
    }

    /** Tells that all that had reached Kafka by an instant is accounted for. */
    void caughtUp(long instant) {
        caughtUpAt.replaceAll((partition, earlier) -> Math.max(earlier, instant));
    }

    /** Tells that all that came in time for a close up to an instant is accounted for. */
    void closedThrough(long instant) {
        closedThrough = Math.max(instant, requireNonNullElse(closedThrough, instant));
    }

    /** No further than is accounted for, so that {@code asOf} never passes a loss before its gap is known. */
    Map<String, Long> upToAccounted(Map<String, Long> offsets) {
        Map<String, Long> sure = new HashMap<>(offsets);
        sure.replaceAll((partition, offset) -> !isOfATable(partition)
                ? offset
                : leftOut.containsKey(partition) ? 0 : Math.min(offset, accounted.getOrDefault(partition, 0L)));
        return sure;
    }

    /** Whether every loss before these offsets is known. */
    boolean isAccounted(Map<String, Long> offsets) {
        return upToAccounted(offsets).equals(offsets);
    }

    /** By the aggregations' fields in the catalog. It forgets those that have left their windows. */
    Map<String, List<Gap>> openAt(@Nullable Long asOf) {
        byGeneration.replaceAll((generation, gaps) ->
                gaps.stream().filter(gap -> gap.isOpen(asOf)).toList());
        Map<String, List<Gap>> open = new HashMap<>();
        for (Aggregation aggregation : declarations.aggregations()) {
            List<Gap> gaps = byGeneration.getOrDefault(manifest.generation(aggregation), List.of());
            if (!gaps.isEmpty()) {
                open.put(Keys.field(aggregation.id()), gaps);
            }
        }
        return open;
    }

    private void note(String partition, CheckpointSummary covered, Function<Table, @Nullable Loss> lossOf) {
        for (Table table : requireNonNull(tables.get(InputOffsets.topic(partition)))) {
            Loss loss = lossOf.apply(table);
            if (loss == null) {
                continue;
            }
            for (Aggregation aggregation : table.aggregations()) {
                Manifest.Entry entry = manifest.entry(table, aggregation);
                loss.gap(aggregation, entry.history(), entry.liveFrom(), Long.MIN_VALUE)
                        .ifPresent(gap -> carry(entry.generation(), table.fullName(), gap.since()));
                loss.gap(aggregation, entry.history(), entry.liveFrom(), covered.clock())
                        .filter(gap -> !gap.isWithin(entry.gaps()))
                        .ifPresent(gap -> {
                            LOG.warn("{}", Text.printable(loss.explain(aggregation)));
                            add(entry.generation(), Loss.sparingClosed(gap, aggregation, closedThrough));
                        });
            }
        }
    }

    private synchronized void carry(int generation, String table, long end) {
        add(generation, carried.lose(generation, table, end, closedThrough));
    }

    private void add(int generation, List<Gap> gaps) {
        byGeneration.merge(generation, gaps, Gap::merged);
    }

    private void noteEventTime(Bookmark last) {
        if (last.eventTime() != null) {
            eventTimes.put(last.partition(), last.eventTime());
        }
    }

    private boolean hasEdges(String partition) {
        return requireNonNull(tables.get(InputOffsets.topic(partition))).stream()
                .anyMatch(table -> table.schema().hasIdentity());
    }

    private boolean isOfATable(String partition) {
        return tables.containsKey(InputOffsets.topic(partition));
    }
}
