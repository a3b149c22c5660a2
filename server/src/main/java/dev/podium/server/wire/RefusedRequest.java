package dev.podium.server.wire;

import dev.podium.core.Text;
import dev.podium.core.declaration.Fields;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A request, or one item of it, that is not served. It has no stack trace, since it reports on the input. */
public final class RefusedRequest extends RuntimeException {
    private static final long serialVersionUID = 1L;

    private final int status;

    public RefusedRequest(int status, String message) {
        super(Text.printable(message), null, false, false);
        this.status = status;
    }

    public static RefusedRequest bad(String message) {
        return new RefusedRequest(400, message);
    }

    public static <T> T required(@Nullable T value, String place) {
        if (value == null) {
            throw bad(place + " is missing");
        }
        return value;
    }

    public static void unused(@Nullable Object value, String place, Enum<?> type) {
        if (value != null) {
            throw bad(place + " does not go with the type " + type);
        }
    }

    /** Refuses values that name one field by both of its spellings. */
    public static Map<String, @Nullable String> onePerField(@Nullable Map<String, @Nullable String> values) {
        Map<String, @Nullable String> plain = new LinkedHashMap<>();
        if (values != null) {
            values.forEach((field, value) -> {
                if (plain.containsKey(Fields.plain(field))) {
                    throw bad("the field " + Fields.plain(field) + " is named more than once");
                }
                plain.put(Fields.plain(field), value);
            });
        }
        return plain;
    }

    /** The constant with this name, in any case. */
    public static <E extends Enum<E>> E oneOf(Class<E> choices, @Nullable String name, String place) {
        List<E> all = List.of(choices.getEnumConstants());
        return all.stream()
                .filter(choice -> choice.name().equalsIgnoreCase(name))
                .findFirst()
                .orElseThrow(() -> bad(place + " is " + (name == null ? "missing" : Text.quoted(name))
                        + "; the choices are " + all.stream().map(Enum::name).collect(Collectors.joining(", "))));
    }

    public int status() {
        return status;
    }
}
