package dev.podium.server.read;

import static java.util.Objects.requireNonNullElse;
import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.podium.core.declaration.Fields;
import dev.podium.reader.Comparison;
import dev.podium.reader.Declared;
import dev.podium.reader.Page;
import dev.podium.reader.Ranking;
import dev.podium.server.wire.RefusedRequest;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletionStage;
import org.jspecify.annotations.Nullable;

/** A ranking narrowed as a request asks. What the request leaves out reads as the empty string, with a warning. */
record RequestedRanking(
        Ranking ranking, Declared declared, @Nullable String warning) {
    static RequestedRanking of(
            Ranking whole,
            Declared declared,
            @Nullable String entity,
            @Nullable Map<String, @Nullable String> values,
            @Nullable String period) {
        Ranking ranking = (period == null ? whole : whole.period(period)).of(requireNonNullElse(entity, ""));
        List<String> missing = new ArrayList<>(declared.splits());
        for (String field : missing) {
            ranking = ranking.where(field, "");
        }
        ranking = DimensionValues.narrow(ranking, values, Ranking::where);
        if (values != null) {
            values.forEach((field, value) -> {
                if (value != null) {
                    missing.remove(Fields.plain(field));
                }
            });
        }
        if (entity == null && declared.entity() != null) {
            missing.add(0, "entity");
        }
        String warning = missing.isEmpty()
                ? null
                : "no value was given for " + String.join(", ", missing) + ", so the empty string was read";
        return new RequestedRanking(ranking, declared, warning);
    }

    /** Gives null if there is nothing to compare with. */
    CompletionStage<@Nullable Comparison> compare(@Nullable VersusRequest versus, Page page) {
        if (versus == null) {
            return completedFuture(null);
        }
        String period = versus.period();
        return (period == null
                        ? ranking.compareAsync(
                                RefusedRequest.required(versus.topk(), "versus.topk or versus.period"), page)
                        : ranking.comparePeriodAsync(requireNonNullElse(versus.topk(), declared.name()), period, page))
                .thenApply(compared -> compared);
    }
}
