package dev.podium.events;

import dev.podium.core.declaration.Aggregation;
import dev.podium.core.declaration.BucketField;
import dev.podium.core.declaration.Group;
import dev.podium.core.declaration.Table;
import dev.podium.core.declaration.Unnesting;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Reads the fields of a table that are times or amounts, once for each way in which its groups read them. Each reading has a slot of
 * its own, with epoch milliseconds as a {@code Long} or a {@code BigDecimal}. An edge is stored with these and counts by them, so the
 * rules for reading may change while its retraction stays the same. Not thread-safe.
 */
public final class Readings {
    private final Table table;
    private final List<String> slots;
    private final int fields;
    private final List<Step> steps = new ArrayList<>();

    private interface Reader {
        /** Empty for a value that means missing. */
        Object read(Object value) throws RejectedEvent;
    }

    /** Fills one slot from another. With no reader only elements need it, so the event's own stays empty. */
    private record Step(int from, int to, @Nullable Reader reader) {}

    public Readings(Table table) {
        this(table, false);
    }

    private Readings(Table table, boolean ofStoredText) {
        this.table = table;
        this.slots = new ArrayList<>(table.slots());
        this.fields = slots.size();
        boolean debezium = table.format() == Table.Format.DEBEZIUM;
        for (Aggregation aggregation : table.aggregations()) {
            Group group = aggregation.group();
            BucketField bucket = group.bucket();
            if (bucket != null) {
                Times times = ofStoredText && table.storedWrittenIn(bucket).isEmpty()
                        ? new Times(bucket.withoutWrittenIn())
                        : new Times(bucket, table.mayHoldLocalCounts(bucket.field()));
                add(group, bucket.field(), name(bucket), value -> {
                    long time = times.parse(value);
                    return time == Edge.NO_TIME ? "" : time;
                });
            }
            for (String factor : aggregation.numberFields()) {
                add(group, factor, name(factor), value -> Numbers.parse(factor, value, debezium));
            }
        }
    }

    /** Reads as releases 1 and 2 did, which stored only the text. A reading that they cannot have had follows its {@code writtenIn}. */
    public static Readings ofStoredText(Table table) {
        return new Readings(table, true);
    }

    private void add(Group group, String field, String name, Reader reader) {
        Unnesting array = arrayOf(group, field);
        put(field, name, array == null ? reader : null);
        if (array != null) {
            put(array.column(field), array.column(name), reader);
        }
    }

    private void put(String from, String name, @Nullable Reader reader) {
        if (!slots.contains(name)) {
            slots.add(name);
        }
        int to = slots.indexOf(name);
        steps.removeIf(step -> step.to == to && step.reader == null);
        if (steps.stream().noneMatch(step -> step.to == to)) {
            steps.add(new Step(slots.indexOf(from), to, reader));
        }
    }

    /** Null unless the elements of the group's array give the field. */
    private @Nullable Unnesting arrayOf(Group group, String field) {
        return table.unnestings().stream()
                .filter(array -> array.array().equals(table.array(group))
                        && array.fields().contains(field))
                .findFirst()
                .orElse(null);
    }

    /** The names of an edge's values: {@link Table#slots}, and then the readings. State has these names, and no field can. */
    public List<String> slots() {
        return slots;
    }

    int slot(BucketField bucket) {
        return slots.indexOf(name(bucket));
    }

    int slot(String factor) {
        return slots.indexOf(name(factor));
    }

    private String name(BucketField bucket) {
        return String.join(
                "[*]",
                bucket.field(),
                bucket.zone().normalized().getId(),
                bucket.unit().name(),
                table.storedWrittenIn(bucket),
                Objects.toString(bucket.pattern(), ""));
    }

    private static String name(String factor) {
        return factor + "[*]amount";
    }

    /** Tells an action of each reading's slot, after that of the field which it reads. */
    public void forEach(BiConsumer<Integer, Integer> action) {
        steps.forEach(step -> action.accept(step.from, step.to));
    }

    /** Fills the readings' slots. What cannot be read is empty, and the first reason for that is returned. */
    public @Nullable RejectedEvent read(@Nullable Object[] values) {
        FirstFault faults = new FirstFault();
        for (int i = 0; i < steps.size(); i++) {
            Step step = steps.get(i);
            Object value = values[step.from];
            // A failed test for an interface is slow, and nearly every value is text.
            if (!(value instanceof String) && value instanceof List<?> column) {
                values[step.to] =
                        column.stream().map(cell -> read(step, cell, faults)).toList();
            } else if (value != null) {
                values[step.to] = read(step, value, faults);
            }
        }
        return faults.first();
    }

    private static Object read(Step step, Object value, FirstFault faults) {
        try {
            return step.reader == null || value.equals("") ? "" : step.reader.read(value);
        } catch (RejectedEvent unreadable) {
            faults.add(unreadable);
            return "";
        }
    }

    /** Empties the event's own fields that could not be read. */
    public void dropUnreadable(@Nullable Object[] values) {
        Arrays.setAll(values, slot -> Edge.UNREADABLE.equals(values[slot]) ? "" : values[slot]);
        steps.stream()
                .filter(step -> step.reader != null && "".equals(values[step.to]))
                .forEach(step -> values[step.from] = "");
    }

    /** Puts its text in place of each field's typed value, since an edge keeps that as a name. */
    public void spell(@Nullable Object[] values) {
        for (int slot = 0; slot < fields; slot++) {
            Object value = values[slot];
            if (value instanceof String) {
                continue;
            }
            if (value instanceof List<?> column) {
                values[slot] = column.stream().map(Values::text).toList();
            } else if (value != null) {
                values[slot] = Values.text(value);
            }
        }
    }
}
