package dev.podium.reader;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.podium.core.Json;
import dev.podium.core.declaration.Declarations;
import dev.podium.core.layout.CatalogEntry;
import dev.podium.core.layout.Cell;
import dev.podium.core.layout.Counts;
import dev.podium.core.layout.Coverage;
import dev.podium.core.layout.Gap;
import dev.podium.core.layout.Keys;
import dev.podium.core.layout.Progress;
import dev.podium.core.layout.Scoring;
import io.lettuce.core.AbstractRedisClient;
import io.lettuce.core.RedisClient;
import io.lettuce.core.ScriptOutputType;
import io.lettuce.core.cluster.RedisClusterClient;
import io.lettuce.core.cluster.api.sync.RedisClusterCommands;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Writes into a real Redis what a job on {@code shop.json} would. The server's tests reach it through the test jar. */
public final class SeededRedis implements AutoCloseable {
    public static final Declarations SHOP = shop();
    public static final String ODD_NAME = "odd*[{|}\\ name/%";
    public static final Instant AS_OF = Instant.parse("2026-03-01T02:30:00Z");
    static final Duration INTERVAL = Duration.ofMinutes(10);
    static final String RUN = "run-1";

    private final AbstractRedisClient client;
    private final RedisClusterCommands<String, String> commands;

    private SeededRedis(AbstractRedisClient client, RedisClusterCommands<String, String> commands) {
        this.client = client;
        this.commands = commands;
    }

    public static SeededRedis standalone(String uri) {
        RedisClient client = RedisClient.create(uri);
        return new SeededRedis(client, client.connect().sync());
    }

    static SeededRedis cluster(String uri) {
        RedisClusterClient client = RedisClusterClient.create(uri);
        return new SeededRedis(client, client.connect().sync());
    }

    public RedisClusterCommands<String, String> commands() {
        return commands;
    }

    /** Leaves only the declarations, and progress on the event clock up to {@link #AS_OF}. */
    public void reset() {
        commands.flushall();
        SHOP.aggregations()
                .forEach(aggregation -> declare(entry(aggregation.id().name())));
        progress("event", AS_OF);
    }

    void declare(CatalogEntry entry) {
        commands.hset(Keys.CATALOG, Keys.field(entry.id()), Json.write(entry));
    }

    public void progress(String clock, @Nullable Instant asOf) {
        List<String> fields =
                SHOP.aggregations().stream().map(one -> Keys.field(one.id())).toList();
        Counts counts = new Counts(
                7,
                2,
                1,
                Map.of("broken JSON", 1L),
                Map.of(Keys.field(entry("pages").id()), new Counts.Tally(0, Map.of("target", 2L))));
        Long millis = asOf == null ? null : asOf.toEpochMilli();
        commands.hset(
                Keys.PROGRESS,
                RUN,
                Json.write(new Progress(
                        Keys.FORMAT,
                        "podium",
                        clock,
                        millis,
                        System.currentTimeMillis(),
                        5L,
                        counts,
                        fields,
                        INTERVAL.toMillis(),
                        List.of(),
                        null,
                        null,
                        Map.of(),
                        Map.of(),
                        new Progress.Pace(millis == null, 0L, false),
                        null,
                        List.of())));
    }

    /** Lists a ranking as scored otherwise, in the catalog of the latest format. */
    public void score(String name, Scoring scoring) {
        ObjectNode entry = Json.read(Json.write(entry(name)), ObjectNode.class)
                .put("format", 2)
                .putPOJO("scoring", scoring);
        declare(CatalogEntry.parse(Json.write(entry)));
    }

    /** Writes a row that got to its score at a time. */
    public void row(String key, Scoring scoring, String value, double score, long since) {
        String prefix = scoring.earliest() ? scoring.prefix(since) : "";
        commands.zadd(key, score, prefix + value);
        if (scoring.earliest()) {
            commands.hset(key + Keys.TIMES_SUFFIX, value, prefix);
        }
    }

    public void cover(String name, Coverage coverage) {
        declare(entry(name).covering(coverage));
    }

    /** Adds to the run's report a backfill of one ranking or rollup, an erasure of two values, and a warning. */
    public void reportBackfill(String name, double share) {
        Progress old = Progress.parse(commands.hget(Keys.PROGRESS, RUN));
        String field = Keys.field(entry(name).id());
        List<String> others = old.aggregations().stream()
                .filter(other -> !other.equals(field))
                .toList();
        commands.hset(
                Keys.PROGRESS,
                RUN,
                Json.write(new Progress(
                        old.format(),
                        old.job(),
                        old.clock(),
                        old.asOf(),
                        old.writtenAt(),
                        old.lag(),
                        old.counts(),
                        others,
                        null,
                        List.of("Mind <b>this</b>."),
                        new Progress.Backfill(List.of(field), share),
                        new Progress.Erasure(2),
                        old.missing(),
                        old.uncounted(),
                        old.pace(),
                        null,
                        List.of())));
    }

    /** Adds to the run's report a gap of one ranking or rollup. */
    public void reportGap(String name, Gap gap) {
        amendReport(report ->
                report.putPOJO("missing", Map.of(Keys.field(entry(name).id()), List.of(gap))));
    }

    public void reportUncounted(String sentence, String... names) {
        amendReport(report -> Stream.of(names)
                .forEach(name -> report.withObjectProperty("uncounted")
                        .put(Keys.field(entry(name).id()), sentence)));
    }

    /** Dates the run's report. */
    public void reportAt(Instant written) {
        amendReport(report -> report.put("writtenAt", written.toEpochMilli()));
    }

    public void reportNewestEvent(String table, Instant time) {
        amendReport(
                report -> report.withObject("/counts/tables").putObject(table).put("newest", time.toEpochMilli()));
    }

    private void amendReport(Consumer<ObjectNode> change) {
        ObjectNode report = Json.read(commands.hget(Keys.PROGRESS, RUN), ObjectNode.class);
        change.accept(report);
        commands.hset(Keys.PROGRESS, RUN, Json.write(report));
    }

    public static CatalogEntry entry(String name) {
        return SHOP.aggregations().stream()
                .filter(aggregation -> aggregation.id().name().equals(name))
                .map(aggregation -> CatalogEntry.of(SHOP, aggregation, RUN, "podium", false, false, null))
                .findFirst()
                .orElseThrow();
    }

    public static String key(String name, String entity, String... splits) {
        return entry(name).key(entity, List.of(splits));
    }

    public void rows(String key, Map<String, ? extends Number> metrics) {
        commands.zadd(
                key,
                metrics.entrySet().stream()
                        .flatMap(row -> Stream.of(row.getValue().doubleValue(), row.getKey()))
                        .toArray());
    }

    public void properties(String key, String value, Map<String, String> properties) {
        commands.hset(key + Keys.PROPERTIES_SUFFIX, value, Json.write(properties));
    }

    /** Writes a cell of a rollup, and returns its member. */
    public String cell(String rollup, String entity, Instant start, String sum, long count, String... values) {
        String member = Cell.member(start.toEpochMilli(), entry(rollup).splits(), List.of(values));
        commands.hset(
                key(rollup, entity) + Keys.PROPERTIES_SUFFIX,
                member,
                new Cell.Totals(new BigDecimal(sum), count).format());
        commands.zadd(key(rollup, entity), (double) Cell.score(start.toEpochMilli()), member);
        return member;
    }

    /** Writes a cell for each of so many targets, from p1 on. Each holds one event, whose amount is the target's number. */
    public void players(String rollup, String entity, Instant start, int players) {
        String fill = """
            for i = 1, ARGV[2] do
              local member = ARGV[1] .. '|target|p' .. i .. '|category|'
              redis.call('ZADD', KEYS[1], ARGV[1], member)
              redis.call('HSET', KEYS[1] .. ':props', member, i .. ' 1')
            end\
            """;
        commands.eval(
                fill,
                ScriptOutputType.VALUE,
                new String[] {key(rollup, entity)},
                Long.toString(start.getEpochSecond()),
                Integer.toString(players));
    }

    @Override
    public void close() {
        client.shutdown();
    }

    private static Declarations shop() {
        try (InputStream json = SeededRedis.class.getResourceAsStream("shop.json")) {
            return Declarations.parse("shop.json", new String(json.readAllBytes(), UTF_8));
        } catch (IOException unreadable) {
            throw new UncheckedIOException(unreadable);
        }
    }
}
