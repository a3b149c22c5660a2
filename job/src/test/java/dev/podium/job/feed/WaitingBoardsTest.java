package dev.podium.job.feed;

import static org.assertj.core.api.Assertions.assertThat;

import dev.podium.job.codec.Bytes;
import java.io.IOException;
import java.util.Map;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;

class WaitingBoardsTest {
    @Test
    void aSetThatKeepsChangingIsDueOnceASecondWithItsLatestRows() throws IOException {
        WaitingBoards waiting = new WaitingBoards();
        LeaderBoard.Board board = new LeaderBoard.Board(bytes(1), bytes(2));
        Map<Integer, Bytes> announced = new TreeMap<>();
        for (int tenth = 0; tenth <= 30; tenth++) {
            int now = tenth;
            waiting.takeDue(100L * now, 10, (due, leaders) -> announced.put(now, leaders));
            waiting.add(board, bytes(now), 100L * now);
        }

        assertThat(announced).isEqualTo(Map.of(10, bytes(9), 20, bytes(19), 30, bytes(29)));
    }

    private static Bytes bytes(int one) {
        return new Bytes(new byte[] {(byte) one});
    }
}
