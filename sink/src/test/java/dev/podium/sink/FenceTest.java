package dev.podium.sink;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.podium.sink.admin.RedisAdmin;
import dev.podium.sink.fence.Fence;
import dev.podium.sink.lease.Claimant;
import dev.podium.sink.lease.Lease;
import dev.podium.sink.link.Link;
import dev.podium.sink.link.Masters;
import dev.podium.sink.link.Refusal;
import dev.podium.sink.write.RowWriter;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

/** A zombie is a writer of an earlier attempt that is still connected. */
class FenceTest extends OnBothDeployments {

    @Test
    void zombieCannotUndoANewerWrite() throws Exception {
        RowWriter zombie = zombie(0, 127);

        write(writer(restored(0, 127)), KEY, "apple", 2);

        assertShutOut(zombie);
    }

    @Test
    void aWriterServesOneSubtask() throws Exception {
        RowWriter writer = zombie(0, 63);

        assertThatThrownBy(() -> writer.writeUnder(new Fence("run1", 64, 127, 1, "", "")))
                .hasMessageContaining("need the same parallelism");
    }

    @Test
    void zombiesWriteThatRedisHasYetToRunIsCutOff() throws Exception {
        RowWriter zombie = zombie(0, 127);
        Fence later = new Fence("run1", 0, 127, Long.MAX_VALUE, "", "");
        redis.client("PAUSE", "30000", "WRITE");
        zombie.add(rows(KEY, "apple", 1));
        zombie.send();
        await().until(() -> redis.at(KEY, on -> on.info("clients")).contains("blocked_clients:1"));

        later.endWriters(open(new Link(uri(), "test")).masters(), later.rank() - 1);
        redis.client("UNPAUSE");

        assertThat(redis.scores(KEY)).isEmpty();
    }

    @Test
    void rescalingShutsOutExactlyTheWritersOfTheKeyGroupsThatMoved() throws Exception {
        RowWriter low = zombie(0, 42);
        RowWriter middle = zombie(43, 85);
        RowWriter high = zombie(86, 127);

        write(writer(restored(0, 63)), KEY, "apple", 2);

        assertShutOut(low);
        assertShutOut(middle);
        write(high, KEY, "pear", 1);
        assertThat(redis.scores(KEY)).containsKey("pear");
    }

    @Test
    void zombieStaysOutAfterAFlushEvenIfItsLeaseStillRuns() throws Exception {
        Lease earlier = restored(0, 127);
        RowWriter zombie = writer(earlier);
        Lease current = restored(0, 127);
        Fence beforeFlush = current.fence();

        redis.onEach(on -> on.flushall());

        awaitNewFence(current, beforeFlush);
        await().until(() -> !failures.isEmpty());
        assertThat(failures).singleElement().asString().contains("A later writer has taken over");
        assertThat(failures.get(0)).isNotInstanceOf(Refusal.class);
        write(writer(current), KEY, "apple", 2);
        assertShutOut(zombie);
    }

    @Test
    void serverThatMissedTheLatestClaimGetsNoRows() throws Exception {
        Lease lease = restored(0, 127);
        Fence first = lease.fence();
        open(RedisAdmin.connect(uri())).republish("run1");
        Fence second = awaitNewFence(lease, first);
        lease.close();
        Masters masters = open(new Link(uri(), "test")).masters();
        assertThat(first.isHeld(masters)).isTrue();

        first.record(masters);

        assertThat(second.isHeld(masters)).isFalse();
    }

    @Test
    void zombiesWriteStartsAResyncWhereItsConnectionCannotBeEnded() throws Exception {
        redis.forbidClientKill();
        RowWriter zombie = zombie(0, 127);
        Lease current = restored(0, 63);
        Fence before = current.fence();
        write(writer(current), KEY, "apple", 2);

        write(zombie, KEY, "apple", 1);

        assertThat(redis.scores(KEY)).isEqualTo(Map.of("apple", 1.0));
        awaitNewFence(current, before);
    }

    @Test
    void ofTwoJobsFromOneSavepointTheEarlierEndsForGood() throws Exception {
        restored(0, 127);

        open(Lease.acquire(target(), List.of(TOP), new Claimant("job2", 0, 127, false, Map.of()), failures::add));

        await().until(() -> !failures.isEmpty());
        assertThat(failures.get(0)).isInstanceOf(Refusal.class).hasMessageContaining("Another job has been started");
    }

    private RowWriter zombie(int firstKeyGroup, int lastKeyGroup) throws InterruptedException {
        try (Lease lease = restored(firstKeyGroup, lastKeyGroup)) {
            return writer(lease);
        }
    }

    private void assertShutOut(RowWriter zombie) {
        CompletableFuture<Boolean> written = inBackground(() -> write(zombie, KEY, "apple", 1));
        await().during(Duration.ofMillis(300)).until(() -> zombie.isWaiting() || written.isDone());
        assertThat(written).isNotDone();
        assertThat(redis.scores(KEY)).isEqualTo(Map.of("apple", 2.0));
    }
}
