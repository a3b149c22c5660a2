package dev.podium.job;

import static org.awaitility.Awaitility.await;

import dev.podium.local.LocalKafka;
import dev.podium.local.RedisProcess;
import io.lettuce.core.RedisClient;
import io.lettuce.core.api.sync.RedisCommands;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.apache.flink.util.function.ThrowingRunnable;

/** The one Redis and the one broker of these tests. They start when first asked for, and end with the JVM. */
final class Servers {
    /** A deleted topic's files go at once: each restart would put that off again, and open them all. */
    private static final Map<String, String> BROKER = Map.of(
            "num.partitions",
            "3",
            "log.cleaner.backoff.ms",
            "200",
            "log.initial.task.delay.ms",
            "0",
            "log.segment.delete.delay.ms",
            "1000");

    private static RedisProcess redis;
    private static RedisClient client;
    private static RedisCommands<String, String> commands;
    private static LocalKafka kafka;
    private static Path kafkaData;

    private Servers() {}

    static synchronized RedisProcess redis() {
        if (redis == null) {
            redis = RedisProcess.start(folder("redis"), 0);
            client = RedisClient.create(redis.uri());
        }
        return redis;
    }

    static synchronized RedisCommands<String, String> commands() {
        if (commands == null) {
            redis();
            commands = client.connect().sync();
        }
        return commands;
    }

    /** Kills Redis, does something meanwhile, and starts it again empty. */
    static synchronized void restartRedis(Runnable meanwhile) {
        commands().getStatefulConnection().close();
        commands = null;
        redis.kill();
        try {
            meanwhile.run();
        } finally {
            redis.restart();
        }
    }

    /** Starts Redis again with the contents of a dump, this once. */
    static synchronized void restartRedisFrom(Path dump) throws IOException {
        Path copy = Files.copy(dump, Path.of(commands().configGet("dir").get("dir"), "dump.rdb"));
        restartRedis(() -> {});
        await().pollInSameThread().ignoreExceptions().until(() -> commands().dbsize() > 0);
        Files.delete(copy);
    }

    static synchronized LocalKafka kafka() {
        if (kafka == null) {
            kafkaData = folder("kafka");
            kafka = LocalKafka.start(kafkaData, 0, BROKER);
        }
        return kafka;
    }

    /** The broker's files of a topic's first partition. */
    static Path log(String topic) {
        return kafkaData.resolve("data").resolve(topic + "-0");
    }

    /** Stops the broker, does something meanwhile, and starts it again with its data. */
    static void stopKafka(ThrowingRunnable<Exception> meanwhile) throws Exception {
        kafka().stop();
        try {
            meanwhile.run();
        } finally {
            kafka().restart();
        }
    }

    static Path folder(String name) {
        try {
            return Files.createTempDirectory(Files.createDirectories(Path.of("target", "scratch")), name)
                    .toAbsolutePath();
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }
}
