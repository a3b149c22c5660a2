package dev.podium.bench.soak;

import static org.assertj.core.api.Assertions.assertThat;

import dev.podium.core.declaration.Aggregation;
import dev.podium.core.declaration.AggregationId;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class SoakRankingsTest {
    @Test
    void theRecountHasRowsOfAllThatIsDeclaredOnSales() {
        EndlessSales sales = new EndlessSales(10);
        long now = System.currentTimeMillis();
        IntStream.range(0, 100).forEach(i -> sales.next(now));

        assertThat(SoakRankings.recount(sales, now / 1000).keySet().stream()
                        .map(place -> place.key().split("\\|", -1)[2]))
                .hasSameElementsAs(SoakRankings.DECLARATIONS.aggregations().stream()
                        .map(Aggregation::id)
                        .filter(id -> id.table().equals("sales"))
                        .map(AggregationId::name)
                        .toList());
    }
}
