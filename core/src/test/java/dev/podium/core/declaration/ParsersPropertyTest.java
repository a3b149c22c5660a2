package dev.podium.core.declaration;

import static java.util.Objects.requireNonNullElse;
import static org.assertj.core.api.Assertions.assertThat;

import dev.podium.core.Json;
import dev.podium.core.layout.CatalogEntry;
import dev.podium.core.window.BucketFormat;
import dev.podium.core.window.Buckets;
import dev.podium.core.window.Closing;
import dev.podium.core.window.Grain;
import dev.podium.core.window.PeriodNames;
import dev.podium.core.window.StartsAt;
import dev.podium.core.window.Window;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.ZoneId;
import java.time.zone.ZoneOffsetTransition;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

/** The parsers of declarations, on seeded input. {@code -Dpodium.tries=1000000} makes a longer run of it. */
class ParsersPropertyTest {
    private static final int TRIES = Integer.getInteger("podium.tries", 500);
    private static final List<String> ZONES =
            List.of("UTC", "America/New_York", "Australia/Lord_Howe", "America/Sao_Paulo", "Pacific/Apia");
    private static final List<String> PIECES = List.of(
            "a",
            "b",
            "at",
            "now",
            "NOW",
            " ",
            " + ",
            " - ",
            "-",
            "+",
            "*",
            "(",
            ")",
            ",",
            ":",
            ";",
            ".",
            "{",
            "}",
            "{a}",
            "\\",
            "0",
            "1",
            "28",
            "0.5",
            "999999999",
            "99999999999999999999",
            "s",
            "d",
            "w",
            "M",
            "coalesce(",
            "bt",
            "eq",
            "in",
            "notin",
            "gt",
            "2026-03-01",
            "+999999999-12-31",
            "T",
            "17:00",
            "Z",
            "TUESDAY",
            "é",
            "\u202e",
            "\n");

    /** Each part of a declaration that has a syntax of its own, with a good value. */
    private static final Map<String, String> GOOD = new TreeMap<>(Map.of(
            "AMOUNT", "(a + 1) * b - coalesce(c, 0.5)",
            "RANGES", "a:in:x,{b};at:bt:now-6d,now",
            "START", "TUESDAY 17:00",
            "FROM", "2026-03-01T17:00",
            "TO", "2026-06-01",
            "KEPT", "400d",
            "CLOSES", "1h",
            "FADES", "6h"));

    private static final String DECLARATION = """
            {"tables": [{"database": "d", "table": "t", "groups": [
              {"type": "SUM", "valueField": AMOUNT, "fields": [{"name": "at", "bucket": {"format": "yyyy-MM-dd"}}],
               "aggregations": {"topk": [{"topk": "a", "ranges": RANGES, "halfLife": FADES}],
                                "rollup": [{"rollup": "a", "retention": KEPT, "close": {"every": "month", "after": CLOSES}}]}},
              {"fields": [{"name": "at", "bucket": {"format": "YYYY-ww", "startsAt": START}}],
               "aggregations": {"topk": [{"topk": "b", "periods": {"retention": KEPT, "closeAfter": CLOSES}}]}},
              {"fields": [{"name": "at", "bucket": {"seasons": [{"name": "s", "from": FROM, "to": TO}]}}],
               "aggregations": {"topk": [{"topk": "c", "periods": {"retention": KEPT}}]}}]}]}
            """;

    private final Random random = new Random(1);

    @Test
    void aMistypedDeclarationIsRefusedWithAPlaceOrWorksWhole() {
        int accepted = 0;
        for (int i = 0; i < TRIES; i++) {
            String mistyped = pick(List.copyOf(GOOD.keySet()));
            String text = Pattern.compile(String.join("|", GOOD.keySet()))
                    .matcher(DECLARATION)
                    .replaceAll(part -> Matcher.quoteReplacement(Json.write(
                            part.group().equals(mistyped) ? mistype(GOOD.get(mistyped)) : GOOD.get(part.group()))));
            try {
                use(Declarations.parse("d.json", text));
                accepted++;
            } catch (DeclarationException refused) {
                assertThat(refused.errors())
                        .as(text)
                        .isNotEmpty()
                        .allMatch(error -> error.startsWith("d.json: tables[0]") && !error.contains("\n"));
            } catch (RuntimeException other) {
                throw new AssertionError(text, other);
            }
        }
        assertThat(accepted).isBetween(TRIES / 20, TRIES * 19 / 20);
    }

    private static void use(Declarations declarations) {
        long now = Instant.parse("2026-04-01T00:00:00Z").toEpochMilli();
        for (Aggregation aggregation : declarations.aggregations()) {
            CatalogEntry entry = CatalogEntry.of(declarations, aggregation, "run", "job", true, true, null);
            assertThat(CatalogEntry.parse(Json.write(entry))).isEqualTo(entry);
            assertThat(Meaning.upTo(now, Meaning.of(declarations, aggregation.id())))
                    .isNotEmpty();
            Window window = aggregation.window();
            if (window != null) {
                assertThat(window.spans(window.buckets().start(now))).allMatch(span -> span.enters() < span.leaves());
            }
            Closing closing = aggregation.closing();
            if (closing != null) {
                assertThat(closing.nextClose(now)).isGreaterThan(now);
            }
        }
    }

    private String mistype(String good) {
        StringBuilder text = new StringBuilder(good);
        for (int left = random.nextInt(1, 4); left > 0; left--) {
            int at = random.nextInt(text.length() + 1);
            text.replace(at, at + random.nextInt(4), random.nextInt(4) == 0 ? "" : pick(PIECES));
        }
        return text.toString();
    }

    @Test
    void anAmountIsReadAsItIsSpelled() {
        for (int i = 0; i < TRIES; i++) {
            Amount amount = new Amount.Operation(new Amount.Field("a", null), pick(List.of('+', '-', '*')), amount(2));

            assertThat(value(AmountParser.parse(amount.toString())))
                    .as(amount.toString())
                    .isEqualByComparingTo(value(amount));
        }
    }

    private Amount amount(int depth) {
        BigDecimal number = BigDecimal.valueOf(random.nextInt(-99, 99), random.nextInt(3));
        return switch (random.nextInt(depth == 0 ? 3 : 8)) {
            case 0 -> new Amount.Constant(number);
            case 1 -> new Amount.Field(pick(List.of("unit-price", "Price (USD)", "a.b", "x+y", "sum(amount)")), null);
            case 2 -> new Amount.Field("discount", number);
            default -> new Amount.Operation(amount(depth - 1), pick(List.of('+', '-', '*')), amount(depth - 1));
        };
    }

    private static BigDecimal value(Amount amount) {
        if (amount instanceof Amount.Operation operation) {
            BigDecimal left = value(operation.left());
            BigDecimal right = value(operation.right());
            return operation.operator() == '*'
                    ? left.multiply(right)
                    : left.add(operation.operator() == '+' ? right : right.negate());
        }
        return amount instanceof Amount.Field field
                ? requireNonNullElse(
                        field.fallback(), BigDecimal.valueOf(field.name().hashCode()))
                : ((Amount.Constant) amount).value();
    }

    @Test
    void periodsTileTimeAndEachNameLeadsBackToItsPeriod() {
        for (int i = 0; i < TRIES; i++) {
            BucketFormat format = BucketFormat.of(pick(List.of("yyyy-MM-dd", "YYYY-ww", "yyyy-MM")))
                    .orElseThrow();
            Grain grain = format.grain();
            ZoneId zone = ZoneId.of(pick(ZONES));
            Buckets buckets = new Buckets(
                    grain,
                    zone,
                    new StartsAt(
                            random.nextInt(grain == Grain.DAY ? 1 : grain == Grain.WEEK ? 7 : 28),
                            15 * random.nextInt(random.nextBoolean() ? 16 : 96)),
                    List.of());
            Instant some = Instant.ofEpochSecond(random.nextLong(1_200_000_000, 1_800_000_000));
            ZoneOffsetTransition change = zone.getRules().nextTransition(some);
            long time = (change == null ? some : change.getInstant()).toEpochMilli()
                    + random.nextLong(-90_000_000, 90_000_000);
            long start = buckets.start(time);
            long end = buckets.end(start);
            PeriodNames names = new PeriodNames(format, buckets);

            assertThat(time).as("%s", buckets).isBetween(start, end - 1);
            assertThat(List.of(buckets.start(start), buckets.start(end - 1), buckets.start(end)))
                    .as("%s at %d", buckets, time)
                    .containsExactly(start, start, end);
            assertThat(names.start(names.name(start)))
                    .as("%s at %d", buckets, time)
                    .isEqualTo(start);
        }
    }

    private <T> T pick(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}
