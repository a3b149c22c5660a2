package dev.podium.core.declaration;

import dev.podium.core.Limits;
import dev.podium.core.Text;
import dev.podium.core.declaration.Ranges.Operand;
import dev.podium.core.declaration.Ranges.Predicate;
import dev.podium.core.window.Bound;
import dev.podium.core.window.Grain;
import dev.podium.core.window.Operator;
import dev.podium.core.window.Window;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads {@code field:op:value} predicates joined by semicolons. */
final class RangesParser {
    private static final Pattern PLACEHOLDER = Pattern.compile("\\{([^{}]+)}");
    private static final Pattern RELATIVE = Pattern.compile("now(?:([+-][0-9]{1,9})([smhdwM]))?");
    private static final Pattern MEANT_AS_RELATIVE = Pattern.compile("now(\\s*[+-]\\s*[0-9].*)?");

    private final @Nullable BucketField bucket;
    private final Consumer<String> errors;
    private final Consumer<String> notes;
    private final List<Predicate> filters = new ArrayList<>();
    private final List<Window.Condition> conditions = new ArrayList<>();

    private RangesParser(@Nullable BucketField bucket, Consumer<String> errors, Consumer<String> notes) {
        this.bucket = bucket;
        this.notes = notes;
        this.errors = errors;
    }

    /** Reports every error, and returns what was well formed. */
    static Ranges parse(String text, @Nullable BucketField bucket, Consumer<String> errors, Consumer<String> notes) {
        RangesParser parser = new RangesParser(bucket, errors, notes);
        Arrays.stream(text.split(";", -1))
                .filter(predicate -> !predicate.isBlank())
                .forEach(parser::predicate);
        return new Ranges(List.copyOf(parser.filters), parser.window());
    }

    private void predicate(String text) {
        String[] parts = text.split(":", 3);
        if (parts.length < 3 || parts[0].isBlank()) {
            errors.accept("ranges has " + Text.quoted(text) + ", which is not field:op:value");
            return;
        }
        String field = Fields.plain(parts[0].strip());
        List<String> whole = List.of(parts[2]);
        List<String> listed = List.of(parts[2].split(",", -1));
        switch (parts[1].strip()) {
            case "eq" -> add(field, Operator.IN, whole);
            case "in" -> add(field, Operator.IN, listed);
            case "ne" -> add(field, Operator.NE, whole);
            case "notin" -> listed.forEach(value -> add(field, Operator.NE, List.of(value)));
            case "gt" -> add(field, Operator.GT, whole);
            case "gte" -> add(field, Operator.GTE, whole);
            case "lt" -> add(field, Operator.LT, whole);
            case "lte" -> add(field, Operator.LTE, whole);
            case "bt" -> {
                if (listed.size() == 2) {
                    add(field, Operator.GTE, listed.subList(0, 1));
                    add(field, Operator.LTE, listed.subList(1, 2));
                } else {
                    errors.accept("ranges has " + Text.quoted(text) + ", but bt takes two values: low,high");
                }
            }
            default ->
                errors.accept("ranges has the operator " + Text.quoted(parts[1])
                        + "; the operators are eq, ne, in, notin, gt, gte, lt, lte and bt");
        }
    }

    private void add(String field, Operator comparison, List<String> values) {
        long relative = values.stream()
                .filter(value -> MEANT_AS_RELATIVE.matcher(value.strip()).matches())
                .count();
        if (bucket != null && (field.equals(bucket.name()) || field.equals(bucket.field()))) {
            addOnBucket(bucket, comparison, values.stream().map(String::strip).toList(), relative > 0);
        } else if (relative == values.size()) {
            errors.accept("ranges names " + Text.quoted(field)
                    + (bucket == null
                            ? " with a bound on now, but the group has no field with a bucket"
                            : ", but the bucket is called " + Text.quoted(bucket.name())));
        } else {
            values.stream()
                    .filter(value -> !value.equals(value.strip()))
                    .forEach(value -> notes.accept("ranges compares with " + Text.quoted(value) + ", spaces included"));
            addFilter(new Predicate(
                    field, false, comparison, values.stream().map(this::operand).toList()));
        }
    }

    private void addOnBucket(BucketField on, Operator comparison, List<String> values, boolean slides) {
        if (on.buckets().hasSeasons()) {
            errors.accept(
                    "ranges cannot bound a bucket with seasons; give the ranking periods, and read a season by its name or as now");
            return;
        }
        if (slides) {
            List<Bound> bounds =
                    values.stream().flatMap(value -> bound(on, value).stream()).toList();
            conditions.add(new Window.Condition(comparison, bounds));
            return;
        }
        List<Operand> operands = values.stream().map(this::operand).toList();
        operands.stream()
                .filter(operand -> operand.fields().isEmpty())
                .forEach(literal -> bound(on, literal.toString()));
        addFilter(new Predicate(on.field(), true, comparison, operands));
    }

    private Optional<Bound> bound(BucketField on, String text) {
        Matcher relative = RELATIVE.matcher(text);
        if (!relative.matches()) {
            OptionalLong literal = on.format().parse(text, on.buckets());
            if (literal.isEmpty()) {
                errors.accept("ranges has the bound " + Text.quoted(text)
                        + "; a bound on the bucket is a literal in its format " + on.format()
                        + ", now, or now with an offset in s, m, h, d, w or M, such as now-7d");
                return Optional.empty();
            }
            return Optional.of(new Bound.Fixed(literal.getAsLong()));
        }
        if (relative.group(1) == null) {
            return Optional.of(new Bound.Relative(0, Grain.SECOND));
        }
        Grain unit = Grain.of(relative.group(2).charAt(0));
        if (unit == Grain.MONTH && !on.format().grain().followsCalendar()) {
            errors.accept("ranges has the bound " + Text.quoted(text)
                    + ", but months need day, week or month buckets; use d");
            return Optional.empty();
        }
        return Optional.of(new Bound.Relative(Long.parseLong(relative.group(1)), unit));
    }

    private Operand operand(String text) {
        List<String> fields = PLACEHOLDER
                .matcher(text)
                .results()
                .map(placeholder -> Fields.plain(placeholder.group(1)))
                .map(name -> bucket != null && name.equals(bucket.name()) ? bucket.field() : name)
                .toList();
        return new Operand(List.of(PLACEHOLDER.split(text, -1)), fields);
    }

    /** {@code category:eq:{category}} holds for every event, so it needs no place among the filters. */
    private void addFilter(Predicate filter) {
        Operand itself = new Operand(List.of("", ""), List.of(filter.field()));
        if (filter.comparison() != Operator.IN || !filter.operands().contains(itself)) {
            filters.add(filter);
        }
    }

    private @Nullable Window window() {
        if (bucket == null || conditions.isEmpty()) {
            return null;
        }
        Window window = new Window(bucket.buckets(), List.copyOf(conditions));
        long size = window.size().orElse(1);
        if (size < 1) {
            errors.accept("ranges leaves no bucket in the window: its lower bound is after its upper bound");
        } else if (size > Limits.WINDOW_BUCKETS) {
            errors.accept(String.format(
                    Locale.ROOT,
                    "ranges spans %,d buckets, and the limit is %,d; use a coarser format",
                    size,
                    Limits.WINDOW_BUCKETS));
        }
        return window;
    }
}
