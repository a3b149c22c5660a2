package dev.podium.sink;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.podium.core.Json;
import dev.podium.core.layout.CatalogEntry;
import dev.podium.core.layout.Keys;
import dev.podium.sink.admin.RedisAdmin;
import dev.podium.sink.fence.Fence;
import dev.podium.sink.lease.Claimant;
import dev.podium.sink.lease.Lease;
import dev.podium.sink.link.RedisTarget;
import dev.podium.sink.link.Refusal;
import dev.podium.sink.write.RowWriter;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class OwnershipTest extends OnBothDeployments {
    private static final CatalogEntry NEXT = TOP.ownedBy("run2");

    @Test
    void anotherRunsRankingIsRefusedByEverySubtask() throws Exception {
        write(writer(lease(TOP)), KEY, "apple", 1);

        assertRefused(() -> lease(NEXT), "shop.purchases", "another run, run1", "--replace");
        assertRefused(() -> Lease.acquire(target(), List.of(NEXT), subtask(64, 127, false), failures::add), "run1");
        assertThat(redis.scores(KEY)).containsOnlyKeys("apple");
    }

    @Test
    void rowsWithoutAnOwnerStopAFreshRunButNotARestoredOne() throws Exception {
        redis.put(KEY, "apple");

        assertRefused(() -> lease(TOP), "not this run's", "top|*", "--replace");
        assertThat(redis.keys()).containsExactly(KEY);
        restored(0, 127);
        assertThat(catalog()).containsExactly(TOP);
    }

    @Test
    void replaceClearsOnlyItsOwnRankingsWhateverTheyAreCalled() throws Exception {
        List<CatalogEntry> neighbours = List.of(ranking("run1", "top"), ranking("run1", "t*x"), ranking("run1", "t*|"));
        lease(neighbours.toArray(CatalogEntry[]::new)).close();
        neighbours.forEach(entry -> redis.put(key(entry, "ann"), "apple"));
        List<String> kept = redis.rankKeys();

        for (String name : List.of("t*", "t\\", "[t]op", "사과?")) {
            CatalogEntry replaced = ranking("run2", name);
            ODD.forEach(odd -> redis.put(key(replaced, odd), "apple"));
            replace(replaced).close();
            assertThat(redis.rankKeys()).containsExactlyInAnyOrderElementsOf(kept);
        }
        assertThat(catalog()).containsAll(neighbours).hasSize(7);
    }

    @Test
    void replaceEndsALiveRunAndClearsItsKeysUnderAnotherPrefix() throws Exception {
        RowWriter evicted = writer(lease(TOP));
        write(evicted, KEY, "apple", 1);
        CatalogEntry moved = ranking("run2", "top", "other.rank");

        replace(moved);

        CompletableFuture<Boolean> late = inBackground(() -> write(evicted, KEY, "pear", 1));
        await().until(() -> evicted.isWaiting() && !failures.isEmpty());
        assertThat(failures.get(0)).isInstanceOf(Refusal.class).hasMessageContaining("another run");
        assertThat(late).isNotDone();
        assertThat(redis.keys()).noneMatch(key -> key.contains("run1") || key.equals(KEY));
        assertThat(catalog()).containsExactly(moved);
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aReplacementThatWasCutShortLeavesNothingOfTheOldRunAfterAnotherOrADrop(boolean dropped) throws Exception {
        lease(TOP).close();
        replace(NEXT);
        redis.put(Keys.clock("run1"), "0");
        redis.at(
                Keys.CATALOG,
                on -> on.hset(Keys.CATALOG, Keys.field(TOP.id()), Json.write(TOP.ownedBy("(being replaced)"))));

        if (dropped) {
            open(RedisAdmin.connect(uri())).drop(catalog().get(0));
        } else {
            replace(ranking("run3", "top"));
        }

        assertThat(redis.keys()).noneMatch(key -> key.contains("run1"));
    }

    @Test
    void replaceClearsOnlyOnceALiveRunHasEndedWhereItsConnectionsCannotBeEnded() throws Exception {
        redis.forbidClientKill();
        RowWriter evicted = writer(lease(TOP));
        CompletableFuture<Boolean> wrote = inBackground(() -> {
            while (failures.isEmpty()) {
                write(evicted, KEY, "apple", 1);
            }
        });

        replace(NEXT);

        wrote.get();
        assertThat(redis.rankKeys()).isEmpty();
    }

    @Test
    void everySubtaskTakesItsRankingBackFromADumpOfARunTwoReplacesAgo() throws Exception {
        lease(TOP).close();
        redis.put(KEY, "old");
        Runnable restore = wayBack();
        replace(NEXT).close();
        CatalogEntry last = ranking("run3", "top", "other.rank");
        RedisTarget replacing = new RedisTarget(uri(), "last", true);
        Lease low = open(Lease.acquire(replacing, List.of(last), subtask(0, 63, true), failures::add));
        Lease high = open(Lease.acquire(replacing, List.of(last), subtask(64, 127, true), failures::add));
        List<Fence> before = List.of(low.fence(), high.fence());

        restore.run();

        await().untilAsserted(() -> {
            assertThat(List.of(low.fence(), high.fence())).doesNotContainAnyElementsOf(before);
            assertThat(catalog()).containsExactly(last);
            assertThat(redis.keys()).noneMatch(key -> key.contains("run1") || key.equals(KEY));
        });
        assertThat(failures).isEmpty();
    }

    @Test
    void aRunThatIsReplacedInTurnByTheOneItReplacedEndsAndStaysOut() throws Exception {
        lease(TOP).close();
        Lease second = replace(NEXT);

        replace(TOP);

        await().until(() -> !failures.isEmpty());
        redis.onEach(on -> on.flushall());
        RedisAdmin admin = open(RedisAdmin.connect(uri()));
        await().until(() -> redis.at(Keys.LINEAGE, on -> on.exists(Keys.LINEAGE)) == 1
                && admin.catalog().equals(List.of(TOP)));
        assertRefused(() -> resume(second, NEXT), "another run, run1");
        assertThat(failures).singleElement().isInstanceOf(Refusal.class);
        assertThat(catalog()).containsExactly(TOP);
    }

    @Test
    void replacingOneRankingOfARunGivesNoRightToItsOthers() throws Exception {
        lease(TOP, ranking("run1", "other")).close();
        Lease second = replace(NEXT);
        second.close();

        assertRefused(() -> resume(second, NEXT, ranking("run2", "other")), "other", "another run, run1");
    }

    @Test
    void keysUnderAFormerPrefixGoOnceTheBackfillIsCompleteThoughTheCatalogWasLost() throws Exception {
        Lease earlier = lease(TOP);
        earlier.close();
        redis.put(KEY, "old");
        List.of(Keys.CATALOG, Keys.LINEAGE).forEach(key -> redis.at(key, on -> on.del(key)));
        CatalogEntry moved = ranking("run1", "top", "other.rank");
        Lease lease = resume(earlier, moved.keptAt(null, null));
        redis.put(key(moved, "ann"), "new");

        lease.relist(List.of(moved));

        await().until(() -> redis.rankKeys().equals(List.of(key(moved, "ann"))));
    }

    @Test
    void replaceMakesRoomInARedisThatTheOtherRunHasFilled() throws Exception {
        lease(TOP).close();
        redis.put(KEY, "x".repeat(20_000_000));
        redis.onEach(on -> on.configSet("maxmemory", "15mb"));
        CatalogEntry next = ranking("run2", "top");

        assertThat(inBackground(() -> replace(next))).succeedsWithin(Duration.ofSeconds(30));

        assertThat(redis.rankKeys()).isEmpty();
        assertThat(catalog()).containsExactly(next);
    }

    @Test
    void replaceKeepsTheRunsOwnRowsWhenItRestarts() throws Exception {
        Lease first = replace(TOP);
        write(writer(first), KEY, "apple", 1);
        first.close();

        replace(TOP);

        assertThat(redis.scores(KEY)).containsOnlyKeys("apple");
    }

    @Test
    void evictionOnAnyMasterIsRefused() {
        Deployment.on(
                redis.nodes().get(redis.nodes().size() - 1), on -> on.configSet("maxmemory-policy", "allkeys-lru"));

        assertRefused(() -> lease(TOP), "allkeys-lru", "set it to noeviction");
        assertThat(redis.keys()).isEmpty();
    }

    @Test
    void aPolicyThatEvictsOnlyKeysWithAnExpiryIsAcceptedSinceNoKeyHasOne() throws Exception {
        redis.onEach(on -> on.configSet("maxmemory-policy", "volatile-lru"));

        write(writer(lease(TOP)), KEY, "apple", 1);

        assertThat(redis.keys()).contains(KEY).allMatch(key -> redis.at(key, on -> on.ttl(key)) == -1);
    }

    @Test
    void newerFormatIsRefusedEvenWithReplace() {
        redis.at(Keys.CATALOG, on -> on.hset(Keys.CATALOG, Keys.field(TOP.id()), "{\"format\": 4, \"id\": 7}"));
        assertRefused(() -> replace(TOP), "podium:catalog", "format version 4", "upgrade Podium");
    }

    @Test
    void dropRemovesOneRankingAndWithTheLastAllThatTheRunLeft() throws Exception {
        CatalogEntry other = ranking("run1", "top|2");
        lease(TOP, other).close();
        ODD.forEach(odd -> redis.put(key(TOP, odd), "apple"));
        redis.put(key(other, "ann"), "apple");
        RedisAdmin admin = open(RedisAdmin.connect(uri()));

        assertThat(admin.drop(TOP)).isEqualTo(ODD.size());
        assertThat(redis.rankKeys()).containsExactly(key(other, "ann"));
        assertThat(admin.catalog()).containsExactly(other);

        assertThat(admin.drop(other)).isEqualTo(1);
        assertThat(redis.keys()).isEmpty();
    }

    private Lease resume(Lease from, CatalogEntry... entries) throws InterruptedException {
        return open(Lease.acquire(
                target(), List.of(entries), new Claimant("job2", 0, 127, false, from.lineages()), failures::add));
    }

    private Runnable wayBack() {
        List<Runnable> ofEach =
                redis.nodes().stream().map(Deployment::wayBackOf).toList();
        return () -> ofEach.forEach(Runnable::run);
    }

    private List<CatalogEntry> catalog() {
        return open(RedisAdmin.connect(uri())).catalog();
    }

    private static void assertRefused(ThrowingCallable start, String... words) {
        assertThatThrownBy(start).isInstanceOf(Refusal.class).hasMessageContainingAll(words);
    }
}
