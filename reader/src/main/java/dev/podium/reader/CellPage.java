package dev.podium.reader;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.podium.core.layout.Cell;
import io.lettuce.core.ScriptOutputType;
import io.lettuce.core.cluster.api.async.RedisClusterAsyncCommands;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CompletionStage;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Some members of a rollup's range, latest first. The next page starts below this one's last member, wherever that is by
 * then. A cell's score never changes, so one that stays is listed exactly once, whatever comes and goes around it.
 *
 * @param lastScore null on the last page
 */
record CellPage(Range range, List<String> members, @Nullable String lastScore) {
    /** Few enough for one {@code HMGET}. */
    static final int SIZE = 1000;

    private static final String SCRIPT = Scripts.paging("cells.lua");

    /** The cells of one sorted set in {@code [from, to)}. */
    record Range(RedisClusterAsyncCommands<String, String> commands, String key, Instant from, Instant to) {
        CompletionStage<CellPage> first() {
            return read();
        }

        private CompletionStage<CellPage> read(String... after) {
            String[] arguments = Stream.concat(
                            Stream.of("", Integer.MAX_VALUE, score(from), score(to), SIZE), Stream.of(after))
                    .map(String::valueOf)
                    .toArray(String[]::new);
            return commands.<List<Object>>eval(SCRIPT, ScriptOutputType.MULTI, new String[] {key}, arguments)
                    .thenApply(reply -> new CellPage(
                            this,
                            ((List<?>) reply.get(0))
                                    .stream().map(String.class::cast).toList(),
                            reply.size() > 1 ? (String) reply.get(1) : null));
        }

        private static long score(Instant bound) {
            return Cell.score(bound.toEpochMilli());
        }
    }

    boolean isLast() {
        return lastScore == null;
    }

    /** Empty after the last page. */
    CompletionStage<CellPage> next() {
        return lastScore == null
                ? completedFuture(new CellPage(range, List.of(), null))
                : range.read(lastScore, members.get(members.size() - 1));
    }
}
