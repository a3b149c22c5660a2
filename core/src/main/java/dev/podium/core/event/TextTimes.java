package dev.podium.core.event;

import java.time.DateTimeException;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.temporal.ChronoField;
import java.util.OptionalLong;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads the text times that can mean only one thing: ISO, and other spellings that start with the year. */
final class TextTimes {
    private static final Pattern YEAR_FIRST = Pattern.compile(
            "(?<year>[0-9]{4})(?<gap>[-/.])(?<month>[0-9]{1,2})\\k<gap>(?<day>[0-9]{1,2})"
                    + "(?:(?:T| +)(?<hour>[0-9]{1,2})(?::(?<minute>[0-9]{2})(?::(?<second>[0-9]{2})(?:[.,](?<fraction>[0-9]+))?)?)?"
                    + "(?: ?(?<half>[AP]M))?)?"
                    + "(?: ?(?:(?<utc>Z|UTC|GMT)|(?<offset>[+-][0-9]{2}(?::?[0-9]{2})?))(?:\\[[^\\]]+])?)?",
            Pattern.CASE_INSENSITIVE);

    private TextTimes() {}

    /** Empty if the text is no such time. One without an offset is in the given zone. */
    static OptionalLong parse(String text, ZoneId zone) {
        if (text.length() < "2026-1-1".length() || Character.isDigit(text.charAt("2026".length()))) {
            return OptionalLong.empty();
        }
        Matcher time = YEAR_FIRST.matcher(text);
        if (!time.matches()) {
            return OptionalLong.empty();
        }
        try {
            String offset = time.group("offset");
            ZoneId in = offset != null ? ZoneOffset.of(offset) : time.group("utc") != null ? ZoneOffset.UTC : zone;
            LocalDateTime local = LocalDateTime.of(
                    number(time, "year"),
                    number(time, "month"),
                    number(time, "day"),
                    hour(time),
                    number(time, "minute"),
                    number(time, "second"));
            String fraction = time.group("fraction");
            int millis = fraction == null ? 0 : Integer.parseInt(fraction + "00", 0, 3, 10);
            return OptionalLong.of(local.atZone(in).toEpochSecond() * 1000 + millis);
        } catch (DateTimeException noSuchTime) {
            return OptionalLong.empty();
        }
    }

    private static int hour(Matcher time) {
        int hour = number(time, "hour");
        String half = time.group("half");
        if (half == null) {
            return hour;
        }
        return ChronoField.CLOCK_HOUR_OF_AMPM.checkValidIntValue(hour) % 12 + (half.equalsIgnoreCase("PM") ? 12 : 0);
    }

    private static int number(Matcher time, String part) {
        String digits = time.group(part);
        return digits == null ? 0 : Integer.parseInt(digits);
    }
}
