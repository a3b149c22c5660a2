package dev.podium.job.progress;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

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
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * An edge that has lost a change stays wrong until it is inserted or deleted again, and an update can move it to any time. So a loss on
 * a table with an identity is remembered after its gap has left the window. Not thread-safe.
 */
final class CarriedLosses {
    private final Map<String, Aggregation> aggregations = new HashMap<>();
    private final Map<String, Long> lostBefore = new HashMap<>();
    private final Map<String, Redated> moves = new HashMap<>();

    /**
     * By generation and table.
     *
     * @param lostBefore where the last loss ended
     * @param moves all that came in time so far
     */
    record Stored(Map<String, Long> lostBefore, Map<String, Redated> moves) {
        static final Stored NONE = new Stored(Map.of(), Map.of());
    }

    /** {@code gaps} are those that have opened since each generation's first count. */
    CarriedLosses(Declarations declarations, Manifest manifest, Stored restored, Map<Integer, List<Gap>> gaps) {
        lostBefore.putAll(restored.lostBefore);
        moves.putAll(restored.moves);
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
        moves.keySet().retainAll(aggregations.keySet());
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
        if (!moved.late()) {
            moves.merge(key, moved, Redated::plus);
        }
        return Optional.ofNullable(lostBefore.get(key))
                .flatMap(end -> Loss.carried(end, moved, requireNonNull(aggregations.get(key))));
    }

    /**
     * A loss is found only after some of the updates that follow it were read, so any update so far may have carried it.
     *
     * @param closedThrough the last that was published
     */
    Optional<Gap> lose(int generation, String table, long end, @Nullable Long closedThrough) {
        String key = key(generation, table);
        Aggregation aggregation = aggregations.get(key);
        if (aggregation == null || end <= lostBefore.getOrDefault(key, Long.MIN_VALUE)) {
            return Optional.empty();
        }
        lostBefore.put(key, end);
        Closing closing = aggregation.closing();
        long open = closing == null || closedThrough == null ? Long.MIN_VALUE : closing.firstOpen(closedThrough);
        return Optional.ofNullable(moves.get(key))
                .map(all -> new Redated(generation, table, all.inserted(), Math.max(all.from(), open), all.to(), false))
                .flatMap(moved -> Loss.carried(end, moved, aggregation));
    }

    Stored stored() {
        return new Stored(Map.copyOf(lostBefore), Map.copyOf(moves));
    }

    private static String key(int generation, String table) {
        return generation + " " + table;
    }
}
