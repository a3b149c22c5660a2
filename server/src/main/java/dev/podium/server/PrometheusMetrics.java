package dev.podium.server;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.podium.reader.Declared;
import dev.podium.reader.Podium;
import dev.podium.reader.Problem;
import dev.podium.reader.UnavailableException;
import dev.podium.server.read.Overview;
import io.javalin.http.Context;
import io.micrometer.core.instrument.MultiGauge;
import io.micrometer.core.instrument.Tags;
import io.micrometer.core.instrument.Timer;
import io.micrometer.core.instrument.binder.jvm.JvmMemoryMetrics;
import io.micrometer.core.instrument.binder.jvm.JvmThreadMetrics;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** What Prometheus scrapes. No label comes from a request's text, so no caller can add series. */
final class PrometheusMetrics {
    private static final Duration[] LATENCIES = IntStream.of(1, 2, 5, 10, 25, 100, 500, 2500)
            .mapToObj(Duration::ofMillis)
            .toArray(Duration[]::new);

    private final Podium reader;
    private final PrometheusMeterRegistry registry = new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);
    private final Map<Series, Timer> timers = new ConcurrentHashMap<>();
    private final AtomicInteger redisUp = new AtomicInteger();
    private final AtomicInteger unreadable = new AtomicInteger();
    private final MultiGauge problems = MultiGauge.builder("podium.problem")
            .description("1 while a ranking or rollup has a problem of this kind")
            .register(registry);
    private final MultiGauge newestEvents = MultiGauge.builder("podium.newest.event.seconds")
            .description("The greatest time in any event of a table, in epoch seconds")
            .register(registry);
    private final List<OfEach> gauges = List.of(
            ofEach(
                    "podium.as.of.seconds",
                    "The asOf of a ranking or rollup in epoch seconds, or 0 while it has none",
                    one -> requireNonNullElse(one.asOf(), Instant.EPOCH).toEpochMilli() / 1000.0),
            ofEach(
                    "podium.backfill.share",
                    "How much a backfill has read, from 0 to 1, for each that it has yet to complete",
                    one -> one.backfill() == null
                            ? null
                            : requireNonNullElse(one.backfill().share(), 0.0)),
            ofEach(
                    "podium.late.events",
                    "How many events and changes came after their period or stretch had closed",
                    one -> one.late() == null ? null : Double.valueOf(one.late())),
            ofEach("podium.incomplete", "1 while it has a gap", one -> one.gap() == null ? 0.0 : 1.0),
            ofEach(
                    "podium.erasing",
                    "How many values its run has yet to erase",
                    one -> one.status() == null
                            ? null
                            : Double.valueOf(one.status().erasing())));

    /** A gauge with a series for each ranking and rollup that has a value. */
    private record OfEach(MultiGauge gauge, Function<Declared, @Nullable Double> value) {
        void show(List<Declared> all) {
            List<MultiGauge.Row<?>> rows = new ArrayList<>();
            for (Declared one : all) {
                Double number = value.apply(one);
                if (number != null) {
                    rows.add(MultiGauge.Row.of(tags(one), number));
                }
            }
            gauge.register(rows, true);
        }
    }

    private record Series(String method, String route, int status) {}

    PrometheusMetrics(Podium reader) {
        this.reader = reader;
        registry.gauge("podium.redis.up", redisUp);
        registry.gauge("podium.unreadable", unreadable);
        new JvmMemoryMetrics().bindTo(registry);
        new JvmThreadMetrics().bindTo(registry);
    }

    void answered(Route route, int status, long nanos) {
        timers.computeIfAbsent(new Series(route.method().name(), route.path(), status), this::timer)
                .record(nanos, TimeUnit.NANOSECONDS);
    }

    void item(String route, String status) {
        registry.counter("podium.http.items", "route", route, "status", status).increment();
    }

    synchronized void scrape(Context request) {
        List<Declared> all = List.of();
        try {
            all = reader.declared();
            unreadable.set(reader.unreadable().size());
            redisUp.set(1);
        } catch (UnavailableException down) {
            redisUp.set(0);
        }
        for (OfEach gauge : gauges) {
            gauge.show(all);
        }
        showProblems(all);
        showNewestEvents(all);
        request.contentType("text/plain; version=0.0.4; charset=utf-8")
                .result(registry.scrape().getBytes(UTF_8));
    }

    private void showProblems(List<Declared> all) {
        List<MultiGauge.Row<?>> rows = new ArrayList<>();
        for (Declared one : all) {
            for (Problem.Kind kind : Problem.Kind.values()) {
                boolean has = one.problems().stream().anyMatch(problem -> problem.kind() == kind);
                rows.add(MultiGauge.Row.of(tags(one).and("kind", kind.word()), has ? 1 : 0));
            }
        }
        problems.register(rows, true);
    }

    /** Each job has its own series, since one that has stopped reading a table must not hide behind another. */
    private void showNewestEvents(List<Declared> all) {
        Map<Tags, MultiGauge.Row<?>> rows = new HashMap<>();
        for (Declared one : all) {
            if (one.status() != null) {
                one.status().newestEvents().forEach((table, time) -> {
                    String[] name = table.split("\\.", 2);
                    Tags tags = Tags.of("job_name", one.job(), "database", name[0], "table", name[1]);
                    rows.put(tags, MultiGauge.Row.of(tags, time.toEpochMilli() / 1000.0));
                });
            }
        }
        newestEvents.register(List.copyOf(rows.values()), true);
    }

    private OfEach ofEach(String name, String description, Function<Declared, @Nullable Double> value) {
        return new OfEach(MultiGauge.builder(name).description(description).register(registry), value);
    }

    private static Tags tags(Declared one) {
        return Tags.of(
                "type",
                Overview.kind(one).name(),
                "database",
                one.database(),
                "table",
                one.table(),
                "name",
                one.name());
    }

    private Timer timer(Series series) {
        return Timer.builder("podium.http.requests")
                .tags("method", series.method, "route", series.route, "status", Integer.toString(series.status))
                .serviceLevelObjectives(LATENCIES)
                .register(registry);
    }
}
