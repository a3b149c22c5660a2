package dev.podium.server.read;

import static java.util.Objects.requireNonNullElse;

import dev.podium.core.declaration.Fields;
import dev.podium.server.wire.RefusedRequest;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The values to which a request narrows a read. */
final class DimensionValues {
    private DimensionValues() {}

    /** Null reads as the empty string. Refuses values that name one field by both of its spellings. */
    static <T> T narrow(T whole, @Nullable Map<String, @Nullable String> values, Where<T> where) {
        T narrowed = whole;
        if (values != null) {
            Set<String> named = new HashSet<>();
            for (Map.Entry<String, @Nullable String> given : values.entrySet()) {
                String field = Fields.plain(given.getKey());
                if (!named.add(field)) {
                    throw RefusedRequest.bad("the field " + field + " is named more than once");
                }
                narrowed = where.apply(narrowed, field, requireNonNullElse(given.getValue(), ""));
            }
        }
        return narrowed;
    }

    interface Where<T> {
        T apply(T read, String field, String value);
    }
}
