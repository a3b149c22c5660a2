package dev.podium.job.edges;

import static java.util.Objects.requireNonNullElse;

import dev.podium.job.codec.Bytes;
import dev.podium.job.codec.SharedState;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.flink.runtime.state.StateInitializationContext;
import org.jspecify.annotations.Nullable;

/** The truncates of a table. Each edge gets them when it is next touched, and a pass sees to the rest. */
final class Truncates implements EdgePass.Goal {
    private final SharedState<Stored> state;
    private final int generation;
    private final int firstFilled;

    /** The last truncate of each source table. It is kept for good, since a partition may lag by any time. */
    private final Map<String, Kept> truncates = new HashMap<>();

    /** The last few, of any source table. A period may have closed between two of them. */
    private final Deque<Kept> recent = new ArrayDeque<>();

    private final boolean closes;
    private long heard;
    private long applied;

    /**
     * @param generation where the table's generations ended when it was read
     * @param first generation whose closed periods it bears on. Those that a backfill does not fill have had it, at its own time
     */
    private record Kept(Truncate truncate, int generation, int first) {}

    private record Stored(List<Kept> truncates, @Nullable List<Kept> recent, boolean truncating) {}

    /** {@code filled} is null without a backfill of the table. */
    Truncates(StateInitializationContext context, GenerationRange all, @Nullable GenerationRange filled, boolean closes)
            throws Exception {
        this.state = new SharedState<>(context, "truncates", Stored.class);
        this.closes = closes;
        this.firstFilled = filled == null ? 0 : filled.first();
        this.generation = filled == null ? all.end() : filled.end();

        for (Stored stored : state.restored()) {
            // Another topic or history does not have the truncates of the last.
            Stream.concat(requireNonNullElse(stored.recent, List.<Kept>of()).stream(), stored.truncates.stream())
                    .filter(kept -> kept.generation > all.first())
                    .filter(kept -> filled == null
                            || kept.generation == generation
                            || !kept.truncate.arrival().isOfHistory())
                    .forEach(this::keep);
            heard += stored.truncating ? 1 : 0;
        }
    }

    void hear(Truncate truncate, boolean replayed) {
        heard += keep(new Kept(truncate, generation, replayed ? firstFilled : 0)) ? 1 : 0;
    }

    private boolean keep(Kept next) {
        Kept last = truncates.get(next.truncate.edges());
        boolean later = last == null || next.truncate.follows(last.truncate.place(), last.truncate.arrival());
        if (later || (last != null && last.truncate.isSame(next.truncate))) {
            truncates.put(next.truncate.edges(), next);
        }
        if (closes
                && recent.stream().noneMatch(kept -> kept.truncate.equals(next.truncate) && kept.first <= next.first)) {
            recent.add(next);
            if (recent.size() > EdgeTimeline.MOST_LAYERS) {
                recent.remove();
            }
            return true;
        }
        return later;
    }

    /** Ends the edge if a truncate is for it, and says whether one is. */
    boolean truncate(Bytes stem, Bytes ending, EdgeHistory history) {
        if (truncates.isEmpty()) {
            return false;
        }
        for (Kept kept : truncates.values()) {
            if (history.isBefore(kept.truncate) && kept.truncate.covers(stem, ending)) {
                history.end();
                return true;
            }
        }
        return false;
    }

    /** Those that a generation's closed periods must be told of, for an edge. */
    List<Truncate> covering(Bytes stem, Bytes ending, int closer) {
        return truncates.isEmpty()
                ? List.of()
                : Stream.concat(recent.stream(), truncates.values().stream())
                        .filter(kept -> kept.first <= closer)
                        .map(Kept::truncate)
                        .filter(truncate -> truncate.covers(stem, ending))
                        .toList();
    }

    /** Whether some edge that a truncate has ended may still count. */
    boolean isTruncating() {
        return applied < heard;
    }

    @Override
    public boolean isDue() {
        return isTruncating();
    }

    @Override
    public Runnable begin() {
        long begun = heard;
        return () -> applied = begun;
    }

    void snapshot() throws Exception {
        state.store(new Stored(List.copyOf(truncates.values()), List.copyOf(recent), isTruncating()));
    }
}
