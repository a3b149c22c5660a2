package dev.podium.server.read;

import dev.podium.reader.Interval;
import dev.podium.reader.Rollup;
import dev.podium.reader.RollupResult;
import dev.podium.server.wire.HttpJson;
import dev.podium.server.wire.RefusedRequest;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The body of a rollup query. */
record RollupRequest(
        @Nullable String entity,
        @Nullable String from,
        @Nullable String to,
        @Nullable Map<String, @Nullable String> dimensionValues,
        @Nullable List<String> groupBy,
        @Nullable String interval,
        @Nullable Integer limit) {

    RollupResult run(Rollup whole) {
        Rollup rollup =
                DimensionValues.narrow(entity == null ? whole : whole.of(entity), dimensionValues, Rollup::where);
        if (groupBy != null) {
            rollup = rollup.groupBy(groupBy);
        }
        if (interval != null) {
            rollup = rollup.interval(RefusedRequest.oneOf(Interval.class, interval, "interval"));
        }
        if (limit != null) {
            rollup = rollup.limit(limit);
        }
        return rollup.between(HttpJson.instant(from, "from"), HttpJson.instant(to, "to"));
    }
}
