package dev.podium.job.progress;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.toMap;

import dev.podium.core.declaration.Aggregation;
import dev.podium.core.declaration.Declarations;
import dev.podium.core.declaration.LookedUp;
import dev.podium.core.declaration.Table;
import dev.podium.core.layout.Gap;
import dev.podium.core.window.Closing;
import dev.podium.job.coverage.Loss;
import dev.podium.job.coverage.Redated;
import dev.podium.job.manifest.Manifest;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * An edge that has lost a change stays wrong until it is inserted whole or deleted, and an update can move it to any time. So a loss on
 * a table with an identity is remembered after its gap has left the window. Not thread-safe.
 */
final class CarriedLosses {
    private final Map<String, Aggregation> aggregations = new HashMap<>();
    private final Map<String, Long> lostBefore = new HashMap<>();

    /** A loss is found only after some of the updates that follow it were read. These were read before {@link #positions}, and the others since. */
    private List<Redated> earlierMoves = List.of();

    private List<Redated> moves;
    private Map<String, Long> positions = Map.of();

    /**
     * @param lostBefore by generation and table: where the last loss ended
     * @param moves those that may follow a loss which is yet to be found
     */
    record Stored(Map<String, Long> lostBefore, List<Redated> moves) {
        static final Stored NONE = new Stored(Map.of(), List.of());
    }

    /** {@code gaps} are those that have opened since each generation's first count. */
    CarriedLosses(Declarations declarations, Manifest manifest, Stored restored, Map<Integer, List<Gap>> gaps) {
        lostBefore.putAll(restored.lostBefore);
        moves = restored.moves;
        for (Table table : declarations.tables()) {
            for (Aggregation aggregation : table.aggregations()) {
                if (table.schema().hasIdentity() && !(aggregation instanceof LookedUp)) {
                    Manifest.Entry entry = manifest.entry(table, aggregation);
                    String key = key(entry.generation(), table.fullName());
                    aggregations.put(key, aggregation);
                    ends(table, entry, gaps.getOrDefault(entry.generation(), List.of()))
                            .forEach(end -> lostBefore.merge(key, end, Math::max));
                }
            }
        }
        lostBefore.keySet().retainAll(aggregations.keySet());
    }

    private static Stream<Long> ends(Table table, Manifest.Entry entry, List<Gap> later) {
        return Stream.concat(
                Stream.ofNullable(entry.lostBefore()),
                Stream.concat(entry.gaps().stream(), later.stream())
                        .filter(gap -> gap.cause().endsWithItsRecords()
                                && requireNonNullElse(gap.table(), table.fullName())
                                        .equals(table.fullName()))
                        .map(Gap::since));
    }

    Optional<Gap> follow(Redated moved) {
        String key = key(moved.generation(), moved.table());
        moves = joined(moves, List.of(moved));
        return Optional.ofNullable(lostBefore.get(key))
                .flatMap(end -> Loss.carried(end, moved, requireNonNull(aggregations.get(key))));
    }

    /** @param closedThrough the last that was published */
    List<Gap> lose(int generation, String table, long end, @Nullable Long closedThrough) {
        String key = key(generation, table);
        Aggregation aggregation = aggregations.get(key);
        if (aggregation == null || end <= lostBefore.getOrDefault(key, Long.MIN_VALUE)) {
            return List.of();
        }
        lostBefore.put(key, end);
        Closing closing = aggregation.closing();
        long open = closing == null || closedThrough == null ? Long.MIN_VALUE : closing.firstOpen(closedThrough);
        return joined(earlierMoves, moves).stream()
                .filter(moved -> key(moved.generation(), moved.table()).equals(key))
                .map(moved -> moved.late()
                        ? moved
                        : new Redated(
                                generation, table, moved.keptSince(), Math.max(moved.from(), open), moved.to(), false))
                .flatMap(moved -> Loss.carried(end, moved, aggregation).stream())
                .toList();
    }

    /** At a checkpoint, which has read up to some positions: forgets the moves that no unknown loss can precede. */
    Stored checkpoint(Map<String, Long> read, Predicate<Map<String, Long>> isAccounted) {
        if (isAccounted.test(positions)) {
            earlierMoves = moves;
            moves = List.of();
            positions = read;
        }
        return new Stored(Map.copyOf(lostBefore), joined(earlierMoves, moves));
    }

    private static List<Redated> joined(List<Redated> some, List<Redated> others) {
        return List.copyOf(Stream.concat(some.stream(), others.stream())
                .collect(toMap(
                        moved -> List.of(moved.generation(), moved.table(), moved.late()),
                        moved -> moved,
                        Redated::plus))
                .values());
    }

    private static String key(int generation, String table) {
        return generation + " " + table;
    }
}
