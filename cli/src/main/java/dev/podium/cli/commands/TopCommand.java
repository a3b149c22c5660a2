package dev.podium.cli.commands;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.podium.cli.options.AggregationNames;
import dev.podium.cli.options.ServerFinder;
import dev.podium.cli.options.WhereOption;
import dev.podium.cli.output.ProblemLines;
import dev.podium.cli.output.RankingTable;
import dev.podium.cli.terminal.Terminal;
import dev.podium.core.Text;
import dev.podium.core.declaration.Kind;
import dev.podium.job.options.CommandFailure;
import dev.podium.job.options.RedisOptions;
import dev.podium.reader.Answer;
import dev.podium.reader.Comparison;
import dev.podium.reader.Declared;
import dev.podium.reader.Page;
import dev.podium.reader.Period;
import dev.podium.reader.Podium;
import dev.podium.reader.Ranking;
import dev.podium.server.Responses;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "top",
        description = {
            "Print a ranking. Problems go to standard error, and fading metrics are rounded to seven digits.",
            ServerFinder.FINDS_UP
        },
        footer = {
            "  podium top trending",
            "  podium top units_today --versus units_yesterday --among apple,pear,tea",
            "  podium top weekly --period now-1 --versus-period now-2",
            "  podium top top_purchased_1y --entity u1 --where category=fruit --json"
        })
public final class TopCommand implements Subcommand {
    private static final Pattern LISTED = Pattern.compile("\"([^\",]*,[^\"]*)\"(?=,|$)|[^,]+");

    @Parameters(paramLabel = "NAME", description = "The ranking: " + AggregationNames.FORMS)
    private String name;

    @Option(names = "--entity", paramLabel = "ENTITY", description = "Whose ranking; a global one needs none.")
    private @Nullable String entity;

    @Mixin
    private WhereOption where;

    @Option(
            names = "--period",
            paramLabel = "PERIOD",
            description = "A period's name, an instant in it, now (the default) or now-1.")
    private @Nullable String period;

    @Option(names = "--from", paramLabel = "N", description = "Start at the Nth row.")
    private @Nullable Integer from;

    @Option(names = "--limit", paramLabel = "K", description = "How many rows (default: 10).")
    private @Nullable Integer limit;

    @Option(
            names = "--among",
            paramLabel = "VALUES",
            description = "Only the rows of these values, as in a,b. Put one that has a comma in double quotes.")
    private @Nullable List<String> listed;

    @Option(
            names = "--versus",
            paramLabel = "NAME",
            description = "Add each row's place in another ranking of the table.")
    private @Nullable String versus;

    @Option(names = "--versus-period", paramLabel = "PERIOD", description = "Add each row's place in another period.")
    private @Nullable String versusPeriod;

    @Option(names = "--json", description = "Print the body that the HTTP read returns.")
    private boolean json;

    @Mixin
    private RedisOptions redis;

    @Override
    public int execute(Terminal terminal, Map<String, String> environment) {
        if (listed != null && (limit != null || from != null)) {
            throw CommandFailure.wrongUsage("--among prints all its rows, so it takes no --limit and no --from.");
        }
        Map<String, String> splits = where.values();
        List<String> among = listed == null
                ? null
                : listed.stream().flatMap(TopCommand::values).toList();
        try (Podium podium = ServerFinder.reachRedis(redis)) {
            Declared declared = AggregationNames.find(podium, Kind.TOPK, name);
            Ranking ranking = RankingTable.select(podium, declared, entity, splits, period);
            Page page = among != null
                    ? ranking.among(among)
                    : from != null
                            ? ranking.from(from, requireNonNullElse(limit, 10))
                            : ranking.top(requireNonNullElse(limit, 10));
            Comparison compared = versusPeriod != null
                    ? ranking.comparePeriod(requireNonNullElse(versus, declared.name()), versusPeriod, page)
                    : versus == null ? null : ranking.compare(versus, page);
            Answer all = requireNonNullElse(compared, page);
            ProblemLines.note(terminal, all);
            if (among != null) {
                noteUnranked(
                        terminal, among, page, requireNonNull(declared.metric()).keep());
            }
            if (json) {
                terminal.say(Responses.topks(page, compared));
            } else {
                RankingTable.lines(declared, page.rows(), compared == null ? null : compared.places())
                        .forEach(terminal::say);
                Period read = page.period();
                if (read != null) {
                    terminal.note("The period " + Text.printable(read.name()) + ", from " + read.from() + " to "
                            + read.to() + (read.isFinal() ? ", is final." : ", is not final."));
                }
                terminal.note(all.asOf() == null ? "Rows may still be missing." : "As of " + all.asOf() + ".");
            }
        }
        return DONE;
    }

    /** Quotes are part of a value, as in {@code 27" monitor}, unless they enclose one with a comma. */
    private static Stream<String> values(String list) {
        return LISTED.matcher(list).results().map(value -> requireNonNullElse(value.group(1), value.group()));
    }

    /** A stray space or capital would otherwise look like a value without events. */
    private static void noteUnranked(Terminal terminal, List<String> values, Page page, @Nullable Integer keep) {
        Set<String> unranked = new LinkedHashSet<>(values);
        page.rows().forEach(row -> unranked.remove(row.value()));
        if (!unranked.isEmpty()) {
            terminal.note((keep == null ? "Not ranked: " : "Not in the first " + keep + ": ")
                    + unranked.stream().map(Text::quoted).collect(joining(", ")) + ".");
        }
    }
}
