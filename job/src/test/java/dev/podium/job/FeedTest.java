package dev.podium.job;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.podium.core.Limits;
import dev.podium.core.declaration.Declarations;
import dev.podium.job.plan.Clock;
import dev.podium.kafka.Announcement;
import dev.podium.kafka.hidden.HiddenTopic;
import dev.podium.kafka.hidden.Notice;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The feed of moves, on a real topic. */
class FeedTest extends OnAFreshTopic {
    private static final String GLOBAL = Shop.key("k", "__GLOBAL__");

    @Test
    void eachRecordFollowsFromTheOneBeforeThroughACrashHidingAndErasing() throws Exception {
        Declarations quiet =
                Shop.bucketed(topic.name, "yyyy-MM-dd", "", "{topk: k, entity: __GLOBAL__, shards: 2}", "{topk: own}");
        Declarations loud = Shop.bucketed(
                topic.name,
                "yyyy-MM-dd",
                "",
                "{topk: k, entity: __GLOBAL__, shards: 2, notify: 2}",
                "{topk: own, notify: 1}");
        try (LiveJob job = new LiveJob(Clock.EVENT)) {

            topic.send(IntStream.range(0, 300)
                    .mapToObj(i -> PurchaseEvent.of("crowd", "i" + i, Shop.START))
                    .toList());
            buy("ann", 2);
            buy("bo", 3);
            job.start(quiet, 2, null);
            LiveJob.eventually().until(() -> LiveJob.redis().scores(GLOBAL).getOrDefault("bo", 0.0) == 3);
            String checkpoint = job.checkpoint();
            job.crash();

            job.start(loud, 3, checkpoint);
            LiveJob.eventually()
                    .until(job::checkpoint, path -> !Feeds.moves(job, GLOBAL).isEmpty());
            checkpoint = job.savepoint();
            buy("secret", 5);
            awaitMoves(job, "bo null>1 ann null>2", "secret null>1 bo 1>2 ann 2>null");

            // The checkpoint knows neither the last record nor its events.
            job.crash();
            buy("ann", 7);
            Servers.commands().flushall();
            job.start(loud, 1, checkpoint);
            awaitMoves(
                    job, "bo null>1 ann null>2", "secret null>1 bo 1>2 ann 2>null", "ann null>1 secret 1>2 bo 2>null");

            new HiddenTopic(job.client, job.topics)
                    .write(List.of(
                            Notice.of(Notice.Action.ERASE, Shop.TOPIC, "target", "secret"),
                            Notice.of(Notice.Action.HIDE, Shop.TOPIC, "target", "ann")));
            LiveJob.eventually()
                    .until(() -> job.checkpoint() != null
                            && Feeds.read(job).get(GLOBAL).size() == 4);
            assertThat(Feeds.moves(job, GLOBAL).get(3)).isEqualTo("bo null>1 i99 null>2 ann 1>null");
            assertThat(Feeds.moves(job, Shop.key("own", "crowd"))).containsExactly("i99 null>1");
            LiveJob.eventually()
                    .until(() -> job.checkpoint() != null
                            && job.progress().orElseThrow().erasure() == null);

            String savepoint = job.stopWithSavepoint(Servers.folder("savepoint"), false);
            job.start(quiet, 1, savepoint).checkpoint();
        }
    }

    @Test
    void aPeriodThatBecomesFinalGetsOneLastRecord() throws Exception {
        Declarations declarations = Shop.bucketed(
                topic.name,
                "yyyy-MM-dd HH:mm:ss",
                "",
                "{topk: k, entity: __GLOBAL__, places: SHARED, notify: 3, periods: {closeAfter: 5s}}");
        try (LiveJob job = new LiveJob(Clock.WALL)) {

            job.start(declarations, 2, null).awaitCaughtUp();
            String early = job.savepoint();
            long second = System.currentTimeMillis() / 1000 * 1000 + 1000;
            String key = Shop.key("k", "__GLOBAL__|" + Instant.ofEpochMilli(second));
            topic.send(PurchaseEvent.of("u", "ann", second), PurchaseEvent.of("u", "bo", second));
            LiveJob.eventually()
                    .until(() -> job.checkpoint() != null
                            && Feeds.read(job).getOrDefault(key, List.of()).stream()
                                    .anyMatch(Announcement::isFinal));
            List<Announcement> records = Feeds.read(job).get(key);
            assertThat(records.get(records.size() - 1).top())
                    .containsExactly(
                            new Announcement.Leader(1, "bo", BigDecimal.ONE),
                            new Announcement.Leader(1, "ann", BigDecimal.ONE));

            job.crash();
            long later = System.currentTimeMillis() + 60_000;
            topic.send(PurchaseEvent.of("u", "late", second), PurchaseEvent.of("u", "cy", later));
            job.start(declarations, 1, early);
            LiveJob.eventually()
                    .until(() -> job.checkpoint() != null && Feeds.read(job).size() == 2);
            assertThat(Feeds.read(job).get(key)).isEqualTo(records);
        }
    }

    @Test
    void aKeyThatWasEmptiedGetsAFinalRecordAndHidingAfterOneWritesNoOther() throws Exception {
        Declarations declarations =
                Shop.bucketed(topic.name, "yyyy-MM-dd", "", "{topk: k, notify: 1, periods: {closeAfter: 1h}}");
        SetClock wall = new SetClock(Shop.START + 60_000);
        String day = "|" + LocalDate.ofInstant(Instant.ofEpochMilli(Shop.START), ZoneOffset.UTC);
        try (LiveJob job = new LiveJob(wall.clock)) {
            HiddenTopic hidden = new HiddenTopic(job.client, job.topics);
            topic.send(Stream.of("ann", "bo")
                    .map(user -> PurchaseEvent.of(user, user + "'s", Shop.START).with("reached", wall.now()))
                    .toList());
            job.start(declarations, 1, null);
            awaitRecords(job, 2);
            hidden.write(List.of(Notice.of(Notice.Action.HIDE, Shop.TOPIC, "target", "ann's")));
            awaitRecords(job, 3);

            wall.set(Shop.START + 2 * Shop.DAY);
            awaitRecords(job, 5);
            hidden.write(List.of(Notice.of(Notice.Action.HIDE, Shop.TOPIC, "target", "bo's")));
            LiveJob.awaitScores(Shop.key("k", "bo" + day), Map.of());
            topic.send(PurchaseEvent.of("cy", "tea", wall.now()).with("reached", wall.now()));
            awaitRecords(job, 6);

            assertThat(Feeds.read(job).get(Shop.key("k", "ann" + day)))
                    .extracting(Announcement::isFinal, record -> record.top().size())
                    .containsExactly(tuple(false, 1), tuple(false, 0), tuple(true, 0));
            assertThat(Feeds.read(job).get(Shop.key("k", "bo" + day)))
                    .extracting(Announcement::isFinal, record -> record.top().size())
                    .containsExactly(tuple(false, 1), tuple(true, 1));
        }
    }

    @Test
    void aLookedUpValueThatIsErasedIsInNoLaterRecordAndAJobWithoutStateRepeatsNone() throws Exception {
        try (Topic products = new Topic();
                LiveJob job = new LiveJob(Clock.EVENT)) {
            Declarations declarations = Declarations.parse("shop.yaml", """
        tables:
          - {database: shop, table: products, topic: %s, schema: {type: MULTI_EDGE, id: {field: product}}}
          - {database: shop, table: purchases, topic: %s, lookups: {item: {table: products, by: target}}, groups: [
              {fields: [{name: at, bucket: {format: yyyy-MM-dd}}], aggregations: {topk: [
                {topk: k, entity: __GLOBAL__, dimension: item.aisle, notify: 2}, {topk: within, entity: item.aisle, notify: 1}]}}]}
        """.formatted(products.name, topic.name));
            products.send(
                    new PurchaseEvent("INSERT", Map.of("product", "tea", "aisle", "secret")),
                    new PurchaseEvent("INSERT", Map.of("product", "jam", "aisle", "open")));
            buy("tea", 2);
            buy("jam", 1);
            job.start(declarations, 2, null);
            LiveJob.eventually()
                    .until(() -> job.checkpoint() != null && Feeds.read(job).size() == 3);

            new HiddenTopic(job.client, job.topics)
                    .write(List.of(Notice.of(Notice.Action.ERASE, Shop.PRODUCTS, "aisle", "secret")));
            awaitMoves(job, "secret null>1 open null>2", "open 2>1");

            job.crash();
            products.send(new PurchaseEvent("INSERT", Map.of("product", "fig", "aisle", "new")));
            buy("fig", 1);
            job.start(declarations, 1, null);
            awaitMoves(job, "secret null>1 open null>2", "open 2>1", "new null>2");
            assertThat(Feeds.moves(job, Shop.key("within", "secret"))).containsExactly("tea null>1");
        }
    }

    @Test
    void anErasedEntityOfAFormerFeederIsInNoLaterRecord() throws Exception {
        String declared = """
                tables: [{database: shop, table: purchases, topic: %s, groups: [
                  {fields: [{name: at, bucket: {name: day, format: yyyy-MM-dd}}], aggregations: {topk: [{topk: k, dimension: source, notify: 1}]}},
                  {fields: [{name: at, bucket: {name: day, format: yyyy-MM-dd}}], aggregations: {topk: [{into: k, entity: %s, dimension: source}]}}]}]
                """;
        try (LiveJob job = new LiveJob(Clock.EVENT)) {
            buy("secret", 2);
            buy("tea", 1);
            job.start(Declarations.parse("shop.yaml", declared.formatted(topic.name, "target")), 1, null);
            awaitRecords(job, 3);
            String savepoint = job.stopWithSavepoint(Servers.folder("savepoint"), false);
            new HiddenTopic(job.client, job.topics)
                    .write(List.of(Notice.of(Notice.Action.ERASE, Shop.TOPIC, "target", "secret")));

            job.consent = OnABackfill.BACKFILL;
            job.start(Declarations.parse("shop.yaml", declared.formatted(topic.name, "source")), 1, savepoint);
            awaitRecords(job, 4);

            assertThat(Feeds.moves(job, Shop.key("k", "tea"))).containsExactly("u null>1", "u 1>null");
            assertThat(Feeds.moves(job, Shop.key("k", "secret"))).containsExactly("u null>1");
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void anErasedValueOfAFormerFieldIsInNoLaterRecord(boolean withState) throws Exception {
        try (LiveJob job = new LiveJob(Clock.EVENT)) {
            buy("secret", 2);
            buy("tea", 1);
            job.start(
                    Shop.bucketed(
                            topic.name,
                            "yyyy-MM-dd",
                            "",
                            "{topk: k, entity: __GLOBAL__, notify: 2}",
                            "{topk: own, entity: target, dimension: source, notify: 1}"),
                    1,
                    null);
            awaitRecords(job, 3);
            String savepoint = job.stopWithSavepoint(Servers.folder("savepoint"), false);
            new HiddenTopic(job.client, job.topics)
                    .write(List.of(Notice.of(Notice.Action.ERASE, Shop.TOPIC, "target", "secret")));

            if (!withState) {
                Servers.commands().flushall();
            }
            job.consent = OnABackfill.BACKFILL;
            job.start(
                    Shop.bucketed(
                            topic.name,
                            "yyyy-MM-dd",
                            "",
                            "{topk: k, entity: __GLOBAL__, dimension: source, notify: 2}",
                            "{topk: own, entity: source, dimension: source, notify: 1}"),
                    1,
                    withState ? savepoint : null);
            awaitRecords(job, 6);

            assertThat(Feeds.moves(job, GLOBAL)).containsExactly("secret null>1 tea null>2", "u null>1 tea 2>null");
            assertThat(Feeds.moves(job, Shop.key("own", "tea"))).containsExactly("u null>1", "u 1>null");
            assertThat(Feeds.moves(job, Shop.key("own", "secret"))).containsExactly("u null>1");
        }
    }

    @Test
    void theLongestValuesFitARecord() throws Exception {
        Random random = new Random(1);
        try (LiveJob job = new LiveJob(Clock.EVENT)) {
            topic.send(IntStream.range(0, 100)
                    .mapToObj(i -> PurchaseEvent.of(
                            "u",
                            random.ints(Limits.VALUE_BYTES, 1, 8)
                                    .mapToObj(Character::toString)
                                    .collect(joining()),
                            Shop.START))
                    .toList());
            job.start(Shop.bucketed(topic.name, "yyyy-MM-dd", "", "{topk: k, notify: 100}"), 1, null);

            LiveJob.eventually()
                    .until(() -> job.checkpoint() != null && Feeds.read(job).containsKey(KEY));
            assertThat(Feeds.read(job).get(KEY).get(0).top()).hasSize(100);
        }
    }

    private void buy(String item, int times) throws Exception {
        topic.send(Collections.nCopies(times, PurchaseEvent.of("u", item, Shop.START)));
    }

    private static void awaitRecords(LiveJob job, int count) {
        LiveJob.eventually()
                .until(() -> job.checkpoint() != null
                        && Feeds.read(job).values().stream()
                                        .mapToInt(List::size)
                                        .sum()
                                >= count);
    }

    private static void awaitMoves(LiveJob job, String... moves) {
        LiveJob.eventually()
                .until(() ->
                        job.checkpoint() != null && Feeds.moves(job, GLOBAL).size() >= moves.length);
        assertThat(Feeds.moves(job, GLOBAL)).containsExactly(moves);
    }
}
