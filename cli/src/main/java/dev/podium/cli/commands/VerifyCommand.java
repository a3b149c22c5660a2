package dev.podium.cli.commands;

import dev.podium.cli.options.FileOptions;
import dev.podium.cli.options.ServerFinder;
import dev.podium.cli.terminal.Terminal;
import dev.podium.cli.verify.Audit;
import dev.podium.cli.verify.VerifyReport;
import dev.podium.sink.admin.RedisAdmin;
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
            "It reads the files that are named, or else the history and the topics, and ends with 1 if anything"
                    + " differs or cannot be checked.",
            ServerFinder.FINDS_UP
        },
        footer = {
            "  podium verify -c shop.yaml --entity u1",
            "  podium verify -c shop.yaml --redis redis://localhost:6379 exports/"
        })
public final class VerifyCommand implements Subcommand {
    @Mixin
    private RecountOptions reading;

    @Option(names = "--entity", paramLabel = "ENTITY", description = "Only this entity's rows, or __GLOBAL__.")
    private @Nullable String entity;

    @Option(names = "--now", paramLabel = "INSTANT", description = "Where windows end (default: the job's own now).")
    private @Nullable Instant now;

    @Option(
            names = "--limit",
            paramLabel = "K",
            description = "How many differences to list for each ranking (default: 20).")
    private int limit = 20;

    @Parameters(paramLabel = "INPUT", arity = "0..*", description = FileOptions.INPUTS)
    private List<Path> inputs = new ArrayList<>();

    @Override
    public int execute(Terminal terminal, Map<String, String> environment) throws Exception {
        reading.recount(inputs, entity, null, (scope, events, meanwhile, source) -> {
            Audit audit;
            try (RedisAdmin admin = RedisAdmin.connect(ServerFinder.redisUri(reading.redis))) {
                audit = new Audit(scope, events, admin, now, limit);
                audit.look();
            }
            meanwhile.run();
            new VerifyReport(terminal, events, audit).report(source);
        });
        return DONE;
    }
}
