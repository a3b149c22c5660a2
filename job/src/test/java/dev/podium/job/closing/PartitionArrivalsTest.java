package dev.podium.job.closing;

import static org.assertj.core.api.Assertions.assertThat;

import dev.podium.job.source.Message;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class PartitionArrivalsTest {
    @Test
    void behindManyClosesTheFirstEightEndsAndTheLastOutweighOldTimestamps() {
        PartitionArrivals partition = new PartitionArrivals(ArrivalBound.of(0));
        IntStream.rangeClosed(1, 12).forEach(close -> partition.endedAt(close, 100L * close));

        assertThat(LongStream.rangeClosed(0, 12)
                        .map(offset -> partition.reach(new Message("t", 0, offset, 0, null), () -> 9000)))
                .containsExactly(0L, 100L, 200L, 300L, 400L, 500L, 600L, 700L, 800L, 800L, 800L, 800L, 1200L);
    }

    @Test
    void aTimestampRaisesTheBoundUnlessItLiesAheadOfTheClock() {
        PartitionArrivals partition = new PartitionArrivals(ArrivalBound.of(0));

        assertThat(LongStream.of(50, 9001, 20, 70)
                        .map(timestamp -> partition.reach(new Message("t", 0, 0, timestamp, null), () -> 9000)))
                .containsExactly(50L, 50L, 50L, 70L);
    }
}
