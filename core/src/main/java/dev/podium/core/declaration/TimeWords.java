package dev.podium.core.declaration;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.podium.core.window.Bound;
import dev.podium.core.window.BucketFormat;
import dev.podium.core.window.Buckets;
import dev.podium.core.window.Grain;
import dev.podium.core.window.Season;
import dev.podium.core.window.Span;
import dev.podium.core.window.StartsAt;
import dev.podium.core.window.Window;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Locale;
import java.util.stream.LongStream;

/** Says windows, periods and calendars in words. */
final class TimeWords {
    private static final DateTimeFormatter LOCAL = DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss", Locale.ROOT);
    private static final LocalDateTime EXAMPLE = LocalDateTime.of(2025, 6, 1, 12, 0);

    private TimeWords() {}

    static String season(Season season) {
        return season.name() + " from " + Instant.ofEpochMilli(season.from()) + " to "
                + Instant.ofEpochMilli(season.to());
    }

    static String period(Buckets buckets) {
        return buckets.hasSeasons() ? "season" : buckets.grain().word() + " (" + calendar(buckets) + ")";
    }

    /** The zone, and the start if that is unusual. */
    static String calendar(Buckets buckets) {
        return buckets.zone()
                + (buckets.startsAt().equals(StartsAt.USUAL)
                        ? ""
                        : ", from " + buckets.startsAt().format(buckets.grain()));
    }

    static String extent(Window window) {
        Buckets buckets = window.buckets();
        String conditions = window.conditions().stream()
                .map(condition -> condition.comparison().words() + " "
                        + condition.bounds().stream().map(Bound::toString).collect(joining(" or ")))
                .collect(joining(" and "));
        long size = window.size().orElse(0);
        String grain = buckets.grain().word();
        long example = buckets.start(EXAMPLE.atZone(buckets.zone()).toInstant().toEpochMilli());
        List<Span> spans = window.spans(example);
        boolean endsNow = spans.size() == 1 && spans.get(0).enters() == example;
        boolean wholeBuckets = endsNow
                && size > 0
                && !window.hasGaps()
                && buckets.start(spans.get(0).leaves()) == spans.get(0).leaves()
                && window.conditions().stream()
                        .flatMap(condition -> condition.bounds().stream())
                        .allMatch(bound -> bound instanceof Bound.Relative relative
                                && (relative.amount() == 0
                                        || relative.unit() == buckets.grain()
                                        || (relative.unit() != Grain.MONTH && buckets.grain() != Grain.MONTH)));
        String extent = !wholeBuckets
                ? "each " + grain + " that " + conditions
                : size == 1 ? "the current " + grain : "the last " + size + " " + grain + "s";
        return extent + " (" + calendar(buckets) + ")";
    }

    /** A time that passes the literal bounds on the bucket, where one is found near them. */
    private static long exampleTime(RankingDeclaration ranking, Buckets buckets) {
        BucketFormat format = requireNonNull(ranking.group().bucket()).format();
        List<Window.Condition> literals = ranking.ranges().filters().stream()
                .filter(Ranges.Predicate::onBucket)
                .map(filter -> new Window.Condition(
                        filter.comparison(),
                        filter.operands().stream()
                                .flatMapToLong(operand -> format.parse(operand.toString(), buckets).stream())
                                .<Bound>mapToObj(Bound.Fixed::new)
                                .toList()))
                .toList();
        LongStream near = literals.stream()
                .flatMap(condition -> condition.bounds().stream())
                .mapToLong(bound -> bound.at(0, buckets))
                .flatMap(bucket -> LongStream.of(bucket, buckets.end(bucket), buckets.start(bucket - 1)));
        long usual = EXAMPLE.atZone(buckets.zone()).toInstant().toEpochMilli();
        return LongStream.concat(LongStream.of(usual), near)
                .filter(time -> !new Window(buckets, literals)
                        .spans(buckets.start(time))
                        .isEmpty())
                .findFirst()
                .orElse(usual);
    }

    /** When an event enters and leaves. */
    static String example(RankingDeclaration ranking, Window window) {
        long time = exampleTime(ranking, window.buckets());
        Buckets buckets = window.buckets();
        long bucket = buckets.start(time);
        String spans = window.spans(bucket).stream()
                .map(span -> (span.enters() == Span.BEGINNING || (span.enters() >= bucket && span.enters() <= time)
                                ? "counts at once"
                                : "enters at " + local(span.enters(), buckets))
                        + (span.leaves() == Span.NEVER
                                ? " and never leaves"
                                : " and leaves at " + local(span.leaves(), buckets)))
                .collect(joining(", then "));
        return "An event of " + local(time, buckets) + " " + (spans.isEmpty() ? "never counts" : spans) + ".";
    }

    private static String local(long instant, Buckets buckets) {
        return LOCAL.format(Instant.ofEpochMilli(instant).atZone(buckets.zone()));
    }
}
