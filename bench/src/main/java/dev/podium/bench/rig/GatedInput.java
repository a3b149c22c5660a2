package dev.podium.bench.rig;

import static java.util.Objects.requireNonNull;

import dev.podium.core.declaration.Declarations;
import dev.podium.formats.schemas.Schemas;
import dev.podium.job.source.HiddenInput;
import dev.podium.job.source.Input;
import dev.podium.job.source.InputOffsets;
import dev.podium.job.source.KafkaInput;
import dev.podium.job.source.Message;
import dev.podium.job.source.TopicPast;
import dev.podium.kafka.Topics;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import org.apache.flink.api.common.functions.FilterFunction;
import org.apache.flink.api.common.state.CheckpointListener;
import org.apache.flink.api.connector.sink2.Sink;
import org.apache.flink.runtime.state.FunctionInitializationContext;
import org.apache.flink.runtime.state.FunctionSnapshotContext;
import org.apache.flink.streaming.api.checkpoint.CheckpointedFunction;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;

/** Podium's own Kafka source, in one task, with the {@link EventGate} behind it. Every Flink contender reads this. */
record GatedInput(Input kafka) implements Input {
    static GatedInput of(InputTopic topic, Declarations declarations) {
        Properties client = new Properties();
        client.put("bootstrap.servers", topic.bootstrap());

        return new GatedInput(
                KafkaInput.prepare(client, declarations, new Topics(Topics.DEFAULT_PREFIX), topic.group(), "earliest"));
    }

    @Override
    public DataStream<Message> messages(StreamExecutionEnvironment env) {
        DataStream<Message> messages = kafka.messages(env);
        messages.getTransformation().setParallelism(1);
        return messages.filter(new Passing()).name("Gate").setParallelism(1);
    }

    @Override
    public Sink<String> rejected() {
        return kafka.rejected();
    }

    @Override
    public Map<String, List<String>> tables() {
        return kafka.tables();
    }

    @Override
    public Schemas schemas() {
        return kafka.schemas();
    }

    @Override
    public Optional<String> controlTopic() {
        return kafka.controlTopic();
    }

    @Override
    public HiddenInput hidden() {
        return kafka.hidden();
    }

    @Override
    public Optional<InputOffsets.Opener> backlog() {
        return kafka.backlog();
    }

    @Override
    public Optional<TopicPast> past() {
        return kafka.past();
    }

    @SuppressWarnings("NullAway.Init") // Flink sets a function up through initializeState.
    private static final class Passing implements FilterFunction<Message>, CheckpointedFunction, CheckpointListener {
        private static final long serialVersionUID = 1L;

        private transient EventGate gate;
        private transient Map<Long, EventGate.Mark> begun;

        @Override
        public void initializeState(FunctionInitializationContext context) {
            gate = EventGate.of(0);
            begun = new HashMap<>();
        }

        @Override
        public boolean filter(Message message) throws InterruptedException {
            return gate.pass();
        }

        @Override
        public void snapshotState(FunctionSnapshotContext context) {
            begun.put(context.getCheckpointId(), gate.mark());
        }

        @Override
        public void notifyCheckpointComplete(long id) {
            gate.completed(requireNonNull(begun.remove(id)));
        }
    }
}
