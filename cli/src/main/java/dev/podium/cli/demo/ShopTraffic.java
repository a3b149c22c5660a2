package dev.podium.cli.demo;

import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Random;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Purchases in the example shop, the same for the same seed. Each user has favourites of their own, and the whole shop
 * has a craze that moves on to other items, so that every ranking keeps changing.
 */
final class ShopTraffic {
    private static final int USERS = 40;
    private static final int DAYS = 365;
    private static final long DAY_SECONDS = Duration.ofDays(1).toSeconds();
    private static final int PURCHASES_A_CRAZE = 600;
    private static final double SHARE_OF_CRAZE = 0.35;
    private static final double SHARE_OF_LATE_REFUNDS = 0.05;
    private static final Duration LATENESS = Duration.ofSeconds(90);
    private static final List<String> SUPPLIERS =
            List.of("Greenway", "Harbour & Co", "Northfield", "Old Mill", "Valley Foods");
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

    /** This, {@link Product} and {@link Refund} are the events that {@code examples/demo/podium.yaml} declares. */
    record Purchase(
            String user,
            String item,
            String category,
            String brand,
            long quantity,
            BigDecimal price,
            String channel,
            String at) {}

    record Product(String sku, String supplier) {}

    record Refund(String category, BigDecimal amount, String at) {}

    private record Item(String name, String category, String brand, BigDecimal price) {}

    ShopTraffic(long seed) {
        this.random = new Random(seed);
    }

    /** Each item, with its first supplier. */
    Stream<Product> products() {
        return IntStream.range(0, ITEMS.size())
                .mapToObj(i -> new Product(ITEMS.get(i).name, SUPPLIERS.get(i % SUPPLIERS.size())));
    }

    /** An item, with the supplier that it has from now on. */
    Product nextContract() {
        return new Product(
                ITEMS.get(random.nextInt(ITEMS.size())).name, SUPPLIERS.get(random.nextInt(SUPPLIERS.size())));
    }

    /**
     * The year before {@code now}, oldest first, of a shop that has grown to {@code rate} purchases a second. That is far
     * too many to send, so each is a bulk order for all those until the next. They lie closer together the newer they
     * are, so that each hour of the last days has some.
     */
    Stream<Purchase> history(Instant now, int count, int rate) {
        IntToDoubleFunction age = i -> DAY_SECONDS * (Math.pow(DAYS + 1, (double) (count - i) / count) - 1);
        return IntStream.range(0, count).mapToObj(i -> {
            double seconds = age.applyAsDouble(i);
            double purchases = (seconds - age.applyAsDouble(i + 1)) * rate * trade(seconds / DAY_SECONDS);
            return next(now.minusMillis(Math.round(seconds * 1000)), Math.max(1, Math.round(purchases)), "bulk");
        });
    }

    /** How busy the shop was, as a share of today's rate: it has a rush each day and each week, and it has grown. */
    private static double trade(double daysAgo) {
        double turn = 2 * Math.PI * daysAgo;
        return (0.7 + 0.3 * Math.cos(turn)) * (0.85 + 0.15 * Math.cos(turn / 7)) * (1 - 0.6 * daysAgo / DAYS);
    }

    /** Some are reported after their minute has closed. */
    Refund nextRefund(Instant now) {
        Item item = ITEMS.get(random.nextInt(ITEMS.size()));
        Instant at = random.nextDouble() < SHARE_OF_LATE_REFUNDS ? now.minus(LATENESS) : now;
        return new Refund(item.category, item.price, at.toString());
    }

    Purchase next(Instant at) {
        return next(at, 1, "till");
    }

    private Purchase next(Instant at, long bulk, String channel) {
        if (made++ % PURCHASES_A_CRAZE == 0) {
            craze = random.nextInt(ITEMS.size());
        }
        boolean follows = random.nextDouble() < SHARE_OF_CRAZE;
        int user = follows ? (craze + skewed(USERS)) % USERS : skewed(USERS);
        int favourite = follows ? craze + 7 * skewed(3) : 11 * user + 3 * skewed(ITEMS.size());
        Item item = ITEMS.get(favourite % ITEMS.size());
        return new Purchase(
                "u" + (user + 1),
                item.name,
                item.category,
                item.brand,
                bulk * (1 + skewed(6)),
                item.price,
                channel,
                at.toString());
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
