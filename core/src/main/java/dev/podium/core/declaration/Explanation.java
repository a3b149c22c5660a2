package dev.podium.core.declaration;

import static java.util.stream.Collectors.joining;

import dev.podium.core.Limits;
import dev.podium.core.Text;
import dev.podium.core.window.Buckets;
import dev.podium.core.window.Closing;
import dev.podium.core.window.Refresh;
import dev.podium.core.window.Window;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Says in words what an aggregation counts, and when an event leaves it. */
public final class Explanation {

    private Explanation() {}

    /** Of a ranking or rollup, with all that is added {@code into} it. */
    public static List<String> of(Declarations declarations, AggregationId id) {
        List<String> sentences = new ArrayList<>();
        for (Feed feed : declarations.feeds(id)) {
            sentences.addAll(of(feed.table(), feed.aggregation()));
        }
        return sentences;
    }

    /** A few sentences on what one group gives. The first stands alone. */
    public static List<String> of(Table table, Aggregation aggregation) {
        List<String> sentences = new ArrayList<>();
        if (aggregation instanceof RankingDeclaration feeder && feeder.feeder()) {
            sentences.add("The table " + table.fullName() + " adds " + measure(feeder) + " to the row of its "
                    + feeder.dimension()
                    + (feeder.global() ? "" : ", for each " + feeder.entity()) + splits(feeder)
                    + (feeder.ranges().filters().isEmpty()
                            ? ""
                            : ", if " + filters(feeder.ranges().filters())) + ".");
        } else if (aggregation instanceof RankingDeclaration ranking) {
            explain(ranking, sentences);
        } else if (aggregation instanceof RollupDeclaration rollup) {
            explain(rollup, sentences);
        }
        if (aggregation instanceof LookedUp given) {
            sentences.add("Its present rows give "
                    + listed(given.lookup().fields(given.consumer().aggregation())) + " to the events of "
                    + given.consumer().table().fullName() + ".");
        }
        Lookup lookup = table.lookup(aggregation);
        if (lookup != null) {
            sentences.add("An event takes " + listed(lookup.fields(aggregation)) + " from the present row of "
                    + lookup.table() + " that its " + listed(lookup.by())
                    + " names. When that row changes, all that it has counted moves.");
        }
        if (!table.paired(aggregation).isEmpty()) {
            sentences.add("An event counts once for each different pair of its " + listed(table.paired(aggregation))
                    + ", of which it may have " + Limits.PAIRED_VALUES + ".");
        }
        String array = table.array(aggregation.group());
        if (array != null) {
            sentences.add("Each element of " + array + " counts as an event of its own.");
        }
        Schema schema = table.schema();
        if (schema.hasIdentity()) {
            List<String> identity = schema.identity().stream()
                    .flatMap(role -> schema.columns(role).stream())
                    .toList();
            sentences.add("Events with the same " + listed(identity) + " change one edge, which counts once.");
        }
        return sentences.stream().map(Text::printable).toList();
    }

    private static void explain(RankingDeclaration ranking, List<String> sentences) {
        Window window = ranking.ranges().window();
        Periods periods = ranking.periods();
        boolean bounded = ranking.ranges().filters().stream().anyMatch(Ranges.Predicate::onBucket);
        sentences.add(scope(ranking) + ", ranks " + ranking.dimension() + " by " + measure(ranking) + splits(ranking)
                + (periods != null
                        ? ", in each " + TimeWords.period(periods.names().buckets())
                        : window != null ? ", over " + TimeWords.extent(window) : bounded ? "" : ", over all time")
                + ".");
        if (!ranking.ranges().filters().isEmpty()) {
            sentences.add("An event counts if " + filters(ranking.ranges().filters()) + ".");
        }
        if (periods != null) {
            explain(periods, sentences);
        } else {
            sentences.add(window == null ? "An event never leaves." : TimeWords.example(ranking, window));
        }
        if (ranking.refresh() instanceof Refresh.Delayed delayed) {
            sentences.add("Redis shows the leaving " + Lengths.format(Duration.ofMillis(delayed.millis()))
                    + " after the bucket's end, or sooner at the row's next event or a sweep.");
        } else if (ranking.refresh() instanceof Refresh.Off) {
            sentences.add("Redis shows the leaving only at the row's next event or a sweep.");
        }
        explain(ranking.standings(), ranking.group(), sentences);
        if (!ranking.properties().isEmpty()) {
            sentences.add("A row carries " + listed(ranking.properties())
                    + (ranking.group().type().isExtreme()
                            ? " from the first event that had that amount."
                            : " from its newest event."));
        }
    }

    private static void explain(Periods periods, List<String> sentences) {
        Buckets buckets = periods.names().buckets();
        Duration retention = periods.retention();
        Duration closeAfter = periods.closeAfter();
        if (buckets.hasSeasons()) {
            sentences.add("An event counts in "
                    + buckets.seasons().stream().map(TimeWords::season).collect(joining(", in ")) + ", or nowhere.");
        }
        sentences.add("A period is kept for "
                + (retention == null ? "ever." : Lengths.format(retention) + " after its end."));
        if (closeAfter != null) {
            sentences.add("It is final " + Lengths.format(closeAfter)
                    + " after its end: what reaches Kafka later changes nothing in it.");
        }
    }

    private static void explain(Standings standings, Group group, List<String> sentences) {
        Duration halfLife = standings.halfLife();
        if (halfLife != null) {
            sentences.add("An amount fades by half every " + Lengths.format(halfLife)
                    + " from the start of its bucket, and a row is shown while it is above 0.");
        }
        if (standings.showsZero()) {
            sentences.add("A row whose events add up to 0 is shown too.");
        } else if (standings.ascending() && group.type().adds() && halfLife == null) {
            sentences.add("A row whose events add up to 0 is not shown.");
        }
        if (standings.minCount() > 1) {
            sentences.add("A row is shown while at least " + standings.minCount() + " events count in it.");
        }
        if (standings.ascending()) {
            sentences.add("The least comes first.");
        }
        if (standings.earliest()) {
            sentences.add(
                    group.type().isExtreme()
                            ? "A tie goes to the row that had that amount first."
                            : group.type() == Group.Type.SUM
                                    ? "A tie goes to the row whose newest amount other than 0 is older."
                                    : "A tie goes to the row whose newest event is older.");
        }
        Standings.TieBreak tieBreak = standings.tieBreak();
        if (tieBreak != null) {
            sentences.add("A tie goes to the row with the " + (tieBreak.ascending() ? "lesser " : "greater ")
                    + (group.type().adds()
                            ? "sum of " + tieBreak.field()
                            : tieBreak.field() + " in the event that holds its metric")
                    + ".");
        }
        if (standings.announced() > 0) {
            sentences.add("The feed of moves gets a record when "
                    + (standings.announced() == 1
                            ? "its first row changes."
                            : "its first " + standings.announced() + " rows, or their order, change."));
        }
        if (standings.shared()) {
            sentences.add("Rows with equal metrics share a place.");
        }
        if (standings.keep() != null) {
            sentences.add("Redis holds the first " + (standings.keep() == 1 ? "row" : standings.keep() + " rows")
                    + ", and reads end there.");
        }
    }

    private static void explain(RollupDeclaration rollup, List<String> sentences) {
        Duration retention = rollup.retention();
        sentences.add(scope(rollup) + ", keeps " + rollup.group().inWords() + " per "
                + listed(Stream.concat(Stream.of(rollup.buckets().grain().word()), rollup.splits().stream())
                        .toList())
                + " (" + TimeWords.calendar(rollup.buckets()) + ").");
        sentences.add(
                retention == null
                        ? "A bucket is kept for ever."
                        : "A bucket is kept for " + Lengths.format(retention) + " after its end.");
        Closing closing = rollup.closing();
        if (closing != null) {
            sentences.add("Each " + closing.stretches().grain().word() + " is final "
                    + Lengths.format(Duration.ofMillis(closing.afterMillis()))
                    + " after its end: what reaches Kafka later is kept apart, as adjustments.");
        }
    }

    private static String scope(Aggregation aggregation) {
        return aggregation.global() ? "Across all events" : "For each " + aggregation.entity();
    }

    private static String measure(RankingDeclaration ranking) {
        return (ranking.weight().compareTo(BigDecimal.ONE) == 0
                        ? ""
                        : ranking.weight().toPlainString() + " times ")
                + ranking.group().inWords();
    }

    private static String splits(RankingDeclaration ranking) {
        return ranking.splits().isEmpty() ? "" : ", separately for each " + listed(ranking.splits());
    }

    static String filters(List<Ranges.Predicate> filters) {
        return filters.stream()
                .map(filter -> filter.field() + " " + filter.comparison().words() + " "
                        + filter.operands().stream()
                                .map(operand -> "\"" + operand + "\"")
                                .collect(joining(" or ")))
                .collect(joining(" and "));
    }

    static String listed(List<String> names) {
        int last = names.size() - 1;
        return last == 0 ? names.get(0) : String.join(", ", names.subList(0, last)) + " and " + names.get(last);
    }
}
