package dev.podium.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/** A command in a JVM of its own with a 512 MiB heap. It works in {@code dir}, and its temporary files go to tmp there. */
final class PodiumProcess implements AutoCloseable {
    static final Duration PATIENCE = Duration.ofMinutes(3);

    /** A JVM most of whose life is its start, which these options shorten. */
    static final List<String> JAVA = List.of(
            Path.of(System.getProperty("java.home"), "bin", "java").toString(),
            "-Xmx512m",
            "-Xms256m",
            "-XX:MetaspaceSize=256m",
            "-XX:ReservedCodeCacheSize=200m",
            "-XX:+UnlockDiagnosticVMOptions",
            "-XX:-BytecodeVerificationRemote",
            "-XX:TieredStopAtLevel=1",
            "-XX:+UseSerialGC",
            "--add-opens=java.base/java.util=ALL-UNNAMED");

    private final Process process;
    private final Path out;
    private final Path err;

    PodiumProcess(Path dir, Object... words) throws IOException {
        List<String> command = new ArrayList<>(JAVA);
        command.addAll(List.of(
                "-Dpodium.home=" + Outcome.HOME,
                "-Djava.io.tmpdir=" + Files.createDirectories(dir.resolve("tmp")),
                "-cp",
                System.getProperty("java.class.path"),
                Main.class.getName()));
        Stream.of(words).map(String::valueOf).forEach(command::add);
        out = Files.createTempFile(dir, "out", ".txt");
        err = Files.createTempFile(dir, "err", ".txt");
        ProcessBuilder builder = new ProcessBuilder(command)
                .directory(dir.toFile())
                .redirectOutput(out.toFile())
                .redirectError(err.toFile());
        builder.environment().keySet().removeIf(name -> name.startsWith("PODIUM_"));
        process = builder.start();
    }

    PodiumProcess awaitReady() throws IOException {
        await().atMost(PATIENCE).until(() -> isReady() || !process.isAlive());
        assertThat(isReady())
                .as(() -> "ended with " + process.exitValue() + ": " + said())
                .isTrue();
        return this;
    }

    /** What it has printed so far. */
    String out() throws IOException {
        return Files.readString(out);
    }

    List<ProcessHandle> descendants() {
        return process.descendants().toList();
    }

    /** Sends SIGTERM. */
    Outcome stop() throws IOException, InterruptedException {
        process.destroy();
        return awaitEnd();
    }

    Outcome awaitEnd() throws IOException, InterruptedException {
        assertThat(process.waitFor(PATIENCE.toSeconds(), TimeUnit.SECONDS)).isTrue();
        return new Outcome(process.exitValue(), Files.readString(out), Files.readString(err));
    }

    /** Sends SIGKILL. */
    @Override
    public void close() {
        process.destroyForcibly().onExit().join();
    }

    /** All that it has printed, and the errors in its logs. */
    private String said() {
        try (Stream<Path> files = Files.walk(out.getParent())) {
            StringBuilder said = new StringBuilder(Files.readString(out) + Files.readString(err));
            for (Path log : files.filter(file -> file.endsWith("podium.log")).toList()) {
                said.append(Files.readString(log).replaceAll("(?m)^\\S+ INFO .*\\n", ""));
            }
            return said.toString();
        } catch (IOException unreadable) {
            throw new UncheckedIOException(unreadable);
        }
    }

    private boolean isReady() throws IOException {
        return Files.readAllLines(out).stream().anyMatch(line -> line.startsWith("Ready"));
    }
}
