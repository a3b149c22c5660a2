package dev.podium.job;

import static org.assertj.core.api.Assertions.assertThat;

import dev.podium.job.plan.Clock;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class EarlyFlushTest {
    @Test
    void whatWasWrittenIsFlushedShortlyBeforeTheNextCheckpointIsDue() throws Exception {
        try (Stages job = new Stages(Shop.daily("", "{topk: k}"), Clock.WALL, Shop.START)) {
            job.settle();
            job.settleAt(Shop.START + 10_000);
            job.offer(IntStream.range(0, 6000)
                    .mapToObj(user -> PurchaseEvent.of("u" + user, "tea", Shop.START))
                    .toList());
            job.setWallTime(Shop.START + 18_000);
            assertThat(job.flushedValues()).isZero();
            job.setWallTime(Shop.START + 19_100);
            LiveJob.eventually().until(() -> job.flushedValues() == 6000);
        }
    }
}
