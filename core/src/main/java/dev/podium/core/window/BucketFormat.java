package dev.podium.core.window;

import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.DateTimeParseException;
import java.time.format.ResolverStyle;
import java.time.temporal.ChronoField;
import java.time.temporal.IsoFields;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A bucket's {@code format}: it sets the grain, and is how literal bounds are written. */
public final class BucketFormat {
    private static final String GAP = "(?:[-/.:_ ]|'T')?";
    private static final Pattern DATED = Pattern.compile("yyyy~MM(~dd(~HH(~mm(~ss)?)?)?)?".replace("~", GAP));
    private static final Pattern WEEKLY = Pattern.compile("YYYY(" + GAP + ")('W')?ww");
    private static final List<Grain> FINER = List.of(Grain.MONTH, Grain.DAY, Grain.HOUR, Grain.MINUTE, Grain.SECOND);

    private final String pattern;
    private final Grain grain;
    private final DateTimeFormatter formatter;

    private BucketFormat(String pattern, Grain grain, DateTimeFormatterBuilder builder) {
        this.pattern = pattern;
        this.grain = grain;
        if (grain.followsCalendar()) {
            builder.parseDefaulting(ChronoField.HOUR_OF_DAY, 0);
        }
        this.formatter = builder.toFormatter(Locale.ROOT).withResolverStyle(ResolverStyle.STRICT);
    }

    /** Empty if the pattern names no grain. */
    public static Optional<BucketFormat> of(String pattern) {
        DateTimeFormatterBuilder builder = new DateTimeFormatterBuilder();
        Matcher weekly = WEEKLY.matcher(pattern);
        if (weekly.matches()) {
            builder.appendValue(IsoFields.WEEK_BASED_YEAR, 4)
                    .appendPattern(pattern.substring("YYYY".length(), pattern.length() - "ww".length()))
                    .appendValue(IsoFields.WEEK_OF_WEEK_BASED_YEAR, 2)
                    .parseDefaulting(ChronoField.DAY_OF_WEEK, 1);
            return Optional.of(new BucketFormat(pattern, Grain.WEEK, builder));
        }
        Matcher dated = DATED.matcher(pattern);
        if (!dated.matches()) {
            return Optional.empty();
        }
        int parts = (int) IntStream.rangeClosed(1, dated.groupCount())
                .filter(n -> dated.group(n) != null)
                .count();
        builder.appendValue(ChronoField.YEAR, 4).appendPattern(pattern.substring("yyyy".length()));
        if (parts == 0) {
            builder.parseDefaulting(ChronoField.DAY_OF_MONTH, 1);
        }
        return Optional.of(new BucketFormat(pattern, FINER.get(parts), builder));
    }

    public Grain grain() {
        return grain;
    }

    /** The bucket that a literal names, or empty if it is not in this format. */
    public OptionalLong parse(String literal, Buckets buckets) {
        try {
            LocalDateTime local = LocalDateTime.parse(literal, formatter);
            return OptionalLong.of(
                    grain.followsCalendar()
                            ? buckets.dayStart(local.toLocalDate()
                                    .plusDays(buckets.startsAt().days()))
                            : buckets.start(
                                    local.atZone(buckets.zone()).toInstant().toEpochMilli()));
        } catch (DateTimeParseException notInThisFormat) {
            return OptionalLong.empty();
        }
    }

    /** The literal of the day, week or month that has a date. */
    String name(LocalDate date) {
        // A bucket of the first days of year 1 may start before it, and a late one's year may have five digits.
        return date.getYear() < 1 || date.getYear() > 9999 ? date.toString() : formatter.format(date);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof BucketFormat format && pattern.equals(format.pattern);
    }

    @Override
    public int hashCode() {
        return pattern.hashCode();
    }

    @Override
    public String toString() {
        return pattern;
    }
}
