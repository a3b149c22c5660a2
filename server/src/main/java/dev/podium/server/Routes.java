package dev.podium.server;

import static dev.podium.server.Route.Access.ANYONE;
import static dev.podium.server.Route.Access.READ;
import static dev.podium.server.Route.Access.WRITE;
import static io.javalin.http.HandlerType.GET;
import static io.javalin.http.HandlerType.POST;
import static java.util.Objects.requireNonNull;

import dev.podium.kafka.hidden.Notice;
import dev.podium.reader.Podium;
import dev.podium.server.read.Overview;
import dev.podium.server.read.ReadHandlers;
import dev.podium.server.wire.HttpJson;
import dev.podium.server.write.WriteHandlers;
import io.javalin.http.Context;
import io.javalin.http.Handler;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Every route. A test holds {@code openapi.json} to this list. */
final class Routes {
    private static final String API = "/aggregations/v1";
    private static final String TABLE = API + "/databases/{database}/tables/{table}";
    private static final String TOPK = TABLE + "/topks/{topk}";
    private static final String ROLLUP = TABLE + "/rollups/{rollup}";
    private static final String SCRIPTS =
            "address among api app bars calendar chart choices dom fields figures freshness header links matching"
                    + " patch periods picker problems range ranking rollup series snippets standings steps versus words";

    private Routes() {}

    /** Without {@code writes} the server is read-only. */
    static List<Route> all(Podium reader, @Nullable WriteHandlers writes, PrometheusMetrics metrics) {
        ReadHandlers reads = new ReadHandlers(reader);
        Overview overview = new Overview(reader, writes == null ? List.of() : writes.tables());
        List<Route> routes = new ArrayList<>(List.of(
                new Route(GET, API + "/metadata", READ, json(overview::metadata)),
                new Route(GET, API + "/declarations", READ, json(request -> overview.declarations())),
                new Route(GET, TOPK, READ, json(reads::topksByQuery)),
                new Route(POST, TOPK, READ, json(reads::topks)),
                new Route(POST, TOPK + "/position", READ, json(reads::position)),
                new Route(GET, TOPK + "/periods", READ, json(reads::periods)),
                new Route(POST, API + "/topks", READ, json(reads::manyTopks)),
                new Route(GET, TOPK + "/samples", READ, json(reads::rankingSamples)),
                new Route(POST, ROLLUP, READ, json(reads::rollup)),
                new Route(GET, ROLLUP + "/samples", READ, json(reads::rollupSamples)),
                new Route(POST, "/graph/v3/query", READ, json(reads::query)),
                new Route(
                        POST,
                        API + "/aggregate",
                        WRITE,
                        json(request -> requireNonNull(writes).aggregate(request))),
                new Route(
                        POST,
                        API + "/sweep",
                        WRITE,
                        json(request -> requireNonNull(writes).sweep(request))),
                new Route(GET, "/health/live", ANYONE, json(request -> Map.of("status", "UP"))),
                new Route(GET, "/health/ready", ANYONE, json(request -> overview.ready())),
                new Route(GET, "/metrics", READ, metrics::scrape),
                file("/openapi.json", "openapi.json", HttpJson.MEDIA_TYPE),
                file("/", "page/index.html", "text/html; charset=utf-8"),
                file("/page/style.css", "page/style.css", "text/css; charset=utf-8"),
                file("/page/icon.svg", "page/icon.svg", "image/svg+xml")));
        for (Notice.Action action : Notice.Action.values()) {
            routes.add(new Route(
                    POST,
                    API + "/" + action.name().toLowerCase(Locale.ROOT),
                    WRITE,
                    json(request -> requireNonNull(writes).tell(action, request))));
        }
        for (String script : SCRIPTS.split(" ", -1)) {
            routes.add(file("/page/" + script + ".js", "page/" + script + ".js", "text/javascript; charset=utf-8"));
        }
        return routes;
    }

    private static Handler json(Function<Context, Object> answer) {
        return request -> HttpJson.send(request, answer.apply(request));
    }

    private static Route file(String path, String resource, String type) {
        return new Route(
                GET,
                path,
                ANYONE,
                request ->
                        request.contentType(type).result(requireNonNull(Routes.class.getResourceAsStream(resource))));
    }
}
