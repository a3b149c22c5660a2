package dev.podium.core.layout;

import dev.podium.core.Text;
import dev.podium.core.declaration.AggregationId;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;

/**
 * The names of Redis keys.
 *
 * <pre>
 * RANK:{database|table|topk|entity|split...}   sorted set: value, scored by metric
 *   ...:props                                  hash: value to its properties, as JSON
 *   ...:times                                  hash: value to what leads its member, under ties; see Scoring
 * podium:beyond:RANK:{...}                     sorted set: shard, scored by its rows that keep leaves out
 * podium:rollup:{database|table|rollup|entity} sorted set: cell, scored by its bucket's start in epoch seconds
 *   ...:props                                  hash: cell to its sum and count
 * podium:catalog                               hash: aggregation to its CatalogEntry
 * podium:progress                              hash: run to its Progress
 * podium:clock:RUN                             sorted set: subtask, scored by its now, if rows fade or expire by that
 * podium:waiting                               hash: run to why it waits for Redis, while it does
 * podium:lineage                               hash: aggregation to the runs and key prefixes that it has had
 * podium:marks:RUN:{N}                         hash on each master: how many rows each writer has sent
 * podium:receipt:RUN:{N}                       hash on each master of a Cluster: when the last progress was written
 * podium:lease:RUN:{N}                         hash on each master: key group to the lease of its writer
 * </pre>
 *
 * A period is one more split. The braces are a hash tag, so a sorted set and its hashes share a Cluster slot.
 */
public final class Keys {
    /** The version of everything under {@code podium:}, but for a {@link CatalogEntry}, which has its own. */
    public static final int FORMAT = 1;

    public static final String RECEIVED = "writtenAt";

    public static final String CATALOG = "podium:catalog";

    /**
     * Release 2 listed the entries of format 2 here. They count over those of {@link #CATALOG}, until their run starts again
     * and moves them. A run that has ended never does.
     */
    public static final String FORMER_CATALOG = CATALOG + ":2";

    public static final String PROGRESS = "podium:progress";
    public static final String LINEAGE = "podium:lineage";

    public static final String WAITING = "podium:waiting";
    public static final String PROPERTIES_SUFFIX = ":props";
    public static final String TIMES_SUFFIX = ":times";
    /** Leads the key of a ranking's sorted set. */
    public static final String BEYOND = "podium:beyond:";

    static final String ROLLUP_PREFIX = "podium:rollup";

    private Keys() {}

    /** How every key of an aggregation starts. The entity follows. */
    static String head(String prefix, AggregationId id) {
        return prefix + ":{" + join(List.of(id.database(), id.table(), id.name())) + "|";
    }

    /** An aggregation's field in the catalog. */
    public static String field(AggregationId id) {
        return join(List.of(id.kind().name(), id.database(), id.table(), id.name()));
    }

    /** The sorted set that a key is, or is a hash beside. */
    public static String setOf(String key) {
        return key.endsWith(PROPERTIES_SUFFIX) || key.endsWith(TIMES_SUFFIX)
                ? key.substring(0, key.lastIndexOf(':'))
                : key;
    }

    public static String clock(String run) {
        return "podium:clock:" + run;
    }

    /** The tag picks the master that holds it. */
    public static String lease(String run, int tag) {
        return "podium:lease:" + run + ":{" + tag + "}";
    }

    /** In the slot of the {@link #lease} with that tag. */
    public static String marks(String run, int tag) {
        return "podium:marks:" + run + ":{" + tag + "}";
    }

    /**
     * In the same slot. Its field {@link #RECEIVED} has the time of the run's last progress. That follows the rows, so a master that has lost any of
     * those has lost it too.
     */
    public static String receipt(String run, int tag) {
        return "podium:receipt:" + run + ":{" + tag + "}";
    }

    public static String escape(String part) {
        return part.replace("\\", "\\\\").replace("|", "\\|");
    }

    /** Escapes the parts and joins them with bars. */
    public static String join(List<String> parts) {
        StringJoiner joined = new StringJoiner("|");
        for (String part : parts) {
            joined.add(escape(part));
        }
        return joined.toString();
    }

    /**
     * Undoes {@link #join}. There is always at least one part.
     *
     * @throws IllegalArgumentException if a backslash escapes neither a bar nor a backslash
     */
    public static List<String> split(String joined) {
        List<String> parts = new ArrayList<>();
        StringBuilder part = new StringBuilder();
        for (int i = 0; i < joined.length(); i++) {
            char c = joined.charAt(i);
            if (c == '|') {
                parts.add(part.toString());
                part.setLength(0);
            } else if (c != '\\') {
                part.append(c);
            } else if (++i < joined.length() && (joined.charAt(i) == '|' || joined.charAt(i) == '\\')) {
                part.append(joined.charAt(i));
            } else {
                throw new IllegalArgumentException(
                        "in " + Text.quoted(joined) + " a backslash must be followed by | or \\");
            }
        }
        parts.add(part.toString());
        return parts;
    }
}
