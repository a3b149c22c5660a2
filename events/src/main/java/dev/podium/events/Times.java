package dev.podium.events;

import static java.util.Objects.requireNonNullElse;

import dev.podium.core.Text;
import dev.podium.core.declaration.BucketField;
import dev.podium.core.declaration.Table;
import dev.podium.core.declaration.TimePattern;
import dev.podium.core.window.BucketFormat;
import dev.podium.core.window.Buckets;
import dev.podium.core.window.Grain;
import java.math.BigDecimal;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.temporal.ChronoField;
import java.time.temporal.ChronoUnit;
import java.time.temporal.Temporal;
import java.util.Arrays;
import java.util.OptionalLong;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads the times in one bucket field. It remembers the last one, so it is not thread-safe. */
public final class Times {
    static final long END_MILLIS = Instant.parse("2201-01-01T00:00:00Z").toEpochMilli();

    static final long FIRST_MILLIS = Instant.parse("1971-01-01T00:00:00Z").toEpochMilli();
    private static final BigDecimal EARLIEST = BigDecimal.valueOf(FIRST_MILLIS);
    private static final BigDecimal TOO_LATE = BigDecimal.valueOf(END_MILLIS);
    private static final long FIRST_DAY = LocalDate.of(0, 1, 1).toEpochDay();
    private static final long LAST_DAY = LocalDate.of(9999, 12, 31).toEpochDay();
    private static final Pattern YEAR_LAST = Pattern.compile("[0-9]{1,2}([-/.])[0-9]{1,2}\\1[0-9]{2,4}([ T,].*)?");

    /** A spreadsheet counts days from 1900, so its dates must not be said to fit the unit DAY. */
    private static final int SPREADSHEET_2000 = 36_526;

    private final BucketField bucket;

    /** The zone of a time that names none. */
    private final ZoneId written;

    /** Whether a number may be the time of either the bucket's zone or UTC. */
    private final boolean ambiguous;

    /** Whether a number is epoch milliseconds as it stands. */
    private final boolean plainMillis;

    private Object last = "";
    private long lastTime = Edge.NO_TIME;

    public Times(BucketField bucket) {
        this(bucket, false);
    }

    Times(BucketField bucket, boolean mayHoldLocalCounts) {
        this.bucket = bucket;
        this.written = requireNonNullElse(bucket.writtenIn(), bucket.zone());
        this.ambiguous = mayHoldLocalCounts && bucket.writtenIn() == null && bucket.isLocal();
        this.plainMillis = !ambiguous
                && bucket.writtenIn() == null
                && bucket.pattern() == null
                && bucket.unit() == BucketField.Unit.MILLISECOND;
    }

    /** Reads a field as a bucket of the table on it would, or else as text in UTC or as milliseconds. */
    public static Times of(Table table, String field) {
        return new Times(table.bucketOn(field)
                .orElse(new BucketField(
                        field,
                        field,
                        BucketFormat.of("yyyy-MM-dd").orElseThrow(),
                        new Buckets(Grain.DAY, ZoneOffset.UTC),
                        BucketField.Unit.MILLISECOND,
                        null,
                        null)));
    }

    /** The instant that a value names, in epoch milliseconds. No value is {@link Edge#NO_TIME}. */
    public long parse(@Nullable Object value) throws RejectedEvent {
        long count = value != null && plainMillis ? Numbers.digits(value) : -1;
        if (count >= FIRST_MILLIS && count < END_MILLIS) {
            return count;
        }
        if (value != null && !value.equals(last)) {
            lastTime =
                    value instanceof String text && text.isBlank() ? Edge.NO_TIME : Math.floorDiv(micros(value), 1000);
            last = value;
        }
        return value == null ? Edge.NO_TIME : lastTime;
    }

    /** Null if the value is neither a time nor a 64-bit integer. A number is a time only where {@code writtenIn} says how to read it. */
    public @Nullable Version version(Object value) throws RejectedEvent {
        long count = bucket.writtenIn() == null ? Numbers.digits(value) : -1;
        if (count >= 0) {
            return new Version(count, false);
        }
        if (value instanceof Temporal || value instanceof Values.CountedTime) {
            return new Version(micros(value), true);
        }
        String text = Values.text(value).strip();
        if (!Numbers.isOne(text)) {
            Temporal time = spelled(text);
            return time == null ? null : new Version(resolve(time), true);
        }
        try {
            return bucket.writtenIn() == null
                    ? new Version(Numbers.parse(bucket.field(), text, false).longValueExact(), false)
                    : new Version(micros(value), true);
        } catch (ArithmeticException notALong) {
            return null;
        }
    }

    /** The instant that a value names, in epoch microseconds. */
    public long micros(Object value) throws RejectedEvent {
        if (value instanceof Values.CountedTime count && count.time() instanceof LocalDateTime local) {
            checkUnambiguous(local);
        }
        if (!(value instanceof String)
                && (value instanceof Values.CountedTime counted ? counted.time() : value) instanceof Temporal time) {
            return typed(time);
        }
        String text = Values.text(value).strip();
        Temporal time = spelled(text);
        if (time != null) {
            return resolve(time);
        }
        BigDecimal number = Numbers.orNull(text);
        if (number == null) {
            throw notATime(text, hint(text));
        }
        return numeric(number, text);
    }

    private long typed(Temporal time) throws RejectedEvent {
        long days = time instanceof Instant instant
                ? instant.getEpochSecond() / 86_400
                : time.getLong(ChronoField.EPOCH_DAY);
        if (days < FIRST_DAY || days > LAST_DAY) {
            throw notATime(Values.text(time), "its year has more than four digits");
        }
        return resolve(time);
    }

    /** A date begins at midnight wherever the bucket is. */
    private long resolve(Temporal time) {
        Instant instant = time instanceof LocalDateTime local
                ? local.atZone(written).toInstant()
                : time instanceof LocalDate date
                        ? date.atStartOfDay(bucket.zone()).toInstant()
                        : (Instant) time;
        return instant.getEpochSecond() * 1_000_000 + instant.getNano() / 1000;
    }

    private @Nullable Temporal spelled(String text) throws RejectedEvent {
        TimePattern pattern = bucket.pattern();
        OptionalLong millis = pattern == null
                ? OptionalLong.empty()
                : pattern.parse(text, pattern.hasHour() ? written : bucket.zone());
        try {
            return millis.isPresent() ? Instant.ofEpochMilli(millis.getAsLong()) : TextTimes.parse(text, written);
        } catch (ZoneNames.Unclear unclear) {
            throw notATime(
                    text,
                    "its zone's name has no one meaning, so write an offset, or give the bucket the timezone that goes"
                            + " by that name");
        } catch (DateTimeException noSuchTime) {
            throw notATime(
                    text,
                    pattern == null && !MissingValueWords.isUsual(text) ? "there is no such date or time" : hint(text));
        }
    }

    private void checkUnambiguous(Object time) throws RejectedEvent {
        if (ambiguous) {
            throw new RejectedEvent(
                    bucket.field() + " has no zone (" + bucket.writtenInHint() + ")", Text.quoted(Values.text(time)));
        }
    }

    private RejectedEvent notATime(String text, String hint) {
        return new RejectedEvent(bucket.field() + " is not a time (" + hint + ")", Text.quoted(text));
    }

    private long numeric(BigDecimal number, String text) throws RejectedEvent {
        Numbers.checkDigits(bucket.field(), text, number);
        if (isPlausible(number, bucket.unit())) {
            long micros = bucket.unit().toMillis(number).scaleByPowerOfTen(3).longValue();
            boolean days = bucket.unit() == BucketField.Unit.DAY;
            if (!days) {
                checkUnambiguous(text);
            }
            if (!days && bucket.writtenIn() == null) {
                return micros;
            }
            LocalDateTime shown = LocalDate.EPOCH.atStartOfDay().plus(micros, ChronoUnit.MICROS);
            return resolve(shown.atZone(days ? bucket.zone() : written).toInstant());
        }
        String fits = Arrays.stream(BucketField.Unit.values())
                .filter(unit -> isPlausible(number, unit))
                .filter(unit -> unit != BucketField.Unit.DAY || number.intValue() < SPREADSHEET_2000)
                .findFirst()
                .map(unit -> "it fits the unit " + unit)
                .orElse("check the unit, or give the bucket a pattern");
        throw new RejectedEvent(
                bucket.field() + " is outside the years 1971 to 2200 in the bucket's unit " + bucket.unit() + " ("
                        + fits + ")",
                Text.quoted(text));
    }

    private static boolean isPlausible(BigDecimal number, BucketField.Unit unit) {
        BigDecimal millis = unit.toMillis(number);
        return millis.compareTo(EARLIEST) >= 0 && millis.compareTo(TOO_LATE) < 0;
    }

    private String hint(String text) {
        if (MissingValueWords.isUsual(text)) {
            return MissingValueWords.hint(text);
        }
        if (bucket.pattern() != null) {
            return "it is neither ISO nor in the bucket's pattern " + bucket.pattern();
        }
        return YEAR_LAST.matcher(text).matches()
                ? "day and month could be either way round, so give the bucket a pattern such as d/M/yyyy or M/d/yyyy"
                        + " H:mm"
                : "write it as 2026-01-31T14:32:00Z, or give the bucket a pattern";
    }
}
