package dev.podium.bench.measurement;

import static java.util.Objects.requireNonNull;

import dev.podium.bench.rig.ForkedTask;
import dev.podium.bench.rig.FreshRedis;
import dev.podium.bench.rig.InputTopic;
import dev.podium.bench.workload.Order;
import dev.podium.bench.workload.OrderSequence;
import dev.podium.bench.workload.Purchases;
import dev.podium.bench.workload.Workload;
import dev.podium.cli.runtime.Scratch;
import dev.podium.core.declaration.Declarations;
import dev.podium.job.options.CommandFailure;
import dev.podium.job.plan.Clock;
import dev.podium.kafka.Topics;
import dev.podium.kafka.hidden.HiddenTopic;
import dev.podium.local.LocalKafka;
import dev.podium.reader.Declared;
import dev.podium.reader.Podium;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.jspecify.annotations.Nullable;

/** A broker and a producer in this JVM, a Redis, and between them the job in a JVM of its own. */
final class LiveSystem implements AutoCloseable {
    private static final Duration PATIENCE = Duration.ofMinutes(5);

    private final Scratch scratch = Scratch.temporary();
    private final FreshRedis redis = new FreshRedis();
    private final Podium reader = Podium.connect(redis.uri());
    private final LocalKafka kafka = LocalKafka.start(scratch.path(), 0);
    private final KafkaProducer<byte[], byte[]> producer = new KafkaProducer<>(
            Map.of("bootstrap.servers", kafka.bootstrap(), "batch.size", 1 << 18, "compression.type", "lz4"),
            new ByteArraySerializer(),
            new ByteArraySerializer());
    private final Clock clock;
    private final Map<String, String> settings;
    private @Nullable ForkedTask<BackgroundPodium.Ending> job;

    LiveSystem(Clock clock, Map<String, String> settings) throws IOException {
        this.clock = clock;
        this.settings = new HashMap<>(settings);
        this.settings.put(
                "execution.checkpointing.dir", "file://" + scratch.path().resolve("checkpoints"));
    }

    /** Starts a job on an empty Redis, from a checkpoint unless that is null, and waits until it has taken its rankings. */
    void start(String name, Declarations declarations, @Nullable String checkpoint)
            throws IOException, InterruptedException {
        start(name, declarations, checkpoint, false);
    }

    /** Returns the most heap that a job needs until its backfill is complete. */
    long weigh(String name, Declarations declarations, String checkpoint) throws Exception {
        start(name, declarations, checkpoint, true);
        await("the backfill", this::isComplete);
        return stopJob().neededHeapBytes();
    }

    private void start(String name, Declarations declarations, @Nullable String checkpoint, boolean weighed)
            throws IOException, InterruptedException {
        Map<String, String> all = new HashMap<>(settings);
        if (checkpoint != null) {
            all.put("execution.state-recovery.path", checkpoint);
        }
        redis.commands().flushall();
        job = new ForkedTask<>(
                name, new BackgroundPodium(declarations, clock, kafka.bootstrap(), redis.uri(), all, weighed));
        await("the job to start", () -> !reader.declared().isEmpty());
    }

    /** Whether every ranking has an {@code asOf}, which a backfill withholds. */
    boolean isComplete() {
        return reader.declared().stream().allMatch(declared -> declared.asOf() != null);
    }

    void flush() {
        producer.flush();
    }

    Map<String, Object> client() {
        return Map.of("bootstrap.servers", kafka.bootstrap());
    }

    /** Sends orders in one transaction, so that the job finds them all at once. */
    @SuppressWarnings("FutureReturnValueIgnored") // The commit fails if a record has.
    void sendAsBacklog(OrderSequence orders) {
        Map<String, Object> all = new HashMap<>(client());
        all.putAll(Map.of(
                "batch.size",
                1 << 18,
                "compression.type",
                "lz4",
                "transactional.id",
                "backlog",
                "transaction.timeout.ms",
                (int) PATIENCE.toMillis()));
        try (KafkaProducer<byte[], byte[]> backlog =
                new KafkaProducer<>(all, new ByteArraySerializer(), new ByteArraySerializer())) {
            backlog.initTransactions();
            backlog.beginTransaction();
            orders.forEach(order -> backlog.send(new ProducerRecord<>(InputTopic.NAME, Purchases.message(order))));
            backlog.commitTransaction();
        }
    }

    HiddenTopic hiddenTopic() {
        return new HiddenTopic(client(), new Topics(Topics.DEFAULT_PREFIX));
    }

    List<Declared> declared() {
        return reader.declared();
    }

    FreshRedis redis() {
        return redis;
    }

    /** On the event clock, waits for a checkpoint that covers the events up to an instant. */
    void awaitCheckpointOf(long now) throws IOException, InterruptedException {
        await("a checkpoint", () -> Instant.ofEpochMilli(now).equals(asOf()));
    }

    void send(Order order) {
        send(order, () -> {});
    }

    void send(Order order, Runnable acknowledged) {
        send(order.json(), acknowledged);
    }

    Duration jobCpuSoFar() {
        return requireNonNull(job).cpuSoFar();
    }

    /** An order that Kafka does not take would show as a difference from the recount. */
    @SuppressWarnings("FutureReturnValueIgnored")
    void send(byte[] message, Runnable acknowledged) {
        producer.send(new ProducerRecord<>(InputTopic.NAME, message), (place, failure) -> {
            if (failure == null) {
                acknowledged.run();
            }
        });
    }

    void await(String what, BooleanSupplier condition) throws IOException, InterruptedException {
        long start = System.nanoTime();
        while (!condition.getAsBoolean()) {
            requireNonNull(job).requireAlive();
            if (System.nanoTime() - start > PATIENCE.toNanos()) {
                throw CommandFailure.failed(
                        "Gave up after waiting " + PATIENCE.toMinutes() + " minutes for " + what + ".");
            }
            Thread.sleep(20);
        }
    }

    /** On the wall clock, waits for a checkpoint that covers all that was sent. */
    void awaitCaughtUp() throws IOException, InterruptedException {
        producer.flush();
        Instant sent = Instant.now();
        await("the job to catch up", () -> {
            Instant asOf = asOf();
            return asOf != null && asOf.isAfter(sent);
        });
    }

    private @Nullable Instant asOf() {
        return reader.ranking(Workload.DATABASE, Workload.TABLE, Workload.RANKING)
                .describe()
                .asOf();
    }

    BackgroundPodium.Ending stopJob() throws Exception {
        try (ForkedTask<BackgroundPodium.Ending> running = requireNonNull(job)) {
            job = null;
            return running.result();
        }
    }

    @Override
    public void close() throws IOException {
        if (job != null) {
            job.close();
        }
        producer.close(Duration.ZERO);
        kafka.close();
        reader.close();
        redis.close();
        scratch.close();
    }
}
