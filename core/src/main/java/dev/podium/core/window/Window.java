package dev.podium.core.window;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.OptionalLong;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The buckets that count at an instant, as conditions that compare a bucket with {@code now}.
 *
 * <p>Every bound only moves forward as {@code now} does. So each condition holds for a bucket over spans of time that
 * are known in advance, and nothing needs to be evaluated again when the clock moves.
 */
public record Window(Buckets buckets, List<Condition> conditions) {

    /** Holds if the comparison does for any of the bounds. Only {@code IN} has several. */
    public record Condition(Operator comparison, List<Bound> bounds) {}

    /** The window that keeps a bucket until a fixed time after its end. */
    public static Window retaining(Buckets buckets, Duration retention) {
        Bound oldest = new Bound.Relative(-retention.toSeconds(), Grain.SECOND);
        return new Window(buckets, List.of(new Condition(Operator.GTE, List.of(oldest))));
    }

    /** When a bucket is in the window: disjoint spans, earliest first. */
    public List<Span> spans(long bucket) {
        long next = buckets.end(bucket);
        List<Span> spans = List.of(Span.ALWAYS);
        for (Condition condition : conditions) {
            List<Span> narrowed = new ArrayList<>();
            for (Bound bound : condition.bounds) {
                for (Span allowed :
                        spans(condition.comparison, bound.reaches(bucket, buckets), bound.reaches(next, buckets))) {
                    spans.forEach(span -> narrowed.add(span.overlap(allowed)));
                }
            }
            spans = merged(narrowed);
        }
        return spans;
    }

    /** When a bucket next enters or leaves after an instant; null if it never does. */
    public @Nullable Long changesAfter(long bucket, long now) {
        return spans(bucket).stream()
                .flatMap(span -> Stream.of(span.enters(), span.leaves()))
                .filter(instant -> instant > now && instant != Span.NEVER)
                .findFirst()
                .orElse(null);
    }

    /** The instant from which neither a bucket nor any before it is in the window; {@link Span#NEVER} if none comes. */
    public long passes(long bucket) {
        long next = buckets.end(bucket);
        return conditions.stream()
                .mapToLong(condition -> condition.bounds.stream()
                        .mapToLong(bound -> switch (condition.comparison) {
                            case IN, GTE -> bound.reaches(next, buckets);
                            case GT -> bound.reaches(bucket, buckets);
                            case NE, LT, LTE -> Span.NEVER;
                        })
                        .max()
                        .orElse(Span.NEVER))
                .min()
                .orElse(Span.NEVER);
    }

    /** Whether a bucket can leave, or stay out, while an older one is in. */
    public boolean hasGaps() {
        return conditions.stream()
                .anyMatch(condition -> condition.bounds.size() > 1 || condition.comparison == Operator.NE);
    }

    /** From the start of the first bucket to the end of now's, at most. Empty if buckets never leave. */
    public OptionalLong reachMillis() {
        OptionalLong first = first();
        return first.isEmpty()
                ? first
                : OptionalLong.of((1 - first.getAsLong()) * buckets.grain().millis());
    }

    /** How many buckets the window spans at most, up to now's if it has no upper bound. Empty if buckets never leave. */
    public OptionalLong size() {
        OptionalLong first = first();
        if (first.isEmpty()) {
            return first;
        }
        return OptionalLong.of(last().orElse(Math.max(0, first.getAsLong())) - first.getAsLong() + 1);
    }

    /** From the start of its first bucket to the end of its last, at most. Empty if it lacks either end. */
    public OptionalLong spanMillis() {
        OptionalLong size = size();
        return size.isEmpty() || last().isEmpty()
                ? OptionalLong.empty()
                : OptionalLong.of(size.getAsLong() * buckets.grain().millis());
    }

    /** The first bucket, counted from now's. */
    private OptionalLong first() {
        return conditions.stream()
                .flatMapToLong(condition -> switch (condition.comparison) {
                    case IN, GTE -> offsets(condition).min().stream();
                    case GT -> offsets(condition).map(offset -> offset + 1);
                    case NE, LT, LTE -> LongStream.empty();
                })
                .max();
    }

    private OptionalLong last() {
        return conditions.stream()
                .flatMapToLong(condition -> switch (condition.comparison) {
                    case IN, LTE -> offsets(condition).max().stream();
                    case LT -> offsets(condition).map(offset -> offset - 1);
                    case NE, GT, GTE -> LongStream.empty();
                })
                .min();
    }

    private LongStream offsets(Condition condition) {
        return condition.bounds.stream()
                .flatMapToLong(bound -> bound instanceof Bound.Relative relative
                        ? LongStream.of(
                                Math.floorDiv(relative.millis(), buckets.grain().millis()))
                        : LongStream.empty());
    }

    private static List<Span> spans(Operator comparison, long reached, long passed) {
        return switch (comparison) {
            case IN -> List.of(new Span(reached, passed));
            case NE -> List.of(new Span(Span.BEGINNING, reached), new Span(passed, Span.NEVER));
            case GT -> List.of(new Span(Span.BEGINNING, reached));
            case GTE -> List.of(new Span(Span.BEGINNING, passed));
            case LT -> List.of(new Span(passed, Span.NEVER));
            case LTE -> List.of(new Span(reached, Span.NEVER));
        };
    }

    private static List<Span> merged(List<Span> spans) {
        spans.removeIf(Span::isEmpty);
        spans.sort(Comparator.comparingLong(Span::enters));
        List<Span> merged = new ArrayList<>(spans.size());
        for (Span span : spans) {
            int last = merged.size() - 1;
            if (last >= 0 && span.enters() <= merged.get(last).leaves()) {
                Span before = merged.get(last);
                merged.set(last, new Span(before.enters(), Math.max(before.leaves(), span.leaves())));
            } else {
                merged.add(span);
            }
        }
        return merged;
    }
}
