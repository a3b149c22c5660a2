package dev.podium.job;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.podium.core.Json;
import dev.podium.core.declaration.AggregationId;
import dev.podium.core.declaration.Declarations;
import dev.podium.core.declaration.Kind;
import dev.podium.formats.schemas.Schemas;
import dev.podium.job.codec.Bytes;
import dev.podium.job.codec.Decoder;
import dev.podium.job.codec.RecordType;
import dev.podium.job.edges.EdgeInput;
import dev.podium.job.edges.EdgeOperator;
import dev.podium.job.internals.CacheSize;
import dev.podium.job.lookups.LookupOperator;
import dev.podium.job.manifest.ManifestExchange;
import dev.podium.job.parse.ParseOperator;
import dev.podium.job.plan.Clock;
import dev.podium.job.plan.Consent;
import dev.podium.job.plan.Run;
import dev.podium.job.progress.SubtaskReport;
import dev.podium.job.rows.RowOperator;
import dev.podium.job.rows.publish.WriteWire;
import dev.podium.job.shuffle.DeltaOutputs;
import dev.podium.job.shuffle.RowInput;
import dev.podium.job.source.HiddenInput;
import dev.podium.job.source.InputDescription;
import dev.podium.job.source.InputOffsets;
import dev.podium.job.source.Message;
import dev.podium.kafka.Sweep;
import dev.podium.kafka.hidden.HiddenLists;
import dev.podium.sink.link.RedisTarget;
import dev.podium.sink.write.RowChanges;
import dev.podium.sink.write.SetChanges;
import dev.podium.sink.write.SetLayouts;
import dev.podium.sink.write.Write;
import java.io.InputStream;
import java.lang.reflect.Field;
import java.lang.reflect.Proxy;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Queue;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.flink.api.common.serialization.SerializerConfigImpl;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.core.execution.SavepointFormatType;
import org.apache.flink.runtime.checkpoint.OperatorSubtaskState;
import org.apache.flink.runtime.checkpoint.SavepointType;
import org.apache.flink.runtime.state.KeyGroupsStateHandle;
import org.apache.flink.runtime.state.KeyedStateHandle;
import org.apache.flink.state.rocksdb.EmbeddedRocksDBStateBackend;
import org.apache.flink.state.rocksdb.RocksDBKeyedStateBackend;
import org.apache.flink.streaming.api.watermark.Watermark;
import org.apache.flink.streaming.runtime.streamrecord.RecordAttributes;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.apache.flink.streaming.util.KeyedOneInputStreamOperatorTestHarness;
import org.apache.flink.streaming.util.OneInputStreamOperatorTestHarness;
import org.apache.flink.util.IOUtils;
import org.apache.kafka.common.KafkaException;
import org.rocksdb.LiveFileMetaData;
import org.rocksdb.RocksDB;

/** The job's operators on RocksDB in Flink's harnesses, joined by hand, so that a test sets the order and the time. */
final class Stages implements AutoCloseable {
    private static final int KEY_GROUPS = 128;
    private static final HiddenInput HIDDEN = HiddenInput.of("hidden", 0, new HiddenLists());

    /** What the keyed stage has sent to the sink. */
    final View view = new View();

    private final Clock clock;
    private final String cacheSize;
    private Declarations declarations;
    private OneInputStreamOperatorTestHarness<Message, RowInput> parse;
    private KeyedOneInputStreamOperatorTestHarness<Bytes, EdgeInput, RowInput> edges;
    private KeyedOneInputStreamOperatorTestHarness<Bytes, RowInput, Write> rows;

    /** Null unless the declarations have a lookup, in shop.products. */
    private KeyedOneInputStreamOperatorTestHarness<Bytes, EdgeInput, RowInput> products;

    private KeyedOneInputStreamOperatorTestHarness<Bytes, RowInput, RowInput> lookups;
    private SetLayouts layouts;
    private long wallTime;
    private long eventTime = Long.MIN_VALUE;
    long offset;

    /** How many the keyed stage has been sent. */
    long deltas;

    private long checkpoints;
    private boolean unfinished;

    Stages(Declarations declarations, Clock clock, long wallTime) throws Exception {
        this(declarations, clock, wallTime, "64m");
    }

    Stages(Declarations declarations, Clock clock, long wallTime, String cacheSize) throws Exception {
        this.clock = clock;
        this.wallTime = wallTime;
        this.cacheSize = cacheSize;
        Servers.commands().flushall();
        open(declarations, false, null);
    }

    /** Hands events to the operators, and lets no time pass. */
    void offer(List<PurchaseEvent> events) throws Exception {
        for (PurchaseEvent event : events) {
            eventTime = Math.max(eventTime, event.time());
            offer(new Message(
                    event.isProduct() ? Shop.PRODUCTS : Shop.TOPIC,
                    event.partition(),
                    offset++,
                    event.reached(),
                    event.json()));
        }
        parse.prepareSnapshotPreBarrier(0);
        forward();
        ((EdgeOperator) edges.getOperator()).beforeFlush();
        forward();
    }

    /** Hands events to the operators, and lets them finish all that is due. */
    void send(PurchaseEvent... events) throws Exception {
        offer(List.of(events));
        settle();
    }

    void sweep(String ranking, String entity, String value) throws Exception {
        offer(
                "control",
                new Sweep(new AggregationId(Kind.TOPK, "shop", "purchases", ranking), entity, List.of(), value)
                        .toMessage());
        settle();
    }

    /** Sets the wall clock, which runs the processing-time timers that are due: one pulse, or more if it has just started. */
    void setWallTime(long millis) throws Exception {
        wallTime = millis;
        parse.setProcessingTime(millis);
        forward();
        for (OneInputStreamOperatorTestHarness<?, RowInput> stage : between()) {
            stage.setProcessingTime(millis);
            stage.setStateTtlProcessingTime(millis);
        }
        rows.setProcessingTime(millis);
        forward();
    }

    void settleAt(long millis) throws Exception {
        setWallTime(millis);
        settle();
    }

    /** Does what precedes a barrier, until the keyed stage reports nothing left to do. The wall clock stands still. */
    void settle() throws Exception {
        await().pollInSameThread()
                .pollDelay(Duration.ZERO)
                .pollInterval(Duration.ofMillis(1))
                .atMost(LiveJob.PATIENCE)
                .until(() -> {
                    SubtaskReport.Written report = barrier();
                    return !unfinished && report.settled() && report.refreshedTo() == now();
                });
    }

    /** Does what precedes a barrier in each stage, once. */
    SubtaskReport.Written barrier() throws Exception {
        parse.prepareSnapshotPreBarrier(0);
        forward();
        for (OneInputStreamOperatorTestHarness<?, RowInput> stage : between()) {
            stage.prepareSnapshotPreBarrier(0);
            forward();
        }
        rows.prepareSnapshotPreBarrier(0);
        forward();
        List<StreamRecord<String>> reports = drain(rows.getSideOutput(SubtaskReport.OUTPUT));
        unfinished = Stream.concat(
                        reports.stream(),
                        between().stream()
                                .flatMap(stage -> drain(stage.getSideOutput(SubtaskReport.OUTPUT)).stream())
                                .toList()
                                .stream())
                .map(report -> Json.read(report.getValue(), SubtaskReport.class).pending())
                .anyMatch(pending -> pending != null
                        && (pending.work().erasing() > 0 || pending.work().holdsAsOf()));
        return Json.read(reports.get(reports.size() - 1).getValue(), SubtaskReport.class)
                .written();
    }

    /** Takes a checkpoint as things stand, and starts new operators from it. */
    void restore(Declarations next, boolean fromNow) throws Exception {
        barrier();
        checkpoints++;
        List<OperatorSubtaskState> state = new ArrayList<>();
        for (OneInputStreamOperatorTestHarness<?, ?> stage : all()) {
            state.add(stage.snapshot(checkpoints, wallTime));
        }
        close();
        open(next, fromNow, state);
    }

    void restore() throws Exception {
        restore(declarations, false);
    }

    void setBacklog(boolean backlog) throws Exception {
        for (OneInputStreamOperatorTestHarness<?, RowInput> stage : between()) {
            stage.processRecordAttributes(new RecordAttributes(backlog));
        }
        rows.processRecordAttributes(new RecordAttributes(backlog));
    }

    /** What ends a bounded input, or a stop with drain. */
    void endInput() throws Exception {
        parse.getOperator().finish();
        forward();
        rows.processWatermark(Watermark.MAX_WATERMARK);
        rows.getOperator().finish();
        forward();
    }

    /** How many values the keyed stage has in RocksDB. */
    long storedValues() {
        return Stream.of("rows", "agenda", "departures")
                .mapToLong(state -> {
                    try (Stream<?> values =
                            rows.getOperator().getKeyedStateBackend().getKeysAndNamespaces(state)) {
                        return values.count();
                    }
                })
                .sum();
    }

    /** Zero only if the keyed stage holds nothing: no value, no timer, and no byte in its cache. */
    long leftovers() {
        return storedValues() + timers() + cacheBytes();
    }

    /** How many values of the keyed stage are in RocksDB's files. */
    long flushedValues() throws Exception {
        Field database = RocksDBKeyedStateBackend.class.getDeclaredField("db");
        database.setAccessible(true);
        return ((RocksDB) database.get(rows.getOperator().getKeyedStateBackend()))
                .getLiveFilesMetaData().stream()
                        .mapToLong(LiveFileMetaData::numEntries)
                        .sum();
    }

    long cacheBytes() {
        return ((RowOperator) rows.getOperator()).cacheBytes();
    }

    /** The size of the keyed stage's state in a savepoint. */
    long savedBytes() throws Exception {
        return saved().getStateSize();
    }

    /** That state, a character for each byte. */
    String savedText() throws Exception {
        return text(saved());
    }

    /** The same of the edge stage. */
    String savedEdges() throws Exception {
        return text(saved(edges));
    }

    private static String text(KeyedStateHandle state) throws Exception {
        try (InputStream bytes = ((KeyGroupsStateHandle) state).openInputStream()) {
            return new String(bytes.readAllBytes(), ISO_8859_1);
        }
    }

    private KeyedStateHandle saved() throws Exception {
        return saved(rows);
    }

    private KeyedStateHandle saved(OneInputStreamOperatorTestHarness<?, ?> stage) throws Exception {
        barrier();
        return stage.snapshotWithLocalState(
                        ++checkpoints, wallTime, SavepointType.savepoint(SavepointFormatType.CANONICAL))
                .getJobManagerOwnedState()
                .getManagedKeyedState()
                .iterator()
                .next();
    }

    /** How many values the edge stage has in RocksDB, once it has written its cache back. */
    long storedEdges() throws Exception {
        edges.snapshot(++checkpoints, wallTime);
        try (Stream<?> values = edges.getOperator().getKeyedStateBackend().getKeysAndNamespaces("edges")) {
            return values.count();
        }
    }

    int timers() {
        return rows.numEventTimeTimers();
    }

    private long now() {
        return clock.followsSystem() ? wallTime : eventTime;
    }

    void offer(String topic, byte[] message) throws Exception {
        offer(new Message(topic, 0, offset++, 0, message));
    }

    private void offer(Message message) throws Exception {
        parse.processElement(new StreamRecord<>(message));
        forward();
        assertThat(drain(rows.getSideOutput(RowOperator.REJECTED))).isEmpty();
    }

    /** The stages between the first and the rows, in their order. */
    private List<OneInputStreamOperatorTestHarness<?, RowInput>> between() {
        return lookups == null ? List.of(edges) : List.of(edges, products, lookups);
    }

    /** In the order in which they start. */
    private List<OneInputStreamOperatorTestHarness<?, ?>> all() {
        return Stream.<OneInputStreamOperatorTestHarness<?, ?>>concat(Stream.of(rows, parse), between().stream())
                .toList();
    }

    /** The lookup stage's state in a savepoint, a character for each byte. */
    String savedLookups() throws Exception {
        return text(saved(lookups));
    }

    private void forward() throws Exception {
        for (StreamRecord<EdgeInput> change : drain(
                parse.getSideOutput(ParseOperator.changes(declarations.tables().get(0))))) {
            edges.processElement(change);
        }
        if (lookups != null) {
            for (StreamRecord<EdgeInput> change : drain(parse.getSideOutput(
                    ParseOperator.changes(declarations.tables().get(1))))) {
                products.processElement(change);
            }
            for (OneInputStreamOperatorTestHarness<?, RowInput> stage : List.of(parse, edges, products)) {
                for (StreamRecord<RowInput> input : drain(stage.getSideOutput(DeltaOutputs.LOOKUPS))) {
                    lookups.processElement(input);
                }
            }
        }
        for (Queue<Object> output : Stream.concat(between().stream(), Stream.of(parse))
                .map(OneInputStreamOperatorTestHarness::getOutput)
                .toList()) {
            for (Object record : drain(output)) {
                if (record instanceof StreamRecord<?> instruction) {
                    if (instruction.getValue() instanceof RowInput.Batch batch) {
                        for (Decoder adds = new Decoder(batch.adds()); !adds.isAtEnd(); adds.part()) {
                            deltas++;
                        }
                    }
                    rows.processElement(new StreamRecord<>((RowInput) instruction.getValue()));
                }
            }
        }
        for (Object record : drain(rows.getOutput())) {
            Object write = ((StreamRecord<?>) record).getValue();
            if (write instanceof Write.NewFence next) {
                layouts = new SetLayouts(next.catalog());
            } else if (write instanceof RowChanges changes) {
                view.apply(layouts.place(changes));
            } else if (write instanceof SetChanges sent && new String(sent.key(), ISO_8859_1).contains("{shop|")) {
                view.apply(sent);
            }
        }
    }

    private void open(Declarations declared, boolean fromNow, List<OperatorSubtaskState> state) throws Exception {
        declarations = declared;
        Run run = new Run(
                Run.newId(),
                declared,
                clock,
                new RedisTarget(Servers.redis().uri(), "test", false),
                new Consent(fromNow, false, false),
                Duration.ofSeconds(1));
        ManifestExchange agreement = new LocalManifestExchange();
        parse = new OneInputStreamOperatorTestHarness<>(
                new ParseOperator(run, new Described(declared.topics().keySet()), HIDDEN, agreement), KEY_GROUPS, 1, 0);
        edges = new KeyedOneInputStreamOperatorTestHarness<>(
                new EdgeOperator(declared, clock, declared.tables().get(0), HIDDEN, agreement),
                EdgeInput::stem,
                RecordType.KEY,
                KEY_GROUPS,
                1,
                0);
        rows = new KeyedOneInputStreamOperatorTestHarness<>(
                new RowOperator(run, null, HIDDEN, false, agreement), RowInput::key, RecordType.KEY, KEY_GROUPS, 1, 0);
        products = !declared.hasLookups()
                ? null
                : new KeyedOneInputStreamOperatorTestHarness<>(
                        new EdgeOperator(declared, clock, declared.tables().get(1), HIDDEN, agreement),
                        EdgeInput::stem,
                        RecordType.KEY,
                        KEY_GROUPS,
                        1,
                        0);
        lookups = products == null
                ? null
                : new KeyedOneInputStreamOperatorTestHarness<>(
                        new LookupOperator(run, HIDDEN, agreement), RowInput::key, RecordType.KEY, KEY_GROUPS, 1, 0);
        Iterator<OperatorSubtaskState> states = state == null
                ? Stream.<OperatorSubtaskState>generate(() -> null).iterator()
                : state.iterator();
        start(rows, WriteWire.TYPE, states.next());
        start(parse, RowInput.type(), states.next());
        for (OneInputStreamOperatorTestHarness<?, RowInput> stage : between()) {
            start(stage, RowInput.type(), states.next());
        }
    }

    private <T> void start(
            OneInputStreamOperatorTestHarness<?, T> harness, TypeInformation<T> output, OperatorSubtaskState state)
            throws Exception {
        harness.getEnvironment().getJobConfiguration().setString(CacheSize.OPTION.key(), cacheSize);
        // The harness has so little managed memory that RocksDB would flush at every write.
        harness.setStateBackend(new EmbeddedRocksDBStateBackend()
                .configure(
                        Configuration.fromMap(Map.of("state.backend.rocksdb.memory.managed", "false")),
                        getClass().getClassLoader()));
        harness.setup(output.createSerializer(new SerializerConfigImpl()));
        harness.setProcessingTime(wallTime);
        harness.setStateTtlProcessingTime(wallTime);
        harness.initializeState(state);
        harness.open();
    }

    /** Topics whose ends can never be sampled, so that records are late by their timestamps alone. */
    private record Described(Set<String> names) implements InputDescription, InputOffsets.Opener {
        @Override
        public Map<String, List<String>> tables() {
            return names.stream().collect(toMap(name -> name, List::of));
        }

        @Override
        public Optional<String> controlTopic() {
            return Optional.of("control");
        }

        @Override
        public Optional<InputOffsets.Opener> backlog() {
            return Optional.of(this);
        }

        @Override
        public InputOffsets open() {
            return (InputOffsets) Proxy.newProxyInstance(
                    getClass().getClassLoader(), new Class<?>[] {InputOffsets.class}, (proxy, method, arguments) -> {
                        if (method.getName().equals("close")) {
                            return null;
                        }
                        throw new KafkaException("there is no broker");
                    });
        }

        @Override
        public List<String> topics() {
            return List.copyOf(names);
        }

        @Override
        public Map<String, Long> start() {
            return Map.of();
        }

        @Override
        public Schemas schemas() {
            return Schemas.NONE;
        }
    }

    private static <T> List<T> drain(Queue<T> queue) {
        List<T> drained = queue == null ? List.of() : List.copyOf(queue);
        if (queue != null) {
            queue.clear();
        }
        return drained;
    }

    @Override
    public void close() throws Exception {
        // Those after a keyed stage that refuses to start have never been set up.
        IOUtils.closeAll(all().stream()
                .map(harness -> harness.getOperator())
                .filter(Objects::nonNull)
                .<AutoCloseable>map(operator -> operator::close)
                .toList());
        IOUtils.closeAll(all().stream()
                .map(OneInputStreamOperatorTestHarness::getEnvironment)
                .toList());
    }
}
