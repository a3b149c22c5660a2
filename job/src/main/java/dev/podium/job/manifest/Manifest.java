package dev.podium.job.manifest;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.podium.core.declaration.Aggregation;
import dev.podium.core.declaration.Declarations;
import dev.podium.core.declaration.Feed;
import dev.podium.core.declaration.Table;
import dev.podium.core.layout.CatalogEntry;
import dev.podium.core.layout.Coverage;
import dev.podium.core.layout.Gap;
import dev.podium.core.layout.Keys;
import dev.podium.job.codec.StateSerializer;
import dev.podium.job.coverage.Loss;
import dev.podium.job.plan.Plan;
import dev.podium.job.plan.Run;
import dev.podium.job.rows.store.Generation;
import dev.podium.job.rows.store.Generations;
import dev.podium.job.source.Rewind;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What the keyed state is of: its run, its clock and its aggregations.
 *
 * @param generations how many aggregations the state has ever had
 * @param aggregations by their field in the catalog. Another table that adds {@code into} one has an entry too, of the same generation
 * @param dropping whether state of a removed aggregation may remain
 * @param backfill null unless one is under way
 * @param completeBelow no generation before this one is still filling
 * @param formerLogs by topic: about the latest time of the events that went when it was made anew or lost its end
 * @param histories by table: the {@code until} of the history that was counted, whether or not that is still declared. The least long if it had none
 */
public record Manifest(
        int format,
        String run,
        long now,
        int generations,
        Map<String, Entry> aggregations,

        boolean dropping,
        @Nullable BackfillPlan backfill,
        int completeBelow,
        Rewind rewind,
        Map<String, Long> formerLogs,
        Map<String, Long> histories) {
    /** The version of the layouts in the rows stage's state. A change of any of them raises it. */
    public static final int FORMAT = 3;

    /**
     * One ranking or rollup.
     *
     * @param generation leads the namespaces of its state, so that a later aggregation of the same name never sees it
     * @param since when it was added to existing state, to count from then on
     * @param liveFrom by partition: a backfill gives it the records before this offset, and the source the rest
     * @param lostBefore about the latest time of the events that its first count could not have, within its window or not
     */
    public record Entry(
            int generation,
            Map<String, String> meaning,
            @Nullable Long since,
            List<Long> liveFrom,
            Coverage.@Nullable Cut history,
            List<Gap> gaps,
            @Nullable Long lostBefore) {

        public Entry lacking(Stream<Gap> more) {
            return new Entry(
                    generation,
                    meaning,
                    since,
                    liveFrom,
                    history,
                    Gap.merged(Stream.concat(gaps.stream(), more)),
                    lostBefore);
        }

        Entry redeclared(Aggregation aggregation, Map<String, String> other) {
            return new Entry(
                    generation, other, since, liveFrom, history, Loss.prolonged(gaps, aggregation), lostBefore);
        }

        /** With no offset beyond where the reading of its table's topic goes on. */
        Entry rewound(Rewind rewind, String topic) {
            Coverage.Cut cut = history == null
                    ? null
                    : new Coverage.Cut(
                            history.until(), history.field(), rewind.cap(topic, history.ends()), history.files());
            return new Entry(generation, meaning, since, rewind.cap(topic, liveFrom), cut, gaps, lostBefore);
        }
    }

    /** That of a run whose subtasks had these at a checkpoint. With none, it has no aggregation yet. */
    public static Manifest merge(Run run, List<Manifest> restored) {
        Manifest merged = restored.stream()
                .max(Comparator.comparingInt(manifest -> manifest.aggregations.size()))
                .orElse(new Manifest(
                        FORMAT,
                        run.id(),
                        run.clock().start(),
                        0,
                        Map.of(),
                        false,
                        null,
                        0,
                        Rewind.NONE,
                        Map.of(),
                        Map.of()));
        for (Manifest manifest : restored) {
            StateSerializer.checkFormat(manifest.format, FORMAT);
            merged = merged.asFarAs(manifest);
        }
        return merged;
    }

    /** These aggregations, with all that another manifest knows of how far the state has come. */
    public Manifest asFarAs(Manifest other) {

        int complete = Math.max(completeBelow, other.completeBelow);
        return new Manifest(
                FORMAT,
                run,
                Math.max(now, other.now),
                generations,
                aggregations,
                dropping || other.dropping,
                backfill == null || backfill.first() < complete ? null : backfill,
                complete,
                rewind,
                formerLogs,
                histories);
    }

    public Manifest at(long instant, boolean stillDropping) {
        return new Manifest(
                format,
                run,
                instant,
                generations,
                aggregations,
                stillDropping,
                backfill,
                completeBelow,
                rewind,
                formerLogs,
                histories);
    }

    public Manifest with(Map<String, Entry> entries) {
        return new Manifest(
                format,
                run,
                now,
                generations,
                entries,
                dropping,
                backfill,
                completeBelow,
                rewind,
                formerLogs,
                histories);
    }

    /** Once a checkpoint covers all of the backfill. */
    public Manifest filled() {
        return new Manifest(
                format,
                run,
                now,
                generations,
                aggregations,
                dropping,
                null,
                generations,
                rewind,
                formerLogs,
                histories);
    }

    /** The aggregations, the backfill and the rewind are the same in every subtask, so all but one store this. */
    public Manifest withoutAggregations() {
        return new Manifest(
                format,
                run,
                now,
                generations,
                Map.of(),
                dropping,
                null,
                completeBelow,
                Rewind.NONE,
                Map.of(),
                Map.of());
    }

    public static String key(Table table, Aggregation aggregation) {
        return Keys.field(aggregation.id())
                + (aggregation.id().isOf(table) ? "" : "|" + Keys.join(List.of(table.database(), table.name())));
    }

    /** What says which events of a table an aggregation counts. */
    public Entry entry(Table table, Aggregation aggregation) {
        return requireNonNull(aggregations.get(key(table, aggregation)));
    }

    /** With those that have been read since the last start. */
    Map<String, Long> histories(Declarations declarations) {
        Map<String, Long> known = new TreeMap<>();
        for (Table table : declarations.tables()) {
            Optional.ofNullable(histories.get(table.fullName()))
                    .or(() -> entriesOf(table)
                            .flatMap(entry -> Stream.ofNullable(entry.history))
                            .map(cut -> requireNonNullElse(cut.until(), Long.MIN_VALUE))
                            // One without an until may have reached further than any other.
                            .reduce((a, b) -> Math.min(a, b) == Long.MIN_VALUE ? Long.MIN_VALUE : Math.max(a, b)))
                    .ifPresent(time -> known.put(table.fullName(), time));
        }
        return known;
    }

    /** Those that count a table's events, whether or not they are still declared. */
    private Stream<Entry> entriesOf(Table table) {
        return aggregations.entrySet().stream()
                .filter(entry -> {
                    List<String> parts = Keys.split(entry.getKey());
                    int at = parts.size() > 4 ? 4 : 1;
                    return parts.subList(at, at + 2).equals(List.of(table.database(), table.name()));
                })
                .map(Map.Entry::getValue);
    }

    public int generation(Aggregation aggregation) {
        return requireNonNull(aggregations.get(Keys.field(aggregation.id()))).generation;
    }

    public Generations generations(List<Plan> plans) {
        return new Generations(plans.stream()
                .map(plan -> new Generation(plan.index(), plan.tag(), generation(plan.declared())))
                .toList());
    }

    /** Whether the backfill has yet to give an aggregation the past of a table. */
    public boolean isFilling(Table table, Aggregation aggregation) {
        Entry entry = aggregations.get(key(table, aggregation));
        return backfill != null
                && entry != null
                && backfill.fills(entry.generation)
                && backfill.tables().containsKey(table.fullName());
    }

    boolean isFilling(List<Feed> feeds) {
        return feeds.stream().anyMatch(feed -> isFilling(feed.table(), feed.aggregation()));
    }

    /** Those that the backfill has yet to complete, by their field in the catalog. */
    public Set<String> filling(Declarations declarations) {
        return declarations.tables().stream()
                .flatMap(table -> table.aggregations().stream().filter(aggregation -> isFilling(table, aggregation)))
                .map(aggregation -> Keys.field(aggregation.id()))
                .collect(Collectors.toSet());
    }

    /** In the order of the declarations. */
    public List<CatalogEntry> catalog(Run of) {
        List<CatalogEntry> catalog = new ArrayList<>();
        for (Aggregation aggregation : of.declarations().aggregations()) {
            List<Feed> feeds = of.declarations().sources(aggregation.id());
            catalog.add(CatalogEntry.of(
                            of.declarations(),
                            aggregation,
                            run,
                            of.redis().job(),
                            of.clock().followsSystem(),
                            of.clock().closes(),
                            entry(feeds.get(0).table(), aggregation).since)
                    .covering(coverage(feeds)));
        }
        return catalog;
    }

    private Coverage coverage(List<Feed> feeds) {
        Map<String, Coverage.Cut> cuts = new TreeMap<>();
        List<Gap> gaps = new ArrayList<>();
        for (Feed feed : feeds) {
            Entry entry = entry(feed.table(), feed.aggregation());
            if (entry.history != null) {
                cuts.put(feed.table().fullName(), entry.history);
            }
            gaps.addAll(entry.gaps);
        }
        return new Coverage(
                isFilling(feeds), null, cuts.remove(feeds.get(0).table().fullName()), Gap.merged(gaps.stream()), cuts);
    }
}
