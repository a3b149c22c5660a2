package dev.podium.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.podium.local.Ports;
import java.io.File;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A standalone Flink session cluster of separate JVMs on loopback, and its {@code flink} command. */
final class FlinkCluster implements AutoCloseable {
    /** The folders, in a Maven repository, of what Flink's distribution has. */
    private static final Pattern DISTRIBUTION = Pattern.compile(
            "/(org/apache/flink/(?!flink-connector-kafka)"
                    + "|org/apache/(commons|logging)/|commons-(cli|codec|collections|io)/|com/(esotericsoftware|ververica)/"
                    + "|org/(javassist|objenesis|slf4j|snakeyaml|xerial)/|at/yawk/|tools/profiler/|io/prometheus/simpleclient)");

    private final Path dir;
    private final Map<String, String> systemProperties;
    private final int restPort = Ports.free();
    private final List<Process> processes = new ArrayList<>();
    private final HttpClient http = HttpClient.newHttpClient();

    /** Starts the JobManager. The settings are lines of config.yaml. */
    FlinkCluster(Path dir, Map<String, String> systemProperties, String settings) throws IOException {
        this.dir = Files.createDirectories(dir);
        this.systemProperties = systemProperties;
        Path resources = Outcome.HOME.resolve("cli/src/test/resources/dev/podium/cli/flink");
        Files.copy(resources.resolve("log4j2.properties"), dir.resolve("log4j2.properties"));
        Files.writeString(
                dir.resolve("config.yaml"),
                Files.readString(resources.resolve("config.yaml"))
                        + settings
                        + "jobmanager.rpc.port: %d\nrest.port: %d\nio.tmp.dirs: %s\n"
                                .formatted(Ports.free(), restPort, dir));
        startServer("runtime.entrypoint.StandaloneSessionClusterEntrypoint");
    }

    /** With {@code -Dflink.lib=DIR} the jars of a real distribution, or else the same classes from Maven. */
    static List<String> classpath() throws IOException {
        String lib = System.getProperty("flink.lib");
        if (lib != null) {
            try (Stream<Path> jars = Files.list(Path.of(lib))) {
                return jars.map(Path::toString).toList();
            }
        }
        return Stream.of(System.getProperty("java.class.path").split(File.pathSeparator))
                .filter(DISTRIBUTION.asPredicate())
                .toList();
    }

    Process startTaskManager() throws IOException {
        return startServer("runtime.taskexecutor.TaskManagerRunner");
    }

    void awaitTaskManagers(int count) {
        await().atMost(PodiumProcess.PATIENCE)
                .failFast(
                        "a process has ended; see " + dir,
                        () -> !processes.stream().allMatch(Process::isAlive))
                .ignoreExceptions()
                .until(() -> json("/overview").path("taskmanagers").asInt() == count);
    }

    /** Runs {@code flink WORDS}. */
    Outcome flink(Map<String, String> environment, Object... words) throws IOException, InterruptedException {
        ProcessBuilder builder = java("client.cli.CliFrontend", words);
        builder.environment().putAll(environment);
        Path output = builder.redirectOutput().file().toPath();
        Process process = start(builder);
        assertThat(process.waitFor(PodiumProcess.PATIENCE.toSeconds(), TimeUnit.SECONDS))
                .isTrue();
        return new Outcome(process.exitValue(), Files.readString(output), "");
    }

    String get(String path) throws IOException, InterruptedException {
        HttpResponse<String> response = http.send(
                HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + restPort + path))
                        .build(),
                HttpResponse.BodyHandlers.ofString());
        assertThat(response.statusCode())
                .as("GET %s: %s", path, response.body())
                .isEqualTo(200);
        return response.body();
    }

    JsonNode json(String path) throws IOException, InterruptedException {
        return new ObjectMapper().readTree(get(path));
    }

    /** All that its processes have logged and printed. */
    String logs() throws IOException {
        StringBuilder all = new StringBuilder();
        for (File file : dir.toFile().listFiles((parent, name) -> name.endsWith(".log") || name.endsWith(".out"))) {
            all.append(Files.readString(file.toPath()));
        }
        return all.toString();
    }

    @Override
    public void close() {
        processes.forEach(process -> process.destroyForcibly().onExit().join());
    }

    private Process startServer(String main) throws IOException {
        return start(java(main, "--configDir", dir));
    }

    private Process start(ProcessBuilder builder) throws IOException {
        Process process = builder.start();
        processes.add(process);
        return process;
    }

    private ProcessBuilder java(String main, Object... words) throws IOException {
        Path name = dir.resolve(processes.size() + main.substring(main.lastIndexOf('.')));
        List<String> command = new ArrayList<>(PodiumProcess.JAVA);
        command.addAll(List.of(
                "-Dlog4j2.configurationFile=" + dir.resolve("log4j2.properties"),
                "-Dlog.file=" + name + ".log",
                "-Djava.io.tmpdir=" + dir));
        systemProperties.forEach((key, value) -> command.add("-D" + key + "=" + value));
        command.add("org.apache.flink." + main);
        Stream.of(words).map(String::valueOf).forEach(command::add);
        ProcessBuilder builder =
                new ProcessBuilder(command).redirectErrorStream(true).redirectOutput(new File(name + ".out"));
        builder.environment().keySet().removeIf(variable -> variable.matches("(PODIUM|FLINK)_.*"));
        builder.environment().put("FLINK_CONF_DIR", dir.toString());
        builder.environment().put("CLASSPATH", String.join(File.pathSeparator, classpath()));
        return builder;
    }
}
