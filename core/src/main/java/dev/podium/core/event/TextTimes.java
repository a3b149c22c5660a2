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
        try {
            OptionalLong time = usual(text, zone);
            return time.isPresent() ? time : anySpelling(text, zone);
        } catch (DateTimeException noSuchTime) {
            return OptionalLong.empty();
        }
    }

    static boolean isYearFirst(String text) {
        return YEAR_FIRST.matcher(text).matches();
    }

    /** What nearly every program writes, read several times faster than the pattern can. */
    private static OptionalLong usual(String text, ZoneId zone) {
        if (!fits(text, 0, "0000-00-00") || !(fits(text, 10, "T00:00:00") || fits(text, 10, " 00:00:00"))) {
            return OptionalLong.empty();
        }
        int end = "0000-00-00T00:00:00".length();
        int millis = 0;
        if (fits(text, end, ".0")) {
            for (int worth = 100; fits(text, ++end, "0"); worth /= 10) {
                millis += worth * (text.charAt(end) - '0');
            }
        }
        ZoneId in = zone;
        int rest = text.length() - end;
        if (rest == 1 && fits(text, end, "Z")) {
            in = ZoneOffset.UTC;
        } else if (rest == "+00:00".length() && (fits(text, end, "+00:00") || fits(text, end, "-00:00"))) {
            in = ZoneOffset.of(text.substring(end));
        } else if (rest > 0) {
            return OptionalLong.empty();
        }
        LocalDateTime local = LocalDateTime.of(
                pair(text, 0) * 100 + pair(text, 2),
                pair(text, 5),
                pair(text, 8),
                pair(text, 11),
                pair(text, 14),
                pair(text, 17));
        return OptionalLong.of(local.atZone(in).toEpochSecond() * 1000 + millis);
    }

    /** In the shape, 0 stands for any digit. */
    private static boolean fits(String text, int from, String shape) {
        if (from + shape.length() > text.length()) {
            return false;
        }
        for (int i = 0; i < shape.length(); i++) {
            char c = text.charAt(from + i);
            if (shape.charAt(i) == '0' ? c < '0' || c > '9' : c != shape.charAt(i)) {
                return false;
            }
        }
        return true;
    }

    private static int pair(String text, int from) {
        return (text.charAt(from) - '0') * 10 + (text.charAt(from + 1) - '0');
    }

    private static OptionalLong anySpelling(String text, ZoneId zone) {
        Matcher time = YEAR_FIRST.matcher(text);
        if (!time.matches()) {
            return OptionalLong.empty();
        }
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
