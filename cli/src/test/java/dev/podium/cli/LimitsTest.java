package dev.podium.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LimitsTest {
    @Test
    void runSetsAsideWhatIsPastALimitWithinASmallHeap(@TempDir Path dir) throws Exception {
        Files.writeString(dir.resolve("podium.yaml"), """
                tables:
                  - {database: d, table: t, groups: [{group: g, type: SUM, valueField: n, topk: k}]}
                """);
        try (Writer events = Files.newBufferedWriter(dir.resolve("events.jsonl"))) {
            events.write("{\"source\":\"u\",\"target\":\"big\",\"n\":9223372036854775808000}\n");
            events.write("{\"source\":\"");
            for (int megabytes = 0; megabytes < 100; megabytes++) {
                events.write("x".repeat(1 << 20));
            }
            events.write("\"}\n");
            events.write("{\"a\":" + "[".repeat(10_000) + "]".repeat(10_000) + "}\n");
            events.write("{\"source\":\"u\",\"target\":\"t\",\"n\":1e999999999}\n");
            events.write("{\"source\":\"" + "u".repeat(4097) + "\",\"target\":\"t\",\"n\":1}\n");
            events.write("{\"source\":\"u\",\"target\":\"big\",\"n\":-9223372036854775807993}\n");
        }
        try (PodiumProcess run = new PodiumProcess(dir, "run", "-c", "podium.yaml", "events.jsonl")) {
            Outcome outcome = run.awaitEnd();
            String said = outcome.refusal(3);
            assertThat(outcome.out()).containsPattern("1  big +7\n").contains("2 counted, 0 skipped, 4 rejected");
            assertThat(dir.resolve(said.substring(said.lastIndexOf(' ') + 1)))
                    .content(UTF_8)
                    .hasLineCount(4)
                    .contains("512 KiB", "64 levels", "38 digits", "4 KiB");
        }
        assertThat(dir.resolve("tmp")).isEmptyDirectory();
    }
}
