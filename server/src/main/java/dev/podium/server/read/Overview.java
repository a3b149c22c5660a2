package dev.podium.server.read;

import static java.util.Objects.requireNonNullElse;

import dev.podium.core.declaration.Kind;
import dev.podium.core.declaration.LookedUp;
import dev.podium.core.declaration.Table;
import dev.podium.core.window.StartsAt;
import dev.podium.reader.Declared;
import dev.podium.reader.Podium;
import dev.podium.reader.Problem;
import dev.podium.reader.RunStatus;
import dev.podium.reader.UnavailableException;
import dev.podium.server.wire.HttpJson;
import dev.podium.server.wire.RefusedRequest;
import io.javalin.http.Context;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The routes that say what is declared.
 *
 * @param tables those that take writes here, which Redis lists only once a job has started
 */
public record Overview(Podium reader, List<Table> tables) {
    record Metadata(Kind type, String database, String table, List<String> dedupeFields) {}

    /** {@code now} lets the page tell an age without trusting the browser's clock. */
    record Listed(Instant now, List<Item> items) {}

    record Item(
            Kind type,
            String database,
            String table,
            String name,
            @Nullable String entity,
            @Nullable String dimension,
            List<String> splits,
            @Nullable Metric metric,
            boolean periods,
            @Nullable Long late,
            List<String> description,
            String job,
            @Nullable Instant since,
            @Nullable Instant asOf,
            List<Problem> problems,
            @Nullable String warning,
            @Nullable RunStatus status,
            Declared.@Nullable Backfill backfill,
            Declared.@Nullable Gap gap,
            @Nullable String timezone,
            @Nullable StartsAt startsAt,
            List<RecentRange> ranges) {}

    record Metric(
            String type,
            String order,
            @Nullable Long halfLifeMillis,
            @Nullable Integer keep,
            @Nullable String tieBreak) {
        static Metric of(Declared.Metric metric) {
            Duration halfLife = metric.halfLife();
            return new Metric(
                    metric.type(),
                    metric.ascending() ? "ASC" : "DESC",
                    halfLife == null ? null : halfLife.toMillis(),
                    metric.keep(),
                    metric.tieBreak());
        }
    }

    public Object metadata(Context request) {
        String type = new Parameters(request, List.of("type")).text("type");
        Kind wanted = type == null ? null : RefusedRequest.oneOf(Kind.class, type, "type");
        Stream<Metadata> inRedis = reader.declared().stream()
                .map(one -> new Metadata(kind(one), one.database(), one.table(), one.dedupeFields()));
        Stream<Metadata> here = tables.stream()
                .flatMap(table -> table.aggregations().stream()
                        .filter(one -> !(one instanceof LookedUp))
                        .map(one -> new Metadata(
                                one.id().kind(),
                                table.database(),
                                table.name(),
                                table.schema().identity())));
        Map<List<Object>, Metadata> items = new LinkedHashMap<>();
        Stream.concat(inRedis, here)
                .filter(item -> wanted == null || item.type == wanted)
                .forEach(item -> items.putIfAbsent(List.of(item.type, item.database, item.table), item));
        return new HttpJson.Items(List.copyOf(items.values()));
    }

    public Object declarations() {
        Instant now = Instant.now().truncatedTo(ChronoUnit.MILLIS);
        return new Listed(
                now, reader.declared().stream().map(one -> item(one, now)).toList());
    }

    public Object ready() {
        try {
            reader.declared();
            return Map.of("status", "UP");
        } catch (UnavailableException down) {
            // Anyone may ask, so the answer does not say where Redis is.
            throw new RefusedRequest(503, "Redis cannot be read");
        }
    }

    private static Item item(Declared one, Instant wall) {
        Declared.Buckets buckets = one.buckets();
        RunStatus status = one.status();
        Instant now = status == null || status.wallClock() ? wall : requireNonNullElse(one.asOf(), wall);
        return new Item(
                kind(one),
                one.database(),
                one.table(),
                one.name(),
                one.entity(),
                one.dimension(),
                one.splits(),
                one.metric() == null ? null : Metric.of(one.metric()),
                one.hasPeriods(),
                one.late(),
                one.description(),
                one.job(),
                one.since(),
                one.asOf(),
                one.problems(),
                one.warning(),
                status,
                one.backfill(),
                one.gap(),
                buckets == null ? null : buckets.zone().getId(),
                buckets == null ? null : new StartsAt(buckets.startDay(), buckets.startMinute()),
                buckets == null ? List.of() : RecentRange.of(buckets, now));
    }

    public static Kind kind(Declared one) {
        return one.isRollup() ? Kind.ROLLUP : Kind.TOPK;
    }
}
