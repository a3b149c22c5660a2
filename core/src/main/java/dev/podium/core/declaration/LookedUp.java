package dev.podium.core.declaration;

import dev.podium.core.window.Closing;
import dev.podium.core.window.Window;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a table gives a ranking or rollup that looks its rows up. It adds to no row itself. It stands among the table's aggregations so that
 * fields are read, and history, backfill, gaps and closing hold, as for any other table that feeds one.
 *
 * @param consumer the group that has the lookup
 */
public record LookedUp(Feed consumer, Lookup lookup) implements Aggregation {
    private static final Group NO_GROUP = new Group(Group.Type.COUNT, Amount.Constant.ONE, null, List.of(), null, null);

    @Override
    public AggregationId id() {
        return consumer.aggregation().id();
    }

    @Override
    public Group group() {
        return NO_GROUP;
    }

    @Override
    public String entity() {
        return Fields.GLOBAL;
    }

    @Override
    public List<String> splits() {
        return List.of();
    }

    @Override
    public int shards() {
        return 1;
    }

    /** A row bears on events of every time. */
    @Override
    public @Nullable Window window() {
        return null;
    }

    @Override
    public List<String> nameFields() {
        return consumer.aggregation().nameFields().stream()
                .filter(lookup::gives)
                .map(lookup::column)
                .toList();
    }

    /** In the order of {@link Lookup#fields}. */
    @Override
    public List<String> fields() {
        return lookup.fields(consumer.aggregation()).stream()
                .map(lookup::column)
                .toList();
    }

    @Override
    public @Nullable Closing closing() {
        return consumer.aggregation().closing();
    }

    @Override
    public Standings standings() {
        return Standings.PLAIN;
    }

    @Override
    public boolean feeder() {
        return true;
    }
}
