package dev.podium.core.declaration;

import dev.podium.core.window.Grain;
import java.time.Duration;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Lengths of time as declarations write them, such as {@code 400d}. */
final class Lengths {
    private static final Pattern LENGTH = Pattern.compile("([1-9][0-9]{0,8})([smhdw])");

    private Lengths() {}

    static Optional<Duration> parse(String text) {
        Matcher length = LENGTH.matcher(text);
        return length.matches()
                ? Optional.of(Duration.ofMillis(Long.parseLong(length.group(1))
                        * Grain.of(length.group(2).charAt(0)).millis()))
                : Optional.empty();
    }

    /** In the largest unit up to days that divides it. */
    static String format(Duration length) {
        long millis = length.toMillis();
        if (millis == 0) {
            return "0s";
        }
        return Stream.of(Grain.DAY, Grain.HOUR, Grain.MINUTE, Grain.SECOND)
                .filter(unit -> millis % unit.millis() == 0)
                .findFirst()
                .map(unit -> Long.toString(millis / unit.millis()) + unit.letter())
                .orElse(millis + "ms");
    }
}
