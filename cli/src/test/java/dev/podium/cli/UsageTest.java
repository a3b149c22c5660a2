package dev.podium.cli;

import static dev.podium.cli.Outcome.PURCHASES;
import static dev.podium.cli.Outcome.SHOP;
import static dev.podium.cli.Outcome.podium;
import static org.assertj.core.api.Assertions.assertThat;

import dev.podium.local.Ports;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class UsageTest {
    @TempDir
    Path dir;

    @Test
    void checkExplainsEachRanking() {
        assertThat(podium("check", "-c", SHOP).endedWith(0).out())
                .contains("ranking top_purchased_1y", "separately for each category", "8 rankings and 1 rollup");
    }

    @Test
    void checkReportsEveryErrorAtOnce() throws IOException {
        Path file = Files.writeString(dir.resolve("wrong.yaml"), """
                tables:
                  - {database: d, table: t, tpoic: x, groups: [{group: g, type: MEAN, topk: k}]}
                """);
        assertThat(podium("check", "-c", file).endedWith(2).err().lines())
                .anyMatch(line -> line.contains("tpoic"))
                .anyMatch(line -> line.contains("MEAN"));
    }

    @Test
    void theEnvironmentGivesAnOptionUnlessTheArgumentsDo() {
        Map<String, String> environment = Map.of("PODIUM_CONFIG", SHOP.toString());
        podium(environment, "check").endedWith(0);
        assertThat(podium(environment, "check", "-c", "other.yaml").refusal(2)).contains("other.yaml");
    }

    @Test
    void aVariableDoesNotSendACommandPastTheServersOfAGivenFile() throws IOException {
        Path file = Files.writeString(dir.resolve("kafka.properties"), "bootstrap.servers=127.0.0.1:" + Ports.free());
        Map<String, String> environment = Map.of("PODIUM_KAFKA", "127.0.0.1:" + Ports.free());

        assertThat(podium(environment, "hide", "-c", SHOP, "--kafka-config", file, "item=fig")
                        .refusal(2))
                .contains("PODIUM_KAFKA name different servers");
    }

    @Test
    void everyCommandHasHelpWithExamples() {
        Main.commandLine(Map.of())
                .getSubcommands()
                .keySet()
                .forEach(name ->
                        assertThat(podium(name, "--help").endedWith(0).out()).contains("Examples:\n  podium "));
        assertThat(podium().endedWith(2).err()).contains("Commands:");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            chekc                                  | Did you mean check?
            check                                  | --config
            top                                    | NAME
            top k --where category                 | FIELD=VALUE
            top k --where a=1 --where a=2          | more than once
            top k --redis localhost                | redis://
            run -c SHOP --now yesterday CSV        | 2026-01-31T09:00:00Z
            run -c SHOP --parallelism 0 CSV        | at least 1
            run -c SHOP --encoding klingon CSV     | windows-1252
            run -c SHOP --table shop.nope CSV      | shop.purchases
            run -c SHOP absent.csv                 | absent.csv
            run -c SHOP --rejected CSV CSV         | among the input
            run -c SHOP --rejected absent/r CSV    | cannot be written
            send -c SHOP --kafka localhost CSV     | HOST:PORT
            send -c SHOP --kafka-config absent CSV | no such file
            up -c SHOP --progress-interval 30      | 30s
            up -c SHOP --start soon                | earliest or latest
            serve -c SHOP                          | --kafka
            serve --port 70000                     | 65535
            rollup r --from x --to y --json --csv  | not both
            """)
    void wrongUsageIsOneLineThatNamesTheWayOut(String command, String wayOut) throws IOException {
        Path events = Files.copy(PURCHASES, dir.resolve("purchases.csv"));
        Object[] words = Stream.of(command.split(" "))
                .map(word -> word.equals("SHOP") ? SHOP : word.equals("CSV") ? events : word)
                .toArray();
        assertThat(podium(words).refusal(2)).contains(wayOut);
        assertThat(events).hasSameBinaryContentAs(PURCHASES);
    }

    @ParameterizedTest
    @ValueSource(strings = {"hunter2", "hun/ter2", "hunter2#x", "hunter2@x", "hunter2 x", "hunter2%"})
    void noPasswordIsPrinted(String password) {
        String uri = "redis://user:" + password + "@127.0.0.1:" + Ports.free();
        for (Outcome outcome : new Outcome[] {
            podium(Map.of("PODIUM_REDIS", uri), "status"), podium("status", uri), podium("status", "--rediss=" + uri)
        }) {
            assertThat(outcome.status()).isNotZero();
            assertThat(outcome.err()).isNotBlank().doesNotContain("hun", "ter2");
        }
    }

    @Test
    void serveRefusesToGoBeyondLoopbackWithoutAToken() throws IOException {
        // The port is taken, so it could not listen even if it tried.
        try (ServerSocket taken = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            assertThat(podium("serve", "--host", "0.0.0.0", "--port", taken.getLocalPort())
                            .refusal(2))
                    .contains("PODIUM_READ_TOKEN", "--public-reads");
        }
    }

    @Test
    void anUnreachableRedisIsOneLine() {
        String address = "127.0.0.1:" + Ports.free();
        assertThat(podium("top", "k", "--redis", "redis://" + address).refusal(1))
                .contains(address, "--redis");
        assertThat(podium("run", "-c", SHOP, "--redis", "redis://" + address, PURCHASES)
                        .refusal(1))
                .contains(address);
    }

    @Test
    void aPortForAServerThatIsNotItsOwnIsSaidToHaveNoEffect() throws IOException {
        try (ServerSocket taken = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            int port = taken.getLocalPort();
            assertThat(podium(
                                    "up",
                                    "-c",
                                    SHOP,
                                    "--data-dir",
                                    dir,
                                    "--port",
                                    port,
                                    "--redis",
                                    "redis://127.0.0.1:" + port,
                                    "--redis-port",
                                    0)
                            .err())
                    .contains("--redis-port has no effect")
                    .doesNotContain("--kafka-port");
        }
    }

    @Test
    void aPortInUseIsOneLine() throws IOException {
        try (ServerSocket taken = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            int port = taken.getLocalPort();
            assertThat(podium("up", "-c", SHOP, "--data-dir", dir, "--port", 0, "--kafka-port", port)
                            .refusal(1))
                    .contains("Port " + port, "--kafka-port");
        }
    }
}
