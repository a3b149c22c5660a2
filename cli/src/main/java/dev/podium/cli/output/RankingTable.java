package dev.podium.cli.output;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.podium.cli.terminal.Terminal;
import dev.podium.cli.terminal.TextTable;
import dev.podium.reader.Declared;
import dev.podium.reader.Place;
import dev.podium.reader.Podium;
import dev.podium.reader.Ranking;
import dev.podium.reader.Row;
import dev.podium.reader.Sample;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A ranking's rows, for a person. */
public final class RankingTable {
    private static final int HEAD_ROWS = 5;
    private static final int SAMPLES = 1000;

    private RankingTable() {}

    public static Ranking select(
            Podium podium,
            Declared declared,
            @Nullable String entity,
            Map<String, String> splits,
            @Nullable String period) {
        Ranking ranking = podium.ranking(declared.database(), declared.table(), declared.name());
        for (Map.Entry<String, String> split : splits.entrySet()) {
            ranking = ranking.where(split.getKey(), split.getValue());
        }
        ranking = period == null ? ranking : ranking.period(period);
        return entity == null ? ranking : ranking.of(entity);
    }

    /** {@code places} are those in another ranking, if the rows are compared with one. */
    public static List<String> lines(Declared declared, List<Row> rows, @Nullable Map<String, Place> places) {
        if (rows.isEmpty()) {
            return List.of("No rows.");
        }
        List<String> headings = new ArrayList<>(List.of("#", requireNonNull(declared.dimension()), "metric"));
        String tieBreak = requireNonNull(declared.metric()).tieBreak();
        if (tieBreak != null) {
            headings.add("tie: " + tieBreak);
        }
        if (places != null) {
            headings.addAll(List.of("versus #", "versus metric"));
        }
        headings.addAll(declared.properties());
        TextTable columns = new TextTable(headings);

        for (Row row : rows) {
            List<String> cells = new ArrayList<>(
                    List.of(Long.toString(row.place()), row.value(), figure(declared, row.decimalMetric())));
            if (tieBreak != null) {
                cells.add(Optional.ofNullable(row.decimalTieBreak())
                        .map(BigDecimal::toPlainString)
                        .orElse(""));
            }
            if (places != null) {
                Place other = places.get(row.value());
                cells.addAll(
                        other == null
                                ? List.of("", "")
                                : List.of(Long.toString(other.position()), figure(declared, other.decimalMetric())));
            }
            declared.properties().forEach(name -> cells.add(row.properties().getOrDefault(name, "")));
            columns.add(cells);
        }
        return columns.lines();
    }

    /** The first rows of one entity that has many. */
    public static void printHead(Terminal terminal, Podium podium, Declared declared) {
        Sample sample = select(podium, declared, null, Map.of(), null).samples(SAMPLES).stream()
                .max(Comparator.comparingLong(Sample::size))
                .orElse(null);
        List<Row> rows = sample == null
                ? List.of()
                : select(podium, declared, sample.entity(), sample.splits(), sample.period())
                        .top(HEAD_ROWS)
                        .rows();
        terminal.say(declared.fullName() + (sample == null ? "" : describe(declared, sample)));
        lines(declared, rows, null).forEach(line -> terminal.say("  " + line));
        terminal.say("");
    }

    private static String describe(Declared declared, Sample sample) {
        Stream<String> entity =
                sample.entity() == null ? Stream.empty() : Stream.of(declared.entity() + " " + sample.entity());
        Stream<String> splits =
                sample.splits().entrySet().stream().map(split -> split.getKey() + " " + split.getValue());
        String whose = Stream.concat(entity, splits).collect(joining(", "));
        return (whose.isEmpty() ? "" : " for " + whose) + (sample.period() == null ? "" : " in " + sample.period())
                + " (" + Terminal.count(sample.size(), "row") + ")";
    }

    /** A metric that fades is right to a millionth, and its further digits are noise. */
    private static String figure(Declared declared, BigDecimal metric) {
        Declared.Metric kind = declared.metric();
        return (kind == null || kind.halfLife() == null
                        ? metric
                        : metric.round(MathContext.DECIMAL32).stripTrailingZeros())
                .toPlainString();
    }
}
