package dev.podium.cli.demo;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.summingLong;
import static org.assertj.core.api.Assertions.assertThat;

import dev.podium.cli.demo.ShopTraffic.Purchase;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ShopTrafficTest {
    private static final Instant NOW = Instant.parse("2026-03-04T08:00:00Z");
    private static final int RATE = 40;

    @Test
    void theLiveTrafficIsNoSpikeBesideAnyRecentHourOrDay() {
        ShopTraffic traffic = new ShopTraffic(1);
        List<Purchase> history = traffic.history(NOW, 20_000, RATE).toList();
        long liveMinute = Stream.generate(() -> traffic.next(NOW))
                .limit(60 * RATE)
                .mapToLong(Purchase::quantity)
                .sum();

        Map.of(Duration.ofHours(1), 48L, Duration.ofDays(1), 30L).forEach((interval, count) -> {
            Map<Long, Long> units = history.stream()
                    .collect(groupingBy(
                            purchase -> Duration.between(Instant.parse(purchase.at()), NOW)
                                    .dividedBy(interval),
                            summingLong(Purchase::quantity)));
            long live = liveMinute * interval.toMinutes();
            for (long ago = 0; ago < count; ago++) {
                assertThat(units.get(ago)).isBetween(live / 5, live * 3 / 2);
            }
        });
    }

    @Test
    void everyPurchaseHasAProductToLookUp() {
        ShopTraffic traffic = new ShopTraffic(1);

        assertThat(traffic.history(NOW, 2000, RATE).map(Purchase::item))
                .isSubsetOf(traffic.products().map(ShopTraffic.Product::sku).toList());
    }

    @Test
    void aFewRefundsComeAfterTheirMinuteHasClosed() {
        ShopTraffic traffic = new ShopTraffic(1);

        assertThat(Stream.generate(() -> traffic.nextRefund(NOW)).limit(1000))
                .filteredOn(refund -> Instant.parse(refund.at()).isBefore(NOW.minusSeconds(65)))
                .hasSizeBetween(20, 100);
    }
}
