package dev.podium.job.migration;

import dev.podium.job.codec.Bytes;
import dev.podium.job.codec.Decoder;
import dev.podium.job.codec.Encoder;
import dev.podium.job.internals.KeyedState;
import dev.podium.job.internals.TimerQueue;
import dev.podium.job.manifest.Manifest;
import dev.podium.job.rows.ledger.RowTotal;
import dev.podium.job.rows.ledger.RunnersUp;
import dev.podium.job.rows.store.Generation;
import dev.podium.job.rows.store.RowSlot;
import dev.podium.job.rows.store.RowState;
import dev.podium.job.shuffle.Candidate;
import dev.podium.job.shuffle.Delta;
import java.io.IOException;
import java.math.BigDecimal;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.flink.api.common.state.MapState;
import org.apache.flink.api.common.state.ValueState;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Moves what formats 1 and 2 kept in tables of their own to where it lies now. It takes one stored value at a time, in bounded memory,
 * before the first event. The first checkpoint then has the result, and a crash before that starts it over.
 *
 * <pre>
 * state       namespace                                    holds
 * pages       count(generation) fixed(due) count(number)   up to 64 agenda entries of its key, with a timer of the same namespace
 * candidates  count(generation) raw(row)                   only from format 1; a map: stamp to number(count) raw(properties)
 * </pre>
 */
public final class RowMigration {
    private static final Logger LOG = LoggerFactory.getLogger(RowMigration.class);
    private static final String PAGES = "pages";
    private static final String CANDIDATES = "candidates";
    private static final int DEPART = 2;

    /** Format 1 has a DEPART with no count, which stands for any number of edges. Nothing may cancel it. */
    private static final Delta COUNTLESS_EDGES = new Delta(BigDecimal.ZERO, 1L << 40, null);

    private final KeyedState stored;
    private final RowState state;
    private final Encoder encoder = new Encoder();

    private interface Step {
        void move(KeyedState.Address address) throws Exception;
    }

    public RowMigration(KeyedState stored, RowState state) {
        this.stored = stored;
        this.state = state;
    }

    /** {@code restored} are the manifests as the subtasks stored them. */
    public void run(List<Manifest> restored) throws Exception {
        if (restored.stream().allMatch(manifest -> manifest.format() == Manifest.FORMAT)) {
            return;
        }
        if (stored.has(PAGES)) {
            KeyedState.Table<ValueState<Bytes>> pages = stored.values(PAGES);
            TimerQueue timers = stored.timers(PAGES);
            each(pages.list(), "pages of the agenda", address -> movePage(pages, timers, address));
        }
        if (stored.has(CANDIDATES)) {
            KeyedState.Table<MapState<Bytes, Bytes>> candidates = stored.maps(CANDIDATES, Candidate.STAMP_BYTES);
            each(candidates.list(), "properties of rows", address -> moveCandidates(candidates, address));
        }
    }

    private void each(Stream<KeyedState.Address> listing, String what, Step step) throws Exception {
        LOG.info("Rewriting the {} that an earlier release stored", what);
        try (listing) {
            for (Iterator<KeyedState.Address> all = listing.iterator(); all.hasNext(); state.trim()) {
                if (Thread.interrupted()) {
                    throw new InterruptedException();
                }
                step.move(all.next());
            }
        }
    }

    private void movePage(KeyedState.Table<ValueState<Bytes>> pages, TimerQueue timers, KeyedState.Address address)
            throws IOException {
        Decoder namespace = new Decoder(address.namespace());
        namespace.count();
        long due = namespace.fixed();
        Generation generation = state.generations.ofNamespace(address.namespace());
        ValueState<Bytes> page = pages.at(address.key(), address.namespace());
        Decoder entries = new Decoder(page.value());
        page.clear();
        timers.cancel(address.key(), address.namespace(), due);
        while (generation != null && !entries.isAtEnd()) {
            byte[] key = entries.bytes();
            Bytes value = withCount(key, new Bytes(entries.bytes()));
            state.agenda.add(
                    generation,
                    due,
                    encoder.bytes(address.key().array()).raw(key).take(),
                    value);
        }
    }

    private Bytes withCount(byte[] entryKey, Bytes value) {
        Decoder key = new Decoder(entryKey);
        key.part();
        if (key.size() != DEPART || !Delta.read(new Decoder(value)).isZero()) {
            return value;
        }
        COUNTLESS_EDGES.write(encoder);
        return encoder.take();
    }

    private void moveCandidates(KeyedState.Table<MapState<Bytes, Bytes>> candidates, KeyedState.Address address)
            throws Exception {
        Decoder namespace = new Decoder(address.namespace());
        namespace.count();
        Bytes row = new Bytes(namespace.rest());
        boolean current = state.generations.ofNamespace(address.namespace()) != null;
        RunnersUp runnersUp = new RunnersUp(state.tree());
        Iterator<Map.Entry<Bytes, Bytes>> all =
                candidates.at(address.key(), address.namespace()).iterator();
        for (boolean first = true; current && all.hasNext(); first = false) {
            Map.Entry<Bytes, Bytes> entry = all.next();
            Decoder value = new Decoder(entry.getValue());
            long count = value.number();
            RowSlot slot = state.rows.find(state.key(address.key()), row);
            RowTotal total = new RowTotal(slot);
            if (first) {
                total.forgetWinner();
            }
            runnersUp.add(slot, total, new Candidate(entry.getKey()).with(value.rest()), count);
            state.rows.put(slot, total.write(encoder));
            state.trim();
        }
        candidates.at(address.key(), address.namespace()).clear();
    }
}
