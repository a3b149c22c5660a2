package dev.podium.bench.contender;

import dev.podium.bench.rig.Contender;
import dev.podium.bench.rig.KafkaContender;
import dev.podium.bench.workload.Variant;
import dev.podium.bench.workload.Workload;
import dev.podium.job.plan.Clock;
import java.util.List;

/**
 * A contender on a workload from Kafka, under the name by which {@code --only} picks it.
 *
 * @param timesTheUsers among whom W5's orders are spread
 */
public record KafkaCase(String name, Workload workload, KafkaContender contender, int timesTheUsers, Variant variant) {
    public static final String PREFIX = "kafka.";
    public static final KafkaCase CONSUME_ONLY =
            new KafkaCase(PREFIX + "consumeOnly", Workload.W2, new ConsumeOnly(), 1, Variant.PLAIN);
    public static final KafkaCase TENFOLD = new KafkaCase(
            PREFIX + "w5.tenfold", Workload.W5, podium(Workload.W5).contender(), 10, Variant.PLAIN);
    public static final KafkaCase PERIODS = podium("periods", Variant.PERIODS);
    public static final KafkaCase LOOKUP = podium("lookup", Variant.CATEGORY);
    public static final KafkaCase SQL_JOIN =
            new KafkaCase(PREFIX + "w5.sqlJoin", Workload.W5, new SqlJoin(), 1, Variant.CATEGORY);

    private static KafkaCase podium(String name, Variant variant) {
        return new KafkaCase(
                PREFIX + "w5." + name,
                Workload.W5,
                new PodiumContender(variant.declarations(0), Clock.WALL),
                1,
                variant);
    }

    public static KafkaCase podium(Workload workload) {
        Clock clock = workload.equals(Workload.W5) ? Clock.WALL : Clock.EVENT;
        return of(workload, "podium", new PodiumContender(workload.declarations(), clock));
    }

    public static KafkaCase sqlToRedis(Workload workload) {
        // W5's rows seldom repeat, so a larger mini-batch would only fill the heap, and a second phase add nothing up.
        Contender sql = workload.equals(Workload.W5)
                ? new SqlToRedis(workload, new SqlTuning(50_000, 1))
                : FileCase.sqlToRedis(workload).contender();
        return of(workload, "sqlToRedis", sql);
    }

    public static KafkaCase kafkaStreams(Workload workload) {
        return of(workload, "kafkaStreams", new StreamsPeer(workload));
    }

    public static List<KafkaCase> of(Workload workload) {
        return List.of(podium(workload), sqlToRedis(workload), kafkaStreams(workload));
    }

    private static KafkaCase of(Workload workload, String name, KafkaContender contender) {
        return new KafkaCase(PREFIX + workload.name() + "." + name, workload, contender, 1, Variant.PLAIN);
    }
}
