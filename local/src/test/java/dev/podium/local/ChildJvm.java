package dev.podium.local;

import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;

/** A main class in a JVM and a process group of its own. It gets a directory and a port, and prints "ready PID". */
final class ChildJvm implements AutoCloseable {
    private static final String READY = "ready ";

    private final TetheredProcess process;
    private final Path output;

    ChildJvm(Class<?> main, String classpath, Path dir, int port) throws IOException {
        output = dir.resolve("child.log");
        process = new TetheredProcess(
                List.of(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-XX:TieredStopAtLevel=1",
                        "-Dpodium.home=" + System.getProperty("podium.home"),
                        "-cp",
                        classpath,
                        main.getName(),
                        dir.toString(),
                        Integer.toString(port)),
                output);
        await().atMost(Duration.ofMinutes(3)).until(() -> output().contains(READY) || !process.isAlive());
    }

    /** The child's side: says that it is ready, and waits to be ended. */
    static void reportReadyAndWait() throws InterruptedException {
        System.out.println(READY + ProcessHandle.current().pid());
        Thread.currentThread().join();
    }

    long pid() throws IOException {
        String printed = output();
        return printed.lines()
                .filter(line -> line.startsWith(READY))
                .map(line -> Long.parseLong(line.substring(READY.length())))
                .findFirst()
                .orElseThrow(() -> new AssertionError("The child never got ready: " + printed));
    }

    String output() throws IOException {
        return Files.readString(output);
    }

    @Override
    public void close() {
        process.kill();
    }
}
