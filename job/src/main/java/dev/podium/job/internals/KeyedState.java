package dev.podium.job.internals;

import dev.podium.job.codec.Bytes;
import dev.podium.job.codec.StateSerializer;
import dev.podium.sink.link.Refusal;
import java.time.Duration;
import java.util.stream.Stream;
import org.apache.flink.api.common.state.MapState;
import org.apache.flink.api.common.state.MapStateDescriptor;
import org.apache.flink.api.common.state.State;
import org.apache.flink.api.common.state.StateDescriptor;
import org.apache.flink.api.common.state.StateTtlConfig;
import org.apache.flink.api.common.state.ValueState;
import org.apache.flink.api.common.state.ValueStateDescriptor;
import org.apache.flink.configuration.StateChangelogOptions;
import org.apache.flink.runtime.checkpoint.CheckpointType;
import org.apache.flink.runtime.state.AbstractKeyedStateBackend;
import org.apache.flink.runtime.state.KeyGroupRangeAssignment;
import org.apache.flink.runtime.state.VoidNamespace;
import org.apache.flink.runtime.state.VoidNamespaceSerializer;
import org.apache.flink.runtime.state.internal.InternalKvState;
import org.apache.flink.state.rocksdb.RocksDBOptions;
import org.apache.flink.streaming.api.operators.AbstractStreamOperator;
import org.apache.flink.streaming.api.operators.InternalTimeServiceManager;
import org.jspecify.annotations.Nullable;

/** A subtask's keyed state as tables of bytes, which are addressed by key and namespace whatever record is in hand. */
public final class KeyedState {
    /** That backend wraps RocksDB's, and hides the namespaces. */
    public static final String CHANGELOG_REFUSAL = "The job cannot run on Flink's changelog state backend. Add -D"
            + StateChangelogOptions.ENABLE_STATE_CHANGE_LOG.key()
            + "=false to its arguments, which also goes over a cluster's configuration.";

    private static final StateSerializer BYTES = StateSerializer.ANY_LENGTH;

    private final AbstractStreamOperator<?> operator;
    private final InternalTimeServiceManager<?> timers;
    private final AbstractKeyedStateBackend<Bytes> backend;

    public record Address(Bytes key, Bytes namespace) {}

    KeyedState(AbstractStreamOperator<?> operator, InternalTimeServiceManager<?> timers) {
        // Only here does a task learn of its TaskManager's own setting.
        if (!(operator.<Bytes>getKeyedStateBackend() instanceof AbstractKeyedStateBackend<Bytes> plain)) {
            throw new Refusal(CHANGELOG_REFUSAL);
        }
        // Flink leaves timers on the heap out of native savepoints, and rows would then never expire.
        if (plain.requiresLegacySynchronousTimerSnapshots(CheckpointType.CHECKPOINT)) {
            throw new Refusal("The job needs its timers in RocksDB. Set " + RocksDBOptions.TIMER_SERVICE_FACTORY.key()
                    + " to ROCKSDB in its own settings, which go over a cluster's.");
        }
        this.operator = operator;
        this.timers = timers;
        this.backend = plain;
    }

    public int firstKeyGroup() {
        return backend.getKeyGroupRange().getStartKeyGroup();
    }

    public int lastKeyGroup() {
        return backend.getKeyGroupRange().getEndKeyGroup();
    }

    /** Whether a key is this subtask's. Any thread may ask. */
    public boolean owns(Bytes key) {
        return backend.getKeyGroupRange()
                .contains(KeyGroupRangeAssignment.assignToKeyGroup(key, backend.getNumberOfKeyGroups()));
    }

    public Table<ValueState<Bytes>> values(String name) throws Exception {
        return new Table<>(new ValueStateDescriptor<>(name, BYTES));
    }

    /** Each map lists its keys, which all have one length, in byte order. */
    public Table<MapState<Bytes, Bytes>> maps(String name, int keyLength) throws Exception {
        return new Table<>(new MapStateDescriptor<>(name, StateSerializer.ofLength(keyLength), BYTES));
    }

    /** One value for each key. With a retention, Flink forgets those that have not been written for so long. */
    public PlainValues plainValues(String name, @Nullable Duration retention) throws Exception {
        ValueStateDescriptor<Bytes> descriptor = new ValueStateDescriptor<>(name, BYTES);
        if (retention != null) {
            descriptor.enableTimeToLive(
                    StateTtlConfig.newBuilder(retention).neverReturnExpired().build());
        }
        return new PlainValues(
                name,
                backend.getPartitionedState(VoidNamespace.INSTANCE, VoidNamespaceSerializer.INSTANCE, descriptor));
    }

    public TimerQueue timers(String name) {
        return new TimerQueue(operator, timers, name);
    }

    /** Whether the restored state has anything under a name. Unlike opening a table, asking makes none. */
    public boolean has(String name) {
        try (Stream<?> stored = backend.getKeysAndNamespaces(name)) {
            return stored.iterator().hasNext();
        }
    }

    private void select(Bytes key) {
        if (!key.equals(backend.getCurrentKey())) {
            backend.setCurrentKey(key);
        }
    }

    public final class Table<S extends State> {
        private final String name;
        private final S state;
        private final InternalKvState<Bytes, Bytes, ?> internal;

        @SuppressWarnings("unchecked")
        private Table(StateDescriptor<S, ?> descriptor) throws Exception {
            this.name = descriptor.getName();
            this.state = backend.getOrCreateKeyedState(BYTES, descriptor);
            this.internal = (InternalKvState<Bytes, Bytes, ?>) state;
        }

        /** Good until any table is asked for another address. */
        public S at(Bytes key, Bytes namespace) {
            select(key);
            internal.setCurrentNamespace(namespace);
            return state;
        }

        /** The addresses that it has at this moment, read lazily. The caller closes the stream. */
        public Stream<Address> list() {
            return backend.<Bytes>getKeysAndNamespaces(name).map(stored -> new Address(stored.f0, stored.f1));
        }
    }

    public final class PlainValues {
        private final String name;
        private final ValueState<Bytes> state;

        private PlainValues(String name, ValueState<Bytes> state) {
            this.name = name;
            this.state = state;
        }

        /** Good until it is asked for another key. */
        public ValueState<Bytes> at(Bytes key) {
            select(key);
            return state;
        }

        /** The keys that it has at this moment, read lazily. The caller closes the stream. */
        public Stream<Bytes> list() {
            return backend.getKeys(name, VoidNamespace.INSTANCE);
        }
    }
}
