package dev.podium.job;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.podium.core.declaration.Declarations;
import dev.podium.core.layout.Keys;
import dev.podium.core.layout.Progress;
import dev.podium.formats.schemas.Schemas;
import dev.podium.job.plan.Clock;
import dev.podium.job.plan.Consent;
import dev.podium.job.plan.Run;
import dev.podium.job.source.HiddenInput;
import dev.podium.job.source.Input;
import dev.podium.job.source.InputOffsets;
import dev.podium.job.source.KafkaInput;
import dev.podium.job.source.Message;
import dev.podium.job.source.MovesOutput;
import dev.podium.job.source.TopicPast;
import dev.podium.kafka.Topics;
import dev.podium.kafka.client.KafkaWait;
import dev.podium.sink.link.RedisTarget;
import dev.podium.sink.link.Refusal;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Properties;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.flink.api.common.JobID;
import org.apache.flink.api.common.JobStatus;
import org.apache.flink.api.connector.sink2.Sink;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.StateRecoveryOptions;
import org.apache.flink.core.execution.SavepointFormatType;
import org.apache.flink.runtime.highavailability.nonha.embedded.HaLeadershipControl;
import org.apache.flink.runtime.jobgraph.JobGraph;
import org.apache.flink.runtime.jobmaster.JobResult;
import org.apache.flink.runtime.minicluster.MiniCluster;
import org.apache.flink.runtime.testutils.CommonTestUtils;
import org.apache.flink.runtime.testutils.MiniClusterResource;
import org.apache.flink.runtime.testutils.MiniClusterResourceConfiguration;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.util.function.ThrowingRunnable;
import org.apache.kafka.common.KafkaException;
import org.awaitility.core.ConditionFactory;

/** The whole job on a MiniCluster, between the real broker and the real Redis. It checkpoints only when told to. */
final class LiveJob implements AutoCloseable {
    static final Duration PATIENCE = Duration.ofSeconds(Long.getLong("podium.patience", 90));

    private static final AtomicBoolean FAIL_A_TASK = new AtomicBoolean();
    private static final AtomicReference<CompletableFuture<Void>> HOLD = new AtomicReference<>();
    private static MiniCluster shared;

    final Topics topics;
    final Path checkpoints = Servers.folder("checkpoints");
    final Configuration settings = Pipeline.defaults();
    final Properties client = Topic.client();
    MiniCluster cluster;
    String name = "test";
    String start = "earliest";
    String schemaRegistry;
    boolean replace;
    Consent consent = Consent.NONE;
    String redisUri = Servers.redis().uri();
    String runId = Run.newId();

    /** Draws more into the job. */
    Consumer<StreamExecutionEnvironment> beside = env -> {};

    private final Clock clock;
    private JobID id;

    LiveJob(Clock clock) {
        this(clock, new Topics(UUID.randomUUID() + "."));
    }

    LiveJob(Clock clock, Topics topics) {
        this.topics = topics;
        this.clock = clock;
        settings.setString("execution.checkpointing.interval", "1d");
        settings.setString("execution.checkpointing.min-pause", "0s");
        settings.setString("execution.checkpointing.dir", checkpoints.toUri().toString());
        settings.setString("restart-strategy.exponential-delay.initial-backoff", "50ms");
    }

    private static synchronized MiniCluster sharedCluster() throws Exception {
        if (shared == null) {
            shared = startCluster(Map.of());
        }
        return shared;
    }

    static MiniCluster startCluster(Map<String, String> more) throws Exception {
        Configuration configuration = Configuration.fromMap(more);
        Stream.of("rest.bind-address", "jobmanager.bind-host", "taskmanager.bind-host")
                .forEach(key -> configuration.setString(key, "127.0.0.1"));
        configuration.setString("taskmanager.memory.managed.size", "256m");
        MiniClusterResource resource = new MiniClusterResource(new MiniClusterResourceConfiguration.Builder()
                .setConfiguration(configuration)
                .setNumberSlotsPerTaskManager(6)
                .withHaLeadershipControl()
                .build());
        resource.before();
        return resource.getMiniCluster();
    }

    /** Submits the job, from a checkpoint or savepoint unless that is null. */
    LiveJob start(Declarations declarations, int parallelism, String from) throws Exception {
        prepare(declarations, parallelism, from).run();
        return this;
    }

    /** Does the part of {@link #start} that needs Kafka, and returns the rest. */
    ThrowingRunnable<Exception> prepare(Declarations declarations, int parallelism, String from) throws Exception {
        Configuration resuming = new Configuration(settings);
        if (from != null) {
            resuming.set(StateRecoveryOptions.SAVEPOINT_PATH, from);
        }
        StreamExecutionEnvironment env = new StreamExecutionEnvironment(resuming).setParallelism(parallelism);
        Input kafka = eventually()
                .pollInSameThread()
                .ignoreExceptionsMatching(failure -> failure instanceof KafkaException met && KafkaWait.isOutage(met))
                .until(
                        () -> KafkaInput.prepare(
                                client,
                                declarations,
                                Schemas.of(declarations.tables(), schemaRegistry),
                                topics,
                                name,
                                start),
                        Objects::nonNull);
        beside.accept(env);
        Pipeline.draw(
                env,
                new Faulty(kafka),
                new Run(
                        runId,
                        declarations,
                        clock,
                        new RedisTarget(redisUri, name, replace),
                        consent,
                        Duration.ofMillis(50)));
        JobGraph graph = env.getStreamGraph().getJobGraph();
        cluster = cluster == null ? sharedCluster() : cluster;
        return () -> id = cluster.submitJob(graph).get().getJobID();
    }

    /** Completes a checkpoint, trying again while tasks start, and returns its path. */
    String checkpoint() {
        return eventually()
                .failFast(this::requireAlive)
                .ignoreExceptions()
                .until(() -> beginCheckpoint().get(), path -> true);
    }

    private void requireAlive() throws Exception {
        if (cluster.getJobStatus(id).get() == JobStatus.FAILED) {
            throw new AssertionError(
                    "the job has failed",
                    cluster.requestJobResult(id).get().getSerializedThrowable().orElse(null));
        }
    }

    /** Checkpoints until asOf has passed this moment. */
    void awaitCaughtUp() {
        long now = System.currentTimeMillis();
        eventually().until(() -> checkpoint() != null && asOf() > now);
    }

    CompletableFuture<String> beginCheckpoint() {
        return cluster.triggerCheckpoint(id);
    }

    /** Later checkpoints do not remove it. */
    String savepoint() throws Exception {
        return cluster.triggerSavepoint(
                        id, Servers.folder("savepoint").toUri().toString(), false, SavepointFormatType.NATIVE)
                .get();
    }

    String stopWithSavepoint(Path folder, boolean drain) throws Exception {
        checkpoint();
        return stopAtOnce(folder, drain);
    }

    /** As soon as the tasks run, with no checkpoint before it. */
    String stopAtOnce(Path folder, boolean drain) throws Exception {
        CommonTestUtils.waitForAllTaskRunning(cluster, id, false);
        return beginStop(folder, drain).get();
    }

    CompletableFuture<String> beginStop(Path folder, boolean drain) {
        return cluster.stopWithSavepoint(id, folder.toUri().toString(), drain, SavepointFormatType.CANONICAL);
    }

    void awaitCheckpointBegun() {
        eventually()
                .until(() -> cluster.getExecutionGraph(id)
                                .get()
                                .getCheckpointStatsSnapshot()
                                .getCounts()
                                .getNumberOfInProgressCheckpoints()
                        > 0);
    }

    /** A savepoint's small states, which Flink keeps in its metadata. */
    static String stateText(String savepoint) throws IOException {
        return Files.readString(Path.of(URI.create(savepoint)).resolve("_metadata"), ISO_8859_1);
    }

    /** Returns once the source has read what is sent, which then waits for the future before it is parsed. */
    CompletableFuture<Void> holdAMessage(ThrowingRunnable<Exception> send) throws Exception {
        CompletableFuture<Void> release = new CompletableFuture<>();
        HOLD.set(release);
        send.run();
        eventually().until(() -> HOLD.get() == null);
        return release;
    }

    /** The next message fails the task that reads it. */
    void failATask() {
        FAIL_A_TASK.set(true);
    }

    /** Has a new JobManager take the job over, from its last checkpoint. */
    void failOverTheJobManager() throws Exception {
        failOverTheJobManager(() -> {});
    }

    void failOverTheJobManager(ThrowingRunnable<Exception> meanwhile) throws Exception {
        HaLeadershipControl leadership = cluster.getHaLeadershipControl().orElseThrow();
        eventually().until(() -> cluster.getJobStatus(id).get() != JobStatus.INITIALIZING);
        leadership.revokeJobMasterLeadership(id).get();
        meanwhile.run();
        leadership.grantJobMasterLeadership(id).get();
        eventually().ignoreExceptions().until(() -> cluster.getJobStatus(id).get() != JobStatus.INITIALIZING);
    }

    /** Ends the job with no further checkpoint, as a crash does. */
    void crash() throws Exception {
        FAIL_A_TASK.set(false);
        if (!cluster.getJobStatus(id).get().isGloballyTerminalState()) {
            cluster.cancelJob(id).get();
            cluster.requestJobResult(id).get();
        }
    }

    /** Waits for the job to fail for good, and returns why it refused. */
    String refusal() throws Exception {
        JobResult result = cluster.requestJobResult(id).get(PATIENCE.toSeconds(), TimeUnit.SECONDS);
        return Refusal.in(result.getSerializedThrowable().orElseThrow()).orElseThrow();
    }

    int restarts() throws Exception {
        return cluster.getExecutionGraph(id)
                .get()
                .getAllExecutionVertices()
                .iterator()
                .next()
                .getCurrentExecutionAttempt()
                .getAttemptNumber();
    }

    Optional<Progress> progress() {
        return Optional.ofNullable(Servers.commands().hget(Keys.PROGRESS, runId))
                .map(Progress::parse);
    }

    /** {@link Long#MIN_VALUE} if there is none. */
    long asOf() {
        return progress().map(Progress::asOf).orElse(Long.MIN_VALUE);
    }

    static View redis() {
        return View.of(Servers.commands());
    }

    static void awaitRedis(View wanted) {
        eventually()
                .untilAsserted(() -> assertThat(redis().differencesFrom(wanted)).isEmpty());
    }

    static void awaitScores(String key, Map<String, Double> wanted) {
        eventually().untilAsserted(() -> assertThat(redis().scores(key)).isEqualTo(wanted));
    }

    static ConditionFactory eventually() {
        return await().pollDelay(Duration.ZERO)
                .pollInterval((polls, last) -> Duration.ofMillis(Math.min(50L * polls, 400)))
                .atMost(PATIENCE);
    }

    @Override
    public void close() throws Exception {
        crash();
    }

    private record Faulty(Input input) implements Input {
        @Override
        public DataStream<Message> messages(StreamExecutionEnvironment env) {
            return input.messages(env).filter(message -> {
                if (FAIL_A_TASK.getAndSet(false)) {
                    throw new IOException("a failure that the test asked for");
                }
                CompletableFuture<Void> release = HOLD.getAndSet(null);
                if (release != null) {
                    release.get();
                }
                return true;
            });
        }

        @Override
        public Map<String, List<String>> tables() {
            return input.tables();
        }

        @Override
        public Schemas schemas() {
            return input.schemas();
        }

        @Override
        public Optional<String> controlTopic() {
            return input.controlTopic();
        }

        @Override
        public Optional<MovesOutput> moves() {
            return input.moves();
        }

        @Override
        public HiddenInput hidden() {
            return input.hidden();
        }

        @Override
        public Sink<String> rejected() {
            return input.rejected();
        }

        @Override
        public Optional<InputOffsets.Opener> backlog() {
            return input.backlog();
        }

        @Override
        public Optional<TopicPast> past() {
            return input.past();
        }
    }
}
