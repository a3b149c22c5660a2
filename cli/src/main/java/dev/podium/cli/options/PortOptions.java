package dev.podium.cli.options;

import dev.podium.cli.terminal.Terminal;
import dev.podium.job.options.CommandFailure;
import dev.podium.local.Ports;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** Where the live system's own servers listen. 0 means any free port. */
public final class PortOptions {
    private static final String FLINK_PORTS = "7081-7089";

    @Option(
            names = "--port",
            paramLabel = "N",
            description = "The port of the HTTP API and the page (default: " + ServerFinder.HTTP_PORT + ").")
    private int http = ServerFinder.HTTP_PORT;

    @Option(
            names = "--kafka-port",
            paramLabel = "N",
            description = "The port of its own Kafka (default: " + ServerFinder.KAFKA_PORT + ").")
    private int kafka = ServerFinder.KAFKA_PORT;

    @Option(
            names = "--redis-port",
            paramLabel = "N",
            description = "The port of its own Redis (default: " + ServerFinder.REDIS_PORT + ").")
    private int redis = ServerFinder.REDIS_PORT;

    @Option(
            names = "--flink-port",
            paramLabel = "N",
            description = "The port of Flink's web UI (default: the first free one of " + FLINK_PORTS + ", else any).")
    private @Nullable Integer flink;

    public int http() {
        return http;
    }

    public int kafka() {
        return kafka;
    }

    public int redis() {
        return redis;
    }

    /** The ports to try, as Flink's {@code rest.bind-port} takes them. */
    public String flink() {
        return flink == null ? FLINK_PORTS + ",0" : flink.toString();
    }

    public List<String> asArguments() {
        List<String> arguments =
                new ArrayList<>(List.of("--port=" + http, "--kafka-port=" + kafka, "--redis-port=" + redis));
        if (flink != null) {
            arguments.add("--flink-port=" + flink);
        }
        return arguments;
    }

    /** Fails before anything is started if a port cannot be had. */
    public void require(boolean ownRedis, boolean ownKafka) {
        Map<Integer, String> taken = new HashMap<>();
        require("--port", http, taken);
        if (ownKafka) {
            require("--kafka-port", kafka, taken);
        }
        if (ownRedis) {
            require("--redis-port", redis, taken);
        }
        if (flink != null) {
            require("--flink-port", flink, taken);
        }
    }

    /** Says which ports were chosen in vain, since the server is not its own. */
    public void noteUnused(boolean ownRedis, boolean ownKafka, Terminal terminal) {
        if (!ownKafka && kafka != ServerFinder.KAFKA_PORT) {
            terminal.note("Note: --kafka-port has no effect, since an option or PODIUM_KAFKA names a broker.");
        }
        if (!ownRedis && redis != ServerFinder.REDIS_PORT) {
            terminal.note("Note: --redis-port has no effect, since --redis or PODIUM_REDIS names a server.");
        }
    }

    public static void requireValid(String option, int port) {
        if (port < 0 || port > 65_535) {
            throw CommandFailure.wrongUsage(option + " must be from 1 to 65535, or 0 for any free port.");
        }
    }

    private static void require(String option, int port, Map<Integer, String> taken) {
        requireValid(option, port);
        if (port == 0) {
            return;
        }
        String other = taken.put(port, option);
        if (other != null) {
            throw CommandFailure.wrongUsage(other + " and " + option + " are both " + port + ". Give each its own.");
        }
        if (!Ports.isFree(port)) {
            throw CommandFailure.failed(
                    "Port " + port + " is in use or reserved. Stop what uses it, or give another with " + option + ".");
        }
    }
}
