package dev.podium.job.manifest;

import static java.util.stream.Collectors.toMap;

import dev.podium.core.Text;
import dev.podium.core.declaration.Aggregation;
import dev.podium.core.declaration.Table;
import dev.podium.job.coverage.KnownLogs;
import dev.podium.job.coverage.Loss;
import dev.podium.job.coverage.ReadSoFar;
import dev.podium.job.plan.Consent;
import dev.podium.job.plan.Run;
import dev.podium.job.source.InputOffsets;
import dev.podium.job.source.Rewind;
import dev.podium.job.source.TopicPast;
import dev.podium.kafka.client.KafkaWait;
import dev.podium.sink.link.Refusal;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.Supplier;
import org.apache.kafka.common.KafkaException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The first step of a start: it compares the topics with those that the state was read from, and refuses or plans a {@link Rewind}. */
final class ReplacedLogs {
    private static final Logger LOG = LoggerFactory.getLogger(ReplacedLogs.class);

    private ReplacedLogs() {}

    /**
     * The manifest with its offsets and gaps as they are once the job goes on in the logs that Kafka has now. Podium's own
     * topics hold no events, so they are rewound without a question.
     */
    static Manifest settle(Run run, Manifest before, ReadSoFar read, TopicPast topics, long now) {
        Map<String, List<Table>> tables = run.declarations().topics();
        List<KnownLogs.Replaced> replaced = find(run.consent(), read, topics);
        List<KnownLogs.Replaced> ofTables = replaced.stream()
                .filter(log -> tables.containsKey(InputOffsets.topic(log.partition())))
                .toList();
        if (!ofTables.isEmpty() && !run.consent().acceptGap()) {
            throw new Refusal(KnownLogs.refusal(ofTables.stream().map(KnownLogs.Replaced::explain)));
        }
        Rewind rewind = before.rewind()
                .next(replaced.stream().collect(toMap(KnownLogs.Replaced::partition, KnownLogs.Replaced::resumeAt)));
        Map<String, Manifest.Entry> entries = new TreeMap<>(before.aggregations());
        Map<String, Long> formerLogs = new TreeMap<>(before.formerLogs());
        formerLogs.keySet().retainAll(tables.keySet());
        tables.forEach((topic, served) -> {
            List<KnownLogs.Replaced> partitions = ofTables.stream()
                    .filter(log -> InputOffsets.topic(log.partition()).equals(topic))
                    .toList();
            for (Table table : partitions.isEmpty() ? List.<Table>of() : served) {
                Loss loss = loss(table, partitions, read, topics);
                formerLogs.merge(topic, loss.before(), Math::max);
                for (Aggregation aggregation : table.aggregations()) {
                    LOG.warn("{}", Text.printable(loss.explain(aggregation)));
                    entries.computeIfPresent(
                            Manifest.key(table, aggregation),
                            (key, entry) -> entry.rewound(rewind, topic)
                                    .lacking(
                                            loss
                                                    .gap(aggregation, entry.history(), List.of(), loss.mattersFrom(now))
                                                    .stream()
                                                    .flatMap(gap ->
                                                            Loss.sparingClosed(gap, aggregation, read.closedThrough())
                                                                    .stream())));
                }
            }
        });
        BackfillPlan backfill = before.backfill();
        return new Manifest(
                before.format(),
                before.run(),
                before.now(),
                before.generations(),
                entries,
                before.dropping(),
                backfill == null ? null : backfill.rewound(rewind, run.declarations()),
                before.completeBelow(),
                rewind,
                formerLogs,
                before.histories());
    }

    /**
     * A job can start while Kafka is down, since it compares again as it runs. Only a start that would act on the answer
     * waits for it.
     */
    private static List<KnownLogs.Replaced> find(Consent consent, ReadSoFar read, TopicPast topics) {
        Supplier<List<KnownLogs.Replaced>> compare = () -> {
            try (InputOffsets logs = topics.logs(read.topics())) {
                return read.logs().replaced(read.positions(), logs);
            }
        };
        if (read.positions().isEmpty()) {
            return List.of();
        }
        if (consent.acceptGap() || consent.backfill()) {
            return KafkaWait.until(compare, LOG::warn);
        }
        try {
            return compare.get();
        } catch (KafkaException failure) {
            if (KafkaWait.isOutage(failure)) {
                return List.of();
            }
            throw failure;
        }
    }

    /** From the earliest of what was last read, to the latest of what comes first now. Partitions that have nothing new tell no time. */
    private static Loss loss(Table table, List<KnownLogs.Replaced> partitions, ReadSoFar read, TopicPast topics) {
        List<TopicPast.Extent> extents = topics.extents(table.topic());
        Long after = partitions.stream()
                .map(log -> read.logs().eventTime(log.partition()))
                .filter(Objects::nonNull)
                .min(Long::compare)
                .orElse(null);
        long before = partitions.stream()
                .filter(log -> log.exists()
                        && log.resumeAt()
                                < extents.get(InputOffsets.number(log.partition()))
                                        .end())
                .mapToLong(
                        log -> Loss.before(table, InputOffsets.number(log.partition()), log.resumeAt(), after, topics)
                                .before())
                .max()
                .orElseGet(System::currentTimeMillis);
        return Loss.ofFormerLog(table, after, before);
    }
}
