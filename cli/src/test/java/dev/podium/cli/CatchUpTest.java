package dev.podium.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.podium.core.layout.Counts;
import dev.podium.core.layout.Keys;
import dev.podium.core.layout.Progress;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;

class CatchUpTest {
    private final CatchUp catchUp = new CatchUp(Instant.ofEpochMilli(1000));

    private boolean isShownBy(String clock, Long asOf, long writtenAt, Long lag) {
        return catchUp.isShownBy(
                "run", new Progress(Keys.FORMAT, "job", clock, asOf, writtenAt, lag, Counts.NONE, List.of()));
    }

    @Test
    void onTheWallClockItWaitsForAsOf() {
        assertThat(isShownBy("wall", null, 2000, 0L)).isFalse();
        assertThat(isShownBy("wall", 999L, 2000, 0L)).isFalse();
        assertThat(isShownBy("wall", 1000L, 2000, 5L)).isTrue();
    }

    @Test
    void onTheEventClockItWaitsForASecondReportWithNoLag() {
        assertThat(isShownBy("event", 5L, 1001, 0L)).isFalse();
        assertThat(isShownBy("event", 5L, 1002, 1L)).isFalse();
        assertThat(isShownBy("event", 5L, 1003, null)).isFalse();
        assertThat(isShownBy("event", 5L, 1004, 0L)).isTrue();
    }

    @Test
    void aRunOnFilesIsNotWaitedFor() {
        assertThat(isShownBy("files", null, 1, null)).isTrue();
    }
}
