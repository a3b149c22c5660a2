package dev.podium.job;

import dev.podium.core.declaration.Declarations;
import dev.podium.core.declaration.Table;
import dev.podium.job.codec.RecordType;
import dev.podium.job.edges.EdgeInput;
import dev.podium.job.edges.EdgeOperator;
import dev.podium.job.feed.FeedOperator;
import dev.podium.job.internals.KeyedState;
import dev.podium.job.internals.Stage;
import dev.podium.job.internals.UnclaimedState;
import dev.podium.job.lookups.LookupOperator;
import dev.podium.job.manifest.ManifestExchange;
import dev.podium.job.options.CommandFailure;
import dev.podium.job.parse.ParseOperator;
import dev.podium.job.plan.Run;
import dev.podium.job.progress.ProgressOperator;
import dev.podium.job.progress.SubtaskReport;
import dev.podium.job.rows.RowOperator;
import dev.podium.job.rows.publish.WriteWire;
import dev.podium.job.shuffle.DeltaOutputs;
import dev.podium.job.shuffle.FeedInput;
import dev.podium.job.shuffle.RowInput;
import dev.podium.job.source.HiddenInput;
import dev.podium.job.source.Input;
import dev.podium.job.source.InputDescription;
import dev.podium.job.source.Message;
import dev.podium.job.source.MovesOutput;
import dev.podium.job.source.TopicPast;
import dev.podium.sink.link.Refusal;
import dev.podium.sink.write.RedisSink;
import dev.podium.sink.write.Write;
import java.util.Map;
import org.apache.flink.api.common.RuntimeExecutionMode;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.configuration.CheckpointingOptions;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.ExecutionOptions;
import org.apache.flink.configuration.PipelineOptions;
import org.apache.flink.configuration.StateBackendOptions;
import org.apache.flink.configuration.StateChangelogOptions;
import org.apache.flink.core.execution.CheckpointingMode;
import org.apache.flink.state.rocksdb.EmbeddedRocksDBStateBackend.PriorityQueueStateType;
import org.apache.flink.state.rocksdb.RocksDBOptions;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.datastream.SingleOutputStreamOperator;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.jspecify.annotations.Nullable;

/** The whole job. Files, the one-machine runtime and a cluster all run this. */
public final class Pipeline {
    /** How the uid of a table's edge stage starts. */
    private static final String EDGES = "edges ";

    private static final String LOOKUPS = "lookups";
    private static final String FEED = "feed";

    /**
     * What the stages give, as lines of JSON.
     *
     * @param moves null unless some ranking has {@code notify}, and empty if they go to a topic
     */
    public record Outputs(
            DataStream<String> rejected, @Nullable DataStream<String> moves) {}

    private Pipeline() {}

    /** The Flink settings that suit the job. Anything set by a cluster or a user goes over them. */
    public static Configuration defaults() {
        return Configuration.fromMap(Map.ofEntries(
                Map.entry("execution.checkpointing.interval", "10s"),
                Map.entry("execution.checkpointing.incremental", "true"),
                Map.entry("execution.checkpointing.externalized-checkpoint-retention", "RETAIN_ON_CANCELLATION"),
                // While Redis is down checkpoints time out, and the job is to wait rather than restart.
                Map.entry("execution.checkpointing.tolerable-failed-checkpoints", Integer.toString(Integer.MAX_VALUE)),
                Map.entry("restart-strategy.type", "exponential-delay"),
                Map.entry("restart-strategy.exponential-delay.max-backoff", "15s"),
                Map.entry("pipeline.max-parallelism", "128"),

                // Every checkpoint adds a small file. Levels would merge each few into a large one; this merges files
                // of like size.
                Map.entry("state.backend.rocksdb.compaction.style", "UNIVERSAL"),
                Map.entry("state.backend.rocksdb.compression.per.level", "LZ4_COMPRESSION"),
                Map.entry("state.backend.rocksdb.use-bloom-filter", "true"),
                // A large file's whole filter overflows its shard of the cache, and each lookup would read it anew.
                Map.entry("state.backend.rocksdb.memory.partitioned-index-filters", "true"),
                Map.entry("state.backend.rocksdb.options-factory", RocksTuning.class.getName())));
    }

    /** The settings that the job's results depend on. */
    private static Configuration required() {
        Configuration required = new Configuration();
        required.set(ExecutionOptions.RUNTIME_MODE, RuntimeExecutionMode.STREAMING);
        required.set(StateBackendOptions.STATE_BACKEND, "rocksdb");
        required.set(RocksDBOptions.TIMER_SERVICE_FACTORY, PriorityQueueStateType.ROCKSDB);
        required.set(CheckpointingOptions.CHECKPOINTING_CONSISTENCY_MODE, CheckpointingMode.EXACTLY_ONCE);
        // A barrier that overtakes rows would break "checkpointed means in Redis".
        required.set(CheckpointingOptions.ENABLE_UNALIGNED, false);
        // Rescaled apart from the source, Parse would get a partition's records out of order.
        required.set(PipelineOptions.OPERATOR_CHAINING, true);
        required.set(CheckpointingOptions.ENABLE_CHECKPOINTS_AFTER_TASKS_FINISH, true);
        required.set(PipelineOptions.GENERIC_TYPES, false);
        required.set(PipelineOptions.OBJECT_REUSE, true);
        return required;
    }

    /** Adds the job to an environment. The uids name the state in savepoints, and never change. */
    public static void draw(StreamExecutionEnvironment env, Input input, Run run) {
        if (env.getConfiguration().get(StateChangelogOptions.ENABLE_STATE_CHANGE_LOG)) {
            throw CommandFailure.wrongUsage(KeyedState.CHANGELOG_REFUSAL);
        }
        env.configure(required());
        DataStream<Message> messages = input.messages(env);
        stages(messages, messages.getParallelism(), input, run, "")
                .rejected()
                .sinkTo(input.rejected())
                .name("Rejected")
                .setParallelism(messages.getParallelism())
                .uid("rejected");
        try {
            UnclaimedState.check(env, uid -> uid.startsWith(EDGES) || uid.equals(LOOKUPS) || uid.equals(FEED));
        } catch (Refusal wouldBeLost) {
            throw CommandFailure.failed(String.valueOf(wouldBeLost.getMessage()));
        }
    }

    /**
     * Adds all that lies between the messages and Redis.
     *
     * @param parsers the parallelism of the first stage
     * @param prefix of the stages' uids and names
     */
    public static Outputs stages(
            DataStream<Message> messages, int parsers, InputDescription input, Run run, String prefix) {
        Declarations declarations = run.declarations();
        ManifestExchange manifests = ManifestExchange.acrossTasks(prefix);
        TopicPast past = input.past().orElse(null);
        HiddenInput hidden = input.hidden().copiedIn(run.redis());
        SingleOutputStreamOperator<RowInput> parsed = messages.transform(
                        prefix + "Parse", RowInput.type(), new ParseOperator(run, input, hidden, manifests))
                .setParallelism(parsers)
                .setBufferTimeout(Stage.FLUSHES_ITSELF)
                .uid(prefix + "parse");

        DataStream<RowInput> rowInputs = parsed;
        DataStream<RowInput> lookupInputs = parsed.getSideOutput(DeltaOutputs.LOOKUPS);
        DataStream<String> reports = parsed.getSideOutput(SubtaskReport.OUTPUT).global();
        for (Table table : declarations.tables()) {
            if (table.schema().hasIdentity()) {
                SingleOutputStreamOperator<RowInput> edges = parsed.getSideOutput(ParseOperator.changes(table))
                        .keyBy(EdgeInput::stem, RecordType.KEY)
                        .transform(
                                prefix + "Edges of " + table.fullName(),
                                RowInput.type(),
                                new EdgeOperator(declarations, run.clock(), table, hidden, manifests))
                        .setBufferTimeout(Stage.FLUSHES_ITSELF)
                        .uid(prefix + EDGES + table.fullName());
                rowInputs = rowInputs.union(edges);
                lookupInputs = lookupInputs.union(edges.getSideOutput(DeltaOutputs.LOOKUPS));
                reports =
                        reports.union(edges.getSideOutput(SubtaskReport.OUTPUT).global());
            }
        }

        if (declarations.hasLookups()) {
            SingleOutputStreamOperator<RowInput> joined = lookupInputs
                    .keyBy(RowInput::key, RecordType.KEY)
                    .transform(prefix + "Lookups", RowInput.type(), new LookupOperator(run, hidden, manifests))
                    .setBufferTimeout(Stage.FLUSHES_ITSELF)
                    .uid(prefix + LOOKUPS);
            rowInputs = rowInputs.union(joined);
            reports = reports.union(joined.getSideOutput(SubtaskReport.OUTPUT).global());
        }
        MovesOutput target = input.moves().filter(any -> declarations.hasFeed()).orElse(null);
        SingleOutputStreamOperator<Write> rows = rowInputs
                .keyBy(RowInput::key, RecordType.KEY)
                .transform(
                        prefix + "Rows", WriteWire.TYPE, new RowOperator(run, past, hidden, target != null, manifests))
                .setBufferTimeout(Stage.FLUSHES_ITSELF)
                .uid(prefix + "rows");
        rows.sinkTo(new RedisSink(run.redis())).name(prefix + "Redis").uid(prefix + "redis");

        SingleOutputStreamOperator<String> moves = null;
        if (target != null) {
            moves = rows.getSideOutput(FeedInput.OUTPUT)
                    .union(parsed.getSideOutput(FeedInput.OUTPUT))
                    .keyBy(FeedInput::key, RecordType.KEY)
                    .transform(prefix + "Feed", Types.STRING, new FeedOperator(run, target, hidden, manifests))
                    .setBufferTimeout(Stage.FLUSHES_ITSELF)
                    .uid(prefix + FEED);
            reports = reports.union(moves.getSideOutput(SubtaskReport.OUTPUT).global());
        }
        reports.union(rows.getSideOutput(SubtaskReport.OUTPUT).global())
                .transform(prefix + "Progress", Types.VOID, new ProgressOperator(run, input, manifests))
                .forceNonParallel()
                .uid(prefix + "progress");
        return new Outputs(rows.getSideOutput(RowOperator.REJECTED), moves);
    }
}
