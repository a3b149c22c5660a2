package dev.podium.cli.commands;

import static java.util.Objects.requireNonNull;

import dev.podium.cli.options.AggregationNames;
import dev.podium.cli.options.FileOptions;
import dev.podium.cli.options.ServerFinder;
import dev.podium.cli.options.WhereOption;
import dev.podium.cli.output.AccountLines;
import dev.podium.cli.output.ProblemLines;
import dev.podium.cli.output.RankingTable;
import dev.podium.cli.terminal.Terminal;
import dev.podium.cli.verify.RowAccount;
import dev.podium.cli.verify.RowFocus;
import dev.podium.core.declaration.Aggregation;
import dev.podium.core.declaration.Declarations;
import dev.podium.core.declaration.Explanation;
import dev.podium.core.declaration.Kind;
import dev.podium.job.options.CommandFailure;
import dev.podium.reader.Answer;
import dev.podium.reader.Declared;
import dev.podium.reader.Page;
import dev.podium.reader.Period;
import dev.podium.reader.Podium;
import dev.podium.reader.RollupResult;
import dev.podium.reader.Row;
import dev.podium.reader.RunStatus;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.time.Instant;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "explain",
        description = {
            "List the events that count in one row, those that name it and do not, and the total beside Redis's.",
            "It reads what verify reads.",
            ServerFinder.FINDS_UP
        },
        footer = {
            "  podium explain weekly -c game.yaml --period now-1 --value ann",
            "  podium explain usage -c usage.yaml --entity acme --from 2026-11-01 --to 2026-12-01"
        })
public final class ExplainCommand implements Subcommand {
    @Parameters(index = "0", paramLabel = "NAME", description = "The ranking or rollup: " + AggregationNames.FORMS)
    private String name;

    @Option(names = "--entity", paramLabel = "ENTITY", description = "Whose row; a global one needs none.")
    private @Nullable String entity;

    @Mixin
    private WhereOption where;

    @Option(names = "--period", paramLabel = "PERIOD", description = "As for podium top.")
    private @Nullable String period;

    @Option(names = "--value", paramLabel = "VALUE", description = "The ranked value.")
    private @Nullable String value;

    @Option(names = "--from", paramLabel = "INSTANT", description = "For a rollup, as for podium rollup.")
    private @Nullable String from;

    @Option(names = "--to", paramLabel = "INSTANT", description = "The first instant after that range.")
    private @Nullable String to;

    @Option(names = "--json", description = "Print one JSON object.")
    private boolean json;

    @Mixin
    private RecountOptions reading;

    @Parameters(index = "1..*", paramLabel = "INPUT", arity = "0..*", description = FileOptions.INPUTS)
    private List<Path> inputs = new ArrayList<>();

    /** What Redis has of the row, and which times it is of. */
    private record Stored(@Nullable BigDecimal figure, Answer answer, long from, long to) {}

    @Override
    public int execute(Terminal terminal, Map<String, String> environment) throws Exception {
        boolean ranged = from != null || to != null;
        if (ranged ? from == null || to == null || value != null || period != null : value == null) {
            throw CommandFailure.wrongUsage("Give --value for a ranking's row, or --from and --to for a rollup.");
        }
        Map<String, String> narrowing = where.values();
        Declarations declarations = reading.config.read();
        try (Podium podium = ServerFinder.reachRedis(reading.redis)) {
            Declared declared = AggregationNames.find(podium, ranged ? Kind.ROLLUP : Kind.TOPK, name);
            Aggregation aggregation = declarations.aggregations().stream()
                    .filter(one -> one.id().equals(AggregationNames.id(declared)))
                    .findFirst()
                    .orElseThrow(() -> CommandFailure.wrongUsage(
                            reading.config.file() + " does not declare " + declared.fullName() + "."));
            if (!Explanation.of(declarations, aggregation.id()).equals(declared.description())) {
                terminal.note("The " + aggregation.id() + " is declared otherwise in the job that wrote it.");
            }
            Stored first = read(podium, declared, narrowing);
            RowFocus focus = new RowFocus(aggregation, names(aggregation, narrowing), first.from, first.to);
            reading.recount(inputs, null, focus, (scope, events, meanwhile, source) -> {
                String obstacle = scope.obstacle(aggregation);
                if (obstacle != null) {
                    throw CommandFailure.failed("The " + aggregation.id() + " cannot be explained: " + obstacle + ".");
                }
                Stored stored = read(podium, declared, narrowing);
                RunStatus status = declared.status();
                RowAccount account = RowAccount.of(
                        scope,
                        events,
                        focus,
                        status != null && status.wallClock() ? Instant.now() : stored.answer.asOf(),
                        status == null || !(status.readsFiles() || status.wallClock()),
                        stored.figure);
                ProblemLines.note(terminal, stored.answer);
                AccountLines.print(terminal, account, stored.figure, json);
                if (!account.incomplete().isEmpty()) {
                    throw CommandFailure.failed(String.join("\n", account.incomplete()));
                }
            });
        }
        return DONE;
    }

    private Map<String, String> names(Aggregation aggregation, Map<String, String> narrowing) {
        Map<String, String> names = new HashMap<>(narrowing);
        if (entity != null && !aggregation.global()) {
            names.put(aggregation.entity(), entity);
        }
        if (value != null) {
            names.put(requireNonNull(aggregation.dimension()), value);
        }
        if (!aggregation.nameFields().containsAll(names.keySet())) {
            throw CommandFailure.wrongUsage(
                    "The " + aggregation.id() + " has other fields in " + reading.config.file() + " than in Redis.");
        }
        return names;
    }

    private Stored read(Podium podium, Declared declared, Map<String, String> narrowing) {
        if (value != null) {
            Page page = RankingTable.select(podium, declared, entity, narrowing, period)
                    .among(List.of(value));
            Period read = page.period();
            // The present period may end while the events are read.
            period = read == null ? null : read.name();
            return new Stored(
                    page.rows().stream().findFirst().map(Row::decimalMetric).orElse(null),
                    page,
                    read == null ? Long.MIN_VALUE : read.from().toEpochMilli(),
                    read == null ? Long.MAX_VALUE : read.to().toEpochMilli());
        }
        ZoneId zone = requireNonNull(declared.buckets()).zone();
        Instant start = RollupCommand.bound("--from", requireNonNull(from), zone);
        Instant end = RollupCommand.bound("--to", requireNonNull(to), zone);
        RollupResult result =
                RollupCommand.narrow(podium, declared, entity, narrowing).between(start, end);
        return new Stored(result.total().sum(), result, start.toEpochMilli(), end.toEpochMilli());
    }
}
