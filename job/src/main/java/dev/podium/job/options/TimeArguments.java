package dev.podium.job.options;

import dev.podium.core.Text;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.time.temporal.TemporalAccessor;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import picocli.CommandLine.TypeConversionException;

/** Instants and lengths of time, as a person types them. */
public final class TimeArguments {
    private static final Pattern DURATION = Pattern.compile("([1-9]\\d{0,8})(ms|s|m|h)");
    private static final Map<String, ChronoUnit> UNITS =
            Map.of("ms", ChronoUnit.MILLIS, "s", ChronoUnit.SECONDS, "m", ChronoUnit.MINUTES, "h", ChronoUnit.HOURS);

    private TimeArguments() {}

    /** An ISO date or time. One with no offset is in {@code zone}. */
    public static Instant instant(String text, ZoneId zone) {
        try {
            if (text.matches("\\d{4}-\\d\\d-\\d\\d")) {
                return LocalDate.parse(text).atStartOfDay(zone).toInstant();
            }
            if (text.matches("\\d{4}-.*")) {
                TemporalAccessor time = DateTimeFormatter.ISO_DATE_TIME.parseBest(
                        text.replace(' ', 'T'), ZonedDateTime::from, LocalDateTime::from);
                return (time instanceof LocalDateTime local ? local.atZone(zone) : (ZonedDateTime) time).toInstant();
            }
        } catch (DateTimeException notIso) {
            // Refused below, with an example.
        }
        throw new TypeConversionException(
                Text.quoted(text) + " is not an instant such as 2026-01-31T09:00:00Z, or a date such as 2026-01-31");
    }

    static Duration duration(String text) {
        Matcher parts = DURATION.matcher(text);
        if (!parts.matches()) {
            throw new TypeConversionException(Text.quoted(text) + " is not a duration such as 500ms, 30s, 5m or 1h");
        }
        return Duration.of(Long.parseLong(parts.group(1)), UNITS.get(parts.group(2)));
    }
}
