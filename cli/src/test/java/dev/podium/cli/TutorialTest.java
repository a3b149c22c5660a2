package dev.podium.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.podium.local.Ports;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Follows the tutorial, on free ports in place of the default ones. */
class TutorialTest {
    private static final ManualPage TUTORIAL = new ManualPage("docs/tutorial.md");
    private static final Pattern COMMAND = Pattern.compile("(?m)^\\$ (.*?)(?: > (.*))?\n([^$]*)");

    private final int kafkaPort = Ports.free();
    private final int redisPort = Ports.free();

    @TempDir
    Path dir;

    @Test
    void eachStepPrintsWhatIsShownAndNothingLogsAWarning() throws Exception {
        List<String> sessions = TUTORIAL.blocks("console");
        assertThat(sessions).hasSize(4);
        Files.writeString(dir.resolve("more.csv"), TUTORIAL.blocks("csv").get(0));
        follow(sessions.get(0), Map.of());
        rankTheFile(sessions.get(1));

        Map<String, String> servers =
                Map.of("PODIUM_KAFKA", "127.0.0.1:" + kafkaPort, "PODIUM_REDIS", "redis://127.0.0.1:" + redisPort);
        try (PodiumProcess up = up().awaitReady()) {
            follow(sessions.get(2), servers);
            follow(sessions.get(3), servers);
            up.stop().endedWith(0);
        }
        assertHealthy(Files.readString(dir.resolve("podium-data/podium.log")));
    }

    private void rankTheFile(String session) throws Exception {
        MatchResult command = COMMAND.matcher(session).results().findFirst().orElseThrow();
        try (PodiumProcess run = new PodiumProcess(dir, arguments(command.group(1)))) {
            // The command deletes its log at the end, which leaves an open file readable.
            Path file = await().atMost(PodiumProcess.PATIENCE)
                    .until(this::temporaryLog, Optional::isPresent)
                    .orElseThrow();
            try (InputStream log = Files.newInputStream(file)) {
                assertThat(run.awaitEnd().endedWith(0).out()).contains(shown(command));
                // A periodic checkpoint may come just as the tasks finish.
                assertHealthy(new String(log.readAllBytes(), UTF_8)
                        .replaceAll(".*Failed to trigger or complete checkpoint.*", ""));
            }
        }
    }

    private Optional<Path> temporaryLog() throws IOException {
        try (Stream<Path> files = Files.list(dir.resolve("tmp"))) {
            return files.filter(file -> file.toString().endsWith(".log")).findAny();
        }
    }

    private static void assertHealthy(String log) {
        assertThat(log).contains("Completed checkpoint");
        // A stop may interrupt a periodic checkpoint, and a starved machine may miss the broker's heartbeats.
        String judged = log.replaceAll(".*\\n.*Checkpoint Coordinator is suspending|.*heartbeat.*", "");
        assertThat(judged.lines().filter(line -> line.matches("\\S+ (WARN|ERROR) .*")))
                .isEmpty();
    }

    private static String[] shown(MatchResult command) {
        return command.group(3).split("\\.\\.\\.\n", -1);
    }

    private PodiumProcess up() throws IOException {
        List<Object> words =
                new ArrayList<>(List.of(arguments(TUTORIAL.blocks("sh").get(0).strip())));
        words.addAll(List.of("--port", 0, "--kafka-port", kafkaPort, "--redis-port", redisPort));
        words.add("-Dexecution.checkpointing.interval=1s");
        return new PodiumProcess(dir, words.toArray());
    }

    private void follow(String session, Map<String, String> environment) throws IOException {
        for (MatchResult command : COMMAND.matcher(session).results().toList()) {
            String out = Outcome.podium(environment, arguments(command.group(1)))
                    .endedWith(0)
                    .out();
            if (command.group(2) != null) {
                Files.writeString(dir.resolve(command.group(2)), out);
            }
            assertThat(out).contains(shown(command));
        }
    }

    private Object[] arguments(String line) {
        return Stream.of(ReadmeTest.arguments(line))
                .map(word -> word instanceof String name && name.matches(".*\\.(yaml|csv)") ? dir.resolve(name) : word)
                .toArray();
    }
}
