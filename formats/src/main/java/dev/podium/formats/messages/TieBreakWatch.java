package dev.podium.formats.messages;

import static java.util.Objects.requireNonNull;

import dev.podium.core.Text;
import dev.podium.core.declaration.Table;
import dev.podium.events.Contribution;
import dev.podium.events.Event;
import dev.podium.events.FanOut;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;

/** Finds the rankings whose {@code ties.by} no event has had. Their ties would go by value without a word. */
final class TieBreakWatch {
    private final Table table;
    private final FanOut fanOut;

    /** By the place of each such ranking, how many events have counted in it. */
    private final Map<Integer, Long> without = new TreeMap<>();

    TieBreakWatch(Table table) {
        this.table = table;
        this.fanOut = new FanOut(table);
        IntStream.range(0, fanOut.size())
                .filter(i -> table.aggregations().get(i).standings().tieBreak() != null)
                .forEach(i -> without.put(i, 0L));
    }

    void see(Event event) {
        if (!without.isEmpty() && !event.ends() && event.isWhole()) {
            without.entrySet().removeIf(ranking -> {
                int index = ranking.getKey();
                Contribution part = fanOut.parts(index, event.edge()) == 0
                        ? null
                        : fanOut.contribution(index, fanOut.part(index, event.edge(), 0));
                if (part == null) {
                    return false;
                }
                ranking.setValue(ranking.getValue() + 1);
                return part.tieBreak() != null;
            });
        }
    }

    /** By the field, for those that so many events have lacked. */
    Map<String, String> warnings(long least) {
        Map<String, String> warnings = new TreeMap<>();
        without.forEach((index, events) -> {
            String field = requireNonNull(
                            table.aggregations().get(index).standings().tieBreak())
                    .field();
            if (events >= least) {
                warnings.put(
                        field,
                        "no event so far has " + Text.quoted(field)
                                + ", which ties.by names, so ties go by value. Check its spelling.");
            }
        });
        return warnings;
    }
}
