package dev.podium.cli.status;

import static org.assertj.core.api.Assertions.assertThat;

import dev.podium.reader.Declared;
import dev.podium.reader.RunStatus;
import java.time.Instant;
import java.util.List;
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
                        Map.of(),
                        List.of(),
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

    @Test
    void aBackfillIsWaitedForAlthoughAKeptRankingIsFresh() {
        Declared kept = declared(2000, 0, null);

        assertThat(catchUp.awaited(List.of(kept, declared(500, 0, new Declared.Backfill(0.429, true)))))
                .contains("the job \"j\" to complete the ranking d.t.r (backfill: 42% read, shows its old rows"
                        + " meanwhile)");
        assertThat(catchUp.awaited(List.of(kept, kept))).isEmpty();
    }

    @Test
    void aBackfillThatNoReportNamesEndsTheWaitOnlyOnceAnotherRankingIsFresh() {
        Declared unreported = declared(2000, 0, new Declared.Backfill(null, true));

        assertThat(catchUp.awaited(List.of(declared(999, 0, null), unreported))).isPresent();
        assertThat(catchUp.awaited(List.of(declared(1000, 0, null), unreported)))
                .isEmpty();
    }

    @Test
    void anErasureIsWaitedFor() {
        assertThat(catchUp.awaited(List.of(declared(2000, 3, null)))).contains("the job \"j\" to complete an erasure");
    }

    private static Declared declared(long asOf, int erasing, Declared.Backfill backfill) {
        RunStatus status = new RunStatus(
                true, false, Instant.ofEpochMilli(3000), 0L, 0, 0, 0, Map.of(), List.of(), erasing, Map.of());
        List<String> none = List.of();
        return new Declared(
                "d",
                "t",
                "r",
                null,
                "item",
                none,
                none,
                none,
                none,
                null,
                "j",
                "run",
                null,
                Instant.ofEpochMilli(asOf),
                0,
                0,
                null,
                status,
                backfill,
                null,
                null,
                List.of(),
                false,
                null);
    }
}
