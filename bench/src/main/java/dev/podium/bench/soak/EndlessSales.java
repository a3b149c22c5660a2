package dev.podium.bench.soak;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.podium.core.Json;
import java.util.Collection;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Endless sales, edits, cancellations and redeliveries. Half are by members, whose tiers change. Other users, and items, come and go, so that whatever the job keeps for
 * one that has gone shows as growth.
 */
final class EndlessSales {
    private static final int EDITABLE_MILLIS = 8000;
    private static final int USERS = 600;
    private static final int ITEMS = 120;
    private static final int TIERS = 5;

    private final Random random = new Random(1);
    private final NavigableMap<Long, Sale> live = new TreeMap<>();
    private final byte[] tiers;
    private final long start = System.currentTimeMillis();
    private long sold;

    record Message(String topic, String key, String json) {
        byte[] value() {
            return json.getBytes(UTF_8);
        }
    }

    /** The first so many users are members, who have a tier. */
    EndlessSales(int members) {
        tiers = new byte[members];
    }

    Stream<Message> members() {
        return IntStream.range(0, tiers.length).mapToObj(this::newTier);
    }

    /** Null unless the user is a member. */
    @Nullable
    String tier(String user) {
        int number = Integer.parseInt(user.substring(1));
        return number < tiers.length ? "t" + tiers[number] : null;
    }

    private Message newTier(int member) {
        tiers[member] = (byte) random.nextInt(TIERS);
        return new Message(
                SoakRankings.MEMBERS,
                "u" + member,
                Json.write(Map.of("user", "u" + member, "tier", "t" + tiers[member])));
    }

    Message next(long now) {
        while (!live.isEmpty() && live.firstEntry().getValue().at() < now - 2000L * SoakRankings.WINDOW_SECONDS) {
            live.pollFirstEntry();
        }
        Sale earlier = live.get(sold - random.nextInt(1, 1000));
        int kind = earlier == null || earlier.at() < now - EDITABLE_MILLIS ? -1 : random.nextInt(10);
        if (earlier != null && kind == 4 && tier(earlier.user()) != null) {
            return newTier(Integer.parseInt(earlier.user().substring(1)));
        }
        if (earlier == null || kind < 0 || kind > 3) {
            // One in ten is late or early.
            long at = now + (random.nextInt(10) == 0 ? random.nextInt(-4000, 2000) : 0);
            String user = "u"
                    + (random.nextBoolean()
                            ? random.nextInt(tiers.length)
                            : tiers.length + (now - start) / 50 + random.nextInt(USERS));
            return put("INSERT", sale(sold++, 1, user, now, at));
        }
        if (kind == 0) {
            live.remove(earlier.id());
            return message("DELETE", earlier.id(), Map.of("id", earlier.id(), "version", earlier.version() + 1));
        }
        return kind == 1
                ? put("INSERT", earlier)
                : put("UPDATE", sale(earlier.id(), earlier.version() + 1, earlier.user(), now, earlier.at()));
    }

    /** At least those that a window still reaches. */
    Collection<Sale> live() {
        return live.values();
    }

    private Sale sale(long id, int version, String user, long now, long at) {
        long item = now / 250 + Math.min(random.nextInt(ITEMS), random.nextInt(ITEMS));
        return new Sale(id, version, user, "i" + item, "b" + item % 7, random.nextInt(1, 100), at);
    }

    private Message put(String type, Sale sale) {
        live.put(sale.id(), sale);
        return message(type, sale.id(), sale);
    }

    private static Message message(String type, long id, Object fields) {
        return new Message(
                SoakRankings.TOPIC,
                Long.toString(id),
                Json.write(Map.of("type", type, "edge", Map.of("properties", fields))));
    }
}
