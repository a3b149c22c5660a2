package dev.podium.bench;

import java.util.Properties;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.flink.metrics.Gauge;
import org.apache.flink.metrics.Metric;
import org.apache.flink.metrics.MetricConfig;
import org.apache.flink.metrics.MetricGroup;
import org.apache.flink.metrics.reporter.MetricReporter;
import org.apache.flink.metrics.reporter.MetricReporterFactory;

/** Reads the gauge {@code podium.cacheBytes} of the job in this JVM. Public so that Flink finds it. */
public final class CacheGauges implements MetricReporterFactory, MetricReporter {
    private static final Set<Gauge<?>> GAUGES = ConcurrentHashMap.newKeySet();

    /** Of all subtasks together. */
    static long bytes() {
        return GAUGES.stream()
                .mapToLong(gauge -> ((Number) gauge.getValue()).longValue())
                .sum();
    }

    @Override
    public MetricReporter createMetricReporter(Properties properties) {
        return this;
    }

    @Override
    public void notifyOfAddedMetric(Metric metric, String name, MetricGroup group) {
        if (name.equals("cacheBytes")) {
            GAUGES.add((Gauge<?>) metric);
        }
    }

    @Override
    public void notifyOfRemovedMetric(Metric metric, String name, MetricGroup group) {
        if (metric instanceof Gauge<?> gauge) {
            GAUGES.remove(gauge);
        }
    }

    @Override
    public void open(MetricConfig config) {}

    @Override
    public void close() {}
}
