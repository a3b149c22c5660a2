package dev.podium.cli.demo;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.podium.cli.send.OrderedProducer;
import dev.podium.core.Json;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.jspecify.annotations.Nullable;

/** Puts {@link ShopTraffic} on its topics: the products and the history at once, and then so many purchases a second. */
public final class Shoppers {
    private static final int PURCHASES_OF_HISTORY = 20_000;
    private static final int PURCHASES_A_CONTRACT = 400;
    private static final int PURCHASES_A_REFUND = 20;
    private static final String PRODUCTS = "shop.products";
    private static final String PURCHASES = "shop.purchases";
    private static final String REFUNDS = "shop.refunds";

    private final OrderedProducer publisher;
    private final ShopTraffic traffic;
    private final int rate;
    private long lastNanos = System.nanoTime();
    private double owed;
    private long sent;

    public Shoppers(OrderedProducer publisher, long seed, int rate) {
        this.publisher = publisher;
        this.traffic = new ShopTraffic(seed);
        this.rate = rate;
    }

    public void sendHistory() {
        traffic.products().forEach(this::send);
        // Until the till has sold something, the job would warn of a filter that passes nothing.
        send(traffic.next(now()));
        traffic.history(now(), PURCHASES_OF_HISTORY, rate).forEach(this::send);
        publisher.flush();
    }

    /** Sends the purchases since the last call, but after a pause no more than a second's. */
    public void sendDue() {
        long nanos = System.nanoTime();
        double seconds = (double) (nanos - lastNanos) / Duration.ofSeconds(1).toNanos();
        lastNanos = nanos;
        for (owed += Math.min(1, seconds) * rate; owed >= 1; owed--) {
            send(traffic.next(now()));
            if (++sent % PURCHASES_A_REFUND == 0) {
                send(REFUNDS, null, traffic.nextRefund(now()));
            }
            if (sent % PURCHASES_A_CONTRACT == 0) {
                send(traffic.nextContract());
            }
        }
    }

    private void send(ShopTraffic.Purchase purchase) {
        send(PURCHASES, null, purchase);
    }

    /** The key keeps a product's changes in order. */
    private void send(ShopTraffic.Product product) {
        send(PRODUCTS, product.sku().getBytes(UTF_8), product);
    }

    private void send(String topic, byte @Nullable [] key, Object event) {
        publisher.publish(new ProducerRecord<>(topic, key, Json.write(event).getBytes(UTF_8)));
    }

    private static Instant now() {
        return Instant.now().truncatedTo(ChronoUnit.MILLIS);
    }
}
