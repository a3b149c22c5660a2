package dev.podium.formats.messages;

import dev.podium.core.declaration.Fields;
import dev.podium.core.declaration.Table;
import dev.podium.events.Edge;
import dev.podium.events.Event;
import dev.podium.events.FanOut;
import dev.podium.events.FirstFault;
import dev.podium.events.LogPlace;
import dev.podium.events.Readings;
import dev.podium.events.RejectedEvent;
import dev.podium.events.RequiredFields;
import dev.podium.events.Version;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Makes checked events of one table from the fields found in their messages. */
final class EventBuilder {
    private final Table table;
    private final FanOut fanOut;
    private final Readings readings;
    private final DeclarationWarnings advice;
    private final ChangeRules rules;
    private final RequiredFields required;
    private final int slots;

    /** In the order of the table's fields; null for one that only elements give. */
    private final @Nullable FieldReader[] fields;

    private final List<ArrayReader> arrays;

    /** The slots of the event's own times, and whether there are others in elements. */
    private final int[] times;

    private final boolean timedElements;

    EventBuilder(Table table, FieldScanner scanner, DeclarationWarnings advice) {
        List<String> own = table.eventFields();
        List<String> names = table.nameFields();
        this.table = table;
        this.fanOut = new FanOut(table);
        this.advice = advice;
        this.readings = new Readings(table);
        this.slots = readings.slots().size();
        this.fields = table.fields().stream()
                .<@Nullable FieldReader>map(field -> own.contains(field)
                        ? FieldReader.of(table, field, names.contains(field), scanner, advice)
                        : null)
                .toArray(FieldReader[]::new);
        this.arrays = table.unnestings().stream()
                .map(unnesting -> new ArrayReader(table, unnesting, scanner, advice))
                .toList();
        this.times =
                Fields.slots(table.timeFields().stream().filter(own::contains).toList(), table.fields());
        this.timedElements = times.length < table.timeFields().size();
        this.required = new RequiredFields(table);
        this.rules = new ChangeRules(table, scanner, advice);
    }

    Table table() {
        return table;
    }

    /**
     * The events that one message is for several tables. An insert needs a time for some group of theirs, if any has a bucket.
     * An event has a fault only if its table lets it count all the same.
     *
     * @param type null where each table's rules decide
     * @param envelope the fields beside the envelope's edge; null for a flat event or a row
     */
    static List<Event> build(
            List<EventBuilder> builders,
            Event.@Nullable Type type,
            ScannedFields found,
            @Nullable ScannedFields envelope)
            throws RejectedEvent {
        try {
            return checked(builders, type, found, envelope);
        } catch (RejectedEvent why) {
            throw why.of(builders.stream().map(EventBuilder::table).toList());
        }
    }

    private static List<Event> checked(
            List<EventBuilder> builders,
            Event.@Nullable Type type,
            ScannedFields found,
            @Nullable ScannedFields envelope)
            throws RejectedEvent {
        List<Event> events = new ArrayList<>(builders.size());
        boolean timed = false;
        boolean faulty = false;
        for (EventBuilder builder : builders) {
            Event.Type own =
                    type != null ? type : builder.rules.type(envelope == null ? found : envelope, envelope != null);
            Event event = builder.build(own, found, envelope != null);
            events.add(event);
            timed = timed || own != Event.Type.INSERT || builder.hasTime(event);
            faulty |= event.fault() != null;
        }
        for (int i = 0; i < events.size() && !timed; i++) {
            EventBuilder builder = builders.get(i);
            if (builder.times.length > 0 && events.get(i).fault() == null) {
                faulty = true;
                events.set(
                        i,
                        events.get(i)
                                .with(new RejectedEvent(
                                        builder.table.fields().get(builder.times[0]) + " is missing",
                                        "the event has no time to put it in a bucket")));
            }
        }
        if (faulty) {
            judge(builders, events);
        }
        for (int i = builders.size() - 1; i >= 0 && envelope == null; i--) {
            EventBuilder builder = builders.get(i);
            Event event = events.get(i);
            String former = builder.rules.formerIdentity(found);
            if (former != null && !former.equals(event.identity())) {
                events.add(i, builder.ending(Event.Type.DELETE, former, event.version()));
            } else if (builder.rules.isOfAnOlderRow(found)) {
                events.set(i, event.ofAnOlderRow());
            }
        }
        return events;
    }

    /** Throws unless each table that has found a fault skips bad fields, and something is left to count or to change. */
    private static void judge(List<EventBuilder> builders, List<Event> events) throws RejectedEvent {
        boolean used = false;
        boolean changes = false;
        for (int i = 0; i < events.size(); i++) {
            used |= builders.get(i).fanOut.isUsed(events.get(i).edge());
            changes |= events.get(i).identity() != null;
        }
        for (int i = 0; i < events.size(); i++) {
            EventBuilder builder = builders.get(i);
            RejectedEvent fault = events.get(i).fault();
            if (fault != null && !(builder.table.tidying().skipsBadFields() && (used || changes))) {
                if (used) {
                    builder.advice.couldSkip(builder.table);
                }
                throw fault;
            }
        }
    }

    private Event ending(Event.Type type, String identity, @Nullable Version version) {
        return new Event(table, type, identity, version, fanOut.readTimes(new Object[slots]));
    }

    boolean isOfAnOlderRow(String op) {
        return rules.isOfAnOlderRow(op);
    }

    Event truncate(ScannedFields source) throws RejectedEvent {
        return ending(Event.Type.TRUNCATE, rules.truncated(source), null);
    }

    /** A deletion that takes nothing but the identity from a row or a key, or null if that holds none. */
    @Nullable
    Event deletion(ScannedFields found) {
        try {
            String edge = rules.identity(found, false);
            return edge == null ? null : ending(Event.Type.DELETE, edge, null);
        } catch (RejectedEvent noIdentity) {
            return null;
        }
    }

    /**
     * What a row that was rejected does to its edge, or null if it names none. It ends the edge, but hands on the fields that
     * can be read, since the next change may leave them out.
     */
    @Nullable
    Event withdrawal(ScannedFields row) {
        Event ended = deletion(row);
        if (ended == null) {
            return null;
        }
        @Nullable Object[] values = values(Event.Type.INSERT, row, false, new FirstFault());
        readings.dropUnreadable(values);
        System.arraycopy(values, 0, ended.edge().values(), 0, slots);
        try {
            return new Event(table, Event.Type.DELETE, ended.identity(), rules.version(row, false), ended.edge());
        } catch (RejectedEvent noVersion) {
            return ended;
        }
    }

    private Event build(Event.Type type, ScannedFields found, boolean envelope) throws RejectedEvent {
        boolean identified = table.schema().hasIdentity();
        if (!identified && type != Event.Type.INSERT) {
            throw new RejectedEvent(
                    type + " on an IMMUTABLE_EDGE table",
                    "every event of " + table.fullName()
                            + " counts for good; set schema.type to MULTI_EDGE or EDGE to change edges");
        }
        String identity = identified ? rules.identity(found, envelope) : null;
        if (identified && identity == null) {
            throw rules.noIdentity(found);
        }
        FirstFault faults = new FirstFault();
        @Nullable Object[] values = values(type, found, envelope, faults);
        if (type == Event.Type.DELETE) {
            return new Event(table, type, identity, rules.version(found, envelope), fanOut.readTimes(values));
        }
        Edge edge = fanOut.read(values);
        faults.add(fanOut.fault(edge));
        if (faults.first() == null || table.tidying().skipsBadFields()) {
            required.check(edge, identified);
        }
        return new Event(
                table, type, identity, rules.version(found, envelope), edge, faults.first(), LogPlace.UNKNOWN, false);
    }

    /** A deletion in Debezium's log. Where that has only the key, it fills the other columns with their defaults. */
    Event deletionInLog(ScannedFields before) throws RejectedEvent {
        String identity = rules.identity(before, false);
        if (identity == null) {
            throw rules.noIdentity(before);
        }
        return new Event(
                table,
                Event.Type.DELETE,
                identity,
                null,
                fanOut.readTimes(values(Event.Type.DELETE, before, false, new FirstFault())));
    }

    /** An insert clears a field of its edge that it does not name, unless the log says that the field is unchanged. */
    private @Nullable Object[] values(Event.Type type, ScannedFields found, boolean envelope, FirstFault faults) {
        boolean identified = table.schema().hasIdentity();
        boolean replaces = type == Event.Type.INSERT && identified;
        @Nullable Object[] values = new Object[slots];
        for (int i = 0; i < fields.length; i++) {
            FieldReader field = fields[i];
            Object value = field == null ? null : field.read(found, envelope, faults);
            if (field != null && value != null) {
                values[i] = field.isLeftOut(value) ? null : value;
            } else if (replaces) {
                values[i] = "";
            }
        }
        for (int i = 0; i < times.length && type == Event.Type.UPDATE; i++) {
            if (Edge.text(values, times[i]).isBlank()) {
                values[times[i]] = null;
            }
        }
        for (int i = 0; i < arrays.size() && type != Event.Type.DELETE; i++) {
            arrays.get(i).read(found, replaces, values, faults);
        }
        faults.add(readings.read(values));
        if (identified) {
            readings.spell(values);
        }
        return values;
    }

    /** A time that an insert leaves as it is counts too. An element without one is skipped, as an empty array is. */
    private boolean hasTime(Event insert) {
        for (int slot : times) {
            Object time = insert.edge().values()[slot];
            if (time == null ? insert.identity() != null : !(time instanceof String text && text.isBlank())) {
                return true;
            }
        }
        return timedElements;
    }
}
