package dev.podium.reader;

import static java.util.Objects.requireNonNullElse;
import static java.util.concurrent.CompletableFuture.completedFuture;

import com.fasterxml.jackson.databind.JsonNode;
import dev.podium.connection.Chunks;
import dev.podium.core.Json;
import dev.podium.core.Limits;
import dev.podium.core.layout.Keys;
import dev.podium.core.layout.Scoring;
import io.lettuce.core.KeyValue;
import io.lettuce.core.ScoredValue;
import io.lettuce.core.ScriptOutputType;
import io.lettuce.core.cluster.api.async.RedisClusterAsyncCommands;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletionStage;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The commands that read one sorted set of a ranking, and the hash beside it. */
record RankedSet(RedisClusterAsyncCommands<String, String> commands, Listing listing, String key) {
    private static final String AFTER = Scripts.paging("after.lua");
    private static final String FROM = Scripts.of("from.lua");
    private static final String POSITION = Scripts.of("position.lua");
    private static final String LOCATE = Scripts.of("locate.lua");
    private static final String SIZE = Scripts.of("size.lua");

    /** What a command gave, and the instant as of which its scores are read. */
    private record Read<T>(List<T> found, long now) {}

    /** The index counts from 0, and the place from 1. */
    private record Located(long index, long place, ScoredValue<String> member) {}

    /** Like the other pages, it reads one row too many, to learn whether it is the last. */
    CompletionStage<Page> top(int limit) {
        ReadLimits.checkLimit(limit);
        long last = Math.min(limit, keep() - 1);
        return page(
                (scoring().ascending()
                                ? commands.zrangeWithScores(key, 0, last)
                                : commands.zrevrangeWithScores(key, 0, last))
                        .thenApply(members -> placed(0, 1, members)),
                limit);
    }

    CompletionStage<Page> from(int row, int limit) {
        ReadLimits.checkRange("from", row, 1, Integer.MAX_VALUE);
        ReadLimits.checkLimit(limit);
        return page(
                run(FROM, List.of(Integer.toString(row - 1), Integer.toString(limit)))
                        .thenApply(this::placed),
                limit);
    }

    CompletionStage<Page> after(@Nullable Cursor last, int limit) {
        ReadLimits.checkLimit(limit);
        if (last == null) {
            return page(completedFuture(List.of()), limit);
        }
        if (!Objects.equals(last.period(), periodName())) {
            throw new InvalidReadException(
                    "the cursor is of another period or ranking; pass the one that came with the last page");
        }
        return page(
                run(AFTER, List.of(Double.toString(last.score()), last.member(), Integer.toString(limit)))
                        .thenApply(this::placed),
                limit);
    }

    CompletionStage<Standing> standing(String value, int around) {
        ReadLimits.checkRange("around", around, 0, Limits.READ_ROWS / 2);
        return dated(run(POSITION, List.of(ReadLimits.checkValue("value", value), Integer.toString(around))))
                .thenCompose(read -> {
                    long size = (Long) read.found.get(0);
                    if (read.found.size() == 1) {
                        return completedFuture(standing(null, size));
                    }
                    List<Located> near = placed((List<?>) read.found.get(2));
                    long place = near.get((int) ((Long) read.found.get(1) - near.get(0).index)).place;
                    return rows(near, read.now)
                            .thenApply(rows -> standing(
                                    new Position(
                                            place, size, rows, listing.asOf(), listing.problems(), listing.period()),
                                    size));
                });
    }

    private Standing standing(@Nullable Position position, long size) {
        return new Standing(
                position,
                size,
                position == null && size > keep() ? scoring().keep() : null,
                listing.asOf(),
                listing.problems(),
                listing.period());
    }

    CompletionStage<Page> among(Collection<String> values) {
        return page(locate(values), Limits.READ_ROWS);
    }

    CompletionStage<Map<String, Place>> places(Collection<String> values) {
        return dated(locate(values)).thenApply(read -> {
            Map<String, Place> places = new LinkedHashMap<>();
            read.found.forEach(row -> places.put(
                    scoring().value(row.member.getValue()),
                    new Place(row.place, scoring().metric(row.member.getScore(), read.now))));
            return places;
        });
    }

    /** Of all rows, kept or not. */
    CompletionStage<Long> size() {
        return scoring().keep() == null ? commands.zcard(key) : eval(SIZE, ScriptOutputType.INTEGER, List.of());
    }

    /** Of the rows that a read can reach. */
    CompletionStage<Long> readable() {
        return commands.zcard(key).thenApply(size -> Math.min(size, keep()));
    }

    /** In the ranking's order. Many values take several commands, between which places may move, so scores come first. */
    private CompletionStage<List<Located>> locate(Collection<String> values) {
        ReadLimits.checkRange("the number of values", values.size(), 0, Limits.READ_ROWS);
        values.forEach(value -> ReadLimits.checkValue("value", value));
        return Futures.each(Chunks.of(List.copyOf(values)), some -> run(LOCATE, some))
                .thenApply(replies -> replies.stream()
                        .flatMap(List::stream)
                        .map(found -> placed((List<?>) found).get(0))
                        .sorted(Comparator.comparingDouble((Located row) ->
                                        scoring().ascending() ? row.member.getScore() : -row.member.getScore())
                                .thenComparingLong(Located::index))
                        .toList());
    }

    /** Takes what a script's {@code rows} gives. */
    private List<Located> placed(List<?> reply) {
        List<?> flat = (List<?>) reply.get(2);
        List<ScoredValue<String>> members = new ArrayList<>(flat.size() / 2);
        for (int i = 0; i < flat.size(); i += 2) {
            members.add(ScoredValue.just(Double.parseDouble((String) flat.get(i + 1)), (String) flat.get(i)));
        }
        return placed((Long) reply.get(0), (Long) reply.get(1), members);
    }

    /** Takes consecutive members, with the index and the place of the first. */
    private List<Located> placed(long firstIndex, long firstPlace, List<ScoredValue<String>> members) {
        List<Located> placed = new ArrayList<>(members.size());
        long place = firstPlace;
        for (int i = 0; i < members.size(); i++) {
            if (i > 0
                    && !(scoring().shared()
                            && members.get(i).getScore() == members.get(i - 1).getScore())) {
                place = firstIndex + i + 1;
            }
            placed.add(new Located(firstIndex + i, place, members.get(i)));
        }
        return placed;
    }

    /** The run's clock is asked for right behind the rows, in their round trip, so that it is no older than they are. */
    private <T> CompletionStage<Read<T>> dated(CompletionStage<List<T>> reading) {
        if (scoring().halfLifeMillis() == null) {
            return reading.thenApply(found -> new Read<>(found, 0));
        }
        CompletionStage<@Nullable Double> clock = scoring().fadesByItsRun()
                ? commands.zrevrangeWithScores(Keys.clock(listing.entry().run()), 0, 0)
                        .thenApply(latest ->
                                latest.isEmpty() ? null : latest.get(0).getScore())
                : completedFuture(null);
        return reading.thenCombine(
                clock, (found, now) -> new Read<>(found, found.isEmpty() ? 0 : listing.fadedTo(now)));
    }

    private Scoring scoring() {
        return listing.entry().scoring();
    }

    private @Nullable String periodName() {
        Period period = listing.period();
        return period == null ? null : period.name();
    }

    private long keep() {
        return requireNonNullElse(scoring().keep(), Integer.MAX_VALUE);
    }

    private CompletionStage<Page> page(CompletionStage<List<Located>> reading, int limit) {
        return dated(reading).thenCompose(read -> {
            boolean more = read.found.size() > limit;
            ScoredValue<String> last = more ? read.found.get(limit - 1).member : null;
            String cursor = last == null ? null : new Cursor(last.getScore(), last.getValue(), periodName()).encode();
            return rows(more ? read.found.subList(0, limit) : read.found, read.now)
                    .thenApply(rows -> new Page(rows, cursor, listing.asOf(), listing.problems(), listing.period()));
        });
    }

    private CompletionStage<List<Row>> rows(List<Located> members, long now) {
        if (members.isEmpty() || !listing.entry().hasHash()) {
            return completedFuture(rows(members, now, List.of()));
        }
        List<String> values = members.stream()
                .map(row -> scoring().value(row.member.getValue()))
                .toList();
        return Futures.each(
                        Chunks.of(values),
                        some -> commands.hmget(key + Keys.PROPERTIES_SUFFIX, some.toArray(String[]::new)))
                .thenApply(found ->
                        rows(members, now, found.stream().flatMap(List::stream).toList()));
    }

    /** A row that left between the two commands has no properties any more. */
    private List<Row> rows(List<Located> members, long now, List<KeyValue<String, String>> properties) {
        Row[] rows = new Row[members.size()];
        for (int i = 0; i < rows.length; i++) {
            boolean carries = !properties.isEmpty() && properties.get(i).hasValue();
            ScoredValue<String> member = members.get(i).member;
            rows[i] = new Row(
                    members.get(i).place,
                    scoring().value(member.getValue()),
                    scoring().metric(member.getScore(), now),
                    carries ? parse(properties.get(i).getValue()) : Map.of(),
                    scoring().tieBreakOf(member.getValue()));
        }
        return List.of(rows);
    }

    private static Map<String, String> parse(String json) {
        Map<String, String> properties = new LinkedHashMap<>();
        Json.read(json, JsonNode.class).forEachEntry((name, value) -> properties.put(name, value.asText()));
        return Collections.unmodifiableMap(properties);
    }

    private CompletionStage<List<Object>> run(String script, List<String> arguments) {
        return eval(script, ScriptOutputType.MULTI, arguments);
    }

    private <T> CompletionStage<T> eval(String script, ScriptOutputType output, List<String> arguments) {
        Scoring scoring = scoring();
        boolean keeps = scoring.keep() != null;
        String flags = (scoring.ascending() ? "A" : "")
                + (scoring.hasPrefixes() ? "P" : "")
                + (scoring.shared() ? "S" : "")
                + (keeps ? "K" : "");
        String[] keys = {key, key + Keys.TIMES_SUFFIX, Keys.BEYOND + key};
        return commands.eval(
                script,
                output,
                Arrays.copyOf(keys, keeps ? 3 : 2),
                Stream.concat(Stream.of(flags, Long.toString(keep())), arguments.stream())
                        .toArray(String[]::new));
    }
}
