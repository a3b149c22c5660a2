package dev.podium.server.wire;

import dev.podium.core.Text;
import java.util.List;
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
