package dev.podium.cli.verify;

import dev.podium.core.Text;
import dev.podium.core.declaration.Aggregation;
import dev.podium.core.declaration.AggregationId;
import dev.podium.core.declaration.Declarations;
import dev.podium.core.declaration.Feed;
import dev.podium.core.declaration.Fields;
import dev.podium.core.declaration.History;
import dev.podium.core.declaration.LookedUp;
import dev.podium.core.declaration.Table;
import dev.podium.core.layout.CatalogEntry;
import dev.podium.core.layout.Coverage;
import dev.podium.core.layout.Keys;
import dev.podium.core.layout.Progress;
import dev.podium.formats.files.Disk;
import dev.podium.formats.files.HistoryFiles;
import dev.podium.formats.files.InputException;
import dev.podium.formats.files.InputFile;
import dev.podium.job.coverage.Loss;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Which aggregations can be recounted, and with which history, going by the catalog. */
public final class RecountPlan {
    private final Map<AggregationId, CatalogEntry> catalog = new HashMap<>();
    private final Map<String, Optional<Progress>> reports = new HashMap<>();
    private final Map<AggregationId, String> obstacles = new LinkedHashMap<>();
    private final Map<Feed, Coverage.Cut> cuts = new HashMap<>();
    private final Map<Table, List<InputFile>> histories = new LinkedHashMap<>();
    private final Declarations declarations;
    private final List<Table> tables;
    private final @Nullable String entity;
    private final @Nullable RowFocus focus;

    /** With an entity, it has only the aggregations that can have its rows, and with a focus only that one. */
    public RecountPlan(
            Declarations declarations,
            List<Table> tables,
            @Nullable String entity,
            @Nullable RowFocus focus,
            List<CatalogEntry> listed,
            Function<String, Optional<Progress>> progress) {
        this.declarations = declarations;
        this.tables = tables;
        this.entity = entity;
        this.focus = focus;
        listed.forEach(entry -> catalog.put(entry.id(), entry));
        entries().forEach(entry -> {
            boolean writing = reports.computeIfAbsent(entry.run(), progress)
                    .map(Progress::backfill)
                    .filter(backfill -> backfill.aggregations().contains(Keys.field(entry.id())))
                    .isPresent();
            if (entry.coverage().filling() || writing) {
                obstacles.put(entry.id(), "a backfill has yet to complete it. Try podium status --wait first");
            }
        });
        for (Aggregation aggregation : focus == null ? aggregations() : List.of(focus.aggregation)) {
            declarations.sources(aggregation.id()).stream()
                    .filter(feed -> !tables.contains(feed.table()))
                    .forEach(feed -> obstacles.put(
                            aggregation.id(),
                            feed.table().fullName()
                                    + " counts in it too, and is not among the tables that were named"));
        }
    }

    /** Whether it was all written by runs on files, which no topic has added to. */
    public boolean isFromFiles() {
        return !reports.isEmpty()
                && reports.values().stream()
                        .allMatch(report -> report.filter(Progress::readsFiles).isPresent());
    }

    /** Finds the files of each aggregation that counts a history. One whose files are not those that the job read is left out. */
    public void findHistories(Disk disk) {
        for (Table table : tables) {
            for (Aggregation aggregation : aggregations(table)) {
                CatalogEntry entry = entry(aggregation);
                Coverage.Cut cut = entry == null
                        ? null
                        : aggregation.id().isOf(table)
                                ? entry.coverage().history()
                                : entry.coverage().feeders().get(table.fullName());
                if (cut != null && obstacle(aggregation) == null) {
                    historyFault(disk, table, cut)
                            .ifPresentOrElse(
                                    fault -> obstacles.put(aggregation.id(), "it counts a history, " + fault),
                                    () -> cuts.put(new Feed(table, aggregation), cut));
                }
            }
        }
        histories
                .keySet()
                .removeIf(
                        table -> aggregations(table).stream().allMatch(aggregation -> cut(table, aggregation) == null));
    }

    private Optional<String> historyFault(Disk disk, Table table, Coverage.Cut cut) {
        History history = table.history();
        if (history == null) {
            return Optional.of("and " + table.fullName() + " declares none");
        }
        if (cut.field() != null && !table.fields().contains(cut.field())) {
            return Optional.of(
                    "cut by the field " + Text.quoted(cut.field()) + ", which " + table.fullName() + " does not name");
        }
        try {
            List<InputFile> files =
                    histories.computeIfAbsent(table, key -> new HistoryFiles(disk, table, history).find());
            return HistoryFiles.checksum(files) == cut.files()
                    ? Optional.empty()
                    : Optional.of("whose files have changed: the names or sizes in "
                            + String.join(", ", history.files()) + " are not those that the job read");
        } catch (InputException unreadable) {
            return Optional.of("which cannot be read. " + unreadable.getMessage());
        }
    }

    /** Those that must be read, with all their tables. */
    public Map<String, List<Table>> topics() {
        Map<String, List<Table>> topics = new LinkedHashMap<>(declarations.topics());
        topics.values()
                .removeIf(served -> focus != null
                        && served.stream().allMatch(table -> aggregations(table).isEmpty()));
        return topics;
    }

    public boolean hasHistories() {
        return !histories.isEmpty();
    }

    Declarations declarations() {
        return declarations;
    }

    /** Each once, as its own group declares it. */
    List<Aggregation> aggregations() {
        return tables.stream()
                .flatMap(table -> aggregations(table).stream())
                .filter(aggregation -> !aggregation.feeder())
                .toList();
    }

    List<Table> tables() {
        return tables;
    }

    @Nullable
    RowFocus focus() {
        return focus;
    }

    @Nullable
    String entity() {
        return entity;
    }

    List<Aggregation> aggregations(Table table) {
        return table.aggregations().stream()
                .filter(aggregation -> focus == null || aggregation.id().equals(focus.aggregation.id()))
                .filter(aggregation -> entity == null
                        || (aggregation instanceof LookedUp given
                                                ? given.consumer().aggregation()
                                                : aggregation)
                                        .global()
                                == entity.equals(Fields.GLOBAL))
                .toList();
    }

    @Nullable
    CatalogEntry entry(Aggregation aggregation) {
        return catalog.get(aggregation.id());
    }

    /** Whether its job closes its periods or stretches. */
    boolean closes(Aggregation aggregation) {
        CatalogEntry entry = entry(aggregation);
        return entry != null && entry.closes();
    }

    /** Why it cannot be recounted, or null. */
    public @Nullable String obstacle(Aggregation aggregation) {
        return obstacles.get(aggregation.id());
    }

    /** Null unless it is recounted with its table's history. */
    Coverage.@Nullable Cut cut(Table table, Aggregation aggregation) {
        return cuts.get(new Feed(table, aggregation));
    }

    Map<Table, List<InputFile>> histories() {
        return histories;
    }

    private Stream<CatalogEntry> entries() {
        return aggregations().stream()
                .map(aggregation -> catalog.get(aggregation.id()))
                .filter(Objects::nonNull);
    }

    /** A sentence for each table whose topic has lost events that would count at an instant, and may be of the times from {@code from} on. */
    List<String> shortfalls(AggregationId id, List<Loss> losses, long from, long instant) {
        List<String> sentences = new ArrayList<>();
        for (Feed feed : declarations().sources(id)) {
            List<Loss> own = losses.stream()
                    .filter(loss -> loss.table().fullName().equals(feed.table().fullName()))
                    .filter(loss -> loss.before() >= from || feed.aggregation() instanceof LookedUp)
                    .toList();
            Loss.lacking(own, feed.aggregation(), cut(feed.table(), feed.aggregation()), instant).stream()
                    .max(Comparator.comparingLong(Loss::before))
                    .ifPresent(loss -> sentences.add("The recount of the " + id + " is incomplete: the topic "
                            + feed.table().topic() + " no longer reaches back beyond about "
                            + Instant.ofEpochMilli(loss.before()) + ", and no history covers that."));
        }
        return sentences;
    }
}
