package dev.podium.cli;

import dev.podium.cli.terminal.Terminal;
import dev.podium.cli.verify.Audit;
import dev.podium.cli.verify.RawEvents;
import dev.podium.cli.verify.TopicReader;
import dev.podium.core.Text;
import dev.podium.core.declaration.Aggregation;
import dev.podium.core.declaration.Declarations;
import dev.podium.core.declaration.Fields;
import dev.podium.core.declaration.Table;
import dev.podium.job.options.CommandFailure;
import dev.podium.job.options.DeclarationOptions;
import dev.podium.job.options.KafkaOptions;
import dev.podium.job.options.RedisOptions;
import dev.podium.sink.RedisAdmin;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "verify",
        description = {
            "Recount the raw events, compare with Redis and list the differences.",
            "It reads the files that are named, or else the topics, and ends with 1 if anything differs.",
            Servers.FINDS_UP
        },
        footer = {
            "  podium verify -c shop.yaml --entity u1",
            "  podium verify -c shop.yaml --redis redis://localhost:6379 exports/"
        })
final class VerifyCommand implements Subcommand {
    @Mixin
    private DeclarationOptions config;

    @Option(names = "--entity", paramLabel = "ENTITY", description = "Only this entity's rows, or __GLOBAL__.")
    private @Nullable String entity;

    @Option(names = "--now", paramLabel = "INSTANT", description = "Where windows end (default: the job's own now).")
    private @Nullable Instant now;

    @Option(
            names = "--limit",
            paramLabel = "K",
            description = "How many differences to list for each ranking (default: 20).")
    private int limit = 20;

    @Mixin
    private RedisOptions redis;

    @Mixin
    private KafkaOptions kafka;

    @Mixin
    private FileOptions reading;

    @Parameters(paramLabel = "INPUT", arity = "0..*", description = FileOptions.INPUTS)
    private List<Path> inputs = new ArrayList<>();

    @Override
    public int execute(Terminal terminal, Map<String, String> environment) throws Exception {
        Declarations declarations = config.read();
        List<Table> tables = tables(declarations);
        Servers.reachRedis(redis).close();
        RawEvents events = new RawEvents(tables, entity);
        if (!inputs.isEmpty()) {
            events.addFiles(reading.check(inputs, declarations));
            return report(terminal, events, look(tables, events));
        }
        try (TopicReader topics = new TopicReader(Servers.reachKafka(kafka), declarations.topics())) {
            topics.readAll(events);
            Audit audit = look(tables, events);
            topics.readMeanwhile(events);
            topics.shortened()
                    .forEach(
                            topic -> terminal.say(
                                    "The topic " + topic
                                            + " no longer reaches back to its first event, so rows that count deleted events will differ."));
            return report(terminal, events, audit);
        }
    }

    private Audit look(List<Table> tables, RawEvents events) throws InterruptedException {
        try (RedisAdmin admin = RedisAdmin.connect(Servers.redisUri(redis))) {
            Audit audit = new Audit(events, admin, now);
            for (Table table : tables) {
                for (Aggregation aggregation : table.aggregations()) {
                    if (entity == null || aggregation.global() == entity.equals(Fields.GLOBAL)) {
                        audit.look(table, aggregation);
                    }
                }
            }
            return audit;
        }
    }

    private int report(Terminal terminal, RawEvents events, Audit audit) {
        terminal.say("Recounted " + Terminal.count(events.read(), "event") + ", of which "
                + Terminal.grouped(events.rejected()) + " are rejected.");
        long rows = 0;
        long moving = 0;
        long differences = 0;
        for (Audit.Verdict verdict : audit.verdicts()) {
            print(terminal, verdict);
            rows += verdict.rows();
            moving += verdict.moving();
            differences += verdict.differences().size();
        }
        audit.doubts().forEach(terminal::say);
        if (moving > 0) {
            terminal.say("The job is still moving: left out " + Terminal.count(moving, "row")
                    + " that got events while Redis was being read.");
        }
        if (differences > 0) {
            throw CommandFailure.failed(Terminal.count(differences, "difference")
                    + ". If Redis was altered, podium republish has a running job write its rows again.");
        }
        terminal.say(
                rows == 0
                        ? "There was no row to compare."
                        : "Redis agrees with the recount on " + Terminal.count(rows, "row") + ".");
        return DONE;
    }

    private void print(Terminal terminal, Audit.Verdict verdict) {
        List<String> differences = verdict.differences();
        terminal.say(verdict.id() + ": " + Terminal.count(verdict.rows(), "row") + ", "
                + Terminal.count(differences.size(), "difference"));
        int listed = Math.max(0, Math.min(limit, differences.size()));
        differences.subList(0, listed).forEach(difference -> terminal.say("  " + difference));
        if (listed < differences.size()) {
            terminal.say("  and " + Terminal.grouped(differences.size() - listed) + " more");
        }
    }

    private List<Table> tables(Declarations declarations) {
        String named = reading.table();
        List<Table> tables = declarations.tables().stream()
                .filter(table -> named == null || table.fullName().equals(named))
                .toList();
        if (named != null && tables.isEmpty()) {
            throw CommandFailure.wrongUsage(
                    "--table " + Text.quoted(named) + " is not declared in " + config.file() + ".");
        }
        return tables;
    }
}
