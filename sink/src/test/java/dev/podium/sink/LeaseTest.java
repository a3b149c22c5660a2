package dev.podium.sink;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.podium.core.layout.CatalogEntry;
import dev.podium.core.layout.Keys;
import dev.podium.core.layout.Progress;
import dev.podium.local.RedisProcess;
import dev.podium.sink.admin.RedisAdmin;
import dev.podium.sink.catalog.ProgressBoard;
import dev.podium.sink.fence.Fence;
import dev.podium.sink.lease.Lease;
import dev.podium.sink.link.Link;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

class LeaseTest extends OnBothDeployments {

    @Test
    void flushOfAnyOneMasterIsNoticed() throws Exception {
        Lease lease = lease(TOP);
        for (RedisProcess node : redis.nodes()) {
            assertNoticed(lease, () -> Deployment.on(node, on -> on.flushall()));
        }
    }

    @Test
    void restartIsNoticedEvenIfTheLeaseWasSaved() throws Exception {
        RedisProcess node = redis.nodeOf(Keys.CATALOG);
        assertNoticed(lease(TOP), () -> {
            Deployment.on(node, on -> on.save());
            node.restart();
        });
    }

    @Test
    void asOfIsWithdrawnBeforeARestartedNodeTakesTheLeaseAgain() throws Exception {
        assumeTrue(redis.nodes().size() > 1);
        Lease lease = lease(TOP);
        Fence before = lease.fence();
        open(new ProgressBoard(target())).publish(progress(5, TOP), unwritten(before));
        RedisProcess node = redis.nodes().stream()
                .filter(other -> !other.equals(redis.nodeOf(Keys.PROGRESS)))
                .findFirst()
                .orElseThrow();

        node.restart();
        node.call("CONFIG SET maxmemory 1");

        await().until(() -> asOf(redis, "run1").isEmpty());
        assertThat(lease.fence()).isEqualTo(before);
        node.call("CONFIG SET maxmemory 0");
        awaitNewFence(lease, before);
    }

    @Test
    void asOfGoesWithAnyMastersRowsAfterTheRunHasEnded() throws Exception {
        for (RedisProcess node : redis.nodes()) {
            CatalogEntry other = ranking("run1", "other");
            try (Lease lease = Lease.acquire(target(), List.of(TOP, other), subtask(0, 127, false), failures::add)) {
                open(new ProgressBoard(target())).publish(progress(5, TOP), unwritten(lease.fence()));
            }
            RedisAdmin admin = open(RedisAdmin.connect(uri()));
            admin.drop(other);
            assertThat(admin.progress("run1").map(Progress::asOf)).contains(5L);

            Deployment.on(node, on -> on.flushall());

            assertThat(admin.progress("run1").map(Progress::asOf)).isEmpty();
        }
    }

    @Test
    void droppingARankingThatALiveRunDeclaresHasItRefilled() throws Exception {
        Lease lease = lease(TOP);
        Fence before = lease.fence();

        open(RedisAdmin.connect(uri())).drop(TOP);

        awaitNewFence(lease, before);
        assertThat(open(RedisAdmin.connect(uri())).catalog()).containsExactly(TOP);
    }

    @Test
    void droppingARankingHasItRefilledThoughTheLastProgressDoesNotListIt() throws Exception {
        CatalogEntry added = ranking("run1", "added");
        Lease earlier = lease(TOP);
        open(new ProgressBoard(target())).publish(progress(5, TOP), unwritten(earlier.fence()));
        earlier.close();
        Lease lease = open(Lease.acquire(target(), List.of(TOP, added), subtask(0, 127, false), failures::add));
        Fence before = lease.fence();

        open(RedisAdmin.connect(uri())).drop(added);

        assertThat(before.isRecorded(open(new Link(uri(), "test")).masters())).isFalse();
        awaitNewFence(lease, before);
    }

    @Test
    void droppingARankingThatHasJustChangedHandsHasItsNewOwnerRefillIt() throws Exception {
        Lease lease = replace(TOP.ownedBy("run2"));
        Fence before = lease.fence();

        open(RedisAdmin.connect(uri())).drop(TOP);

        assertThat(before.isRecorded(open(new Link(uri(), "test")).masters())).isFalse();
    }

    @Test
    void aPolicyThatBeginsToEvictTakesAsOfAwayUntilItEndsAndARefillBegins() throws Exception {
        Lease lease = lease(TOP);
        Fence before = lease.fence();
        ProgressBoard board = open(new ProgressBoard(target()));
        board.publish(progress(5, TOP), unwritten(before));

        redis.at(KEY, on -> on.configSet("maxmemory-policy", "allkeys-lfu"));

        awaitLog("maxmemory-policy allkeys-lfu");
        assertThat(board.publish(progress(6, TOP), unwritten(before))).isFalse();
        assertThat(asOf(redis, "run1")).isEmpty();
        assertThat(lease.fence()).isEqualTo(before);

        redis.at(KEY, on -> on.configSet("maxmemory-policy", "volatile-lfu"));

        assertThat(board.publish(progress(7, TOP), unwritten(awaitNewFence(lease, before))))
                .isTrue();
        assertThat(failures).isEmpty();
    }

    @Test
    void progressIsRefusedUnderAFenceThatIsNoLongerRecorded() throws Exception {
        Lease low = restored(0, 63);
        Lease high = restored(64, 127);
        ProgressBoard board = open(new ProgressBoard(target()));
        assertThat(board.publish(progress(5, TOP), unwritten(low.fence(), high.fence())))
                .isTrue();
        assertThat(asOf(redis, "run1")).contains(5L);

        high.close();
        Lease next = restored(64, 127);

        assertThat(board.publish(progress(6, TOP), unwritten(low.fence(), high.fence())))
                .isFalse();
        assertThat(asOf(redis, "run1")).isEmpty();
        assertThat(board.publish(progress(7, TOP), unwritten(low.fence(), next.fence())))
                .isTrue();
        assertThat(asOf(redis, "run1")).contains(7L);
    }

    @Test
    void progressWaitsForAFullRedis() throws Exception {
        Fence fence = lease(TOP).fence();
        ProgressBoard board = open(new ProgressBoard(target()));
        redis.onEach(on -> on.configSet("maxmemory", "1"));

        CompletableFuture<Boolean> done = inBackground(() -> board.publish(progress(5, TOP), unwritten(fence)));

        awaitLog("Waiting for Redis to record progress");
        redis.onEach(on -> on.configSet("maxmemory", "0"));
        done.get();
        assertThat(asOf(redis, "run1")).contains(5L);
    }

    /** A new fence comes, with the declarations back and {@code asOf} withdrawn. */
    private void assertNoticed(Lease lease, Runnable loss) throws InterruptedException {
        Fence before = lease.fence();
        ProgressBoard board = open(new ProgressBoard(target()));
        assertThat(board.publish(progress(5, TOP), unwritten(before))).isTrue();

        loss.run();

        assertThat(board.publish(progress(6, TOP), unwritten(before))).isFalse();
        assertThat(awaitNewFence(lease, before).rank()).isEqualTo(before.rank());
        assertThat(asOf(redis, "run1")).isEmpty();
        assertThat(open(RedisAdmin.connect(uri())).catalog()).containsExactly(TOP);
        assertThat(failures).isEmpty();
    }
}
