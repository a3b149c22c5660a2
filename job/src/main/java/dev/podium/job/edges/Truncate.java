package dev.podium.job.edges;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.podium.events.Event;
import dev.podium.events.LogPlace;
import dev.podium.job.codec.Bytes;
import dev.podium.job.shuffle.Arrival;

/**
 * A truncate in a change log. It ends each edge that was inserted before it, whichever of the two the stage meets first.
 *
 * @param edges those that it is for; see {@link Event#isAmong}
 * @param reached as in an {@link EdgeChange}
 */
public record Truncate(String edges, LogPlace place, Arrival arrival, long reached) {
    public static Truncate of(Event event, Arrival arrival, long reached) {
        return new Truncate(requireNonNull(event.identity()), event.place(), arrival, reached);
    }

    boolean isSame(Truncate other) {
        return edges.equals(other.edges) && place.equals(other.place) && arrival.equals(other.arrival);
    }

    /** Whether an edge is one of those that it is for. */
    boolean covers(Bytes stem, Bytes ending) {
        return Event.isAmong(new String(stem.array(), UTF_8) + new String(ending.array(), UTF_8), edges);
    }

    /** Whether it came after a change: by the database's log where both records tell, and else by arrival. */
    public boolean follows(LogPlace otherPlace, Arrival otherArrival) {
        int order = place.compare(otherPlace);
        return order != 0 ? order > 0 : arrival.compareTo(otherArrival) > 0;
    }
}
