package dev.podium.bench.race;

import dev.podium.bench.contender.KafkaCase;
import dev.podium.bench.contender.PodiumContender;
import dev.podium.bench.rig.Broker;
import dev.podium.bench.rig.ForkedTask;
import dev.podium.bench.rig.FreshRedis;
import dev.podium.bench.rig.InputTopic;
import dev.podium.bench.rig.KafkaContender;
import dev.podium.bench.workload.ExpectedRankings;
import dev.podium.bench.workload.ExpectedSums;
import dev.podium.bench.workload.OrderSequence;
import dev.podium.bench.workload.Products;
import dev.podium.bench.workload.Purchases;
import dev.podium.bench.workload.RepeatedOrders;
import dev.podium.bench.workload.Variant;
import dev.podium.bench.workload.Workload;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.flink.configuration.CheckpointingOptions;

/** Runs cases on Kafka. Those with the same events and partitions read the same topic, from its start. */
public final class KafkaRunner implements AutoCloseable {
    /** The longest window, and a day. */
    private static final Duration FILLING =
            Duration.ofDays(Workload.W2.ranking().buckets() + 1);

    /** A job with no state and next to no code has its times cut by so much, or it would read the topic to its end. */
    private static final int HASTE = 5;

    /** A peer that catches up gets events for so long. */
    private static final Duration PEER_CAP = Duration.ofSeconds(60);

    private final OrderSequence orders;
    private final Purchases past;
    private final Map<String, String> settings;
    private final Duration warmUp;
    private final int intervals;
    private final Map<Workload, RepeatedOrders> sales = new HashMap<>();
    private final Map<List<?>, SalesTopic> topics = new HashMap<>();
    private final Map<List<?>, Broker> backlogs = new HashMap<>();
    private final List<Broker> brokers = new ArrayList<>();

    /** W5 reads {@code past}, and needs neither a warm-up nor intervals. */
    public KafkaRunner(
            OrderSequence orders, Purchases past, Map<String, String> settings, Duration warmUp, int intervals) {
        this.past = past;
        this.orders = orders;
        this.settings = Map.copyOf(settings);
        this.warmUp = warmUp;
        this.intervals = intervals;
    }

    public RunSeries.Sample run(KafkaCase benchCase) throws Exception {
        return benchCase.workload().equals(Workload.W5) ? catchUp(benchCase) : steady(benchCase);
    }

    private RunSeries.Sample catchUp(KafkaCase benchCase) throws Exception {
        KafkaContender contender = benchCase.contender();
        Purchases purchases = past.amongTimesTheUsers(benchCase.timesTheUsers());
        Variant variant = benchCase.variant();
        int products = variant.products(purchases);
        InputTopic topic = backlog(purchases, variant).topic();
        Duration cap = contender instanceof PodiumContender ? null : PEER_CAP;
        try (FreshRedis redis = new FreshRedis()) {
            long empty = redis.usedBytes();
            CatchUpTrial trial =
                    new CatchUpTrial(contender, topic, redis.uri(), settings, products, purchases.count(), cap);
            CatchUpTrial.Outcome outcome;
            try (ForkedTask<CatchUpTrial.Outcome> child =
                    new ForkedTask<>(benchCase.name(), contender.classpath(), trial)) {
                outcome = child.result();
            }
            long grown = redis.usedBytes() - empty;
            long read = outcome.events();
            long rows = new ExpectedSums(
                            purchases.where(order -> order.id() < read), System.currentTimeMillis(), variant, products)
                    .check(redis.async());
            return new RunSeries.Sample(read, outcome.lap(), rows, grown, redis.writes());
        }
    }

    private RunSeries.Sample steady(KafkaCase benchCase) throws Exception {
        KafkaContender contender = benchCase.contender();
        SalesTopic topic = topic(benchCase.workload(), contender.partitions());
        int haste = contender.writesRedis() ? 1 : HASTE;
        Map<String, String> own = new HashMap<>(settings);
        own.put(
                CheckpointingOptions.CHECKPOINTING_INTERVAL.key(),
                KafkaContender.checkpointInterval(settings).toMillis() / haste + "ms");
        try (FreshRedis redis = new FreshRedis()) {
            long empty = redis.usedBytes();
            KafkaTrial stint = new KafkaTrial(
                    contender,
                    topic.input(),
                    redis.uri(),
                    own,
                    warmUp.dividedBy(haste),
                    topic.spanning(FILLING),
                    intervals);
            KafkaTrial.Outcome outcome;
            try (ForkedTask<KafkaTrial.Outcome> child =
                    new ForkedTask<>(benchCase.name(), contender.classpath(), stint)) {
                child.answer(topic::fill);
                outcome = child.result();
            }
            long grown = redis.usedBytes() - empty;
            long rows = 0;
            if (contender.writesRedis()) {
                ExpectedRankings recount = new ExpectedRankings(benchCase.workload(), topic.after(outcome.read()));
                recount.check(redis.commands());
                rows = recount.rows();
            }
            return new RunSeries.Sample(outcome.events(), outcome.lap(), rows, grown, redis.writes());
        }
    }

    private SalesTopic topic(Workload workload, int partitions) throws Exception {
        SalesTopic topic = topics.get(List.of(workload, partitions));
        if (topic == null) {
            RepeatedOrders repeated = sales.computeIfAbsent(workload, same -> RepeatedOrders.of(orders, workload));
            topic = new SalesTopic(newBroker(partitions), repeated, partitions);
            topics.put(List.of(workload, partitions), topic);
        }
        return topic;
    }

    private Broker backlog(Purchases purchases, Variant variant) throws Exception {
        List<?> content = List.of(purchases, variant.products(purchases));
        Broker filled = backlogs.get(content);
        if (filled != null) {
            return filled;
        }
        Broker broker = newBroker(1);
        Products.forEach(variant.products(purchases), product -> broker.send(0, product));
        purchases.forEach(order -> broker.send(0, variant.message(order)));
        broker.flush();
        backlogs.put(content, broker);
        return broker;
    }

    private Broker newBroker(int partitions) throws Exception {
        Broker broker = new Broker(partitions);
        brokers.add(broker);
        return broker;
    }

    @Override
    public void close() throws IOException {
        for (Broker broker : brokers) {
            broker.close();
        }
    }
}
