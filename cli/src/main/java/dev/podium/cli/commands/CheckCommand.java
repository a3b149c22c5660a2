package dev.podium.cli.commands;

import dev.podium.cli.check.UpgradePreview;
import dev.podium.cli.terminal.Terminal;
import dev.podium.core.declaration.Aggregation;
import dev.podium.core.declaration.Declarations;
import dev.podium.core.declaration.Explanation;
import dev.podium.core.declaration.History;
import dev.podium.core.declaration.Kind;
import dev.podium.core.declaration.LookedUp;
import dev.podium.core.declaration.Serialization;
import dev.podium.core.declaration.Table;
import dev.podium.core.declaration.TableExplanation;
import dev.podium.formats.schemas.Schemas;
import dev.podium.job.options.CommandFailure;
import dev.podium.job.options.DeclarationOptions;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "check",
        description = "Validate declarations, and say in words what each ranking counts.",
        footer = {"  podium check -c examples/shop/podium.yaml", "  podium check -c new.yaml --against old.yaml"})
public final class CheckCommand implements Subcommand {
    @Mixin
    private DeclarationOptions config;

    @Option(
            names = "--against",
            paramLabel = "OLD",
            description =
                    "Show what an upgrade from these declarations would keep, drop and backfill, and which flags it"
                            + " needs. It reads only the two files, so it cannot see gaps.")
    private @Nullable Path against;

    @Override
    public int execute(Terminal terminal, Map<String, String> environment) {
        Declarations declarations = config.read();
        try {
            Schemas.checkFiles(declarations.tables());
        } catch (IllegalArgumentException unusable) {
            throw CommandFailure.wrongUsage(String.valueOf(unusable.getMessage()));
        }
        if (against == null) {
            declarations.tables().forEach(table -> explain(terminal, table));
        } else {
            new UpgradePreview(DeclarationOptions.read(against), declarations).print(terminal);
            terminal.say("");
        }
        declarations.notes().forEach(note -> terminal.say("Note: " + note));
        terminal.say(config.file() + " is valid: " + count(declarations, Kind.TOPK) + " and "
                + count(declarations, Kind.ROLLUP) + ".");
        return DONE;
    }

    private static void explain(Terminal terminal, Table table) {
        terminal.say("Table " + table.fullName() + ", from the topic " + table.topic());
        Serialization written = table.serialization();
        if (!written.isJson()) {
            terminal.say("  Its records are " + written.type().title()
                    + (written.needsRegistry()
                            ? ", and each names its schema in the registry that --schema-registry gives."
                            : " with no frame, all under the schema in " + written.schemaFile() + "."));
        }
        TableExplanation.of(table).forEach(sentence -> terminal.say("  " + sentence));
        History history = table.history();
        if (history != null) {
            terminal.say("  Its history is in " + String.join(", ", history.files()) + ", read as " + history.encoding()
                    + (history.decimalComma() ? " with decimal commas" : "")
                    + (history.escape() == null ? "." : ", where " + history.escape() + "\" is a quote."));
            terminal.say("  " + cut(history));
        }
        for (Aggregation aggregation : table.aggregations()) {
            terminal.say("");
            terminal.say("  "
                    + (aggregation.feeder()
                            ? (aggregation instanceof LookedUp ? "looked up by the " : "into the ") + aggregation.id()
                            : aggregation.id().kind().word() + " "
                                    + aggregation.id().name()));
            Explanation.of(table, aggregation).forEach(sentence -> terminal.say("    " + sentence));
        }
        terminal.say("");
    }

    private static String cut(History history) {
        Long until = history.until();
        if (until == null || history.field() == null) {
            return "The files come before all of the topic, and an edge that both hold counts once."
                    + (until == null ? "" : " They reach to " + Instant.ofEpochMilli(until) + ".");
        }
        return "The files give the events whose " + history.field() + " is before " + Instant.ofEpochMilli(until)
                + ". The topic gives the rest, and all that arrives once the reading has begun.";
    }

    private static String count(Declarations declarations, Kind kind) {
        return Terminal.count(
                declarations.aggregations().stream()
                        .filter(aggregation -> aggregation.id().kind() == kind)
                        .count(),
                kind.word());
    }
}
