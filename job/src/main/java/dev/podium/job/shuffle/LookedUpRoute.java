package dev.podium.job.shuffle;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.podium.core.declaration.Fields;
import dev.podium.core.declaration.LookedUp;
import dev.podium.core.declaration.Table;
import dev.podium.events.Edge;
import dev.podium.job.codec.Bytes;
import dev.podium.job.plan.Plan;
import org.jspecify.annotations.Nullable;

/** Tells the lookup stage what a table's edges give one aggregation that looks them up. Not thread-safe. */
public final class LookedUpRoute {
    private final int[] columns;
    private final LookupAddress address;
    private final DeltaOutputs outputs;

    LookedUpRoute(Table table, LookedUp given, Plan plan, DeltaOutputs outputs) {
        this.columns = Fields.slots(given.fields(), table.fields());
        this.address = new LookupAddress(plan, given.consumer());
        this.outputs = outputs;
    }

    /** Takes an edge's values, which are null unless it is live. */
    public LookedUpRow.Piece piece(long from, @Nullable Object @Nullable [] values) {
        return new LookedUpRow.Piece(from, values == null ? null : Edge.texts(values, columns));
    }

    /** The row stays as it was for the times before {@code from}. */
    public void send(Bytes stem, Bytes ending, long from, LookedUpRow row) {
        outputs.toLookups(new RowInput.Looked(
                address.key(new String(stem.array(), UTF_8) + new String(ending.array(), UTF_8)), from, row));
    }
}
