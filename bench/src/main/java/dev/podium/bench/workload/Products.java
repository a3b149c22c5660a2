package dev.podium.bench.workload;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/** The table that W5's items are looked up in. Its rows share the topic of the orders, so each event names its table. */
public final class Products {
    private static final int CATEGORIES = 50;
    private static final int MOST = 1_000_000;
    private static final String HEAD = "{\"database\":\"" + Workload.DATABASE + "\",\"table\":\"";
    private static final byte[] OF_ORDER = (HEAD + Workload.TABLE + "\",").getBytes(UTF_8);

    private Products() {}

    /** One for each user, up to a million. Their items are i0, i1 and so on. */
    public static int countFor(Purchases purchases) {
        return Math.min(MOST, purchases.users());
    }

    /** Empty for an item that is not among so many. */
    public static String categoryOf(String item, int products) {
        long number = Long.parseLong(item, 1, item.length(), 10);
        return number < products ? "c" + number % CATEGORIES : "";
    }

    public static void forEach(int products, Consumer<byte[]> action) {
        IntStream.range(0, products)
                .forEach(number -> action.accept(message("i" + number, categoryOf("i" + number, products))));
    }

    public static byte[] message(String item, String category) {
        return (HEAD + "products\",\"item\":\"" + item + "\",\"category\":\"" + category
                        + "\",\"title\":\"ARTICLE NUMBER " + item + "\"}")
                .getBytes(UTF_8);
    }

    public static byte[] message(Order order) {
        byte[] plain = Purchases.message(order);
        return ByteBuffer.allocate(OF_ORDER.length + plain.length - 1)
                .put(OF_ORDER)
                .put(plain, 1, plain.length - 1)
                .array();
    }

    public static boolean isProduct(byte[] message) {
        return message[HEAD.length()] == 'p';
    }
}
