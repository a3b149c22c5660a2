package dev.podium.cli.commands;

import dev.podium.cli.options.ServerFinder;
import dev.podium.cli.rejected.RejectedEvents;
import dev.podium.cli.rejected.RejectedExport;
import dev.podium.cli.rejected.RejectedSummary;
import dev.podium.cli.terminal.Terminal;
import dev.podium.core.Causes;
import dev.podium.core.Text;
import dev.podium.job.options.CommandFailure;
import dev.podium.job.options.KafkaOptions;
import dev.podium.kafka.TopicTail;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "rejected",
        description = {"List the rejected events by table and reason, or export them.", ServerFinder.FINDS_UP},
        footer = {"  podium rejected --since 2026-03-01", "  podium rejected --table calls --export mend.jsonl"})
public final class RejectedCommand implements Subcommand {
    @Option(names = "--since", paramLabel = "INSTANT", description = "Only those that were rejected from then on.")
    private Instant since = Instant.EPOCH;

    @Option(names = "--table", paramLabel = "TABLE", description = "Only this table's: NAME or DATABASE.NAME.")
    private @Nullable String table;

    @Option(names = "--json", description = "Print the list as JSON.")
    private boolean json;

    @Option(
            names = "--export",
            paramLabel = "FILE",
            description = "Write each event once, for podium send to take when it is mended. The file is overwritten.")
    private @Nullable Path export;

    @Mixin
    private KafkaOptions kafka;

    @Override
    public int execute(Terminal terminal, Map<String, String> environment) throws IOException {
        if (json && export != null) {
            throw CommandFailure.wrongUsage("Give --json or --export, not both.");
        }
        String topic = kafka.topics().rejected();
        try (TopicTail tail = new TopicTail(ServerFinder.reachKafka(kafka), topic);
                RejectedEvents events = new RejectedEvents()) {
            if (!tail.seek(since)) {
                throw CommandFailure.failed("Kafka has no topic " + topic + ". Check --kafka and --topic-prefix.");
            }
            tail.readToEnd(record -> events.add(record.value(), table));
            if (!events.onlyOtherTables().isEmpty()) {
                throw CommandFailure.failed("No rejected event is of the table " + Text.quoted(String.valueOf(table))
                        + ". They are of " + String.join(", ", events.onlyOtherTables()) + ".");
            }
            if (events.foreign() > 0) {
                terminal.note(
                        "Passed over " + Terminal.count(events.foreign(), "record") + " that Podium did not write.");
            }
            if (export != null) {
                export(terminal, events, export);
                return DONE;
            }
            RejectedSummary summary = new RejectedSummary();
            events.forEach(summary::add);
            if (json) {
                terminal.say(summary.json());
            } else {
                summary.print(terminal);
            }
        }
        return DONE;
    }

    private static void export(Terminal terminal, RejectedEvents events, Path file) {
        try (Writer out = Files.newBufferedWriter(file)) {
            RejectedExport written = new RejectedExport(out);
            events.forEach(written::add);
            out.flush();
            written.report(terminal, file);
        } catch (IOException | UncheckedIOException unwritable) {
            throw CommandFailure.failed("--export " + file + " cannot be written: " + Causes.root(unwritable) + ".");
        }
    }
}
