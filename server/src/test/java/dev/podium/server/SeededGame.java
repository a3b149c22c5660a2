package dev.podium.server;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.podium.core.Json;
import dev.podium.core.declaration.Declarations;
import dev.podium.core.layout.CatalogEntry;
import dev.podium.core.layout.Cell;
import dev.podium.core.layout.Counts;
import dev.podium.core.layout.Gap;
import dev.podium.core.layout.Keys;
import dev.podium.core.layout.Progress;
import dev.podium.core.layout.Routing;
import dev.podium.reader.SeededRedis;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.List;
import java.util.Map;

/** Writes into Redis, in place of the shop, what a job with periods, places and closes would. Its clock stands in week 11 of 2026. */
final class SeededGame {
    private static final Declarations GAME = Declarations.parse("game.yaml", """
            tables:
              - database: game
                table: races
                groups:
                  - group: by_week
                    fields: [{name: at, bucket: {name: week, format: YYYY-ww}}]
                    aggregations:
                      topk:
                        - {topk: weekly, entity: __GLOBAL__, dimension: player, places: SHARED, periods: {closeAfter: 1h}}
                  - group: by_season
                    fields:
                      - name: at
                        bucket:
                          name: season
                          seasons:
                            - {name: frost, from: "2026-01-01T00:00", to: "2026-01-20T00:00"}
                            - {name: thaw, from: "2026-02-01T00:00", to: "2026-03-01T00:00"}
                    aggregations:
                      topk:
                        - {topk: seasonal, entity: track, dimension: player, periods: {}}
                  - group: ever
                    aggregations:
                      topk:
                        - {topk: all_time, entity: __GLOBAL__, dimension: player, ties: {by: seconds, order: ASC}}
                        - {topk: podium, entity: __GLOBAL__, dimension: player, keep: 3}
                  - group: by_day
                    type: SUM
                    valueField: fee
                    fields:
                      - name: track
                      - {name: at, bucket: {name: day, format: yyyy-MM-dd, timezone: America/New_York, startsAt: "04:00"}}
                    aggregations:
                      rollup:
                        - {rollup: fees, entity: __GLOBAL__, retention: 400d, close: {every: month, after: 3d}}
                      topk:
                        - {topk: daily, entity: track, dimension: player, periods: {}}
                  - group: fading
                    fields: [{name: at, bucket: {name: day, format: yyyy-MM-dd}}]
                    aggregations:
                      topk:
                        - {topk: hot, entity: __GLOBAL__, dimension: track, ranges: "day:bt:now-99d,now", halfLife: 1d}
                        - {topk: today, entity: __GLOBAL__, dimension: player, periods: {}}
            """);
    static final Instant NOW = Instant.parse("2026-03-11T12:00:00Z");
    private static final Instant FIRST_EVENT = Instant.parse("2025-10-01T12:00:00Z");
    private static final String RUN = "game-1";

    private final SeededRedis redis;

    SeededGame(SeededRedis redis) {
        this.redis = redis;
        redis.commands().flushall();
        List<String> fields =
                GAME.aggregations().stream().map(one -> Keys.field(one.id())).toList();
        GAME.aggregations()
                .forEach(one -> redis.commands()
                        .hset(
                                Keys.CATALOG,
                                Keys.field(one.id()),
                                Json.write(entry(one.id().name()))));
        Routing seen = new Routing(FIRST_EVENT.toEpochMilli(), NOW.toEpochMilli(), 0, 0, 0, Map.of(), null, List.of());
        redis.commands()
                .hset(
                        Keys.PROGRESS,
                        RUN,
                        Json.write(new Progress(
                                Keys.FORMAT,
                                "podium",
                                "event",
                                NOW.toEpochMilli(),
                                System.currentTimeMillis(),
                                0L,
                                Counts.of(Map.of(field("weekly"), seen, field("daily"), seen)),
                                fields,
                                600_000L,
                                List.of(),
                                null,
                                null,
                                Map.of(),
                                Map.of(),
                                new Progress.Pace(false, 0L, false),
                                NOW.toEpochMilli(),
                                List.of())));
    }

    void beginResync() {
        Progress last = Progress.parse(redis.commands().hget(Keys.PROGRESS, RUN));
        redis.commands().hset(Keys.PROGRESS, RUN, Json.write(last.withdrawn(last.job(), last.writtenAt())));
    }

    static CatalogEntry entry(String name) {
        return GAME.aggregations().stream()
                .filter(aggregation -> aggregation.id().name().equals(name))
                .map(aggregation -> CatalogEntry.of(GAME, aggregation, RUN, "podium", false, true, null))
                .findFirst()
                .orElseThrow();
    }

    static String key(String name, String entity, String... period) {
        return entry(name).key(entity, List.of(period));
    }

    /** Writes a cell of {@code fees} that holds one event, which came on time or after the close. */
    void fee(String start, String track, String sum, boolean late) {
        long millis = Instant.parse(start).toEpochMilli();
        String onTime = Cell.member(millis, List.of("track"), List.of(track));
        String member = late ? Cell.adjustments(onTime) : onTime;
        redis.commands()
                .hset(
                        key("fees", "") + Keys.PROPERTIES_SUFFIX,
                        member,
                        new Cell.Totals(new BigDecimal(sum), 1).format());
        redis.commands().zadd(key("fees", ""), (double) Cell.score(millis), member);
    }

    void reportGap(String name, Gap gap) {
        ObjectNode report = Json.read(redis.commands().hget(Keys.PROGRESS, RUN), ObjectNode.class);
        report.putPOJO("missing", Map.of(field(name), List.of(gap)));
        redis.commands().hset(Keys.PROGRESS, RUN, Json.write(report));
    }

    private static String field(String name) {
        return Keys.field(entry(name).id());
    }
}
