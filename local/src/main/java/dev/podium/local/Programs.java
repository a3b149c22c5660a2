package dev.podium.local;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Optional;
import java.util.stream.Stream;

/** Finds programs on PATH, and fetches a Redis into {@code <podium.home>/.podium} where it has none. */
final class Programs {
    private Programs() {}

    static Optional<Path> onPath(String name) {
        return Stream.of(System.getenv().getOrDefault("PATH", "").split(File.pathSeparator))
                .map(folder -> Path.of(folder, name).toAbsolutePath())
                .filter(file -> Files.isRegularFile(file) && Files.isExecutable(file))
                .findFirst();
    }

    static Path redis() {
        return onPath("redis-server").or(() -> onPath("valkey-server")).orElseGet(Programs::fetchedRedis);
    }

    private static synchronized Path fetchedRedis() {
        Path folder = Path.of(System.getProperty("podium.home", ""), ".podium", "redis")
                .toAbsolutePath();
        // The script makes this file last, so its presence means a whole installation.
        Path program = folder.resolve("redis-server");
        if (Files.isExecutable(program)) {
            return program;
        }
        Path log = folder.resolveSibling("fetch-redis.log");
        try {
            Files.createDirectories(folder);
            try (FileChannel lock = FileChannel.open(
                    folder.resolveSibling("fetch-redis.lock"), StandardOpenOption.CREATE, StandardOpenOption.WRITE)) {
                lock.lock();
                if (!Files.isExecutable(program)) {
                    fetch(folder, log);
                }
            }
        } catch (IOException e) {
            throw noRedis(e.toString());
        }
        if (!Files.isExecutable(program)) {
            throw noRedis("see " + log);
        }
        return program;
    }

    private static void fetch(Path folder, Path log) throws IOException {
        System.err.println("No redis-server or valkey-server is on PATH; fetching Redis into " + folder);
        try (InputStream script = requireNonNull(Programs.class.getResourceAsStream("fetch-redis.sh"))) {
            Process process = new ProcessBuilder(
                            "/bin/sh", "-c", new String(script.readAllBytes(), UTF_8), "fetch-redis", folder.toString())
                    .redirectErrorStream(true)
                    .redirectOutput(log.toFile())
                    .start();
            process.getOutputStream().close();
            process.onExit().join();
        }
    }

    private static LocalServerException noRedis(String detail) {
        String install = System.getProperty("os.name").startsWith("Mac")
                ? "brew install redis"
                : onPath("dnf").isPresent() ? "sudo dnf install valkey" : "sudo apt-get install redis-server";
        return new LocalServerException(
                "Redis is not on PATH and could not be fetched (" + detail + "). Run: " + install);
    }
}
