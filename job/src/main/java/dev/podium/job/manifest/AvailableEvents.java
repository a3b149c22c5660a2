package dev.podium.job.manifest;

import dev.podium.core.declaration.Aggregation;
import dev.podium.core.declaration.History;
import dev.podium.core.declaration.Table;
import dev.podium.core.layout.Coverage;
import dev.podium.core.layout.Gap;
import dev.podium.formats.files.Disk;
import dev.podium.formats.files.HistoryFiles;
import dev.podium.formats.files.InputFile;
import dev.podium.job.coverage.Loss;
import dev.podium.job.source.HistoryWait;
import dev.podium.job.source.TopicPast;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What the history and the topic of each table hold for a count that begins at this start. Each is looked at once. */
final class AvailableEvents {
    private final Manifest before;
    private final @Nullable TopicPast topics;
    private final Disk disk;
    private final Map<String, Long> histories;
    private final Map<String, List<TopicPast.Extent>> extents = new HashMap<>();
    private final Map<String, OfTable> tables = new HashMap<>();

    /**
     * @param cut null without a history
     * @param readBefore whether an earlier count has read the same export
     */
    record OfTable(
            List<InputFile> files,
            Coverage.@Nullable Cut cut,
            boolean readBefore,
            List<TopicPast.Extent> extents,
            List<Loss> losses) {
        /** The losses that an aggregation would have from nowhere else. */
        List<Loss> lacking(Aggregation aggregation, long now) {
            return Loss.lacking(losses, aggregation, cut, now);
        }
    }

    AvailableEvents(Manifest before, @Nullable TopicPast topics, Disk disk, Map<String, Long> histories) {
        this.before = before;
        this.topics = topics;
        this.disk = disk;
        this.histories = histories;
    }

    OfTable of(Table table) {
        return tables.computeIfAbsent(table.fullName(), name -> look(table));
    }

    /** All that the table's topic no longer has. */
    List<Loss> losses(Table table) {
        if (topics == null) {
            return List.of();
        }
        return Stream.of(
                        Loss.deleted(table, extents(table), topics).stream(),
                        Loss.sinceTheExport(table, topics).stream(),
                        outOfReach(table).stream())
                .flatMap(losses -> losses)
                .toList();
    }

    /** What the job has counted from elsewhere than the topic as it is now: from a former log, or a history that is no longer declared. */
    List<Loss> outOfReach(Table table) {
        return Stream.concat(
                        Stream.ofNullable(before.formerLogs().get(table.topic()))
                                .map(time -> Loss.ofFormerLog(table, null, time)),
                        ofFormerHistory(table).stream())
                .toList();
    }

    private Optional<Loss> ofFormerHistory(Table table) {
        Long until = histories.get(table.fullName());
        return until == null || topics == null
                ? Optional.empty()
                : Loss.ofFormerHistory(table, until, extents(table), topics);
    }

    private OfTable look(Table table) {
        History history = topics == null ? null : table.history();
        if (history == null) {
            return new OfTable(List.of(), null, false, extents(table), losses(table));
        }
        List<InputFile> files = HistoryWait.insist(new HistoryFiles(disk, table, history)::find);
        Coverage.Cut fresh = new Coverage.Cut(
                history.until(),
                history.field(),
                extents(table).stream().map(TopicPast.Extent::end).toList(),
                HistoryFiles.checksum(files));
        // An export that has been read before keeps its cut, since it lacks what has arrived late since then.
        Optional<Coverage.Cut> earlier = counted(table)
                .filter(cut -> fresh.equals(new Coverage.Cut(cut.until(), cut.field(), fresh.ends(), cut.files())))
                .findFirst();
        // The files of a table with an identity count whole, whatever their until.
        boolean same = table.schema().hasIdentity() && counted(table).anyMatch(cut -> cut.files() == fresh.files());
        List<Loss> losses = losses(table).stream()
                .filter(loss -> !same || loss.cause() != Gap.Cause.HISTORY)
                .toList();
        return new OfTable(files, earlier.orElse(fresh), earlier.isPresent(), extents(table), losses);
    }

    private Stream<Coverage.Cut> counted(Table table) {
        return before.aggregations().values().stream()
                .filter(entry -> table.topic().equals(entry.meaning().get("topic")))
                .flatMap(entry -> Stream.ofNullable(entry.history()));
    }

    private List<TopicPast.Extent> extents(Table table) {
        return topics == null ? List.of() : extents.computeIfAbsent(table.topic(), topics::extents);
    }
}
