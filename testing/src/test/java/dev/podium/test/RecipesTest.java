package dev.podium.test;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.podium.reader.Page;
import dev.podium.reader.Podium;
import dev.podium.reader.Ranking;
import dev.podium.reader.ReadResult;
import dev.podium.reader.RollupResult;
import dev.podium.reader.Row;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** The Java of the manual's recipes, on the examples' declarations. */
class RecipesTest {
    private static PodiumExtension example(String name) {
        return PodiumExtension.declaredIn(Path.of(System.getProperty("podium.home"), "examples", name, "podium.yaml"));
    }

    @Nested
    class AWeeklyPrize {
        @RegisterExtension
        final PodiumExtension game = example("game");

        @Test
        void goesToWhoeverLedWhenTheWeekClosed() {
            game.setTime(Instant.parse("2026-03-09T06:59:59Z"));
            race(1, "ann", 700);
            race(2, "bo", 820);
            assertThat(winner(game.reader())).isEmpty();

            game.setTime(Instant.parse("2026-03-09T07:00:00Z"));
            race(3, "cy", 900);
            game.send("game.races", Map.of("race", 2, "voided", true));
            assertThat(winner(game.reader())).contains("bo");
        }

        private Optional<String> winner(Podium podium) {
            Page week =
                    podium.ranking("game", "races", "weekly").period("now-1").top(1);
            return week.period().isFinal()
                    ? week.rows().stream().map(Row::value).findFirst()
                    : Optional.empty();
        }

        private void race(int race, String player, int score) {
            game.send(
                    "game.races", Map.of("race", race, "player", player, "score", score, "at", "2026-03-09T05:59:59Z"));
        }
    }

    @Nested
    class AMonthlyInvoice {
        private static final Instant FROM = Instant.parse("2026-01-01T00:00:00Z");
        private static final Instant TO = Instant.parse("2026-02-01T00:00:00Z");

        @RegisterExtension
        final PodiumExtension billing = example("usage");

        @Test
        void staysAsItWasSentAndLaterCorrectionsAreBilledOnce() {
            billing.setTime(TO);
            use("e1", 40);
            use("e2", 20);
            assertThat(due(billing.reader(), BigDecimal.ZERO)).isZero();

            billing.setTime(TO.plus(Duration.ofDays(3)));
            assertThat(due(billing.reader(), BigDecimal.ZERO)).isEqualByComparingTo("60");

            use("e2", 1010);
            assertThat(due(billing.reader(), new BigDecimal(60))).isEqualByComparingTo("990");
            assertThat(due(billing.reader(), new BigDecimal(1050))).isZero();
            assertThat(billing.reader()
                            .rollup("billing", "usage", "usage")
                            .of("acme")
                            .between(FROM, TO)
                            .total()
                            .sum())
                    .isEqualByComparingTo("60");
        }

        private BigDecimal due(Podium podium, BigDecimal billed) {
            RollupResult month = podium.rollup("billing", "usage", "usage")
                    .of("acme")
                    .where("meter", "tokens")
                    .between(FROM, TO);
            return month.isFinal()
                    ? month.total().sum().add(month.adjustments().sum()).subtract(billed)
                    : BigDecimal.ZERO;
        }

        private void use(String id, int quantity) {
            billing.send(
                    "billing.usage",
                    Map.of(
                            "event_id",
                            id,
                            "account",
                            "acme",
                            "meter",
                            "tokens",
                            "quantity",
                            quantity,
                            "at",
                            "2026-01-20"));
        }
    }

    @Nested
    class TheTopThreeOfFiftyCategories {
        @RegisterExtension
        final PodiumExtension market = example("market");

        @Test
        void leaveOutAnOrderWithTooManyProductsToPair() {
            market.send("market.orders", order(200));

            assertThatThrownBy(() -> market.send("market.orders", order(201)))
                    .hasMessageContaining("lines.sku has too many different values to pair: the limit is 200");
            assertThat(market.reader()
                            .ranking("market", "orders", "together")
                            .of("s0")
                            .size())
                    .isEqualTo(199);
        }

        private Map<String, Object> order(int products) {
            return Map.of(
                    "lines",
                    IntStream.range(0, products)
                            .mapToObj(i -> Map.of("sku", "s" + i, "quantity", 1))
                            .toList());
        }

        @Test
        void areReadInOneBatch() {
            market.send(
                    "market.orders",
                    IntStream.range(0, 250)
                            .mapToObj(i -> Map.of("lines", Map.of("sku", "s" + i, "quantity", 1 + i)))
                            .toArray());
            market.send(
                    "market.products",
                    IntStream.range(0, 250)
                            .mapToObj(i -> Map.of("sku", "s" + i, "category", "c" + i % 50))
                            .toArray());
            List<String> categories =
                    IntStream.range(0, 50).mapToObj(i -> "c" + i).toList();
            Podium podium = market.reader();

            Ranking best = podium.ranking("market", "orders", "best");
            List<ReadResult<Page>> tops = podium.batch(categories.stream()
                    .map(name -> best.where("product.category", name).topAsync(3))
                    .toList());

            assertThat(tops)
                    .map(top -> top.answer().rows().stream().map(Row::value).toList())
                    .isEqualTo(IntStream.range(0, 50)
                            .mapToObj(i -> List.of("s" + (200 + i), "s" + (150 + i), "s" + (100 + i)))
                            .toList());
        }
    }
}
