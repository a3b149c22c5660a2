package dev.podium.cli;

import dev.podium.cli.terminal.Terminal;
import dev.podium.job.options.CommandFailure;
import dev.podium.local.Ports;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import picocli.CommandLine.Option;

/** Where the live system's own servers listen. 0 means any free port. */
final class PortOptions {
    @Option(
            names = "--port",
            paramLabel = "N",
            description = "The port of the HTTP API and the page (default: " + Servers.HTTP_PORT + ").")
    private int http = Servers.HTTP_PORT;

    @Option(
            names = "--kafka-port",
            paramLabel = "N",
            description = "The port of its own Kafka (default: " + Servers.KAFKA_PORT + ").")
    private int kafka = Servers.KAFKA_PORT;

    @Option(
            names = "--redis-port",
            paramLabel = "N",
            description = "The port of its own Redis (default: " + Servers.REDIS_PORT + ").")
    private int redis = Servers.REDIS_PORT;

    int http() {
        return http;
    }

    int kafka() {
        return kafka;
    }

    int redis() {
        return redis;
    }

    List<String> asArguments() {
        return List.of("--port=" + http, "--kafka-port=" + kafka, "--redis-port=" + redis);
    }

    /** Fails before anything is started if a port cannot be had. */
    void require(boolean ownRedis, boolean ownKafka) {
        Map<Integer, String> taken = new HashMap<>();
        require("--port", http, taken);
        if (ownKafka) {
            require("--kafka-port", kafka, taken);
        }
        if (ownRedis) {
            require("--redis-port", redis, taken);
        }
    }

    /** Says which ports were chosen in vain, since the server is not its own. */
    void noteUnused(boolean ownRedis, boolean ownKafka, Terminal terminal) {
        if (!ownKafka && kafka != Servers.KAFKA_PORT) {
            terminal.note("Note: --kafka-port has no effect, since an option or PODIUM_KAFKA names a broker.");
        }
        if (!ownRedis && redis != Servers.REDIS_PORT) {
            terminal.note("Note: --redis-port has no effect, since --redis or PODIUM_REDIS names a server.");
        }
    }

    static void requireValid(String option, int port) {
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
