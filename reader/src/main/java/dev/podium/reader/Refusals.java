package dev.podium.reader;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.podium.core.Limits;
import dev.podium.core.Text;
import java.util.Collection;
import java.util.Locale;

/** The limits of a read, and the words for going past them. */
final class Refusals {
    static final int MAX_LIMIT = 10_000;

    private Refusals() {}

    static void checkRange(String name, int value, int least, int most) {
        if (value < least || value > most) {
            throw new InvalidReadException(name + " must be from " + least + " to " + count(most) + ", not " + value);
        }
    }

    static void checkLimit(int limit) {
        checkRange("limit", limit, 1, MAX_LIMIT);
    }

    static String checkValue(String name, String value) {
        if (value.length() > Limits.VALUE_BYTES / 3 && value.getBytes(UTF_8).length > Limits.VALUE_BYTES) {
            throw new InvalidReadException(
                    Text.printable(name) + " is too long; the limit is " + Limits.VALUE_BYTES / 1024 + " KiB");
        }
        return value;
    }

    static String choices(String plural, Collection<String> choices) {
        return choices.isEmpty()
                ? "there are no " + plural
                : "the " + plural + " are " + Text.printable(String.join(", ", choices));
    }

    static String count(long count) {
        return String.format(Locale.ROOT, "%,d", count);
    }
}
