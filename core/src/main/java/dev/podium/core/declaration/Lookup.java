package dev.podium.core.declaration;

import java.util.List;

/**
 * Lets events take fields from the present row of another table.
 *
 * @param name leads each such field, with a dot
 * @param table the other's full name
 * @param by the event's fields that hold that row's identity
 */
public record Lookup(String name, String table, List<String> by) {
    public boolean gives(String field) {
        return field.startsWith(name + ".");
    }

    /** What the other table calls a field that it gives. */
    public String column(String field) {
        return Fields.plain(field.substring(name.length() + 1));
    }

    /** Those that it gives an aggregation, in the order in which state has them. */
    public List<String> fields(Aggregation aggregation) {
        return aggregation.fields().stream().filter(this::gives).sorted().toList();
    }
}
