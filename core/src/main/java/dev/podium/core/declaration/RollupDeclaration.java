package dev.podium.core.declaration;

import static java.util.Objects.requireNonNull;

import dev.podium.core.window.Buckets;
import dev.podium.core.window.Closing;
import dev.podium.core.window.Window;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A declared rollup. Its group always has a bucket. A null {@code retention} means for ever. */
public record RollupDeclaration(
        AggregationId id,
        Group group,
        String entity,
        List<String> splits,
        @Nullable Duration retention,
        long safetyLagMillis,
        @Nullable Closing closing,
        int shards)
        implements Aggregation {

    private static final Standings EVERY_CELL = new Standings(false, false, null, false, true, 1, null, null, 0);

    public Buckets buckets() {
        return requireNonNull(group.bucket()).buckets();
    }

    @Override
    public @Nullable Window window() {
        return retention == null ? null : Window.retaining(buckets(), retention);
    }

    @Override
    public List<String> nameFields() {
        return global()
                ? splits
                : Stream.concat(Stream.of(entity), splits.stream()).toList();
    }

    @Override
    public List<String> fields() {
        return Stream.concat(nameFields().stream(), group.measuredFields().stream())
                .distinct()
                .toList();
    }

    @Override
    public Buckets cells() {
        return buckets();
    }

    @Override
    public Standings standings() {
        return EVERY_CELL;
    }
}
