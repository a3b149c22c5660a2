package dev.podium.core.layout;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.podium.core.Limits;
import dev.podium.core.Text;
import org.jspecify.annotations.Nullable;

/** What an entity, a ranked value or a split value may be, whether an event, a sweep or a read names it. */
public final class Name {
    private Name() {}

    /** What is wrong with a name: words that follow its label, and the particulars. */
    public record Fault(String summary, String detail) {
        public String message(String label) {
            return label + " " + summary + "; " + detail;
        }
    }

    /** Null if the name is good. */
    public static @Nullable Fault fault(String name) {
        if (name.length() > Limits.VALUE_BYTES / 3 && name.getBytes(UTF_8).length > Limits.VALUE_BYTES) {
            return new Fault("is too long", "the limit is " + Limits.VALUE_BYTES / 1024 + " KiB");
        }
        for (int i = 0; i < name.length(); i++) {
            // Half a surrogate pair has no UTF-8, so two such names would become one in Redis.
            if (Character.isSurrogate(name.charAt(i)) && !Character.isSupplementaryCodePoint(name.codePointAt(i++))) {
                return new Fault("is not valid Unicode", Text.quoted(name));
            }
        }
        return null;
    }
}
