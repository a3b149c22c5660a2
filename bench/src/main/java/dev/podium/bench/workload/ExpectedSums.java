package dev.podium.bench.workload;

import io.lettuce.core.RedisFuture;
import io.lettuce.core.ScoredValue;
import io.lettuce.core.api.async.RedisAsyncCommands;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.stream.LongStream;

/**
 * What Redis must hold of W5, added up with none of Podium's code. Where {@link ExpectedRankings} would need gigabytes, this
 * packs each of the {@link Purchases} into one number, and sorts those by their sets.
 */
public final class ExpectedSums {
    private static final int QUANTITY_BITS = 5;
    private static final int ITEM_BITS = 27;
    private static final int SPLIT_BITS = 6;
    private static final int SET_SHIFT = ITEM_BITS + QUANTITY_BITS;
    private static final int SETS_IN_FLIGHT = 2000;

    private final long[] packed;
    private final Variant variant;
    private final List<String> splits = new ArrayList<>();

    private record Asked(String key, Map<String, Double> expected, RedisFuture<List<ScoredValue<String>>> found) {}

    /** Of the orders that count at an instant. */
    public ExpectedSums(OrderSequence orders, long now) {
        this(orders, now, Variant.PLAIN, 0);
    }

    /** The same of a variant, with so many products. */
    public ExpectedSums(OrderSequence orders, long now, Variant variant, int products) {
        this.variant = variant;
        LongStream.Builder all = LongStream.builder();
        Map<String, Integer> numbers = new HashMap<>();
        orders.where(order -> Workload.W5.ranking().counts(order, now)).forEach(order -> {
            long user = variant == Variant.GLOBAL ? 0 : number(order.user());
            int split = numbers.computeIfAbsent(variant.split(order, products), first -> {
                splits.add(first);
                return splits.size() - 1;
            });
            all.add((((user << SPLIT_BITS) | split) << SET_SHIFT)
                    | (number(order.item()) << QUANTITY_BITS)
                    | order.quantity());
        });
        packed = all.build().toArray();
        Arrays.sort(packed);
    }

    /** Fails unless Redis has exactly these sorted sets, and no other key but Podium's own. Returns their rows. */
    public long check(RedisAsyncCommands<String, String> redis) {
        Queue<Asked> asked = new ArrayDeque<>();
        long sets = 0;
        long rows = 0;
        int next = 0;
        while (next < packed.length) {
            long set = packed[next] >> SET_SHIFT;
            Map<String, Double> sums = new HashMap<>();
            for (; next < packed.length && packed[next] >> SET_SHIFT == set; next++) {
                String item = "i" + lowest(ITEM_BITS, packed[next] >> QUANTITY_BITS);
                sums.merge(item, (double) lowest(QUANTITY_BITS, packed[next]), Double::sum);
            }
            sets++;
            rows += sums.size();
            String key = variant.key("u" + (set >> SPLIT_BITS), splits.get((int) lowest(SPLIT_BITS, set)));
            asked.add(new Asked(key, sums, redis.zrangeWithScores(key, 0, -1)));
            if (asked.size() == SETS_IN_FLIGHT) {
                asked.forEach(ExpectedSums::compare);
                asked.clear();
            }
        }
        asked.forEach(ExpectedSums::compare);

        long keys = answer(redis.dbsize()) - answer(redis.keys("podium:*")).size();
        if (keys != sets) {
            throw ExpectedRankings.difference("Redis", "the number of keys", keys, sets);
        }
        return rows;
    }

    private static void compare(Asked set) {
        for (ScoredValue<String> row : answer(set.found)) {
            Double sum = set.expected.remove(row.getValue());
            if (sum == null || sum != row.getScore()) {
                throw ExpectedRankings.difference(set.key, row.getValue(), row.getScore(), sum);
            }
        }
        set.expected.forEach((item, sum) -> {
            throw ExpectedRankings.difference(set.key, item, null, sum);
        });
    }

    private static <T> T answer(RedisFuture<T> asked) {
        return asked.toCompletableFuture().join();
    }

    /** What follows the letter in the name of a user or an item. */
    private static long number(String name) {
        return Long.parseLong(name, 1, name.length(), 10);
    }

    private static long lowest(int bits, long of) {
        return of & ((1L << bits) - 1);
    }
}
