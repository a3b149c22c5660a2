package dev.podium.job.shuffle;

import static java.util.Objects.requireNonNull;

import dev.podium.job.codec.Bytes;
import dev.podium.job.codec.Encoder;
import dev.podium.job.internals.KeyGroups;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Sends deltas to the rows stage many to a record, since Flink's cost is mostly per record. Other inputs of that stage may overtake
 * them, which changes no result.
 *
 * <p>On the way it adds up those of the same row and bucket, so a hot row costs its subtask one delta a batch. For that each delta waits
 * in a small table, until one of another row takes its place.
 */
public final class DeltaBatcher {
    private static final int MOST_BYTES = 256 * 1024;
    private static final int PLACE_BITS = 10;

    private final Consumer<RowInput> output;
    private final KeyGroups keyGroups;
    private final Encoder encoder = new Encoder();

    /** One for each subtask, and the same by key group. */
    private final List<Batch> batches = new ArrayList<>();

    private final Batch[] byKeyGroup;
    private final RowInput.@Nullable Add[] waiting = new RowInput.Add[1 << PLACE_BITS];
    private final BitSet taken = new BitSet();
    private int bytes;

    private record Batch(Bytes key, Encoder adds) {}

    /** {@code keys} has the first key group's of each subtask, in their order. */
    public DeltaBatcher(Consumer<RowInput> output, KeyGroups keyGroups, List<Bytes> keys) {
        this.output = output;
        this.keyGroups = keyGroups;
        this.byKeyGroup = new Batch[keyGroups.count()];
        for (Bytes key : keys) {
            Batch batch = new Batch(key, new Encoder());
            batches.add(batch);
            Arrays.fill(byKeyGroup, keyGroups.of(key), byKeyGroup.length, batch);
        }
    }

    public void send(RowInput.Add add, DeltaCombiner combiner) {
        int place = ((add.key().hashCode() * 8191 + add.row().hashCode()) * 0x9e3779b9) >>> (Integer.SIZE - PLACE_BITS);
        RowInput.Add earlier = waiting[place];
        RowInput.Add both = earlier == null ? null : combiner.combine(earlier, add);
        waiting[place] = both == null ? add : both;
        if (earlier == null) {
            taken.set(place);
        } else if (both == null) {
            pack(earlier);
        }
    }

    /** Must precede each barrier. */
    public void flush() {
        for (int place = taken.nextSetBit(0); place >= 0; place = taken.nextSetBit(place + 1)) {
            pack(requireNonNull(waiting[place]));
            waiting[place] = null;
        }
        taken.clear();
        emit();
    }

    private void pack(RowInput.Add add) {
        add.write(encoder);
        bytes += encoder.length();
        byKeyGroup[keyGroups.of(add.key())].adds.part(encoder);
        if (bytes >= MOST_BYTES) {
            emit();
        }
    }

    private void emit() {
        for (Batch batch : batches) {
            if (batch.adds.length() > 0) {
                output.accept(new RowInput.Batch(batch.key, batch.adds.take()));
            }
        }
        bytes = 0;
    }
}
