package dev.podium.core.window;

import java.time.DayOfWeek;
import java.time.LocalTime;
import java.util.Arrays;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * When a day, a week or a month starts, on the local clock.
 *
 * @param days after Monday, or after the first of the month
 * @param minutes after midnight
 */
public record StartsAt(int days, int minutes) {
    public static final StartsAt USUAL = new StartsAt(0, 0);

    private static final Pattern TEXT = Pattern.compile("(?:(\\w+) +)?([01]?[0-9]|2[0-3]):([0-5][0-9])");

    /** Empty unless the text suits the grain, as {@code 04:00}, {@code TUESDAY 17:00} and {@code 15 00:00} do. */
    public static Optional<StartsAt> parse(String text, Grain grain) {
        Matcher parts = TEXT.matcher(text.strip().toUpperCase(Locale.ROOT));
        if (!parts.matches()) {
            return Optional.empty();
        }
        String day = parts.group(1);
        int days = switch (grain) {
            case DAY -> day == null ? 0 : -1;
            case WEEK ->
                Arrays.stream(DayOfWeek.values()).map(DayOfWeek::name).toList().indexOf(day);
            case MONTH -> day != null && day.matches("0?[1-9]|1[0-9]|2[0-8]") ? Integer.parseInt(day) - 1 : -1;
            default -> -1;
        };
        return days < 0
                ? Optional.empty()
                : Optional.of(
                        new StartsAt(days, Integer.parseInt(parts.group(2)) * 60 + Integer.parseInt(parts.group(3))));
    }

    /** As a declaration has it. */
    public String format(Grain grain) {
        return (grain == Grain.WEEK ? DayOfWeek.of(days + 1) + " " : grain == Grain.MONTH ? (days + 1) + " " : "")
                + time();
    }

    LocalTime time() {
        return LocalTime.of(minutes / 60, minutes % 60);
    }
}
