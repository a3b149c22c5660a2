package dev.podium.job;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.podium.sink.write.RowChange;
import dev.podium.sink.write.SetChanges;
import io.lettuce.core.cluster.api.sync.RedisClusterCommands;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** The rows of all rankings and rollups: as a recount gives them, as the keyed stage has sent them, or as Redis has them. */
final class View {
    /** The scores of a ranking that fades are right to a millionth, and no more. */
    static final double FADING_ERROR = 1e-6;

    private final SortedMap<String, SortedMap<String, Double>> sets = new TreeMap<>();
    private final SortedMap<String, SortedMap<String, String>> hashes = new TreeMap<>();

    private final List<StandIn> standIns = new ArrayList<>();

    /** A row just beyond {@code keep} that may be kept in the place of the last, since they differ by less than the error. */
    record StandIn(String key, String last, String value, double score, String properties) {}

    static View of(RedisClusterCommands<String, String> redis) {
        View view = new View();
        for (String key : redis.keys("*:{shop|*")) {
            if (!key.endsWith("}")) {
                view.hashes.put(key, new TreeMap<>(redis.hgetall(key)));
            } else {
                redis.zrangeWithScores(key, 0, -1).forEach(row -> set(view.sets, key, row.getValue(), row.getScore()));
            }
        }
        return view;
    }

    void apply(SetChanges rows) {
        for (RowChange row : rows.rows()) {
            put(
                    new String(rows.key(), UTF_8),
                    rows.timed() == null ? "" : rows.timed().prefix(row.since()),
                    new String(row.value(), UTF_8),
                    row.isRemoved() ? null : row.score(),
                    row.detail() == null ? null : new String(row.detail(), UTF_8));
        }
    }

    void allow(StandIn row) {
        standIns.add(row);
    }

    void clear() {
        sets.clear();
        hashes.clear();
    }

    /** Null removes. */
    void put(String key, String member, Double score, String entry) {
        set(sets, key, member, score);
        set(hashes, key + ":props", member, entry);
    }

    /** The same in a set whose members are led by times, unless the prefix is empty. */
    void put(String key, String prefix, String value, Double score, String entry) {
        if (!prefix.isEmpty()) {
            set(sets, key, hashes.getOrDefault(key + ":times", new TreeMap<>()).get(value) + value, null);
            set(hashes, key + ":times", value, score == null ? null : prefix);
        }
        set(sets, key, prefix + value, score);
        set(hashes, key + ":props", value, entry);
    }

    Map<String, Double> scores(String key) {
        return sets.getOrDefault(key, new TreeMap<>());
    }

    Map<String, String> properties(String key) {
        return hashes.getOrDefault(key + ":props", new TreeMap<>());
    }

    /** A copy that takes over what another has of the rows of a ranking that lingers, where one of some further views has the same. */
    View allowingLingering(View actual, List<View> longer) {
        View allowed = copy();

        Stream.concat(Stream.of(this), longer.stream())
                .flatMap(view -> view.sets.entrySet().stream())
                .filter(set -> set.getKey().contains("|lingering"))
                .flatMap(set -> set.getValue().keySet().stream().map(member -> List.of(set.getKey(), member)))
                .toList()
                .forEach(row -> {
                    Double score = actual.scores(row.get(0)).get(row.get(1));
                    if (longer.stream()
                            .anyMatch(view ->
                                    Objects.equals(view.scores(row.get(0)).get(row.get(1)), score))) {
                        set(allowed.sets, row.get(0), row.get(1), score);
                    }
                });
        return allowed;
    }

    Set<String> keys() {
        return sets.keySet();
    }

    /** One line for each member and each field. */
    Set<String> lines() {
        Set<String> lines = new TreeSet<>();
        Stream.of(sets, hashes)
                .forEach(keys -> keys.forEach(
                        (key, rows) -> rows.forEach((member, value) -> lines.add(key + " " + member + " = " + value))));
        return lines;
    }

    /** The first lines that only one of two views has. */
    List<String> differencesFrom(View wanted) {
        return differencesFrom(wanted, line -> true);
    }

    /** The same among some lines. */
    List<String> differencesFrom(View recount, Predicate<String> compared) {
        View wanted = recount.withStandInsOf(this);
        Set<String> have = lines();
        Set<String> want = wanted.lines();
        have.removeIf(compared.negate());
        want.removeIf(compared.negate());
        sets.forEach((key, rows) -> rows.forEach((member, score) -> {
            Double other = wanted.scores(key).get(member);
            if (key.contains("|fading") && other != null && Math.abs(score - other) < FADING_ERROR) {
                have.remove(key + " " + member + " = " + score);
                want.remove(key + " " + member + " = " + other);
            }
        }));
        return Stream.concat(
                        have.stream()
                                .filter(line -> !want.contains(line))
                                .limit(5)
                                .map("unwanted: "::concat),
                        want.stream()
                                .filter(line -> !have.contains(line))
                                .limit(5)
                                .map("missing: "::concat))
                .toList();
    }

    private View withStandInsOf(View actual) {
        View chosen = standIns.isEmpty() ? this : copy();

        for (StandIn row : standIns) {
            if (actual.scores(row.key).containsKey(row.value)
                    && !actual.scores(row.key).containsKey(row.last)
                    && chosen.scores(row.key).containsKey(row.last)) {
                chosen.put(row.key, row.last, null, null);
                chosen.put(row.key, row.value, row.score, row.properties);
            }
        }
        return chosen;
    }

    private View copy() {
        View copy = new View();
        sets.forEach((key, rows) -> copy.sets.put(key, new TreeMap<>(rows)));
        hashes.forEach((key, rows) -> copy.hashes.put(key, new TreeMap<>(rows)));
        copy.standIns.addAll(standIns);
        return copy;
    }

    private static <V> void set(Map<String, SortedMap<String, V>> keys, String key, String member, V value) {
        keys.computeIfAbsent(key, same -> new TreeMap<>()).compute(member, (same, old) -> value);
        keys.remove(key, Map.of());
    }
}
