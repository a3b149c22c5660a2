package dev.podium.cli.verify;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.podium.core.Decimals;
import dev.podium.core.declaration.Aggregation;
import dev.podium.core.declaration.Table;
import dev.podium.core.layout.Cell;
import dev.podium.core.layout.Keys;
import dev.podium.events.Contribution;
import dev.podium.events.Edge;
import dev.podium.events.Mentions;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The one row that {@code podium explain} asks about, or a rollup's range, and what a recount meets of it. It keeps nothing of other rows.
 */
public final class RowFocus {
    static final String REMOVED = "a value of it is hidden or erased";

    private static final int MOST_REJECTED = 1000;

    final Aggregation aggregation;
    final List<Met> met = new ArrayList<>();
    final List<Mention> leftOut = new ArrayList<>();

    /** By a field of the aggregation's own group, the value that the row has. */
    private final Map<String, String> names;

    final long from;
    private final long to;
    private int rejected;

    /** A part of the row, whether or not its bucket is in the window. */
    record Met(Contribution part, RecountedParts.Counting counting) {}

    /** An event as a person finds it. Instants are ISO text, and a part that it lacks is null. */
    @JsonInclude(JsonInclude.Include.NON_NULL)
    public record Mention(
            String origin,
            @Nullable String time,
            @Nullable BigDecimal amount,
            @Nullable String value,
            @Nullable String leaves,
            @Nullable String reason) {}

    /** The times are those of the period or the range, in epoch milliseconds. */
    public RowFocus(Aggregation aggregation, Map<String, String> names, long from, long to) {
        this.aggregation = aggregation;
        this.names = names;
        this.from = from;
        this.to = to;
    }

    boolean has(Contribution part) {
        Map<String, String> own = new HashMap<>();
        own.put(aggregation.entity(), Keys.split(part.entity()).get(0));
        if (aggregation.dimension() == null) {
            own.putAll(Cell.parse(part.member()).dimensionValues());
        } else {
            List<String> splits = Keys.split(part.splits());
            IntStream.range(0, aggregation.splits().size())
                    .forEach(i -> own.put(aggregation.splits().get(i), splits.get(i + 1)));
            own.put(aggregation.dimension(), part.member());
        }
        return own.entrySet().containsAll(names.entrySet()) && covers(part.time());
    }

    /** Whether a part of an edge has the row's names, as far as it has them itself. If all are looked up, none has. */
    boolean isNamedBy(Table table, Aggregation feed, Edge part, long time) {
        boolean any = names.isEmpty();
        for (Map.Entry<String, String> name : names.entrySet()) {
            String field = feed.nameFields().get(aggregation.nameFields().indexOf(name.getKey()));
            if (!table.isLookedUp(field)) {
                any = true;
                if (!Edge.text(part.values(), table.fields().indexOf(field)).equals(name.getValue())) {
                    return false;
                }
            }
        }
        return any && (time == Edge.NO_TIME || covers(time));
    }

    /** Whether all the row's names can be made out in a rejected event. */
    private boolean isAmong(Mentions mentions) {
        return names.values().stream()
                .allMatch(name -> name.isEmpty()
                        || mentions.values().values().stream().anyMatch(values -> values.contains(name)));
    }

    /** Their times are not known, so any number may seem to be of the row. */
    void noteRejected(String origin, Mentions mentions, String reason) {
        if (rejected <= MOST_REJECTED && isAmong(mentions)) {
            leaveOut(
                    origin,
                    Edge.NO_TIME,
                    null,
                    rejected++ < MOST_REJECTED
                            ? "it was rejected: " + reason
                            : "it was rejected; podium rejected lists it and any later ones");
        }
    }

    void leaveOut(String origin, long time, @Nullable BigDecimal amount, String reason) {
        leftOut.add(
                new Mention(origin, instant(time), amount == null ? null : Decimals.plain(amount), null, null, reason));
    }

    static @Nullable String instant(long time) {
        return time == Edge.NO_TIME ? null : Instant.ofEpochMilli(time).toString();
    }

    private boolean covers(long time) {
        return time >= from && time < to;
    }
}
