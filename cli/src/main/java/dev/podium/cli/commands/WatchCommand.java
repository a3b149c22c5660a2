package dev.podium.cli.commands;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.podium.cli.options.ServerFinder;
import dev.podium.cli.output.MoveLines;
import dev.podium.cli.runtime.StopSignal;
import dev.podium.cli.terminal.Terminal;
import dev.podium.job.options.CommandFailure;
import dev.podium.job.options.KafkaOptions;
import dev.podium.kafka.Announcement;
import dev.podium.kafka.TopicTail;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "watch",
        description = {"Print the moves of a ranking with notify as they come, until Ctrl-C.", ServerFinder.FINDS_UP},
        footer = {"  podium watch trending", "  podium watch weekly --since 2026-03-10 --json"})
public final class WatchCommand implements Subcommand {
    @Parameters(paramLabel = "NAME", description = "The ranking: NAME or DATABASE.TABLE.NAME.")
    private String name;

    @Option(names = "--entity", paramLabel = "ENTITY", description = "Only this entity's.")
    private @Nullable String entity;

    @Option(names = "--since", paramLabel = "INSTANT", description = "Begin with the records from then on.")
    private @Nullable Instant since;

    @Option(names = "--json", description = "Print each record as it is.")
    private boolean json;

    @Mixin
    private KafkaOptions kafka;

    @Override
    public int execute(Terminal terminal, Map<String, String> environment)
            throws ReflectiveOperationException, InterruptedException {
        String topic = kafka.topics().moves();
        try (TopicTail tail = new TopicTail(ServerFinder.reachKafka(kafka), topic)) {
            if (!tail.seek(since)) {
                throw CommandFailure.failed(
                        "Kafka has no topic " + topic + ". A job makes it once some ranking has notify.");
            }
            try (StopSignal stop = StopSignal.onSignal()) {
                terminal.note("Watching " + topic + " for " + name + ". Only a ranking with notify has records there.");
                while (!stop.within(Duration.ZERO) && !terminal.out().checkError()) {
                    tail.poll().forEach(record -> print(terminal, record));
                }
            }
        }
        return DONE;
    }

    private void print(Terminal terminal, ConsumerRecord<byte[], byte[]> record) {
        Announcement read = Announcement.parse(record.value());
        if (read != null
                && List.of(read.topk(), read.database() + "." + read.table() + "." + read.topk())
                        .contains(name)
                && (entity == null || entity.equals(read.entity()))) {
            terminal.say(
                    json
                            ? new String(record.value(), UTF_8)
                            : Instant.ofEpochMilli(record.timestamp()) + "  " + MoveLines.of(read));
        }
    }
}
