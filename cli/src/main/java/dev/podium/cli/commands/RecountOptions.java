package dev.podium.cli.commands;

import dev.podium.cli.options.FileOptions;
import dev.podium.cli.options.ServerFinder;
import dev.podium.cli.runtime.FileSystems;
import dev.podium.cli.verify.RawEvents;
import dev.podium.cli.verify.RecountPlan;
import dev.podium.cli.verify.RowFocus;
import dev.podium.cli.verify.TopicReader;
import dev.podium.core.declaration.Declarations;
import dev.podium.core.declaration.Table;
import dev.podium.formats.files.Disk;
import dev.podium.formats.files.EventFiles;
import dev.podium.formats.schemas.Schemas;
import dev.podium.job.options.CommandFailure;
import dev.podium.job.options.DeclarationOptions;
import dev.podium.job.options.KafkaOptions;
import dev.podium.job.options.RedisOptions;
import dev.podium.job.source.FlinkDisk;
import dev.podium.kafka.hidden.ErasedEntry;
import dev.podium.kafka.hidden.HiddenLists;
import dev.podium.kafka.hidden.HiddenTopic;
import dev.podium.sink.admin.RedisAdmin;
import dev.podium.sink.write.ErasedCopy;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Properties;
import org.apache.flink.configuration.Configuration;
import org.apache.kafka.common.errors.TopicAuthorizationException;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;

/** What {@code verify} and {@code explain} read: the files that are named, or else the history and the topics. */
final class RecountOptions {
    @Mixin
    DeclarationOptions config;

    @Mixin
    RedisOptions redis;

    @Mixin
    private KafkaOptions kafka;

    @Mixin
    private FileOptions reading;

    /** What a command does once all is read. */
    interface Use {
        /** {@code meanwhile} reads what has arrived since. */
        void of(RecountPlan scope, RawEvents events, Runnable meanwhile, String source) throws InterruptedException;
    }

    void recount(List<Path> inputs, @Nullable String entity, @Nullable RowFocus focus, Use use) throws Exception {
        Declarations declarations = config.read();
        List<Table> tables = reading.tables(declarations, config.file());
        ServerFinder.reachRedis(redis).close();
        FileSystems.load(new Configuration());
        RecountPlan scope;
        List<String> copy = new ArrayList<>();
        try (RedisAdmin admin = RedisAdmin.connect(ServerFinder.redisUri(redis))) {
            scope = new RecountPlan(declarations, tables, entity, focus, admin.catalog(), admin::progress);
            admin.forEachStored(ErasedCopy.KEY, entry -> copy.add(entry.member()));
        }
        List<EventFiles> files = !inputs.isEmpty()
                ? List.of(reading.check(inputs, declarations))
                : scope.isFromFiles() && tables.stream().anyMatch(table -> table.history() != null)
                        ? reading.histories(tables, declarations)
                        : List.of();
        if (files.isEmpty()) {
            recountTopics(declarations, scope, copy, use);
            return;
        }
        try (RawEvents events = new RawEvents(scope, with(copy, "", new HiddenLists(declarations.tables())))) {
            for (EventFiles part : files) {
                events.addFiles(part);
            }
            use.of(scope, events, () -> {}, "the files");
        }
    }

    private void recountTopics(Declarations declarations, RecountPlan scope, List<String> copy, Use use)
            throws IOException, InterruptedException {
        Schemas schemas = kafka.schemas(declarations);
        Properties client = ServerFinder.reachKafka(kafka);
        Disk disk = new FlinkDisk();
        scope.findHistories(disk);
        try (TopicReader topics = new TopicReader(client, scope.topics(), schemas);
                RawEvents events = new RawEvents(
                        scope, with(copy, kafka.topics().hidden(), hidden(client, declarations.tables())))) {
            events.addHistories(disk, declarations);
            topics.readAll(events);
            use.of(
                    scope,
                    events,
                    () -> topics.readMeanwhile(events),
                    (scope.hasHistories() ? "the history and " : "") + "what Kafka has of "
                            + String.join(", ", scope.topics().keySet()));
        }
    }

    private HiddenLists hidden(Properties client, List<Table> tables) {
        try {
            return new HiddenTopic(client, kafka.topics()).read(tables);
        } catch (TopicAuthorizationException refused) {
            throw CommandFailure.failed(
                    "Kafka does not let this user read " + kafka.topics().hidden()
                            + ", so the recount cannot know what is hidden or erased. Give the user the ACL that"
                            + " docs/guides/security.md lists.");
        }
    }

    /** Adds the erasures of Redis's copy, as the job does. */
    private static HiddenLists with(List<String> copy, String topic, HiddenLists lists) {
        copy.forEach(entry -> ErasedEntry.parse(entry, topic).ifPresent(lists::apply));
        return lists;
    }
}
