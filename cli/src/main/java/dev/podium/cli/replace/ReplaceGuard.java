package dev.podium.cli.replace;

import dev.podium.core.declaration.Aggregation;
import dev.podium.core.declaration.AggregationId;
import dev.podium.core.declaration.Declarations;
import dev.podium.core.declaration.Feed;
import dev.podium.core.layout.CatalogEntry;
import dev.podium.core.layout.Counts;
import dev.podium.formats.files.EventFiles;
import dev.podium.sink.admin.RedisAdmin;
import dev.podium.sink.link.RedisTarget;
import java.io.IOException;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Keeps an export that has failed from taking the last good one's place under {@code run --replace}. */
public final class ReplaceGuard {
    private ReplaceGuard() {}

    /**
     * What {@code --replace} would clear and put nothing in place of.
     *
     * @param counts of the events that were read to learn that
     */
    public record Danger(List<AggregationId> cleared, Counts counts) {
        /** Whether that is since no event can be read, which is reported as rejections always are. */
        public boolean isAllRejected() {
            return counts.rejected() > 0 && counts.rejected() == counts.read();
        }

        public String explain(@Nullable Instant now) {
            return "No event of the input would make a row of the " + cleared.get(0)
                    + (cleared.size() > 1 ? " and " + (cleared.size() - 1) + " more" : "")
                    + (now == null ? "" : " as of " + now)
                    + ", so --replace would only clear what Redis has. Redis is unchanged. Mend the input, declare"
                    + " only the tables that it is for, or remove the rankings with podium drop.";
        }
    }

    public static Optional<Danger> check(
            Declarations declarations, List<EventFiles> files, @Nullable Instant now, RedisTarget target)
            throws IOException {
        FirstRowSearch search = new FirstRowSearch(declarations.tables(), now == null ? null : now.toEpochMilli());
        for (EventFiles part : files) {
            search.search(part);
        }
        try (RedisAdmin admin = RedisAdmin.connect(target.uri())) {
            List<AggregationId> cleared = declarations.aggregations().stream()
                    .filter(aggregation -> declarations.feeds(aggregation.id()).stream()
                            .map(Feed::table)
                            .allMatch(search::hasNone))
                    .filter(aggregation -> admin.hasRows(
                            List.of(CatalogEntry.of(declarations, aggregation, "", target.job(), false, false, null))))
                    .map(Aggregation::id)
                    .toList();
            return cleared.isEmpty() ? Optional.empty() : Optional.of(new Danger(cleared, search.counts()));
        }
    }
}
