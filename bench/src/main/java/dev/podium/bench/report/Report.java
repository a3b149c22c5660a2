package dev.podium.bench.report;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.podium.bench.contender.FileCase;
import dev.podium.bench.contender.KafkaCase;
import dev.podium.bench.race.RunSeries;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/** The figures, as Markdown and as JSON. */
public final class Report {
    private final String heading;
    private final Map<String, RunSeries> rates;
    private final List<String> lines = new ArrayList<>();
    private final ObjectNode json = JsonNodeFactory.instance.objectNode();

    public Report(String heading, Map<String, RunSeries> rates) {
        this.heading = heading;
        this.rates = rates;
        json.put("setup", heading);
        rates.values().forEach(this::addRate);
    }

    Optional<RunSeries> find(FileCase benchCase) {
        return find(benchCase.name());
    }

    Optional<RunSeries> find(String name) {
        return Optional.ofNullable(rates.get(name));
    }

    public RunSeries series(FileCase benchCase) {
        return find(benchCase).orElseThrow();
    }

    public RunSeries series(KafkaCase benchCase) {
        return find(benchCase.name()).orElseThrow();
    }

    public void add(String what, String figure) {
        lines.add(line(what, figure, "", ""));
    }

    public void add(String what, String figure, Target target) {
        lines.add(line(what, figure, target.wording(), target.met() ? "yes" : "**no**"));
        json.withArrayProperty("targets")
                .addObject()
                .put("what", what)
                .put("figure", figure)
                .put("target", target.wording())
                .put("met", target.met());
    }

    public void addAtLeast(String what, double ratio, double least) {
        add(what, times(ratio), Target.atLeast(ratio, least, times(least)));
    }

    public void addAtMost(String what, double ratio, double most) {
        add(what, times(ratio), new Target("at most " + times(most), ratio <= most));
    }

    /** Where a measurement puts its numbers in the JSON. */
    public ObjectNode numbers(String measurement) {
        return json.withObjectProperty(measurement);
    }

    public String json() {
        return json.toPrettyString() + "\n";
    }

    public String markdown() {
        StringBuilder text = new StringBuilder(heading).append('\n');
        if (!rates.isEmpty()) {
            text.append("""

                | Job | Events a second, median | Slowest | Fastest | Runs | Note |
                |---|--:|--:|--:|--:|---|
                """);
            rates.values()
                    .forEach(series -> text.append(line(
                            series.name(),
                            whole(series.rate()),
                            whole(series.slowest()),
                            whole(series.fastest()),
                            whole(series.samples().size()),
                            series.isExtrapolated()
                                    ? "extrapolated from the first "
                                            + whole((double) series.median().events()) + " events"
                                    : "")));
        }
        if (!lines.isEmpty()) {
            text.append("\n| What | Figure | Target | Met |\n|---|---|---|---|\n");
            lines.forEach(text::append);
        }
        return text.toString();
    }

    public static String whole(double number) {
        return String.format(Locale.ROOT, "%,.0f", number);
    }

    public static String decimal(double number) {
        return String.format(Locale.ROOT, "%,.1f", number);
    }

    public static String times(double ratio) {
        return (ratio < 100 ? String.format(Locale.ROOT, "%.2f", ratio).replaceAll("\\.?0+$", "") : whole(ratio)) + "×";
    }

    public static String mebibytes(long bytes) {
        return whole(bytes / (double) (1 << 20)) + " MiB";
    }

    private void addRate(RunSeries series) {
        String name = series.name();
        // Only the names from Kafka have three levels. Elsewhere a variant would lie under its peer's number.
        String[] path = name.split("\\.", name.startsWith(KafkaCase.PREFIX) ? 3 : 2);
        ObjectNode parent = json;
        for (int level = 0; level < path.length - 1; level++) {
            parent = parent.withObjectProperty(path[level]);
        }
        parent.put(path[path.length - 1], Math.round(series.rate()));
        for (RunSeries.Sample sample : series.samples()) {
            numbers("runs")
                    .withArrayProperty(name)
                    .addObject()
                    .put("rate", Math.round(sample.rate()))
                    .put("extrapolated", sample.lap().stoppedAt() != null)
                    .put("events", sample.events())
                    .put("seconds", sample.lap().seconds())
                    .put("secondsToEnd", sample.lap().secondsToEnd())
                    .put("cpuSeconds", sample.lap().cpuSeconds())
                    .put("checkpoints", sample.lap().vitals().checkpoints().size())
                    .put("stateBytes", sample.lap().vitals().stateBytes())
                    .put("cacheBytes", sample.lap().vitals().cacheBytes())
                    .put("evictions", sample.lap().vitals().evictions())
                    .put("heapBytes", sample.lap().vitals().heapBytes())
                    .put("rows", sample.rows())
                    .put("redisBytes", sample.redisBytes())
                    .put("redisWrites", sample.redisWrites());
        }
    }

    private static String line(String... cells) {
        return "| " + String.join(" | ", cells) + " |\n";
    }
}
