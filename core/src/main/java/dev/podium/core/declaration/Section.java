package dev.podium.core.declaration;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import dev.podium.core.Text;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;

/**
 * One object of a declaration file, and its place in it. A value of the wrong kind is reported and then reads as
 * absent, so that checking goes on and finds every error.
 */
final class Section {
    /** These describe Actionbase's storage. */
    private static final Set<String> IGNORED =
            Set.of("storage", "mode", "comment", "indexes", "caches", "properties", "direction", "refreshQueue");

    private static final int DECIMAL_DIGITS = 15;

    private final JsonNode node;
    private final String place;
    private final Findings findings;

    Section(JsonNode node, String place, Findings findings, String... knownKeys) {
        this.node = node;
        this.place = place;
        this.findings = findings;
        List<String> known = List.of(knownKeys);
        node.fieldNames().forEachRemaining(key -> {
            if (!known.contains(key) && !IGNORED.contains(key)) {
                error("unknown key " + Text.quoted(key) + "; the nearest known key is "
                        + Text.quoted(Text.nearest(key, known).orElseThrow()));
            }
        });
    }

    void error(String message) {
        findings.error(place, message);
    }

    void note(String message) {
        findings.note(place, message);
    }

    /** Those of the whole file that have been read so far. */
    Map<AggregationId, RankingDeclaration> rankings() {
        return findings.rankings();
    }

    boolean has(String key) {
        return node.hasNonNull(key);
    }

    Optional<Section> section(String key, String... knownKeys) {
        return value(key, JsonNode::isObject, "an object")
                .map(value -> new Section(value, at(key), findings, knownKeys));
    }

    /** An object whose keys are the user's own. */
    Optional<Section> open(String key) {
        return section(
                key, node.path(key).propertyStream().map(Map.Entry::getKey).toArray(String[]::new));
    }

    List<String> keys() {
        return node.propertyStream().map(Map.Entry::getKey).toList();
    }

    /** One value, or a list of them, each as the text that an event would have. */
    List<String> values(String key) {
        Predicate<JsonNode> plain = value -> value.isTextual() || value.isIntegralNumber();
        return value(
                        key,
                        value -> plain.test(value)
                                || (value.isArray() && value.valueStream().allMatch(plain)),
                        "text or a list of texts, with quotes around those such as 'NULL' and '0.0'")
                .map(value -> value.isArray()
                        ? value.valueStream().map(JsonNode::asText).toList()
                        : List.of(value.asText()))
                .orElse(List.of());
    }

    List<Section> sections(String key, String... knownKeys) {
        List<Section> sections = new ArrayList<>();
        value(key, JsonNode::isArray, "a list").ifPresent(list -> {
            for (int i = 0; i < list.size(); i++) {
                String itemPlace = at(key) + "[" + i + "]";
                if (list.get(i).isObject()) {
                    sections.add(new Section(list.get(i), itemPlace, findings, knownKeys));
                } else {
                    findings.error(itemPlace, "must be an object with keys such as " + Text.quoted(knownKeys[0]));
                }
            }
        });
        return sections;
    }

    Optional<String> text(String key) {
        return value(key, Section::isName, "text that is not empty").map(JsonNode::asText);
    }

    /** A key's text before it has been checked; empty if there is none. */
    String peek(String key) {
        return node.path(key).asText();
    }

    /** The empty string stands in for a value that is missing. */
    String required(String key) {
        if (!has(key)) {
            error(Text.quoted(key) + " is missing");
        }
        return text(key).orElse("");
    }

    /** Text that may be empty. */
    String textOrEmpty(String key) {
        return value(key, JsonNode::isTextual, "text").map(JsonNode::asText).orElse("");
    }

    /** One name, or a list of them. */
    List<String> names(String key) {
        return texts(key, "a field name or a list of them");
    }

    boolean flag(String key) {
        return value(key, value -> value.asText().matches("true|false"), "true or false")
                .map(JsonNode::asBoolean)
                .orElse(false);
    }

    /** One text, or a list of them. */
    List<String> texts(String key, String expected) {
        return value(
                        key,
                        value -> isName(value)
                                || (value.isArray() && value.valueStream().allMatch(Section::isName)),
                        expected)
                .map(value -> value.isArray()
                        ? value.valueStream().map(JsonNode::asText).toList()
                        : List.of(value.asText()))
                .orElse(List.of());
    }

    /** A whole number. One past the range of a long reads as that range's end. */
    Optional<Long> integer(String key, long least, long most) {
        String range = most == Long.MAX_VALUE ? "of at least " + least : "from " + least + " to " + most;
        return value(
                        key,
                        value -> value.canConvertToExactIntegral() && clamped(value) >= least && clamped(value) <= most,
                        "a whole number " + range)
                .map(Section::clamped);
    }

    /** A number, or numeric text, that is short enough to have passed through a double unchanged. */
    Optional<BigDecimal> decimal(String key) {
        return value(
                        key,
                        value -> shortDecimal(value).isPresent(),
                        "a number of up to " + DECIMAL_DIGITS + " digits, such as 2.5")
                .flatMap(Section::shortDecimal);
    }

    Optional<Duration> length(String key) {
        return value(
                        key,
                        value -> Lengths.parse(value.asText()).isPresent(),
                        "a length of time such as \"400d\", in s, m, h, d or w")
                .flatMap(value -> Lengths.parse(value.asText()));
    }

    /** A length of time that may be 0. */
    Optional<Duration> delay(String key) {
        return node.path(key).asText().matches("0[smhdw]?") ? Optional.of(Duration.ZERO) : length(key);
    }

    boolean isObject(String key) {
        return node.path(key).isObject();
    }

    /** A constant of the fallback's enum, in either case. */
    <E extends Enum<E>> E choice(String key, E fallback) {
        List<E> choices = List.of(fallback.getDeclaringClass().getEnumConstants());
        Function<JsonNode, Optional<E>> named = value -> choices.stream()
                .filter(choice -> choice.name().equalsIgnoreCase(value.asText()))
                .findFirst();
        return value(
                        key,
                        value -> named.apply(value).isPresent(),
                        "one of " + choices.stream().map(E::name).collect(joining(", ")))
                .flatMap(named)
                .orElse(fallback);
    }

    private Optional<JsonNode> value(String key, Predicate<JsonNode> fits, String expected) {
        if (!has(key)) {
            return Optional.empty();
        }
        JsonNode value = node.get(key);
        if (!fits.test(value)) {
            String found = value.isArray()
                    ? "a list"
                    : value.isObject() ? "an object" : value.isTextual() ? Text.quoted(value.asText()) : value.asText();
            findings.error(at(key), "must be " + expected + ", but is " + found);
            return Optional.empty();
        }
        return Optional.of(value);
    }

    private String at(String key) {
        return place.isEmpty() ? key : place + "." + key;
    }

    private static boolean isName(JsonNode value) {
        return value.isTextual() && !value.asText().isBlank();
    }

    private static Optional<BigDecimal> shortDecimal(JsonNode value) {
        return Optional.of(value.asText())
                .filter(text -> text.matches("[+-]?[0-9]{0,20}\\.?[0-9]{1,20}([eE][+-]?[0-9]{1,2})?"))
                .map(text -> new BigDecimal(text).stripTrailingZeros())
                .map(number -> number.setScale(Math.max(0, number.scale())))
                .filter(number -> Math.max(number.precision(), number.scale()) <= DECIMAL_DIGITS);
    }

    private static long clamped(JsonNode number) {
        return number.canConvertToLong()
                ? number.longValue()
                : number.doubleValue() > 0 ? Long.MAX_VALUE : Long.MIN_VALUE;
    }
}
