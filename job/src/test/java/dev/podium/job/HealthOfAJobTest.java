package dev.podium.job;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.podium.core.declaration.Declarations;
import dev.podium.core.declaration.RankingDeclaration;
import dev.podium.core.layout.Flaw;
import dev.podium.core.layout.Gap;
import dev.podium.core.layout.Keys;
import dev.podium.core.layout.Progress;
import dev.podium.core.layout.Scoring;
import dev.podium.job.plan.Clock;
import dev.podium.job.plan.Consent;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.assertj.core.data.Offset;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What the job tells readers of events that it has left out, has not counted, or has yet to read. */
class HealthOfAJobTest extends OnABackfill {
    private static final List<PurchaseEvent> DAILY = IntStream.range(0, 40)
            .mapToObj(day -> PurchaseEvent.of("u", "tea", Shop.START + day * Shop.DAY))
            .toList();

    @Test
    void startLatestIsAGapAndSkipsNothingMoreIfTheJobFailsBeforeItsFirstCheckpoint() throws Exception {
        Declarations declarations = declare("IMMUTABLE_EDGE", "", "{topk: k}", AFTER);
        topic.sendInOrder(DAILY.subList(0, 10));
        try (LiveJob job = new LiveJob(Clock.EVENT)) {
            job.start = "latest";
            job.start(declarations, 1, null);
            topic.sendInOrder(DAILY.subList(10, 15));
            job.crash();

            reach(job.start(declarations, 1, null), Map.of("tea", 5.0));
            assertThat(health(job, "k").gaps())
                    .containsExactly(new Gap(
                            Gap.Cause.START,
                            "shop.purchases",
                            null,
                            DAILY.get(9).time(),
                            null));
            assertThat(kinds(job, "changed")).containsExactly(Flaw.Kind.GAP);

            topic.sendInOrder(DAILY.subList(15, 20));
            reach(job, Map.of("tea", 10.0));
            assertThat(kinds(job, "changed"))
                    .as("once day 9 has left its window")
                    .isEmpty();

            job.start = "earliest";
            job.consent = BACKFILL;
            reach(job.start(declarations, 1, job.stopWithSavepoint(dir, false)), Map.of("tea", 20.0));
            assertThat(kinds(job, "k")).isEmpty();
        }
    }

    @Test
    void fromNowIsAGapUpToTheClockUntilABackfillCountsWhatItLeftOut() throws Exception {
        Declarations both = declare("IMMUTABLE_EDGE", "", KEPT, "{topk: k}");
        topic.sendInOrder(DAILY.subList(0, 10));
        try (LiveJob job = new LiveJob(Clock.EVENT).start(declare("IMMUTABLE_EDGE", "", KEPT), 1, null)) {
            settle(job, declare("IMMUTABLE_EDGE", "", KEPT), DAILY.subList(0, 10));
            String savepoint = job.stopWithSavepoint(dir, false);
            topic.sendInOrder(DAILY.subList(10, 12));

            job.consent = new Consent(true, false, false);
            reach(job.start(both, 1, savepoint), Map.of("tea", 2.0));
            assertThat(health(job, "k").gaps())
                    .containsExactly(new Gap(
                            Gap.Cause.FROM_NOW,
                            "shop.purchases",
                            null,
                            DAILY.get(9).time(),
                            null));
            assertThat(kinds(job, "kept")).isEmpty();

            job.consent = BACKFILL;
            reach(job.start(both, 1, job.stopWithSavepoint(dir, false)), Map.of("tea", 12.0));
            assertThat(kinds(job, "k")).isEmpty();
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"at", "stay"})
    void fromNowIsAGapAsFarAheadAsWhatItLeftOutIsDated(String field) throws Exception {
        long ahead = System.currentTimeMillis() + 40 * Shop.DAY;
        // The job has read no stay, and knows of that only by the last events.
        topic.sendInOrder(
                field.equals("at")
                        ? Stream.concat(Stream.of(PurchaseEvent.of("u", "tea", ahead)), DAILY.stream())
                                .toList()
                        : List.of(DAILY.get(0).with("stay", ahead)));
        String tables = "tables: [{database: shop, table: purchases, topic: " + topic.name + ", groups: [%s]}]";
        String group = "{topk: %s, fields: [{name: %s, bucket: {format: yyyy-MM-dd}}]}";
        String kept = group.formatted("kept", "at");
        try (LiveJob job = new LiveJob(Clock.WALL)) {
            job.start(Declarations.parse("d.yaml", tables.formatted(kept)), 1, null)
                    .awaitCaughtUp();

            job.consent = new Consent(true, false, false);
            job.start(
                            Declarations.parse(
                                    "d.yaml",
                                    tables.formatted(String.join(
                                            ", ",
                                            kept,
                                            group.formatted("k", field),
                                            group.formatted("other", "at"),
                                            "{topk: timeless}"))),
                            1,
                            job.stopWithSavepoint(dir, false))
                    .awaitCaughtUp();

            assertThat(health(job, "k").gaps()).extracting(Gap::since).containsExactly(ahead);
            assertThat(health(job, "other").gaps().get(0).since() == ahead).isEqualTo(field.equals("at"));
            assertThat(health(job, "timeless").gaps().get(0).since()).isLessThan(ahead);
        }
    }

    @Test
    void eachEventIsInTheCountsOnceThroughAnOverlapAndTwoBackfills() throws Exception {
        String history = "history: {files: old.jsonl, until: "
                + Instant.ofEpochMilli(DAILY.get(20).time()) + "}";
        save("old.jsonl", DAILY.subList(0, 20));
        topic.sendInOrder(DAILY.subList(15, 30));
        try (LiveJob job = new LiveJob(Clock.EVENT).start(declare("IMMUTABLE_EDGE", history, "{topk: k}"), 2, null)) {
            reach(job, Map.of("tea", 30.0));
            job.consent = BACKFILL;
            for (int shards = 2; shards <= 3; shards++) {
                String savepoint = job.stopWithSavepoint(dir, false);
                int events = 20 + 5 * shards + 5;
                topic.sendInOrder(DAILY.subList(events - 5, events));

                reach(
                        job.start(
                                declare("IMMUTABLE_EDGE", history, "{topk: k, shards: " + shards + "}"), 2, savepoint),
                        Map.of("tea", (double) events));

                Progress progress = job.progress().orElseThrow();
                assertThat(progress.counts().counted()).isEqualTo(events);
                assertThat(progress.counts()
                                .aggregations()
                                .get("TOPK|shop|purchases|k")
                                .counted())
                        .isEqualTo(events);
                assertThat(progress.newest())
                        .isEqualTo(
                                Map.of("shop.purchases", DAILY.get(events - 1).time()));
            }
        }
    }

    @Test
    void rejectedAndSkippedEventsAreAProblemThatARestartDoesNotHide() throws Exception {
        Declarations declarations = declare("IMMUTABLE_EDGE", "", "{topk: k}", ADDED);
        try (LiveJob job = new LiveJob(Clock.WALL).start(declarations, 2, null)) {
            topic.send(Collections.nCopies(99, DAILY.get(0)));
            topic.sendRaw(topic.name, "{".getBytes(UTF_8));
            job.awaitCaughtUp();
            assertThat(kinds(job, "k")).as("one in a hundred").isEmpty();
            assertThat(freshFlaws(job, "added"))
                    .singleElement()
                    .extracting(Flaw::message)
                    .asString()
                    .contains("skipped all", "brand");

            topic.sendRaw(topic.name, "{".getBytes(UTF_8));
            job.awaitCaughtUp();
            job.start(declarations, 1, job.stopWithSavepoint(dir, false)).awaitCaughtUp();

            assertThat(freshFlaws(job, "k")).singleElement().satisfies(flaw -> {
                assertThat(flaw.kind()).isEqualTo(Flaw.Kind.UNCOUNTED);
                assertThat(flaw.message()).startsWith("2 of the 101 events of shop.purchases");
            });
        }
    }

    @Test
    void aJobThatReportsButCannotReadOnIsStaleOnTheEventClockToo() throws Exception {
        try (LiveJob job = new LiveJob(Clock.EVENT).start(allTime("k"), 1, null);
                KafkaProducer<String, byte[]> producer = Topic.producer(Map.of("transactional.id", topic.name))) {
            topic.send(DAILY.get(0));
            reach(job, Map.of("tea", 1.0));
            assertThat(kinds(job, "k")).isEmpty();

            producer.initTransactions();
            producer.beginTransaction();
            producer.send(topic.record(DAILY.get(1))).get();
            LiveJob.eventually()
                    .until(() -> job.checkpoint() != null
                            && health(job, "k").flaws().stream()
                                    .anyMatch(flaw -> flaw.message().contains("behind its input")));

            producer.commitTransaction();
            assertThat(kinds(job, "k")).isEmpty();
        }
    }

    @Test
    void theClockThatARankingFadesByIsInRedisWithItsRowsAndNeedsNoReport() throws Exception {
        Declarations fading = declare("IMMUTABLE_EDGE", "", "{topk: k, ranges: 'day:bt:now-9d,now', halfLife: 1d}");
        Scoring scoring = Scoring.of((RankingDeclaration) fading.aggregations().get(0), false);
        try (LiveJob job = new LiveJob(Clock.EVENT).start(fading, 2, null)) {
            topic.sendInOrder(DAILY.subList(0, 2));

            for (int losses = 0; losses < 2; losses++) {
                LiveJob.eventually()
                        .ignoreExceptions()
                        .untilAsserted(() -> assertThat(scoring.metric(
                                        Servers.commands().zscore(KEY, "tea"),
                                        Servers.commands().zrevrangeWithScores(Keys.clock(job.runId), 0, 0).stream()
                                                .mapToLong(latest -> (long) latest.getScore())
                                                .findFirst()
                                                .orElseThrow()))
                                .isCloseTo(1.5, Offset.offset(1e-6)));
                assertThat(job.asOf()).isEqualTo(Long.MIN_VALUE);
                Servers.commands().flushall();
            }
        }
    }

    @Test
    void theClockByWhichPeriodsAreDroppedIsInRedisAndNeedsNoReport() throws Exception {
        try (LiveJob job = new LiveJob(Clock.EVENT)
                .start(declare("IMMUTABLE_EDGE", "", "{topk: k, periods: {retention: 2d}}"), 1, null)) {
            topic.sendInOrder(DAILY.subList(0, 5));

            LiveJob.eventually()
                    .untilAsserted(() -> assertThat(Servers.commands().zscore(Keys.clock(job.runId), "0"))
                            .isEqualTo((double) DAILY.get(4).time()));
            assertThat(job.asOf()).isEqualTo(Long.MIN_VALUE);
        }
    }

    private static List<Flaw.Kind> kinds(LiveJob job, String name) {
        return freshFlaws(job, name).stream().map(Flaw::kind).toList();
    }

    /** On a busy machine a job is stale for a moment, which this waits out. */
    private static List<Flaw> freshFlaws(LiveJob job, String name) {
        return LiveJob.eventually()
                .until(
                        () -> {
                            job.checkpoint();
                            return health(job, name).flaws();
                        },
                        flaws -> flaws.stream().noneMatch(flaw -> flaw.kind() == Flaw.Kind.STALE));
    }
}
