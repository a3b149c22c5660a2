package dev.podium.core.window;

import java.time.LocalDateTime;
import java.time.ZoneId;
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
    public OptionalLong parse(String literal, ZoneId zone) {
        try {
            long instant = LocalDateTime.parse(literal, formatter)
                    .atZone(zone)
                    .toInstant()
                    .toEpochMilli();
            return OptionalLong.of(new Buckets(grain, zone).start(instant));
        } catch (DateTimeParseException notInThisFormat) {
            return OptionalLong.empty();
        }
    }

    @Override
    public String toString() {
        return pattern;
    }
}
