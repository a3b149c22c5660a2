package dev.podium.job.edges;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.podium.events.Event;
import dev.podium.events.LogPlace;
import dev.podium.events.Version;
import dev.podium.job.codec.Bytes;
import dev.podium.job.shuffle.Arrival;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * One event on its way to its edge.
 *
 * @param stem the identity without its last digit, if it ends in one. It is the key; see {@link EdgeStore}
 * @param ending the rest of the identity
 * @param reached an instant before which it did not reach Kafka
 * @param replayed whether a backfill brings it, and not the source
 * @param values in the order of the table's slots; null leaves one as it is, and empty clears it
 */
@SuppressWarnings("ArrayRecordComponent")
public record EdgeChange(
        Bytes stem,
        Bytes ending,
        Event.Type type,
        @Nullable Version version,
        Arrival arrival,
        long reached,
        LogPlace place,
        boolean preexisting,
        boolean replayed,
        @Nullable Object[] values)
        implements EdgeInput {

    public static EdgeChange of(Event event, Arrival arrival, long reached, boolean replayed) {
        byte[] identity = requireNonNull(event.identity()).getBytes(UTF_8);
        int last = identity.length - 1;
        int cut = identity[last] >= '0' && identity[last] <= '9' ? last : identity.length;
        return new EdgeChange(
                new Bytes(Arrays.copyOf(identity, cut)),
                new Bytes(Arrays.copyOfRange(identity, cut, identity.length)),
                event.type(),
                event.version(),
                arrival,
                reached,
                event.place(),
                event.preexisting(),
                replayed,
                event.edge().values());
    }

    public EdgeChange with(@Nullable Object[] others) {
        return new EdgeChange(stem, ending, type, version, arrival, reached, place, preexisting, replayed, others);
    }

    /** What it is if it brings an erased value. */
    public EdgeChange asDeletion() {
        Object[] cleared = new Object[values.length];
        Arrays.fill(cleared, "");
        return new EdgeChange(
                stem, ending, Event.Type.DELETE, version, arrival, reached, place, preexisting, replayed, cleared);
    }
}
