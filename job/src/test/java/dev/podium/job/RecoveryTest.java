package dev.podium.job;

import static org.assertj.core.api.Assertions.assertThat;

import dev.podium.core.declaration.Declarations;
import dev.podium.core.layout.Keys;
import dev.podium.job.plan.Clock;
import dev.podium.job.plan.Run;
import dev.podium.sink.admin.RedisAdmin;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class RecoveryTest extends OnAFreshTopic {

    @Test
    void aRowWrittenAfterTheCheckpointWhoseEventHasAgedOutLeavesNoGhost() throws Exception {
        Declarations declarations = Shop.bucketed(
                topic.name,
                "yyyy-MM-dd HH",
                "",
                "{topk: k, ranges: 'day:bt:now-3h,now', additionalProperties: [brand], shards: 4}");
        SetClock wall = new SetClock(Shop.START);
        try (LiveJob job = new LiveJob(wall.clock).start(declarations, 2, null)) {
            String checkpoint = job.checkpoint();
            topic.send(PurchaseEvent.of("u", "ghost", Shop.START));
            LiveJob.awaitScores(KEY, Map.of("ghost", 1.0));
            job.crash();
            wall.set(Shop.START + Shop.DAY);
            assertThat(LiveJob.redis().scores(KEY)).containsKey("ghost");

            // The replayed event is outside the window, so only the resync can touch its row.
            job.start(declarations, 3, checkpoint);
            LiveJob.awaitRedis(new View());
        }
    }

    @Test
    void aCountOfRowsBeyondKeepDoesNotOutliveAResyncWithoutThem() throws Exception {
        Declarations declarations = Shop.bucketed(topic.name, "yyyy-MM-dd", "", "{topk: k, keep: 1}, {topk: all}");
        List<PurchaseEvent> events =
                List.of(PurchaseEvent.of("u", "tea", Shop.START), PurchaseEvent.of("u", "jam", Shop.START));
        topic.send(events);

        try (LiveJob job = new LiveJob(Clock.EVENT)) {
            String checkpoint = job.start(declarations, 2, null).checkpoint();
            job.crash();
            Stream.of(KEY, Shop.key("k", "gone"), Shop.key("all", "u"))
                    .forEach(key -> Servers.commands().zadd(Keys.BEYOND + key, 2.0, "0", 3.0, "7"));

            job.start(declarations, 3, checkpoint);

            LiveJob.awaitRedis(Recount.of(declarations, events, Shop.START));
        }
    }

    @Test
    void redisIsRefilledAfterEachKindOfLossWithTheTopicSilentAndNoRestart() throws Exception {
        Declarations declarations = Shop.everything(topic.name, "IMMUTABLE_EDGE");
        List<PurchaseEvent> events = Shop.purchases(new Random(2), 500);
        View wanted = Recount.of(declarations, events, Recount.latestTime(events));
        try (LiveJob job = new LiveJob(Clock.EVENT).start(declarations, 2, null)) {
            topic.send(events);
            LiveJob.awaitRedis(wanted);
            Map<String, String> catalog = Servers.commands().hgetall(Keys.CATALOG);

            Servers.commands().flushall();
            LiveJob.awaitRedis(wanted);
            Servers.restartRedis(() -> {});
            LiveJob.awaitRedis(wanted);
            assertThat(Servers.commands().hgetall(Keys.CATALOG)).hasSize(7).isEqualTo(catalog);

            Servers.commands().zadd(Shop.key("trending", "__GLOBAL__"), 99.0, "i1", 1.0, "made up");
            Servers.commands().zadd(Shop.key("gaps", "nobody"), 1.0, "made up");
            Servers.commands().hset(Shop.key("week", "u1|fruit") + ":props", "orphan", "{}");
            try (RedisAdmin admin = RedisAdmin.connect(Servers.redis().uri())) {
                admin.republish(job.runId);
            }
            LiveJob.awaitRedis(wanted);
            assertThat(job.restarts()).isZero();
        }
    }

    @Test
    void aResyncRemovesTheHashesThatARankingNoLongerHas() throws Exception {
        Declarations declarations = Shop.bucketed(
                topic.name,
                "yyyy-MM-dd",
                "",
                "{topk: k}",
                "{topk: kept, keep: 1}",
                "{topk: timed, ties: EARLIEST}",
                "{topk: labelled, additionalProperties: [brand]}");
        List<PurchaseEvent> events =
                List.of(PurchaseEvent.of("u", "tea", Shop.START).with("brand", "x"));
        View wanted = Recount.of(declarations, events, Shop.START);
        try (LiveJob job = new LiveJob(Clock.EVENT).start(declarations, 2, null)) {
            topic.send(events);
            LiveJob.awaitRedis(wanted);
            String checkpoint = job.checkpoint();
            job.crash();
            for (String ranking : List.of("k", "kept", "timed", "labelled")) {
                for (String value : List.of("tea", "gone")) {
                    Servers.commands().hsetnx(Shop.key(ranking, "u") + Keys.PROPERTIES_SUFFIX, value, "{}");
                    Servers.commands().hsetnx(Shop.key(ranking, "u") + Keys.TIMES_SUFFIX, value, "8000019d0a991e63:");
                }
            }

            job.start(declarations, 1, checkpoint);
            LiveJob.awaitRedis(wanted);
        }
    }

    @Test
    void aRestartBeforeTheFirstCheckpointKnowsItsOwnRowsThoughTheCatalogIsLost() throws Exception {
        PurchaseEvent tea = PurchaseEvent.of("u", "tea", "2026-01-01");
        try (LiveJob job = new LiveJob(Clock.WALL).start(allTime("k"), 1, null)) {
            topic.send(tea);
            LiveJob.awaitScores(KEY, Map.of("tea", 1.0));
            job.failATask();
            Servers.commands().del(Keys.CATALOG);
            topic.send(tea);
            LiveJob.awaitScores(KEY, Map.of("tea", 2.0));
            assertThat(job.restarts()).isOne();
        }
    }

    @Test
    void aJobThatIsRecoveredByAnotherJobManagerDoesNotReplaceItsSuccessor() throws Exception {
        try (LiveJob first = new LiveJob(Clock.WALL);
                LiveJob second = new LiveJob(Clock.WALL)) {
            first.replace = true;
            second.replace = true;
            topic.send(PurchaseEvent.of("u", "tea", "2026-01-01"));
            first.start(allTime("k"), 1, null).awaitCaughtUp();

            first.failOverTheJobManager(
                    () -> second.start(allTime("k"), 1, null).awaitCaughtUp());

            assertThat(first.refusal()).contains("--replace");
            second.awaitCaughtUp();
            assertThat(LiveJob.redis().scores(KEY)).isEqualTo(Map.of("tea", 1.0));
        }
    }

    @Test
    void aRunTakesItsRankingsBackFromADumpOfTheRunItReplacedAlsoAfterASavepoint() throws Exception {
        Path dump = Servers.folder("dump").resolve("dump.rdb");
        try (LiveJob job = new LiveJob(Clock.WALL).start(allTime("k"), 1, null)) {
            topic.send(PurchaseEvent.of("u", "old", "2026-01-01"));
            LiveJob.awaitScores(KEY, Map.of("old", 1.0));
            job.crash();
            Servers.commands().save();
            Files.move(Path.of(Servers.commands().configGet("dir").get("dir"), "dump.rdb"), dump);

            job.runId = Run.newId();
            job.replace = true;
            job.start = "latest";
            job.start(allTime("k"), 2, null);
            topic.send(PurchaseEvent.of("u", "new", "2026-01-01"));
            LiveJob.awaitScores(KEY, Map.of("new", 1.0));
            Servers.restartRedisFrom(dump);
            job.awaitCaughtUp();
            assertThat(LiveJob.redis().scores(KEY)).isEqualTo(Map.of("new", 1.0));
            assertThat(job.restarts()).isZero();

            String savepoint = job.stopWithSavepoint(job.checkpoints, false);
            Servers.restartRedisFrom(dump);
            job.replace = false;
            job.start(allTime("k"), 3, savepoint).awaitCaughtUp();
            assertThat(LiveJob.redis().scores(KEY)).isEqualTo(Map.of("new", 1.0));
        }
    }

    @Test
    void whileRedisIsFullNoCheckpointCompletesAndThenTheJobCarriesOn() throws Exception {
        try (LiveJob job = new LiveJob(Clock.WALL).start(allTime("k"), 1, null)) {
            job.checkpoint();
            Servers.commands().configResetstat();
            Servers.commands().configSet("maxmemory", "1");
            CompletableFuture<String> checkpoint;
            try {
                topic.send(PurchaseEvent.of("u", "tea", "2026-01-01"));
                LiveJob.eventually().until(() -> refusedWrites() > 0);
                checkpoint = job.beginCheckpoint();
                long refused = refusedWrites();
                LiveJob.eventually().until(() -> refusedWrites() > refused + 4);
                assertThat(checkpoint).isNotDone();
            } finally {
                Servers.commands().configSet("maxmemory", "0");
            }
            assertThat(checkpoint).succeedsWithin(LiveJob.PATIENCE);
            assertThat(LiveJob.redis().scores(KEY)).isEqualTo(Map.of("tea", 1.0));
            assertThat(job.restarts()).isZero();
        }
    }

    private static long refusedWrites() {
        Matcher zadd = Pattern.compile("cmdstat_zadd:.*rejected_calls=(\\d+)")
                .matcher(Servers.commands().info("commandstats"));
        return zadd.find() ? Long.parseLong(zadd.group(1)) : 0;
    }
}
