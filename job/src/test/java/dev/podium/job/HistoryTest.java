package dev.podium.job;

import static org.assertj.core.api.Assertions.assertThat;

import dev.podium.core.declaration.Declarations;
import dev.podium.core.layout.Gap;
import dev.podium.core.layout.Keys;
import dev.podium.job.plan.Clock;
import dev.podium.job.plan.Consent;
import java.nio.file.Files;
import java.nio.file.StandardOpenOption;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class HistoryTest extends OnABackfill {
    @Test
    void anExportAndATopicThatOverlapCountOnceAndALateEventStillCounts() throws Exception {
        List<PurchaseEvent> events = new ArrayList<>(Shop.purchases(new Random(2), 1500));
        long until = Shop.START + 20 * Shop.DAY;
        topic.send(events.stream()
                .filter(event -> event.time() >= until - 3 * Shop.DAY)
                .toList());
        List<PurchaseEvent> exported = events.stream()
                .filter(event -> event.time() < until + 3 * Shop.DAY)
                .toList();
        Files.createDirectory(dir.resolve("export"));
        for (int i = 0; i < 5; i++) {
            save("export/" + i + ".jsonl", exported.subList(exported.size() * i / 5, exported.size() * (i + 1) / 5));
        }
        String history = "history: {files: export, until: '" + Instant.ofEpochMilli(until) + "'}";
        Declarations before = declare("IMMUTABLE_EDGE", history, KEPT);
        try (LiveJob job = new LiveJob(Clock.EVENT)) {
            job.start(before, 3, null);
            LiveJob.eventually().until(() -> listed("kept") != null);
            events.add(PurchaseEvent.of("late", "tea", until - Shop.DAY).with("brand", "late"));
            topic.send(events.get(events.size() - 1));
            settle(job, before, events);

            String savepoint = job.stopWithSavepoint(dir, false);
            Declarations after = declare("IMMUTABLE_EDGE", history, KEPT, ADDED);
            job.consent = BACKFILL;
            job.start(after, 2, savepoint);
            settle(job, after, events);

            savepoint = job.stopWithSavepoint(dir, false);
            Files.move(dir.resolve("export"), dir.resolve("gone"));
            Servers.commands().flushall();
            job.start(after, 2, savepoint);
            LiveJob.awaitRedis(recount(after, events));
        }
    }

    @Test
    void edgesThatOnlyALaterHistoryKnowsCountInTheNewRankingAloneAndYieldToTheTopic() throws Exception {
        PurchaseEvent tea = PurchaseEvent.of("u", "tea", Shop.START);
        topic.send(tea.edge(1, 1), new PurchaseEvent("DELETE", Map.of("id", "2")));
        save("old.jsonl", List.of(tea.edge(2, 7), tea.edge(3, 1), tea.edge(4, 1)));
        try (LiveJob job = new LiveJob(Clock.EVENT)) {
            job.start(declare("MULTI_EDGE", "", "{topk: k}"), 1, null);
            LiveJob.awaitScores(KEY, Map.of("tea", 1.0));
            String savepoint = job.stopWithSavepoint(dir, false);

            job.consent = BACKFILL;
            job.start(declare("MULTI_EDGE", "history: {files: old.jsonl}", "{topk: k}", "{topk: all}"), 1, savepoint);
            complete(job, "all");
            assertThat(LiveJob.redis().scores(Shop.key("all", "u"))).isEqualTo(Map.of("tea", 3.0));
            assertThat(LiveJob.redis().scores(KEY)).isEqualTo(Map.of("tea", 1.0));

            topic.send(PurchaseEvent.change("DELETE", 3, 2), tea.edge(4, 2).with("target", "jam"));
            LiveJob.awaitScores(Shop.key("all", "u"), Map.of("tea", 1.0, "jam", 1.0));
            LiveJob.awaitScores(KEY, Map.of("tea", 1.0, "jam", 1.0));
        }
    }

    @Test
    void aGapIsRefusedOrNamedUnlessTheWindowOrTheHistoryCoversIt() throws Exception {
        List<PurchaseEvent> events = IntStream.range(0, 60)
                .mapToObj(day -> PurchaseEvent.of("u", "tea", Shop.START + day * Shop.DAY))
                .toList();
        topic.sendInOrder(events);
        save("old.jsonl", events);
        try (LiveJob job = new LiveJob(Clock.EVENT)) {
            Declarations before = declare("IMMUTABLE_EDGE", "", KEPT);
            job.start(before, 1, null);
            settle(job, before, events);
            String savepoint = job.stopWithSavepoint(dir, false);
            topic.deleteBefore(20);
            Map<String, String> progress = Servers.commands().hgetall(Keys.PROGRESS);

            job.consent = BACKFILL;
            for (String history : List.of("", "history: {files: old.jsonl, until: 2026-03-20}")) {
                assertThat(job.start(declare("IMMUTABLE_EDGE", history, KEPT, AFTER, "{topk: k}"), 1, savepoint)
                                .refusal())
                        .contains(
                                "shop.purchases.k lacks events",
                                "partition 0",
                                "offset 20",
                                "2026-04-11",
                                "--accept-gap")
                        .doesNotContain("changed");
            }
            assertThat(Servers.commands().hgetall(Keys.PROGRESS)).isEqualTo(progress);
            assertThat(listed("k")).isNull();

            job.consent = new Consent(false, true, true);
            complete(job.start(declare("IMMUTABLE_EDGE", "", KEPT, AFTER, "{topk: k}"), 1, savepoint), "k");
            assertThat(LiveJob.redis().scores(KEY)).isEqualTo(Map.of("tea", 40.0));
            assertThat(listed("k").coverage().gaps().stream().findFirst().orElse(null))
                    .isEqualTo(new Gap(
                            Gap.Cause.LOST,
                            "shop.purchases",
                            null,
                            events.get(27).time(),
                            null));
            assertThat(listed("changed").coverage().gaps().stream().findFirst().orElse(null))
                    .isNull();
            job.crash();

            job.consent = BACKFILL;
            job.start(
                    declare("IMMUTABLE_EDGE", "history: {files: old.jsonl, until: 2026-04-20}", KEPT, "{topk: whole}"),
                    1,
                    savepoint);
            complete(job, "whole");
            assertThat(LiveJob.redis().scores(Shop.key("whole", "u"))).isEqualTo(Map.of("tea", 60.0));
            job.crash();

            Servers.commands().flushall();
            job.consent = Consent.NONE;
            complete(job.start(declare("IMMUTABLE_EDGE", "", "{topk: k}"), 1, null), "k");
            assertThat(listed("k").coverage().gaps().stream().findFirst().orElse(null))
                    .isNotNull();
        }
    }

    @Test
    void aStoreThatFailsIsWaitedForWhileLiveEventsGoOnAndNoEventCountsTwice() throws Exception {
        PurchaseEvent tea = PurchaseEvent.of("u", "tea", Shop.START);
        Files.createDirectory(dir.resolve("export"));
        for (int i = 10; i < 70; i++) {
            save(
                    "export/" + i + ".jsonl",
                    i == 11 ? Collections.nCopies(500, tea.with("note", "x".repeat(16_000))) : List.of(tea));
        }
        String history = "history: {files: 'flaky://" + dir + "/export', until: 2030-01-01}";
        try (LiveJob job = new LiveJob(Clock.EVENT).start(declare("IMMUTABLE_EDGE", "", "{topk: k}"), 1, null)) {
            String savepoint = job.stopWithSavepoint(dir, false);
            job.consent = BACKFILL;
            FlakyStore.fails = call -> true;
            job.start(declare("IMMUTABLE_EDGE", history, "{topk: k}", "{topk: all}"), 1, savepoint);
            LiveJob.eventually().until(() -> Collections.frequency(FlakyStore.CALLS, "list export") > 1);

            FlakyStore.fails = call -> call.startsWith("read deep");
            LiveJob.eventually().until(() -> Collections.frequency(FlakyStore.CALLS, "read deep into 11.jsonl") > 1);
            topic.send(tea);
            LiveJob.awaitScores(KEY, Map.of("tea", 1.0));
            assertThat(FlakyStore.CALLS.stream()
                            .filter(call -> call.startsWith("open"))
                            .distinct())
                    .as("the files that were opened before live events counted")
                    .hasSizeLessThan(20);

            FlakyStore.fails = call -> false;
            complete(job, "all");
            assertThat(LiveJob.redis().scores(Shop.key("all", "u"))).isEqualTo(Map.of("tea", 560.0));
            assertThat(job.restarts()).isZero();
        }
    }

    @Test
    void filesAndFoldersMayHaveColonsInTheirNamesAndAnUnfitOneAmongManyIsRefusedByName() throws Exception {
        Files.createDirectories(dir.resolve("export/at=12:00"));
        for (int i = 10; i < 50; i++) {
            save(
                    "export/at=12:00/" + i + ":00.dat",
                    List.of(PurchaseEvent.of("u", "tea", Shop.START).edge(i, 1)));
        }
        Declarations declarations = declare("MULTI_EDGE", "history: {files: export}", "{topk: k}");
        try (LiveJob job = new LiveJob(Clock.EVENT)) {
            complete(job.start(declarations, 1, null), "k");
            assertThat(LiveJob.redis().scores(KEY)).isEqualTo(Map.of("tea", 40.0));
            job.crash();

            Files.writeString(dir.resolve("export/at=12:00/11:00.dat"), "other,columns\n1,2\n");
            assertThat(job.start(declarations, 1, null).refusal())
                    .contains("The backfill cannot go on", "11:00.dat", "column");
        }
    }

    @Test
    void aHistoryThatIsMissingOrChangesIsRefusedByName() throws Exception {
        Declarations declarations = declare("MULTI_EDGE", "history: {files: old.jsonl}", "{topk: k}");
        try (LiveJob job = new LiveJob(Clock.EVENT)) {
            assertThat(job.start(declarations, 1, null).refusal()).contains("old.jsonl: no such file");
            assertThat(job.start(declare("MULTI_EDGE", "history: {files: 'nowhere://old'}", "{topk: k}"), 1, null)
                            .refusal())
                    .contains("nowhere://old: cannot be read", "scheme");
            save("old.jsonl", List.of());
            assertThat(job.start(declarations, 1, null).refusal()).contains("old.jsonl: the history holds no events");
            assertThat(Servers.commands().dbsize()).isZero();

            save("old.jsonl", List.of(PurchaseEvent.of("u", "tea", Shop.START).edge(1, 1)));
            String checkpoint = job.start(declarations, 1, null).checkpoint();
            job.crash();
            Files.writeString(dir.resolve("old.jsonl"), "\n", StandardOpenOption.APPEND);
            assertThat(job.start(declarations, 1, checkpoint).refusal()).contains("old.jsonl: the file has changed");

            Files.move(dir.resolve("old.jsonl"), dir.resolve("new.jsonl"));
            job.consent = BACKFILL;
            complete(job.start(declare("MULTI_EDGE", "history: {files: new.jsonl}", "{topk: k}"), 1, checkpoint), "k");
            assertThat(LiveJob.redis().scores(KEY)).isEqualTo(Map.of("tea", 1.0));
        }
    }

    @Test
    void aFormerHistoryWithoutUntilEndsAboutWhereTheTopicBegins() throws Exception {
        List<PurchaseEvent> events = dailyEdges();
        save("old.jsonl", events.subList(0, 20));
        for (PurchaseEvent event : events.subList(20, 60)) {
            topic.sendAt(event.time(), event);
        }
        Declarations whole = declare("MULTI_EDGE", "history: {files: old.jsonl}", "{topk: k}");
        try (LiveJob job = new LiveJob(Clock.EVENT)) {
            settle(job.start(whole, 1, null), whole, events);
            String savepoint = job.stopWithSavepoint(dir, false);

            job.consent = BACKFILL;
            assertThat(job.start(declare("MULTI_EDGE", "", "{topk: k, shards: 2}", KEPT), 1, savepoint)
                            .refusal())
                    .contains("purchases.k lacks events", "no longer declared", "2026-04-11")
                    .doesNotContain("kept");

            Declarations dated =
                    declare("MULTI_EDGE", "history: {files: old.jsonl, until: 2026-04-04}", "{topk: k, shards: 2}");
            settle(job.start(dated, 1, savepoint), dated, events);
            assertThat(health(job, "k").gaps()).isEmpty();
        }
    }

    @Test
    void anOlderHistorysUntilDoesNotBoundANewerOne() throws Exception {
        List<PurchaseEvent> events = dailyEdges();
        save("old.jsonl", events.subList(0, 5));
        save("new.jsonl", events.subList(0, 50));
        for (PurchaseEvent event : events.subList(50, 60)) {
            topic.sendAt(event.time(), event);
        }
        try (LiveJob job = new LiveJob(Clock.EVENT)) {
            complete(
                    job.start(
                            declare("MULTI_EDGE", "history: {files: old.jsonl, until: 2026-03-20}", "{topk: a}"),
                            1,
                            null),
                    "a");
            String savepoint = job.stopWithSavepoint(dir, false);
            job.consent = BACKFILL;
            complete(
                    job.start(
                            declare("MULTI_EDGE", "history: {files: new.jsonl}", "{topk: a}", "{topk: b}"),
                            1,
                            savepoint),
                    "b");
            savepoint = job.stopWithSavepoint(dir, false);

            assertThat(job.start(declare("MULTI_EDGE", "", "{topk: a}", "{topk: b}", KEPT), 1, savepoint)
                            .refusal())
                    .contains("purchases.kept lacks events", "no longer declared");
        }
    }

    @Test
    void aBackfillDoesNotSilentlyDoWithoutAHistoryThatWasCounted() throws Exception {
        List<PurchaseEvent> events = IntStream.range(0, 60)
                .mapToObj(day -> PurchaseEvent.of("u", "tea", Shop.START + day * Shop.DAY))
                .toList();
        save("old.jsonl", events.subList(0, 20));
        topic.sendInOrder(events.subList(20, 60));
        String history = "history: {files: old.jsonl, until: 2026-04-04}";
        Declarations whole = declare("IMMUTABLE_EDGE", history, "{topk: k}");
        Declarations without = declare("IMMUTABLE_EDGE", "", "{topk: k, shards: 2}", KEPT);
        try (LiveJob job = new LiveJob(Clock.EVENT)) {
            settle(job.start(whole, 1, null), whole, events);
            String savepoint = job.stopWithSavepoint(dir, false);

            job.consent = BACKFILL;
            assertThat(job.start(without, 1, savepoint).refusal())
                    .contains("purchases.k lacks events", "no longer declared", "--accept-gap")
                    .doesNotContain("kept");

            complete(job.start(declare("IMMUTABLE_EDGE", "", KEPT), 1, savepoint), "kept");
            savepoint = job.stopWithSavepoint(dir, false);
            assertThat(job.start(without, 1, savepoint).refusal())
                    .as("when no ranking has it any more")
                    .contains("no longer declared");

            job.consent = new Consent(false, true, true);
            reach(job.start(without, 1, savepoint), Map.of("tea", 40.0));
            complete(job, "k");
            assertThat(health(job, "k").gaps()).map(Gap::cause).containsExactly(Gap.Cause.HISTORY);
            savepoint = job.stopWithSavepoint(dir, false);

            job.consent = BACKFILL;

            String shorter = "history: {files: old.jsonl, until: 2026-03-25}";
            assertThat(job.start(declare("IMMUTABLE_EDGE", shorter, "{topk: k, shards: 3}", KEPT), 1, savepoint)
                            .refusal())
                    .as("with a history that ends before the topic begins")
                    .contains("no longer declared");

            reach(
                    job.start(declare("IMMUTABLE_EDGE", history, "{topk: k, shards: 2}", KEPT), 1, savepoint),
                    Map.of("tea", 60.0));
            complete(job, "k");
            assertThat(health(job, "k").gaps()).isEmpty();
        }
    }

    private static List<PurchaseEvent> dailyEdges() {
        return IntStream.range(0, 60)
                .mapToObj(day -> PurchaseEvent.of("u", "tea", Shop.START + day * Shop.DAY)
                        .edge(day, 1))
                .toList();
    }
}
