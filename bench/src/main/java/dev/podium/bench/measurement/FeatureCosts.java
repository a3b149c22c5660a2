package dev.podium.bench.measurement;

import dev.podium.bench.contender.KafkaCase;
import dev.podium.bench.race.FileRunner;
import dev.podium.bench.race.RunSeries;
import dev.podium.bench.report.Report;
import dev.podium.bench.workload.Workload;
import java.util.List;

/** What periods and a lookup cost W5 as it catches up. */
enum FeatureCosts implements Measurement {
    PERIODS {
        @Override
        public List<KafkaCase> kafkaEntrants() {
            return List.of(PLAIN, KafkaCase.PERIODS);
        }

        @Override
        public void finish(FileRunner track, Report report) {
            report.addAtLeast(
                    "W5 by months, against its sliding window",
                    report.series(KafkaCase.PERIODS).rate()
                            / report.series(PLAIN).rate(),
                    0.9);
        }
    },
    LOOKUP {
        @Override
        public List<KafkaCase> kafkaEntrants() {
            return List.of(PLAIN, KafkaCase.LOOKUP, KafkaCase.SQL_JOIN);
        }

        @Override
        public void finish(FileRunner track, Report report) {
            double rate = report.series(KafkaCase.LOOKUP).rate();
            report.addAtLeast(
                    "W5 by a looked-up category, against W5",
                    rate / report.series(PLAIN).rate(),
                    0.5);
            report.addAtLeast(
                    "The same, against Flink SQL's regular join",
                    rate / report.series(KafkaCase.SQL_JOIN).rate(),
                    5);
            for (KafkaCase one : kafkaEntrants()) {
                RunSeries.Sample sample = report.series(one).median();
                report.add(
                        "The state of " + one.name(),
                        Report.mebibytes(sample.lap().vitals().stateBytes()) + " after "
                                + Report.whole((double) sample.events()) + " orders");
            }
        }
    };

    private static final KafkaCase PLAIN = KafkaCase.podium(Workload.W5);
}
