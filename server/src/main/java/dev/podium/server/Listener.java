package dev.podium.server;

import dev.podium.core.Causes;
import dev.podium.server.transfer.Transfers;
import dev.podium.server.wire.HttpJson;
import dev.podium.server.wire.RefusedRequest;
import io.javalin.Javalin;
import io.javalin.config.RoutesConfig;
import io.javalin.http.Handler;
import io.javalin.http.HandlerType;
import io.javalin.http.HttpResponseException;
import io.javalin.util.JavalinException;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.eclipse.jetty.http.HttpHeader;
import org.eclipse.jetty.server.HttpConnectionFactory;
import org.eclipse.jetty.server.Server;
import org.eclipse.jetty.server.ServerConnector;
import org.eclipse.jetty.server.handler.ErrorHandler;
import org.eclipse.jetty.server.handler.GracefulHandler;
import org.eclipse.jetty.util.thread.QueuedThreadPool;

/** Sets up Javalin and Jetty: what every request passes on its way to a route, and how a failure is answered. */
final class Listener {
    private static final Duration GRACE = Duration.ofSeconds(10);

    /** Past Java's default of 50, a burst of connections makes others wait a second for theirs. */
    private static final int ACCEPT_QUEUE = 1024;

    private static final Map<String, String> HEADERS = Map.of(
            "Content-Security-Policy",
            "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; base-uri"
                    + " 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'",
            "X-Content-Type-Options",
            "nosniff",
            "Referrer-Policy",
            "no-referrer",
            "Cache-Control",
            "no-store");

    private Listener() {}

    static InetAddress resolve(String host) {
        try {
            return InetAddress.getByName(host);
        } catch (UnknownHostException unknown) {
            throw new StartException(
                    "HTTP cannot listen on " + host + ": no such host. Give an address of this machine.");
        }
    }

    static Javalin start(
            InetAddress address,
            int port,
            Capacity capacity,
            List<Route> routes,
            Guard guard,
            PrometheusMetrics metrics) {
        Transfers transfers = new Transfers(capacity.connections(), capacity.bytes());
        Javalin javalin = Javalin.create(config -> {
            config.startup.showJavalinBanner = false;
            config.startup.showOldJavalinVersionWarning = false;
            config.startup.startupWatcherEnabled = false;
            config.http.prefer405over404 = true;
            config.jetty.threadPool = new QueuedThreadPool(capacity.threads());
            config.jetty.modifyServer(server -> configure(server, transfers));
            config.jetty.addConnector((server, http) -> {
                http.setRequestHeaderSize(Capacity.HEADER_BYTES);
                ServerConnector connector = new ServerConnector(server, new HttpConnectionFactory(http));
                connector.setHost(address.getHostAddress());
                connector.setPort(port);
                connector.setAcceptQueueSize(ACCEPT_QUEUE);
                connector.addEventListener(transfers.connectionCounter());
                return connector;
            });
            config.routes.before(request -> HEADERS.forEach(request::header));
            routes.forEach(route -> add(config.routes, route, guard, metrics));
            config.routes.exception(Exception.class, Failure::answer);
            config.routes.exception(HttpResponseException.class, Failure::answer);
        });
        try {
            return javalin.start();
        } catch (JavalinException failed) {
            throw new StartException("HTTP cannot listen on " + address.getHostAddress() + ":" + port + ": "
                    + Causes.root(failed).getMessage() + ". Stop what uses the port, or choose another.");
        }
    }

    private static void add(RoutesConfig routes, Route route, Guard guard, PrometheusMetrics metrics) {
        Handler handler = request -> {
            long start = System.nanoTime();
            try {
                guard.admit(request, route.access());
                if (route.method().equals(HandlerType.POST)
                        && !request.queryParamMap().isEmpty()) {
                    throw RefusedRequest.bad("a POST takes no query string; put its parameters in the body");
                }
                route.handler().handle(request);
            } catch (RuntimeException failure) {
                Failure.answer(failure, request);
            } catch (OutOfMemoryError full) {
                Failure.answer(new RefusedRequest(503, "the server ran out of memory; give Java more heap"), request);
            }
            metrics.answered(route, request.statusCode(), System.nanoTime() - start);
        };
        routes.addHttpHandler(route.method(), route.path(), handler);
        if (route.method().equals(HandlerType.GET)) {
            // Javalin would answer 200 without asking the route.
            routes.head(route.path(), handler);
        }
    }

    private static void configure(Server server, Transfers transfers) {
        server.insertHandler(transfers);
        server.insertHandler(new GracefulHandler());
        server.setStopTimeout(GRACE.toMillis());
        // For what Jetty refuses before any route sees it.
        server.setErrorHandler((request, response, done) -> {
            int status = response.getStatus();
            String message = status < 500 && request.getAttribute(ErrorHandler.ERROR_MESSAGE) instanceof String reason
                    ? reason
                    : "the server is stopping, or has failed";
            response.getHeaders().put(HttpHeader.CONTENT_TYPE, HttpJson.MEDIA_TYPE);
            response.write(true, ByteBuffer.wrap(HttpJson.write(Failure.of(status, message))), done);
            return true;
        });
    }
}
