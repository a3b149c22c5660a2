package dev.podium.kafka.hidden;

import static java.util.stream.Collectors.toMap;
import static java.util.stream.Collectors.toSet;

import dev.podium.core.declaration.Table;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What is hidden and what is erased, by table and field. It holds only hashes. One thread changes it, and any may read it.
 *
 * <p>A notice of a {@link Wildcard} goes into the lists of each declared table that it holds for. An erasure is also kept
 * under the wildcard itself, for the tables that later declarations have.
 */
public final class HiddenLists {
    private static final String EVERY_TABLE = Wildcard.ALL.spelled();

    private final List<Table> tables;

    /** By table and field: that of the events, for each that a pair's other element gives. */
    private final Map<String, Map<String, String>> origins = new HashMap<>();

    private final Map<String, Map<String, Set<String>>> hidden = new ConcurrentHashMap<>();
    private final Map<String, Map<String, Set<String>>> erased = new ConcurrentHashMap<>();
    private final Map<Addressee, List<HiddenField>> targets = new HashMap<>();

    private record Addressee(Notice.Action action, String table, String field) {}

    /** The lists as JSON has them: hashes, by table and then by field. */
    public record Stored(Map<String, Map<String, Set<String>>> hidden, Map<String, Map<String, Set<String>>> erased) {
        public Stream<Notice> hides() {
            return notices(Notice.Action.HIDE, hidden);
        }

        public Stream<Notice> erasures() {
            return notices(Notice.Action.ERASE, erased);
        }

        private static Stream<Notice> notices(Notice.Action action, Map<String, Map<String, Set<String>>> list) {
            return list.entrySet().stream()
                    .flatMap(table -> table.getValue().entrySet().stream()
                            .flatMap(field -> field.getValue().stream()
                                    .map(hash -> new Notice(action, table.getKey(), field.getKey(), hash, null))));
        }
    }

    /** Lists in which a wildcard holds for no table. */
    public HiddenLists() {
        this(List.of());
    }

    public HiddenLists(List<Table> tables) {
        this.tables = tables;
        tables.forEach(table ->
                origins.put(table.fullName(), table.fields().stream().collect(toMap(field -> field, table::origin))));
    }

    /** Good until the lists change. */
    public Stored stored() {
        return new Stored(hidden, erased);
    }

    /** The same without the erasures that {@link #isImplied}, which {@link #apply} brings back. */
    public Stored compact() {
        Map<String, Map<String, Set<String>>> needed = new HashMap<>();
        erased.forEach((table, fields) -> fields.forEach((field, hashes) -> {
            Set<String> implied = implied(table, field);
            needed.computeIfAbsent(table, first -> new HashMap<>())
                    .put(
                            field,
                            implied.isEmpty()
                                    ? hashes
                                    : hashes.stream()
                                            .filter(hash -> !implied.contains(hash))
                                            .collect(toSet()));
        }));
        return new Stored(hidden, needed);
    }

    /** Whether the same field of every table has this erasure anyway. */
    public boolean isImplied(Notice erasure) {
        return implied(erasure.table(), erasure.field()).contains(erasure.hash());
    }

    private Set<String> implied(String table, String field) {
        return table.equals(EVERY_TABLE) ? Set.of() : erased(EVERY_TABLE, field);
    }

    /** Returns a notice for each list that has changed. */
    public List<Notice> apply(Notice notice) {
        List<Notice> changes = new ArrayList<>();
        for (Notice one : meaning(notice)) {
            Set<String> hashes = (one.action() == Notice.Action.ERASE ? erased : hidden)
                    .computeIfAbsent(one.table(), first -> new ConcurrentHashMap<>())
                    .computeIfAbsent(one.field(), first -> ConcurrentHashMap.newKeySet());
            if (one.action() == Notice.Action.UNHIDE ? hashes.remove(one.hash()) : hashes.add(one.hash())) {
                changes.add(one);
            }
        }
        return changes;
    }

    /** A notice for each list that this one bears on. */
    public List<Notice> meaning(Notice notice) {
        if (!notice.isWildcard()) {
            return List.of(notice);
        }
        List<Notice> meaning = new ArrayList<>(notice.action() == Notice.Action.ERASE ? List.of(notice) : List.of());
        targets.computeIfAbsent(
                        new Addressee(notice.action(), notice.table(), notice.field()),
                        first -> Wildcard.parse(notice.table())
                                .orElseThrow()
                                .targets(notice.action(), tables, notice.field()))
                .forEach(target ->
                        meaning.add(new Notice(notice.action(), target.table(), target.field(), notice.hash(), null)));
        return meaning;
    }

    public boolean isHidden(String table, String field, String value) {
        return has(hidden(table, field), value);
    }

    public boolean isErased(String table, String field, String value) {
        return has(erased(table, field), value);
    }

    public boolean isErasedAnywhere(String value) {
        return erased.values().stream()
                .flatMap(fields -> fields.values().stream())
                .anyMatch(hashes -> has(hashes, value));
    }

    /** The hashes. Unless there are none, the set follows all later changes. */
    public Set<String> hidden(String table, String field) {
        return hidden.getOrDefault(table, Map.of()).getOrDefault(origin(table, field), Set.of());
    }

    /** The hashes. Unless there are none, the set follows all later changes. */
    public Set<String> erased(String table, String field) {
        return erased.getOrDefault(table, Map.of()).getOrDefault(origin(table, field), Set.of());
    }

    private String origin(String table, String field) {
        return origins.getOrDefault(table, Map.of()).getOrDefault(field, field);
    }

    /** How many values of a table are erased. It never falls. */
    public int erasedCount(String table) {
        return erased.getOrDefault(table, Map.of()).values().stream()
                .mapToInt(Set::size)
                .sum();
    }

    /** Whether a value is among some hashes. A missing one never is. */
    public static boolean has(Set<String> hashes, @Nullable String value) {
        return !hashes.isEmpty() && value != null && !value.isEmpty() && hashes.contains(Notice.hash(value));
    }
}
