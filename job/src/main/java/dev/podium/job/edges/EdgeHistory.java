package dev.podium.job.edges;

import static java.util.Objects.requireNonNull;

import dev.podium.events.Event;
import dev.podium.events.LogPlace;
import dev.podium.events.Version;
import dev.podium.job.codec.Decoder;
import dev.podium.job.codec.Encoder;
import dev.podium.job.codec.ValueCodec;
import dev.podium.job.shuffle.Arrival;
import java.util.Arrays;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * All that matters of an edge's events: the last {@code INSERT} or {@code DELETE}, called the base, and for each field
 * the last event that set it, which is mostly the base. "Last" is by {@link EventOrder}, so the order in which events come makes no
 * difference.
 *
 * <pre>
 * count(flags) order(base) number(greatest version) [number(micros) number(position) of the base's LogPlace]
 * count(0 if changed with the base | 1, arrival) count(fields) { value order(what set it; none for the base) }...
 * </pre>
 */
final class EdgeHistory {
    private static final int LIVE = 1;
    private static final int PLACED = 2;
    private static final int GREATEST_IS_TIME = 4;
    private static final Version NO_VERSION = new Version(0, false);

    /** The generations that count it. It is stored beside the history. */
    GenerationRange range = GenerationRange.ALL;

    /** By the generations that close periods. They are stored beside it too. */
    Map<Integer, EdgeTimeline> timelines = Map.of();

    private final @Nullable Object[] values;
    private final @Nullable EventOrder[] updates;
    private @Nullable EventOrder base;
    private boolean live;
    private Version greatestVersion = NO_VERSION;
    private LogPlace place = LogPlace.UNKNOWN;
    private Arrival changed = new Arrival(Long.MIN_VALUE, 0);

    EdgeHistory(int fields) {
        this.values = new Object[fields];
        this.updates = new EventOrder[fields];
    }

    /** Without its range and its timelines. */
    EdgeHistory copy() {
        EdgeHistory copy = new EdgeHistory(values.length);
        System.arraycopy(values, 0, copy.values, 0, values.length);
        System.arraycopy(updates, 0, copy.updates, 0, updates.length);
        copy.base = base;
        copy.live = live;
        copy.greatestVersion = greatestVersion;
        copy.place = place;
        copy.changed = changed;
        return copy;
    }

    /** Whether it equals a {@link #copy} of another. */
    boolean isLike(EdgeHistory other) {
        return live == other.live
                && Objects.equals(base, other.base)
                && greatestVersion.equals(other.greatestVersion)
                && place.equals(other.place)
                && changed.equals(other.changed)
                && Arrays.equals(values, other.values)
                && Arrays.equals(updates, other.updates);
    }

    boolean isLive() {
        return live;
    }

    /** The edge's fields, or null unless it is live. */
    @Nullable
    Object @Nullable [] liveValues() {
        return live ? values.clone() : null;
    }

    /** Whether the edge is live or not. */
    @Nullable
    Object[] values() {
        return values.clone();
    }

    /** The earliest timestamp among the events that still decide something after a change. The least long if one of them has not been read. */
    long oldestKeptBy(EdgeChange change) {
        long oldest = change.type() == Event.Type.UPDATE ? timestamp(base) : Long.MAX_VALUE;
        for (int i = 0; i < values.length; i++) {
            if (change.values()[i] == null) {
                oldest = Math.min(oldest, timestamp(updates[i] != null ? updates[i] : base));
            }
        }
        return oldest;
    }

    private static long timestamp(@Nullable EventOrder order) {
        return order == null ? Long.MIN_VALUE : order.arrival().timestamp();
    }

    /** The latest arrival that changed the edge. A redelivery does not move it. */
    Arrival changed() {
        return changed;
    }

    /** While the table is {@code filling}, events come twice and in no order, so a missing version goes by arrival. */
    void apply(EdgeChange change, boolean filling) {
        EventOrder order = change.version() != null
                ? new EventOrder(change.version(), change.arrival(), false)
                : new EventOrder(
                        filling ? greatestVersionBy(change.arrival()) : greatestVersion, change.arrival(), filling);
        greatestVersion = greatestVersion.max(order.version());
        if (filling) {
            base = order.lift(base);
            Arrays.setAll(updates, i -> order.lift(updates[i]));
        }
        boolean rebases = change.type() != Event.Type.UPDATE && order.beats(base);
        boolean differs = rebases && live != (change.type() == Event.Type.INSERT);
        for (int i = 0; i < values.length; i++) {
            Object value = change.values()[i];
            EventOrder last = updates[i] != null ? updates[i] : base;
            if (value != null && order.beats(last)) {
                Object present = value.equals("") ? null : value;
                differs |= !Objects.equals(values[i], present);
                values[i] = present;
                updates[i] = rebases ? null : order;
            } else if (rebases) {
                updates[i] = last == null ? EventOrder.LEAST : last;
            }
        }
        if (rebases) {
            base = order;
            place = change.place();
            live = change.type() == Event.Type.INSERT;
        }
        if (differs && change.arrival().compareTo(changed) > 0) {
            changed = change.arrival();
        }
    }

    /** Whether the edge is live by the very message that has this arrival. */
    boolean isInsertedBy(Arrival arrival) {
        return live && base != null && base.arrival().equals(arrival);
    }

    /** Whether the edge is live or not. */
    @Nullable
    String value(int field) {
        return (String) values[field];
    }

    /** Has the values changed as if their events had brought others. */
    void rewrite(Consumer<@Nullable Object[]> edit) {
        edit.accept(values);
        Arrays.setAll(values, i -> "".equals(values[i]) ? null : values[i]);
    }

    /** Takes the event that gave a field its value for a {@code DELETE}. Later updates stay, as they would have. */
    void deleteAsOf(int field) {
        EventOrder update = updates[field];
        EventOrder deletion = update != null && update.beats(base) ? update : requireNonNull(base);
        for (int i = 0; i < values.length; i++) {
            if (deletion.beats(updates[i])) {
                values[i] = null;
                updates[i] = null;
            }
        }
        base = deletion;
        live = false;
    }

    /** Whether its last insertion or deletion came before a truncate. */
    boolean isBefore(Truncate truncate) {
        return base != null && truncate.follows(place, base.arrival());
    }

    /** Takes the base for a {@code DELETE}. */
    void end() {
        Arrays.fill(values, null);
        live = false;
    }

    private Version greatestVersionBy(Arrival arrival) {
        Version greatest = base != null && base.arrival().compareTo(arrival) <= 0 ? base.version() : NO_VERSION;
        for (EventOrder update : updates) {
            if (update != null && update.arrival().compareTo(arrival) <= 0) {
                greatest = greatest.max(update.version());
            }
        }
        return greatest;
    }

    /** {@code slots} gives the field of each stored place, or -1 for one that is no longer needed. */
    Encoder write(Encoder out, int[] slots) {
        boolean placed = !place.equals(LogPlace.UNKNOWN);
        EventOrder.write(
                base,
                out.size((live ? LIVE : 0) | (placed ? PLACED : 0) | (greatestVersion.time() ? GREATEST_IS_TIME : 0)));
        out.number(greatestVersion.value());
        if (placed) {
            out.number(place.micros()).number(place.position());
        }
        if (base != null && changed.equals(base.arrival())) {
            out.size(0);
        } else {
            changed.write(out.size(1));
        }
        out.size(slots.length);
        for (int slot : slots) {
            EventOrder.write(slot < 0 ? null : updates[slot], ValueCodec.write(slot < 0 ? null : values[slot], out));
        }
        return out;
    }

    static EdgeHistory read(Decoder in, int[] slots, int fields) {
        EdgeHistory history = new EdgeHistory(fields);
        int flags = in.size();

        history.live = (flags & LIVE) != 0;
        history.base = EventOrder.read(in);
        history.greatestVersion = new Version(in.number(), (flags & GREATEST_IS_TIME) != 0);
        history.place = (flags & PLACED) == 0 ? LogPlace.UNKNOWN : new LogPlace(in.number(), in.number());
        history.changed = in.size() == 0 ? requireNonNull(history.base).arrival() : Arrival.read(in);
        // Fields that were added after it was stored are for a backfill to set.
        Arrays.fill(history.updates, EventOrder.LEAST);
        for (int place = 0, places = in.size(); place < places; place++) {
            Object value = ValueCodec.read(in);
            EventOrder update = EventOrder.read(in);
            if (slots[place] >= 0) {
                history.values[slots[place]] = value;
                history.updates[slots[place]] = update;
            }
        }

        return history;
    }
}
