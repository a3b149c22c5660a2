package dev.podium.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Takes what Flink's Prometheus reporter pushes. The one that is scraped names alike, but listens on every interface. */
final class PushedMetrics implements AutoCloseable {
    private final HttpServer server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    private final Set<String> series = ConcurrentHashMap.newKeySet();

    PushedMetrics() throws IOException {
        server.createContext("/", push -> {
            new String(push.getRequestBody().readAllBytes(), UTF_8)
                    .lines()
                    .filter(line -> line.startsWith("flink_"))
                    .forEach(line -> series.add(line.substring(0, line.lastIndexOf(' '))));
            push.sendResponseHeaders(202, -1);
            push.close();
        });
        server.start();
    }

    /** Lines of Flink's config.yaml. */
    String settings() {
        return """
                metrics.reporter.push.factory.class: org.apache.flink.metrics.prometheus.PrometheusPushGatewayReporterFactory
                metrics.reporter.push.hostUrl: http://127.0.0.1:%d
                metrics.reporter.push.jobName: test
                metrics.reporter.push.interval: 2s
                """.formatted(server.getAddress().getPort());
    }

    /** Each name with its labels. */
    Set<String> series() {
        return series;
    }

    @Override
    public void close() {
        server.stop(0);
    }
}
