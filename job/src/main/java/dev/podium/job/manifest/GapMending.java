package dev.podium.job.manifest;

import dev.podium.core.declaration.Aggregation;
import dev.podium.core.declaration.AggregationId;
import dev.podium.core.declaration.Feed;
import dev.podium.core.layout.Coverage;
import dev.podium.core.layout.Gap;
import dev.podium.formats.files.InputException;
import dev.podium.job.coverage.Loss;
import dev.podium.job.coverage.ReadSoFar;
import dev.podium.job.plan.Run;
import dev.podium.job.source.TopicPast;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** {@code --backfill} counts an unchanged aggregation again only if that closes its gaps, so the flag can stay. */
final class GapMending {
    private final Run run;
    private final Manifest before;
    private final ReadSoFar read;
    private final @Nullable TopicPast topics;
    private final AvailableEvents supplies;
    private final long now;
    private final Map<AggregationId, Boolean> decided = new HashMap<>();

    GapMending(
            Run run, Manifest before, ReadSoFar read, @Nullable TopicPast topics, AvailableEvents supplies, long now) {
        this.run = run;
        this.before = before;
        this.read = read;
        this.topics = topics;
        this.supplies = supplies;
        this.now = now;
    }

    boolean countsAgain(Aggregation aggregation) {
        return decided.computeIfAbsent(aggregation.id(), id -> decide(aggregation));
    }

    private boolean decide(Aggregation aggregation) {
        List<Feed> feeds = run.declarations().sources(aggregation.id());
        if (topics == null || !run.consent().backfill() || before.isFilling(feeds)) {
            return false;
        }
        List<Gap> found = Stream.concat(
                        feeds.stream().flatMap(feed -> before.entry(feed.table(), feed.aggregation()).gaps().stream()),
                        read.gaps().getOrDefault(before.generation(aggregation), List.of()).stream())
                .toList();
        List<Gap> gaps = Loss.prolonged(found, aggregation).stream()
                .filter(gap -> gap.isOpen(now))
                .toList();
        // A backfill that is given --start too leaves the same events out.
        if (gaps.isEmpty() || (topics.startsLater() && gaps.stream().anyMatch(gap -> gap.cause() == Gap.Cause.START))) {
            return false;
        }
        try {
            return gaps.stream().anyMatch(gap -> gap.cause() != Gap.Cause.UNSEEN || hasAnotherExport(feeds, gap))
                    && feeds.stream().allMatch(feed -> canBeCountedWhole(feed, gaps));
        } catch (InputException gone) {
            // The files of a history that has been read need not stay.
            return false;
        }
    }

    /** Where updates have carried a loss along, it matters even if it has left the window. */
    private boolean canBeCountedWhole(Feed feed, List<Gap> gaps) {
        boolean carried = feed.table().schema().hasIdentity()
                && gaps.stream()
                        .anyMatch(gap -> gap.cause() == Gap.Cause.REDATED || gap.cause() == Gap.Cause.ADJUSTMENTS);
        return supplies.of(feed.table())
                .lacking(feed.aggregation(), carried ? Long.MIN_VALUE : now)
                .isEmpty();
    }

    /** Only that can have the rows which were first seen late. */
    private boolean hasAnotherExport(List<Feed> feeds, Gap gap) {
        return feeds.stream()
                .filter(feed -> feed.table().fullName().equals(gap.table()))
                .anyMatch(feed -> {
                    Coverage.Cut counted = countedCut(feed);
                    Coverage.Cut declared = supplies.of(feed.table()).cut();
                    return declared != null && (counted == null || counted.files() != declared.files());
                });
    }

    private Coverage.@Nullable Cut countedCut(Feed feed) {
        return before.entry(feed.table(), feed.aggregation()).history();
    }
}
