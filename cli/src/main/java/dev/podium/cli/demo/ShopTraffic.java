package dev.podium.cli.demo;

import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Purchases in the example shop, the same for the same seed. Each user has favourites of their own, and the whole shop
 * has a craze that moves on to other items, so that every ranking keeps changing.
 */
final class ShopTraffic {
    private static final int USERS = 40;
    private static final Duration HISTORY = Duration.ofDays(365);
    private static final int PURCHASES_A_CRAZE = 600;
    private static final double SHARE_OF_CRAZE = 0.35;
    private static final List<Item> ITEMS = Stream.of(
                    shelf("fruit", "Hillside", 45, "apple", "pear", "plum", "cherries", "apricot"),
                    shelf("fruit", "Sunbelt", 25, "banana", "orange", "mango", "kiwi", "lemon"),
                    shelf("drinks", "Early Bird", 390, "coffee", "tea", "cocoa"),
                    shelf("drinks", "Clearwater", 95, "water", "lemonade", "cider", "ginger beer"),
                    shelf("bakery", "Millstone", 120, "bread", "bagel", "croissant", "pretzel", "muffin", "scone"),
                    shelf("dairy", "Meadow", 110, "milk", "yoghurt", "butter", "cheddar", "cream", "feta"))
            .flatMap(shelf -> shelf)
            .toList();

    private final Random random;
    private long made;
    private int craze;

    /** An event, as {@code examples/shop/podium.yaml} declares it. */
    record Purchase(
            String user, String item, String category, String brand, int quantity, BigDecimal price, String at) {}

    private record Item(String name, String category, String brand, BigDecimal price) {}

    ShopTraffic(long seed) {
        this.random = new Random(seed);
    }

    /** Purchases spread over the year before {@code now}, oldest first. */
    Stream<Purchase> history(Instant now, int count) {
        Duration step = HISTORY.dividedBy(count);
        return IntStream.range(0, count).mapToObj(i -> next(now.minus(step.multipliedBy(count - (long) i))));
    }

    Purchase next(Instant at) {
        if (made++ % PURCHASES_A_CRAZE == 0) {
            craze = random.nextInt(ITEMS.size());
        }
        boolean follows = random.nextDouble() < SHARE_OF_CRAZE;
        int user = follows ? (craze + skewed(USERS)) % USERS : skewed(USERS);
        int favourite = follows ? craze + 7 * skewed(3) : 11 * user + 3 * skewed(ITEMS.size());
        Item item = ITEMS.get(favourite % ITEMS.size());
        return new Purchase(
                "u" + (user + 1), item.name, item.category, item.brand, 1 + skewed(6), item.price, at.toString());
    }

    /** Below {@code bound}, and more often small than large. */
    private int skewed(int bound) {
        double uniform = random.nextDouble();
        return (int) (uniform * uniform * bound);
    }

    private static Stream<Item> shelf(String category, String brand, int lowestCents, String... names) {
        return IntStream.range(0, names.length)
                .mapToObj(i -> new Item(names[i], category, brand, BigDecimal.valueOf(lowestCents + 35L * i, 2)));
    }
}
