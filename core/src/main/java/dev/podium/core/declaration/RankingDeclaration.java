package dev.podium.core.declaration;

import dev.podium.core.window.Closing;
import dev.podium.core.window.Refresh;
import dev.podium.core.window.Window;
import java.math.BigDecimal;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A declared top-K ranking, or what a group adds {@code into} one.
 *
 * @param rank the prefix of its Redis keys
 * @param weight multiplies each amount
 */
public record RankingDeclaration(
        AggregationId id,
        Group group,
        String entity,
        String dimension,
        List<String> splits,
        String rank,
        Ranges ranges,
        Refresh refresh,
        List<String> properties,
        int shards,
        BigDecimal weight,
        Standings standings,
        @Nullable Periods periods,
        boolean feeder)
        implements Aggregation {

    @Override
    public @Nullable Window window() {
        return periods == null ? ranges.window() : periods.window();
    }

    @Override
    public @Nullable Closing closing() {
        return periods == null ? null : periods.closing();
    }

    @Override
    public List<Ranges.Predicate> filters() {
        return ranges.filters();
    }

    @Override
    public List<String> nameFields() {
        Stream<String> own = global() ? Stream.of(dimension) : Stream.of(entity, dimension);
        return Stream.of(own, splits.stream(), Stream.ofNullable(group.distinct()))
                .flatMap(names -> names)
                .toList();
    }

    @Override
    public List<String> fields() {
        return Stream.of(nameFields(), group.measuredFields(), ranges.fields(), properties, numberFields())
                .flatMap(List::stream)
                .map(Fields::plain)
                .distinct()
                .toList();
    }
}
