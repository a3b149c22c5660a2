package dev.podium.cli.init;

import dev.podium.core.declaration.BucketField;
import dev.podium.core.declaration.BucketField.Unit;
import dev.podium.core.declaration.TimePattern;
import dev.podium.core.window.BucketFormat;
import dev.podium.core.window.Buckets;
import dev.podium.core.window.Grain;
import dev.podium.events.RejectedEvent;
import dev.podium.events.Times;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A field that holds times, and how to read them.
 *
 * @param rival a pattern with day and month the other way round, if that reads as many of them
 */
record TimeField(
        SampledField field,
        Unit unit,
        @Nullable String pattern,
        @Nullable String rival) {
    static final String FORMAT = "yyyy-MM-dd";

    private static final String NAMES = "(time|timestamp|date|datetime|epoch|ts|at)( .*)?|t|created|updated|when";
    private static final String IDS = "\\w*id|no|number|code|phone";

    /** A number under a name that says nothing of time must lie between these to be taken for one. */
    private static final long EARLIEST = Instant.parse("2010-01-01T00:00:00Z").toEpochMilli();

    private static final long LATEST = Instant.parse("2040-01-01T00:00:00Z").toEpochMilli();

    private static final int EPOCH_DIGITS = 10;

    /** Almost any small number could be a count of days, so that unit is never guessed. */
    private static final List<Unit> UNITS = List.of(Unit.SECOND, Unit.MILLISECOND, Unit.MICROSECOND, Unit.NANOSECOND);

    /** Of the spellings that read the most values, the one that puts them closest together. */
    static Optional<TimeField> in(SampledField field) {
        boolean numeric = field.isNumber();
        List<Reading> readings = spellings(field, numeric)
                .filter(time -> {
                    Times times = time.reader();
                    return field.mostly(value -> read(times, value).isPresent());
                })
                .map(time -> new Reading(time, time.instants()))
                .filter(reading -> !numeric || reading.isLikely())
                .toList();
        long most = readings.stream().mapToLong(Reading::count).max().orElse(0);
        List<Reading> best =
                readings.stream().filter(reading -> reading.count() == most).toList();
        if (best.isEmpty() || numeric || best.get(0).time.pattern == null) {
            return best.stream().findFirst().map(Reading::time);
        }
        List<TimeField> closest = best.stream()
                .sorted(Comparator.comparingLong(Reading::span))
                .map(Reading::time)
                .toList();
        return Optional.of(new TimeField(
                field, Unit.MILLISECOND, closest.get(0).pattern, closest.size() > 1 ? closest.get(1).pattern : null));
    }

    private record Reading(TimeField time, LongSummaryStatistics instants) {
        long count() {
            return instants.getCount();
        }

        long span() {
            return instants.getMax() - instants.getMin();
        }

        boolean isLikely() {
            return time.field.isCalled(NAMES)
                    || (!time.field.isCalled(IDS)
                            && time.field.mostly(value -> value.length() >= EPOCH_DIGITS)
                            && instants.getMin() > EARLIEST
                            && instants.getMax() < LATEST);
        }
    }

    private static Stream<TimeField> spellings(SampledField field, boolean numeric) {
        List<String> patterns = new ArrayList<>();
        if (numeric) {
            patterns.addAll(List.of("yyyyMMddHHmmss", "yyyyMMddHHmm", "yyyyMMdd"));
            patterns.removeIf(pattern ->
                    !field.mostly(value -> value.matches("(19|20)\\d+") && value.length() == pattern.length()));
        } else if (field.mostly(value -> value.matches("\\d\\d?[-/.]\\d\\d?[-/.]\\d\\d.*"))) {
            for (String date : List.of("d/M/", "M/d/", "d-M-", "M-d-", "d.M.")) {
                for (String year : List.of("yyyy", "yy")) {
                    patterns.add(date + year + "[[,] H:mm[:ss]]");
                    patterns.add(date + year + "[,] h:mm[:ss] a");
                }
            }
        }
        Stream<TimeField> patterned =
                patterns.stream().map(pattern -> new TimeField(field, Unit.MILLISECOND, pattern, null));
        return numeric
                ? Stream.concat(patterned, UNITS.stream().map(unit -> new TimeField(field, unit, null, null)))
                : Stream.concat(Stream.of(new TimeField(field, Unit.MILLISECOND, null, null)), patterned);
    }

    private LongSummaryStatistics instants() {
        Times times = reader();
        return field.counts().keySet().stream()
                .flatMapToLong(value -> read(times, value).stream())
                .summaryStatistics();
    }

    private Times reader() {
        return new Times(new BucketField(
                field.name(),
                field.name(),
                BucketFormat.of(FORMAT).orElseThrow(),
                new Buckets(Grain.DAY, ZoneOffset.UTC),
                unit,
                pattern == null ? null : new TimePattern(pattern),
                null));
    }

    private static OptionalLong read(Times times, String value) {
        try {
            return value.isBlank() ? OptionalLong.empty() : OptionalLong.of(times.parse(value));
        } catch (RejectedEvent noTime) {
            return OptionalLong.empty();
        }
    }
}
