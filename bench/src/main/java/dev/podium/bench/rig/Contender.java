package dev.podium.bench.rig;

import dev.podium.bench.workload.Workload;
import dev.podium.core.declaration.Declarations;
import dev.podium.job.source.Input;
import java.util.Map;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;

/** A Flink job whose rate is measured. */
public interface Contender extends KafkaContender {
    void draw(StreamExecutionEnvironment env, Input input, String redisUri);

    /** Those by which the source finds its topic and its tables. */
    default Declarations declarations() {
        return Workload.W1.declarations();
    }

    /** Whether it is too slow to wait for, so that it is stopped and its rate extrapolated. */
    default boolean isCapped() {
        return false;
    }

    @Override
    default Running consume(InputTopic topic, String redisUri, Map<String, String> settings) throws Exception {
        return new ConsumingJob(this, topic, redisUri, settings);
    }
}
