package dev.podium.bench.soak;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import dev.podium.bench.rig.ForkedTask;
import dev.podium.bench.rig.FreshRedis;
import dev.podium.cli.runtime.Scratch;
import dev.podium.core.Json;
import dev.podium.core.layout.Progress;
import dev.podium.job.options.CommandFailure;
import dev.podium.local.LocalKafka;
import dev.podium.sink.admin.RedisAdmin;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.apache.kafka.common.serialization.StringSerializer;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** A broker and a producer in this JVM, a Redis, and between them the job in a JVM of its own. */
@Command(
        name = "soak",
        sortOptions = false,
        description =
                "Runs live traffic with edits through windows of 20 seconds. It fails if anything grows once they are"
                        + " full, or if Redis differs from a recount.")
public final class Soak implements Callable<Integer> {
    private static final int SAMPLES = 120;
    private static final long SHORTEST_INTERVAL_MILLIS = 2000;
    private static final long TICK_MILLIS = 250;
    private static final Duration PATIENCE = Duration.ofMinutes(2);
    private static final Map<String, String> QUIET_BROKER = Map.of(
            "num.partitions", "2", "log.flush.scheduler.interval.ms", "60000", "broker.heartbeat.interval.ms", "2000");

    @Option(names = "--minutes", paramLabel = "N", description = "How long the traffic lasts. Default: 60.")
    private int minutes = 60;

    @Option(names = "--rate", paramLabel = "N", description = "Events a second. Default: 200.")
    private int rate = 200;

    @Option(
            names = "--members",
            paramLabel = "N",
            description = "Users who have a row throughout. With few, smaller leaks show. Default: 1000000.")
    private int members = 1_000_000;

    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            description = "Show this help.")
    boolean help;

    @Override
    public Integer call() throws Exception {
        if (minutes < 2 || rate < 100 || members < 1) {
            throw CommandFailure.wrongUsage(
                    "--minutes must be at least 2, --rate at least 100 and --members at least 1, or chance would decide what is flat.");
        }
        Duration interval = Duration.ofMillis(Math.max(SHORTEST_INTERVAL_MILLIS, minutes * 60_000L / SAMPLES));
        EndlessSales sales = new EndlessSales(members);
        try (Scratch scratch = Scratch.temporary();
                FreshRedis server = new FreshRedis();
                RedisAdmin redis = RedisAdmin.connect(server.uri());
                LocalKafka kafka = LocalKafka.start(scratch.path().resolve("kafka"), 0, QUIET_BROKER)) {
            Path file = Files.createFile(scratch.path().resolve("samples"));
            SampledJob task = new SampledJob(
                    kafka.bootstrap(),
                    server.uri(),
                    scratch.path().resolve("checkpoints").toString(),
                    file.toString(),
                    interval);
            try (ForkedTask<Boolean> job = new ForkedTask<>("soak", task, SampledJob.JVM_OPTION)) {
                awaitAsOf(System.currentTimeMillis(), job, redis);
                try (KafkaProducer<String, byte[]> producer = producer(kafka.bootstrap())) {
                    sales.members().forEach(member -> send(producer, member));
                }
                awaitAsOf(System.currentTimeMillis(), job, redis);
                List<Map<Gauge, Long>> samples = send(sales, kafka.bootstrap(), job, file);
                long stopped = System.currentTimeMillis();
                List<Gauge.Trend> trends = Arrays.stream(Gauge.values())
                        .map(gauge -> gauge.trend(samples))
                        .toList();
                System.out.printf(
                        Locale.ROOT,
                        "%d minutes at %,d events a second, in %d samples.%n%n",
                        minutes,
                        rate,
                        samples.size());
                System.out.println("| Least | Middle third | Last third | At most | Flat |\n|---|--:|--:|--:|---|");
                trends.forEach(trend -> System.out.println(trend.line()));

                awaitAsOf(stopped, job, redis);
                System.out.printf(
                        Locale.ROOT,
                        "%nRedis agrees with the recount on %,d scores and properties.%n",
                        compare(sales, redis));
                awaitAsOf(stopped + (SoakRankings.WINDOW_SECONDS + 3) * 1000L, job, redis);
                requireEmpty(redis);
                System.out.println("No row is left once the windows have passed.");
                job.result();
                requireFlat(trends);
            }
        }
        return 0;
    }

    /** Returns the samples that the job took meanwhile. */
    private List<Map<Gauge, Long>> send(EndlessSales sales, String kafka, ForkedTask<?> job, Path file)
            throws IOException, InterruptedException {
        System.err.println("Second\t"
                + Arrays.stream(Gauge.values()).map(gauge -> gauge.label).collect(joining("\t")));
        List<Map<Gauge, Long>> samples = new ArrayList<>();
        int seen = (int) Files.size(file);
        try (KafkaProducer<String, byte[]> producer = producer(kafka)) {
            long start = System.currentTimeMillis();
            long sent = 0;
            for (long now = start; now - start < minutes * 60_000L; now = System.currentTimeMillis()) {
                for (; sent < (now - start) * rate / 1000; sent++) {
                    send(producer, sales.next(now));
                }
                job.requireAlive();
                if (Files.size(file) > seen) {
                    String text = Files.readString(file);
                    for (String line : text.substring(seen).lines().toList()) {
                        Map<Gauge, Long> sample = parse(line);
                        samples.add(sample);
                        System.err.println((now - start) / 1000 + "\t"
                                + sample.values().stream().map(String::valueOf).collect(joining("\t")));
                    }
                    seen = text.length();
                }
                Thread.sleep(TICK_MILLIS);
            }
        }
        return samples;
    }

    private static KafkaProducer<String, byte[]> producer(String kafka) {
        return new KafkaProducer<>(
                Map.of("bootstrap.servers", kafka), new StringSerializer(), new ByteArraySerializer());
    }

    @SuppressWarnings("FutureReturnValueIgnored") // A sale that Kafka does not take shows as a difference.
    private static void send(KafkaProducer<String, byte[]> producer, EndlessSales.Message message) {
        producer.send(new ProducerRecord<>(message.topic(), message.key(), message.value()));
    }

    private static Map<Gauge, Long> parse(String line) {
        JsonNode json = Json.read(line, JsonNode.class);
        Map<Gauge, Long> sample = new EnumMap<>(Gauge.class);
        Arrays.stream(Gauge.values())
                .forEach(gauge -> sample.put(gauge, json.required(gauge.name()).asLong()));
        return sample;
    }

    /** Rows leave while Redis is read, so each may be as in any second from {@code asOf} to the end of the reading. */
    private static int compare(EndlessSales sales, RedisAdmin redis) throws InterruptedException {
        long from = asOf(redis) / 1000;
        Map<SoakRankings.Place, String> stored = read(redis);
        List<Map<SoakRankings.Place, String>> recounts = LongStream.rangeClosed(from, System.currentTimeMillis() / 1000)
                .mapToObj(second -> SoakRankings.recount(sales, second))
                .toList();
        Map<SoakRankings.Place, String> last = recounts.get(recounts.size() - 1);
        if (last.isEmpty()) {
            throw CommandFailure.failed(
                    "The job was so far behind that the windows were empty before Redis could be compared.");
        }
        Optional<SoakRankings.Place> wrong = Stream.concat(stored.keySet().stream(), last.keySet().stream())
                .filter(place -> recounts.stream()
                        .noneMatch(recount -> SoakRankings.matches(place, stored.get(place), recount.get(place))))
                .findFirst();
        if (wrong.isPresent()) {
            throw CommandFailure.failed("Redis differs from the recount: " + wrong.get() + " is "
                    + stored.get(wrong.get()) + " and should be " + last.get(wrong.get()) + ".");
        }
        return stored.size();
    }

    private static void requireEmpty(RedisAdmin redis) throws InterruptedException {
        read(redis).keySet().stream().findAny().ifPresent(place -> {
            throw CommandFailure.failed("Redis still has " + place + " after its window has passed.");
        });
    }

    private static void requireFlat(List<Gauge.Trend> trends) {
        String rising = trends.stream()
                .filter(trend -> !trend.isFlat())
                .map(trend -> trend.gauge().label)
                .collect(joining("; "));
        if (!rising.isEmpty()) {
            throw CommandFailure.failed("Not flat: " + rising + ".");
        }
    }

    private static Map<SoakRankings.Place, String> read(RedisAdmin redis) throws InterruptedException {
        Map<SoakRankings.Place, String> rows = new HashMap<>();
        for (String head : SoakRankings.HEADS) {
            redis.forEachStored(
                    head, stored -> rows.put(new SoakRankings.Place(stored.key(), stored.member()), stored.value()));
        }
        return rows;
    }

    private static void awaitAsOf(long instant, ForkedTask<?> job, RedisAdmin redis)
            throws IOException, InterruptedException {
        while (asOf(redis) < instant) {
            job.requireAlive();
            if (System.currentTimeMillis() - instant > PATIENCE.toMillis()) {
                throw CommandFailure.failed("The job's asOf is more than " + PATIENCE.toMinutes() + " minutes behind.");
            }
            Thread.sleep(TICK_MILLIS);
        }
    }

    private static long asOf(RedisAdmin redis) {
        return redis.progress(SampledJob.RUN).map(Progress::asOf).orElse(0L);
    }
}
