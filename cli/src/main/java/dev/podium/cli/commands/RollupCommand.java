package dev.podium.cli.commands;

import static java.util.Objects.requireNonNull;

import dev.podium.cli.options.AggregationNames;
import dev.podium.cli.options.ServerFinder;
import dev.podium.cli.options.WhereOption;
import dev.podium.cli.output.ProblemLines;
import dev.podium.cli.terminal.Csv;
import dev.podium.cli.terminal.Terminal;
import dev.podium.cli.terminal.TextTable;
import dev.podium.core.declaration.Kind;
import dev.podium.job.options.CommandFailure;
import dev.podium.job.options.RedisOptions;
import dev.podium.job.options.TimeArguments;
import dev.podium.reader.Declared;
import dev.podium.reader.Interval;
import dev.podium.reader.Podium;
import dev.podium.reader.Rollup;
import dev.podium.reader.RollupResult;
import dev.podium.reader.RollupRow;
import dev.podium.server.Responses;
import java.time.Instant;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.TypeConversionException;

@Command(
        name = "rollup",
        description = {"Print a rollup's totals for a range of time.", ServerFinder.FINDS_UP},
        footer = {
            "  podium rollup usage --entity acme --from 2026-01-01 --to 2026-02-01 --group-by model",
            "  podium rollup revenue --from 2026-01-01 --to 2026-04-01 --interval month --csv"
        })
public final class RollupCommand implements Subcommand {
    @Parameters(paramLabel = "NAME", description = "The rollup: " + AggregationNames.FORMS)
    private String name;

    @Option(
            names = "--from",
            paramLabel = "INSTANT",
            required = true,
            description = "The start of the range. Without an offset it is in the bucket's zone.")
    private String from;

    @Option(names = "--to", paramLabel = "INSTANT", required = true, description = "The first instant after the range.")
    private String to;

    @Option(names = "--entity", paramLabel = "ENTITY", description = "Whose totals; a global rollup needs none.")
    private @Nullable String entity;

    @Mixin
    private WhereOption where;

    @Option(names = "--group-by", paramLabel = "FIELD", split = ",", description = "A row for each value of a field.")
    private List<String> groupBy = new ArrayList<>();

    @Option(
            names = "--interval",
            paramLabel = "LENGTH",
            description = "A row for each second, minute, hour, day, week or month.")
    private @Nullable Interval interval;

    @Option(names = "--limit", paramLabel = "K", description = "At most this many rows; the totals stay whole.")
    private @Nullable Integer limit;

    @Option(names = "--json", description = "Print the body that the HTTP read returns.")
    private boolean json;

    @Option(
            names = "--csv",
            description = "Print the rows as CSV. Text that starts with =, +, - or @ gets a leading apostrophe, so that"
                    + " spreadsheets do not run it.")
    private boolean csv;

    @Mixin
    private RedisOptions redis;

    @Override
    public int execute(Terminal terminal, Map<String, String> environment) {
        if (json && csv) {
            throw CommandFailure.wrongUsage("Give --json or --csv, not both.");
        }
        Map<String, String> filters = where.values();
        try (Podium podium = ServerFinder.reachRedis(redis)) {
            Declared declared = AggregationNames.find(podium, Kind.ROLLUP, name);
            ZoneId zone = requireNonNull(declared.buckets()).zone();
            RollupResult result =
                    select(podium, declared, filters).between(bound("--from", from, zone), bound("--to", to, zone));
            ProblemLines.note(terminal, result);
            if (json) {
                terminal.say(Responses.rollup(result));
            } else if (csv) {
                terminal.say(String.join(",", headings(result, Csv::text)));
                result.rows().forEach(row -> terminal.say(String.join(",", cells(row, zone, Csv::text))));
            } else {
                printTable(terminal, result, zone);
            }
        }
        return DONE;
    }

    static Rollup narrow(Podium podium, Declared declared, @Nullable String entity, Map<String, String> filters) {
        Rollup rollup = podium.rollup(declared.database(), declared.table(), declared.name());
        for (Map.Entry<String, String> filter : filters.entrySet()) {
            rollup = rollup.where(filter.getKey(), filter.getValue());
        }
        return entity == null ? rollup : rollup.of(entity);
    }

    private Rollup select(Podium podium, Declared declared, Map<String, String> filters) {
        Rollup rollup = narrow(podium, declared, entity, filters).groupBy(groupBy);
        rollup = interval == null ? rollup : rollup.interval(interval);
        return limit == null ? rollup : rollup.limit(limit);
    }

    private void printTable(Terminal terminal, RollupResult result, ZoneId zone) {
        if (interval != null || !groupBy.isEmpty()) {
            TextTable columns = new TextTable(headings(result, UnaryOperator.identity()));
            result.rows().forEach(row -> columns.add(cells(row, zone, UnaryOperator.identity())));
            columns.lines().forEach(terminal::say);
            terminal.say("");
        }
        terminal.say("Total " + describe(result.total()) + ": sealed " + describe(result.sealed()) + ", open "
                + describe(result.open()) + ".");
        RollupResult.Totals adjustments = result.adjustments();
        if (adjustments != null) {
            terminal.say("The range is " + (result.isFinal() ? "final" : "not final")
                    + ". Adjustments, which the total leaves out: " + describe(adjustments) + ".");
        }
        terminal.say(
                result.watermark() == null
                        ? "There is no watermark yet, and events may still be missing."
                        : "The watermark is " + local(result.watermark(), zone) + ".");
    }

    private List<String> headings(RollupResult result, UnaryOperator<String> text) {
        List<String> headings = new ArrayList<>(interval == null ? List.of() : List.of("start"));
        groupBy.forEach(field -> headings.add(text.apply(field)));
        headings.addAll(List.of("sum", "count"));
        if (result.adjustments() != null) {
            headings.addAll(List.of("adjustments_sum", "adjustments_count"));
        }
        return headings;
    }

    private List<String> cells(RollupRow row, ZoneId zone, UnaryOperator<String> text) {
        List<String> cells = new ArrayList<>(row.start() == null ? List.of() : List.of(local(row.start(), zone)));
        groupBy.forEach(field -> cells.add(text.apply(row.dimensionValues().getOrDefault(field, ""))));
        cells.addAll(List.of(row.sum().toPlainString(), Long.toString(row.count())));
        RollupResult.Totals adjustments = row.adjustments();
        if (adjustments != null) {
            cells.addAll(List.of(adjustments.sum().toPlainString(), Long.toString(adjustments.count())));
        }
        return cells;
    }

    private static String describe(RollupResult.Totals totals) {
        return totals.sum().toPlainString() + " (" + Terminal.count(totals.count(), "event") + ")";
    }

    private static String local(Instant instant, ZoneId zone) {
        return DateTimeFormatter.ISO_OFFSET_DATE_TIME.format(instant.atZone(zone));
    }

    static Instant bound(String option, String text, ZoneId zone) {
        try {
            return TimeArguments.instant(text, zone);
        } catch (TypeConversionException wrong) {
            throw CommandFailure.wrongUsage(option + ": " + wrong.getMessage() + ".");
        }
    }
}
