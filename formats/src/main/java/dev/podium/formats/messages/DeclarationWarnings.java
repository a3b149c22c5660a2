package dev.podium.formats.messages;

import dev.podium.core.Text;
import dev.podium.core.declaration.Table;
import dev.podium.events.Event;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * What a parser has noticed that calls for a key in the declarations. It looks closely at the first messages and at a
 * small share of the rest, and keeps one warning of each kind. Not thread-safe.
 */
final class DeclarationWarnings {
    private static final int FIRST_NAMES = 100_000;
    private static final int FIRST_SHAPES = 1000;

    /** Primes, so that they do not keep step with a pattern in the input. */
    private static final int NAMES_STRIDE = 31;

    private static final int SHAPES_STRIDE = 1009;

    private final Map<String, String> warnings = new TreeMap<>();
    private final IdentityHashMap<Table, ValueWatch> watches = new IdentityHashMap<>();
    private final IdentityHashMap<Table, MisplacedFieldFinder> searches = new IdentityHashMap<>();
    private final IdentityHashMap<Table, TieBreakWatch> ties = new IdentityHashMap<>();
    private @Nullable String otherTable;
    private boolean ofFiles;
    private long messages;
    private long rejected;

    /** From now on it also looks at values, and its warnings may quote them. */
    void watchFiles() {
        ofFiles = true;
    }

    /** Counts a message, and says whether {@link ChangeLogSigns} should see it. */
    boolean wantsShape(boolean isRejected) {
        messages++;
        return (isRejected && ++rejected <= FIRST_SHAPES) || messages <= FIRST_SHAPES || messages % SHAPES_STRIDE == 0;
    }

    boolean isOfFiles() {
        return ofFiles;
    }

    /** Whether the values of the present message are among those that are looked at. */
    boolean wantsValues() {
        return messages <= FIRST_NAMES || messages % NAMES_STRIDE == 0;
    }

    void see(List<Event> events) {
        if (wantsValues()) {
            events.forEach(event ->
                    ties.computeIfAbsent(event.table(), TieBreakWatch::new).see(event));
        }
        if (ofFiles && wantsValues()) {
            events.forEach(event ->
                    watches.computeIfAbsent(event.table(), ValueWatch::new).see(event));
        }
    }

    /** Those that want to see a message. A key may be somebody's name, so only files are searched. */
    List<MisplacedFieldFinder> searches(List<Table> tables) {
        return !ofFiles
                ? List.of()
                : tables.stream()
                        .map(table -> searches.computeIfAbsent(table, MisplacedFieldFinder::new))
                        .filter(MisplacedFieldFinder::wantsMore)
                        .toList();
    }

    void routedAway(String database, String table) {
        if (ofFiles && otherTable == null) {
            otherTable = database.isEmpty() || table.isEmpty() ? database + table : database + "." + table;
        }
    }

    void inArray(Table table, String field, String array) {
        warn(
                table,
                "array " + field,
                () -> field + " is taken as missing where " + array + " is an array. "
                        + (table.unnestings().stream()
                                        .anyMatch(outer -> outer.covers(array)
                                                || outer.array().startsWith(array + "."))
                                ? "A group cannot unnest one array inside another; name"
                                : "Give the group unnest: " + array + ", or name")
                        + " one element as " + array + ".0" + field.substring(Math.min(array.length(), field.length()))
                        + ".");
    }

    void couldSkip(Table table) {
        warn(
                table,
                "onBadField",
                () -> "some rejected events would count in the groups that do not need their unreadable field. Add"
                        + " onBadField: skip to the table for that.");
    }

    void warn(Table table, String kind, Supplier<String> warning) {
        warnings.computeIfAbsent(table.fullName() + " " + kind, key -> of(table, warning.get()));
    }

    /** By kind. */
    Map<String, String> warnings() {
        Map<String, String> all = new TreeMap<>(warnings);
        watches.forEach((table, watch) -> watch.warnings()
                .forEach((kind, warning) -> all.put(table.fullName() + " " + kind, of(table, warning))));
        searches.forEach((table, search) -> search.warnings()
                .forEach((path, warning) -> all.put(table.fullName() + " path " + path, of(table, warning))));
        ties.forEach((table, watch) -> watch.warnings(ofFiles ? 1 : FIRST_SHAPES)
                .forEach((field, warning) -> all.put(table.fullName() + " ties " + field, of(table, warning))));
        if (otherTable != null && messages == 0) {
            all.put(
                    "routing",
                    "Events are skipped since their database and table name another table, such as "
                            + Text.quoted(otherTable) + ". To count them, call the table so.");
        }
        return all;
    }

    private static String of(Table table, String warning) {
        return Text.printable("In " + table.fullName() + ", " + warning);
    }
}
