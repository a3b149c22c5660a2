package dev.podium.bench.measurement;

import dev.podium.bench.contender.FileCase;
import dev.podium.bench.contender.KafkaCase;
import dev.podium.bench.race.FileRunner;
import dev.podium.bench.report.FileComparison;
import dev.podium.bench.report.KafkaComparison;
import dev.podium.bench.report.Report;
import dev.podium.bench.workload.Workload;
import dev.podium.job.options.CommandFailure;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;

/** The measurements by name. */
public final class MeasurementCatalog {
    public static final List<String> QUICK = List.of("w1", "w2", "w3");

    /** Every measurement. Their parts have names too. */
    public static final String NAMES =
            "w1, w2, w3, w4, kafka, tenfold, periods, lookup, move, feed, identity, scattered, unnest, window, scale, sizes, serializations,"
                    + " metrics, keep, hot, disk, midnight, live, history, backfilled, erasure, reads, rollup, startup";

    public static final List<String> FULL = List.of(NAMES.split(", ", -1));

    private MeasurementCatalog() {}

    /** Rates with no line of their own; a {@link FileComparison} takes whichever it finds. */
    private record Rates(List<FileCase> cases) implements Measurement {
        @Override
        public void finish(FileRunner track, Report report) {}
    }

    /** The same from Kafka, for a {@link KafkaComparison}. */
    private record KafkaRates(List<KafkaCase> kafkaEntrants) implements Measurement {
        @Override
        public void finish(FileRunner track, Report report) {}
    }

    public static List<Measurement> select(List<String> names, Startup startup, LiveRates live) {
        Map<String, Measurement> all = all(startup, live);
        List<Measurement> selected = new ArrayList<>();
        for (String name : new LinkedHashSet<>(names)) {
            Measurement measurement = all.get(name);
            if (measurement == null) {
                throw CommandFailure.wrongUsage("--only: nothing is called \"" + name + "\". The names are "
                        + all.keySet().stream()
                                .filter(known -> !known.contains(".batch"))
                                .collect(Collectors.joining(", "))
                        + ".");
            }
            selected.add(measurement);
        }
        return selected;
    }

    private static Map<String, Measurement> all(Startup startup, LiveRates live) {
        Map<String, Measurement> all = new LinkedHashMap<>();
        List<FileCase> singles = new ArrayList<>();
        for (Workload workload : List.of(Workload.W1, Workload.W2, Workload.W3, Workload.W4)) {
            all.put(workload.name(), new Rates(FileCase.of(workload)));
            for (FileCase benchCase : FileCase.of(workload)) {
                singles.addAll(benchCase.variants());
                if (!benchCase.variants().isEmpty()) {
                    all.put(benchCase.name() + ".variants", new Rates(benchCase.variants()));
                }
            }
        }
        all.put("podium", new Rates(Workload.ALL.stream().map(FileCase::podium).toList()));
        List<KafkaCase> fromKafka = new ArrayList<>(List.of(KafkaCase.CONSUME_ONLY));
        for (KafkaComparison comparison : KafkaComparison.ALL) {
            List<KafkaCase> cases = KafkaCase.of(comparison.workload());
            all.put(KafkaCase.PREFIX + comparison.workload().name(), new KafkaRates(cases));
            fromKafka.addAll(cases);
        }
        all.put("kafka", new KafkaRates(fromKafka));
        fromKafka.forEach(benchCase -> all.put(benchCase.name(), new KafkaRates(List.of(benchCase))));
        all.put("tenfold", new KafkaRates(List.of(KafkaCase.podium(Workload.W5), KafkaCase.TENFOLD)));
        all.put(KafkaCase.TENFOLD.name(), new KafkaRates(List.of(KafkaCase.TENFOLD)));
        for (Variations variation : Variations.values()) {
            all.put(variation.name().toLowerCase(Locale.ROOT), variation);
        }
        for (FeatureCosts costs : FeatureCosts.values()) {
            all.put(costs.name().toLowerCase(Locale.ROOT), costs);
            costs.kafkaEntrants().forEach(benchCase -> all.put(benchCase.name(), new KafkaRates(List.of(benchCase))));
        }
        all.put("move", new LargeMove(live.past()));
        all.put("feed", new FeedCosts(live.past()));
        all.put("serializations", new Serializations());
        all.put("metrics", new MetricCosts());
        all.put("keep", new KeepSavings());
        all.put("hot", new HotValue());
        all.put("disk", new OnDisk());
        all.put("midnight", new Midnight(live.past()));
        all.put("live", live);
        all.put("history", new HistoryReading());
        all.put("backfilled", new AfterBackfill());
        all.put("erasure", new ErasureTimes());
        all.put("reads", new Reads());
        all.put("rollup", new RollupQuery());
        all.put("startup", startup);
        all.values().forEach(measurement -> singles.addAll(measurement.cases()));
        singles.forEach(benchCase -> all.put(benchCase.name(), new Rates(List.of(benchCase))));
        return all;
    }
}
