package dev.podium.cli.commands;

import dev.podium.cli.options.PortOptions;
import dev.podium.cli.options.ServerFinder;
import dev.podium.cli.runtime.Checkpoints;
import dev.podium.cli.runtime.DataDirectory;
import dev.podium.cli.runtime.FileSystems;
import dev.podium.cli.runtime.JobSupervisor;
import dev.podium.cli.runtime.LocalFlink;
import dev.podium.cli.runtime.LocalJob;
import dev.podium.cli.runtime.Scratch;
import dev.podium.cli.runtime.StartedServers;
import dev.podium.cli.runtime.StopSignal;
import dev.podium.cli.terminal.Logs;
import dev.podium.cli.terminal.Terminal;
import dev.podium.core.declaration.Declarations;
import dev.podium.formats.schemas.Schemas;
import dev.podium.job.options.DeclarationOptions;
import dev.podium.job.options.JobOptions;
import dev.podium.job.options.KafkaOptions;
import dev.podium.job.options.RedisOptions;
import dev.podium.job.options.Secrets;
import dev.podium.job.options.StreamOptions;
import dev.podium.job.plan.Run;
import dev.podium.job.source.Input;
import dev.podium.kafka.client.KafkaClients;
import dev.podium.local.LocalKafka;
import dev.podium.local.LocalRedis;
import dev.podium.reader.Podium;
import dev.podium.server.ApiServer;
import java.net.URI;
import java.nio.file.Path;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.RestOptions;
import org.apache.kafka.clients.admin.Admin;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "up",
        description = {
            "Run the live system on this machine: Kafka, the job, Redis and the HTTP API.",
            "It starts the servers that it is not given, listens on loopback only, and resumes from its data"
                    + " directory after a stop or a crash."
        },
        footer = {
            "  podium up -c examples/shop/podium.yaml",
            "  podium up -c shop.yaml --kafka kafka:9092 --redis redis://redis:6379 --data-dir shop-data"
        })
public final class UpCommand implements Subcommand {
    @Mixin
    private DeclarationOptions config;

    @Option(names = "--data-dir", paramLabel = "DIR", description = "Where it keeps its state (default: podium-data).")
    private Path dataDirectory = Path.of("podium-data");

    @Mixin
    private PortOptions ports;

    @Option(names = "--read-only", description = "Refuse writes over HTTP.")
    private boolean readOnly;

    @Mixin
    private RedisOptions redis;

    @Mixin
    private KafkaOptions kafka;

    @Mixin
    private StreamOptions stream;

    @Mixin
    private JobOptions job;

    private record Started(LocalJob job, Properties kafka, String redis, URI webUi) {}

    /** What goes on beside the job once it is ready. */
    public interface Company {
        /** Called before {@code Ready} is said. What it returns is called many times a second until the stop. */
        Runnable join(Properties kafkaClient, StartedServers parts) throws Exception;
    }

    @Override
    public int execute(Terminal terminal, Map<String, String> environment) throws Exception {
        return execute(terminal, environment, (client, parts) -> () -> {});
    }

    public int execute(Terminal terminal, Map<String, String> environment, Company company) throws Exception {
        Declarations declarations = config.read();
        declarations.notes().forEach(note -> terminal.note("Note: " + note));
        boolean ownKafka = kafka.client().isEmpty();
        try (StopSignal stop = StopSignal.onSignal();
                DataDirectory data = DataDirectory.open(dataDirectory, ownKafka)) {
            Logs.toFile(data.log());
            // Only now, since the first class that logs fixes where logs go.
            Schemas schemas = kafka.schemas(declarations);
            ports.noteUnused(redis.uri().isEmpty(), ownKafka, terminal);
            ports.require(redis.uri().isEmpty(), ownKafka);
            try (Scratch scratch = data.scratch();
                    StartedServers parts = new StartedServers()) {
                Started started = start(terminal, declarations, schemas, data, scratch.path(), parts);
                JobSupervisor live = new JobSupervisor(started.job, terminal, stop);
                Podium reader = parts.start("reader", () -> Podium.connect(started.redis))
                        .get();
                ApiServer.Builder api = HttpApi.on(HttpApi.LOOPBACK, ports.http(), reader, environment);
                try (ApiServer server =
                        (readOnly ? api : api.writes(declarations, started.kafka, kafka.topics())).start()) {
                    if (!live.awaitReady()) {
                        return DONE;
                    }
                    data.checkpoints().dropUnneeded();
                    Runnable beside = company.join(started.kafka, parts);
                    terminal.say("  Kafka  " + started.kafka.getProperty(KafkaOptions.SERVERS));
                    terminal.say("  Redis  " + Secrets.hide(started.redis));
                    terminal.say("  Flink  " + started.webUi);
                    terminal.say("  Log    " + data.log());
                    terminal.say(HttpApi.ready(HttpApi.LOOPBACK, server));
                    live.watch(beside);
                }
                live.checkpointLast();
            }
        }
        return DONE;
    }

    /** Starts the servers side by side, and submits the job. */
    private Started start(
            Terminal terminal,
            Declarations declarations,
            Schemas schemas,
            DataDirectory data,
            Path scratch,
            StartedServers parts)
            throws Exception {
        Configuration settings = job.settings();
        FileSystems.load(settings);
        Checkpoints checkpoints = data.checkpoints();
        terminal.note((checkpoints.latest().isPresent() ? "Resuming from " : "Starting in ") + dataDirectory + ".");
        LocalKafka.beforeFatalEnd(() -> terminal.note("Kafka has failed; " + data.log() + " says why."));
        Future<LocalKafka> broker = kafka.client().isPresent()
                ? null
                : parts.start("kafka", () -> LocalKafka.start(data.kafka(), ports.kafka()));
        Future<LocalRedis> ownRedis = redis.uri().isPresent()
                ? null
                : parts.start("redis", () -> LocalRedis.start(scratch.resolve("redis"), ports.redis()));
        Configuration resume = checkpoints.begin().set(RestOptions.BIND_PORT, ports.flink());
        Future<LocalFlink> flink = parts.start("flink", () -> LocalFlink.start(scratch, resume, settings));

        String uri = redisUri(ownRedis);
        Properties client = broker == null
                ? ServerFinder.reachKafka(kafka)
                : KafkaOptions.plain(broker.get().bootstrap());
        if (broker != null) {
            prepareConsumerGroup(client);
        }
        Input input = stream.input(client, declarations, schemas, kafka.topics(), job.name());
        Run run = stream.run(data.run(), declarations, job.target(uri));
        return new Started(
                flink.get().submit(job.name(), input, run),
                client,
                uri,
                flink.get().webUi());
    }

    /** A new broker makes its topic of offsets when a group is first asked for, and fails the commits that come before. */
    private void prepareConsumerGroup(Properties client) throws InterruptedException, ExecutionException {
        try (Admin admin = KafkaClients.admin(client)) {
            admin.listConsumerGroupOffsets(job.name()).all().get();
        }
    }

    private String redisUri(@Nullable Future<LocalRedis> own) throws Exception {
        if (own != null) {
            return own.get().uri();
        }
        ServerFinder.reachRedis(redis).close();
        return ServerFinder.redisUri(redis);
    }
}
