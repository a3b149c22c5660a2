package dev.podium.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.podium.reader.RunStatus;
import java.time.Instant;
import java.util.Map;
import org.junit.jupiter.api.Test;

class CatchUpTest {
    private final CatchUp catchUp = new CatchUp(Instant.ofEpochMilli(1000));

    private boolean isShownBy(String clock, Long asOf, long writtenAt, Long lag) {
        return catchUp.isShownBy(
                new RunStatus(
                        clock.equals("wall"),
                        clock.equals("files"),
                        Instant.ofEpochMilli(writtenAt),
                        lag,
                        0,
                        0,
                        0,
                        Map.of()),
                asOf == null ? null : Instant.ofEpochMilli(asOf));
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
