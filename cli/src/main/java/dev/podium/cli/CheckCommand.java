package dev.podium.cli;

import dev.podium.cli.terminal.Terminal;
import dev.podium.core.declaration.Aggregation;
import dev.podium.core.declaration.Declarations;
import dev.podium.core.declaration.Explanation;
import dev.podium.core.declaration.Kind;
import dev.podium.core.declaration.Table;
import dev.podium.job.options.DeclarationOptions;
import java.util.Map;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
        name = "check",
        description = "Validate declarations, and say in words what each ranking counts.",
        footer = "  podium check -c examples/shop/podium.yaml")
final class CheckCommand implements Subcommand {
    @Mixin
    private DeclarationOptions config;

    @Override
    public int execute(Terminal terminal, Map<String, String> environment) {
        Declarations declarations = config.read();
        for (Table table : declarations.tables()) {
            terminal.say("Table " + table.fullName() + ", from the topic " + table.topic());
            for (Aggregation aggregation : table.aggregations()) {
                terminal.say("");
                terminal.say("  " + aggregation.id().kind().word() + " "
                        + aggregation.id().name());
                Explanation.of(table, aggregation).forEach(sentence -> terminal.say("    " + sentence));
            }
            terminal.say("");
        }
        declarations.notes().forEach(note -> terminal.say("Note: " + note));
        terminal.say(config.file() + " is valid: " + count(declarations, Kind.TOPK) + " and "
                + count(declarations, Kind.ROLLUP) + ".");
        return DONE;
    }

    private static String count(Declarations declarations, Kind kind) {
        return Terminal.count(
                declarations.aggregations().stream()
                        .filter(aggregation -> aggregation.id().kind() == kind)
                        .count(),
                kind.word());
    }
}
