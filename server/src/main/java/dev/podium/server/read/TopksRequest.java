package dev.podium.server.read;

import static java.util.Objects.requireNonNullElse;

import dev.podium.core.Limits;
import dev.podium.reader.Page;
import dev.podium.reader.Ranking;
import dev.podium.server.wire.RefusedRequest;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.CompletionStage;
import org.jspecify.annotations.Nullable;

/** The body of a read of a page. Only one of many reads names its ranking itself. */
record TopksRequest(
        @Nullable String database,
        @Nullable String table,
        @Nullable String topk,
        @Nullable String entity,
        @Nullable Map<String, @Nullable String> dimensionValues,
        @Nullable String period,
        @Nullable Integer limit,
        @Nullable Integer from,
        @Nullable String offset,
        @Nullable List<String> among,
        @Nullable VersusRequest versus) {

    /** At most how many rows it gives. */
    int rows() {
        return among != null
                ? among.size()
                : Math.max(0, Math.min(Limits.READ_ROWS, requireNonNullElse(limit, ReadHandlers.DEFAULT_LIMIT)));
    }

    CompletionStage<Object> run(Ranking whole) {
        return whole.describeAsync().thenCompose(declared -> {
            RequestedRanking narrowed = RequestedRanking.of(whole, declared, entity, dimensionValues, period);
            return page(narrowed.ranking())
                    .thenCompose(page -> narrowed.compare(versus, page)
                            .thenApply(compared -> Answers.Topks.of(page, compared, narrowed.warning())));
        });
    }

    private CompletionStage<Page> page(Ranking ranking) {
        boolean goesOn = offset != null && !offset.isEmpty();
        if (goesOn && from != null) {
            throw RefusedRequest.bad("give from or offset, not both");
        }
        if (among == null) {
            int rows = requireNonNullElse(limit, ReadHandlers.DEFAULT_LIMIT);
            return goesOn
                    ? ranking.afterAsync(offset, rows)
                    : from != null ? ranking.fromAsync(from, rows) : ranking.topAsync(rows);
        }
        if (goesOn || from != null) {
            throw RefusedRequest.bad("among has no pages, so it takes no " + (goesOn ? "offset" : "from"));
        }
        int rows = requireNonNullElse(limit, Limits.READ_ROWS);
        if (rows < 1 || rows > Limits.READ_ROWS) {
            throw RefusedRequest.bad(
                    String.format(Locale.ROOT, "limit must be from 1 to %,d, not %d", Limits.READ_ROWS, rows));
        }
        return ranking.amongAsync(among)
                .thenApply(all -> new Page(
                        all.rows().stream().limit(rows).toList(), null, all.asOf(), all.problems(), all.period()));
    }
}
