package dev.podium.job.feed;

import dev.podium.job.codec.Bytes;
import java.io.IOException;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The sets that have changed, earliest first. Each is looked at a second after its first change, so it gets at most one record a second. */
final class WaitingBoards {
    private static final long DELAY_MILLIS = 1000;
    private static final int MANY = 100_000;

    private final LinkedHashMap<LeaderBoard.Board, Due> waiting = new LinkedHashMap<>();

    private record Due(long wallTime, @Nullable Bytes leaders) {}

    interface Announcer {
        /** {@code leaders} are the set's first rows, unless those are stored. */
        void announce(LeaderBoard.Board board, @Nullable Bytes leaders) throws IOException;
    }

    /** A set that waits already keeps its turn, and its first rows unless newer ones are given. */
    void add(LeaderBoard.Board board, @Nullable Bytes leaders, long wallTime) {
        waiting.merge(
                board,
                new Due(wallTime + DELAY_MILLIS, leaders),
                (first, next) -> leaders == null ? first : new Due(first.wallTime, leaders));
    }

    /** Whether work that would add more should give way. */
    boolean areMany() {
        return waiting.size() >= MANY;
    }

    /** Takes out at most so many of those that are due by an instant. Returns whether more may be. */
    boolean takeDue(long wallTime, int most, Announcer announcer) throws IOException {
        Iterator<Map.Entry<LeaderBoard.Board, Due>> first = waiting.entrySet().iterator();
        for (int done = 0; done < most; done++) {
            Map.Entry<LeaderBoard.Board, Due> next = first.hasNext() ? first.next() : null;
            if (next == null || next.getValue().wallTime > wallTime) {
                return false;
            }
            announcer.announce(next.getKey(), next.getValue().leaders);
            first.remove();
        }
        return true;
    }
}
