package dev.podium.job;

import static dev.podium.kafka.hidden.Notice.Action.ERASE;
import static dev.podium.kafka.hidden.Notice.Action.HIDE;
import static dev.podium.kafka.hidden.Notice.Action.UNHIDE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.podium.core.declaration.Declarations;
import dev.podium.core.layout.Progress;
import dev.podium.job.erasure.NoticeWatch;
import dev.podium.job.plan.Clock;
import dev.podium.job.source.HiddenInput;
import dev.podium.job.source.InputOffsets;
import dev.podium.job.source.KafkaInput;
import dev.podium.kafka.hidden.FieldChoice;
import dev.podium.kafka.hidden.HiddenTopic;
import dev.podium.kafka.hidden.Notice;
import dev.podium.kafka.hidden.Wildcard;
import dev.podium.sink.write.ErasedCopy;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.stream.IntStream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.junit.jupiter.api.Test;

/** The ways by which an erased or hidden value could come back, or stay. */
class LastingErasureTest extends OnABackfill {
    private static final PurchaseEvent TEA = PurchaseEvent.of("u", "tea", Shop.START);
    private static final PurchaseEvent OF_ANN = TEA.with("source", "ann");

    @Test
    void aTableThatIsDeclaredLaterHidesAndErasesTooEvenIfOnlyTheStateKnows() throws Exception {
        String tables = """
            tables:
            - {database: shop, table: purchases, topic: %s, groups: [{topk: k}]}
            """.formatted(topic.name);
        Declarations first = Declarations.parse("d.yaml", tables);
        try (LiveJob job = new LiveJob(Clock.WALL);
                Topic likes = new Topic()) {
            Declarations both = Declarations.parse("d.yaml", tables + """
                - {database: shop, table: likes, topic: %s, schema: {type: EDGE}, groups: [{aggregations: {topk: [{topk: liked, entity: __GLOBAL__}]}}]}
                """.formatted(likes.name));
            likes.send(TEA, OF_ANN, TEA.with("target", "jam"));
            tell(job, first, ERASE, "source", "ann");
            job.start(first, 1, null).awaitCaughtUp();
            String savepoint = job.stopWithSavepoint(dir, false);

            loseTheTopic(job);
            Servers.commands().del(ErasedCopy.KEY);
            tell(job, first, HIDE, "target", "jam");
            job.consent = BACKFILL;
            job.start(both, 2, savepoint);

            String key = "topk.rank:{shop|likes|liked|__GLOBAL__}";
            LiveJob.eventually()
                    .until(() -> job.checkpoint() != null && Servers.commands().exists(key) == 1);
            job.awaitCaughtUp();
            assertThat(LiveJob.redis().scores(key)).isEqualTo(Map.of("tea", 1.0));
        }
    }

    @Test
    void whatOnlyRedisKnowsIsErasedAndWhatRedisLosesIsPutBack() throws Exception {
        Declarations declarations = allTime("k");
        topic.send(TEA, OF_ANN, TEA.with("target", "jam"));
        try (LiveJob job = new LiveJob(Clock.WALL)) {
            tell(job, declarations, HIDE, "target", "jam");
            job.start(declarations, 2, null).awaitCaughtUp();
            String older = job.stopWithSavepoint(dir, false);
            assertThat(rowsOfAnn()).isNotEmpty();
            job.start(declarations, 2, older).checkpoint();
            tell(job, declarations, ERASE, "source", "ann");
            awaitErased(job);
            List<String> copy = Servers.commands().zrange(ErasedCopy.KEY, 0, -1);
            assertThat(copy).isNotEmpty().allMatch(entry -> entry.endsWith(Notice.hash("ann")));

            Servers.commands().flushall();
            LiveJob.eventually()
                    .until(() ->
                            Servers.commands().zrange(ErasedCopy.KEY, 0, -1).equals(copy));
            job.crash();

            loseTheTopic(job);
            job.start(declarations, 1, older);
            topic.send(OF_ANN);
            awaitErased(job);
            assertThat(rowsOfAnn()).isEmpty();
            assertThat(LiveJob.redis().scores(KEY)).isEqualTo(Map.of("tea", 1.0));

            tell(job, declarations, UNHIDE, "target", "jam");
            LiveJob.awaitScores(KEY, Map.of("tea", 1.0, "jam", 1.0));
        }
    }

    @Test
    void rowsThatTheJobNoLongerWritesLoseTheirValuesAtOnce() throws Exception {
        topic.send(TEA.with("category", "secret"), OF_ANN, TEA.with("target", "jam"));
        Declarations after = declare("IMMUTABLE_EDGE", "", "{topk: changed, additionalProperties: [category]}");
        String kept = "old.prefix:{shop|purchases|changed|u}";
        try (LiveJob job = new LiveJob(Clock.EVENT)) {
            job.start(declare("IMMUTABLE_EDGE", "", BEFORE, "{topk: k, ties: EARLIEST}"), 2, null);
            LiveJob.eventually()
                    .until(() -> Servers.commands().zcard(kept) == 2
                            && Servers.commands().zcard(KEY) == 2);
            String savepoint = job.stopWithSavepoint(dir, false);
            assertThat(rowsOfAnn()).hasSize(4);
            tell(job, after, ERASE, "source", "ann");

            // With no checkpoint the backfill is never complete.
            job.consent = BACKFILL;
            job.start(after, 2, savepoint);
            LiveJob.eventually().until(() -> rowsOfAnn().isEmpty());
            tell(job, after, HIDE, "target", "jam");
            tell(job, after, ERASE, "category", "secret");

            LiveJob.eventually().untilAsserted(() -> {
                assertThat(Servers.commands().zrange(kept, 0, -1)).containsExactly("tea");
                assertThat(Servers.commands().hgetall(kept + ":props")).isEqualTo(Map.of("tea", "{}"));
            });
            assertThat(listed("changed").coverage().filling()).isTrue();
            assertThat(Servers.commands().zcard(KEY)).isEqualTo(2);
        }
    }

    @Test
    void aLookedUpValueLeavesARankingWhoseLookupIsNoLongerDeclared() throws Exception {
        try (Topic products = new Topic();
                LiveJob job = new LiveJob(Clock.WALL)) {
            String tables = """
            tables:
            - {database: shop, table: products, topic: %s, schema: {type: MULTI_EDGE, id: {field: product}}, groups: [{aggregations: {topk: [{topk: stock, entity: __GLOBAL__, dimension: aisle}]}}]}
            - {database: shop, table: purchases, topic: %s, %%s}
            """.formatted(products.name, topic.name);
            Declarations after = Declarations.parse("d.yaml", tables.formatted("groups: [{topk: kept}]"));
            products.send(
                    new PurchaseEvent("INSERT", Map.of("product", "tea", "aisle", "secret", "version", "1")),
                    new PurchaseEvent("INSERT", Map.of("product", "jam", "aisle", "sweets", "version", "1")));
            topic.send(TEA, TEA.with("target", "jam"));
            job.start(
                    Declarations.parse(
                            "d.yaml",
                            tables.formatted(
                                    "lookups: {item: {table: products, by: target}}, groups: [{topk: kept}, {aggregations: {topk: [{topk: k, dimension: item.aisle}]}}]")),
                    1,
                    null);
            LiveJob.awaitScores(KEY, Map.of("secret", 1.0, "sweets", 1.0));
            job.start(after, 1, job.stopWithSavepoint(dir, false));

            tell(job, after, ERASE, "aisle", "secret");

            LiveJob.awaitScores(KEY, Map.of("sweets", 1.0));
        }
    }

    @Test
    void aRejectedEventThatNamesAnErasedValueIsNotCopiedAndNoLogQuotesAnEvent() throws Exception {
        Declarations declarations = Shop.bucketed(topic.name, "yyyy-MM-dd", "", "{topk: k, ranges: 'brand:eq:acme'}");
        Properties client = Topic.client();
        try (LiveJob job = new LiveJob(Clock.WALL).start(declarations, 2, null);
                KeptLog log = new KeptLog();
                var consumer = new KafkaConsumer<>(client, new StringDeserializer(), new StringDeserializer())) {
            tell(job, declarations, ERASE, "source", "ann");
            awaitErased(job);
            topic.send(OF_ANN.with("at", "ann's birthday"), TEA.with("at", "soon"), TEA.with("brand", "unheard-of"));

            consumer.assign(consumer.partitionsFor(job.topics.rejected()).stream()
                    .map(partition -> new TopicPartition(partition.topic(), partition.partition()))
                    .toList());
            consumer.seekToBeginning(List.of());
            List<String> rejected = new ArrayList<>();
            LiveJob.eventually().pollInSameThread().until(() -> {
                consumer.poll(Duration.ofMillis(100)).forEach(record -> rejected.add(record.value()));
                return rejected.size() == 2;
            });
            assertThat(rejected)
                    .noneMatch(line -> line.contains("ann\\\"") || line.contains("birthday"))
                    .anyMatch(line -> line.contains("at is not a time") && line.contains("\"erased\":true"))
                    .anyMatch(line -> line.contains("soon"));

            LiveJob.eventually()
                    .until(() -> job.checkpoint() != null && log.text().contains("passes its ranges"));
            assertThat(log.text()).contains("at is not a time").doesNotContain("birthday", "soon", "unheard-of");
        }
    }

    @Test
    void statusCountsEachValueOnceAlsoBeforeACheckpointHasIt() throws Exception {
        Declarations declarations = allTime("k");
        FieldChoice users = new FieldChoice(ERASE, declarations.tables(), Wildcard.ALL, "source");
        try (LiveJob job = new LiveJob(Clock.WALL).start(declarations, 2, null)) {
            job.awaitCaughtUp();

            new HiddenTopic(job.client, job.topics)
                    .write(IntStream.range(0, 700)
                            .boxed()
                            .flatMap(user -> users.notices("User " + user).stream())
                            .toList());

            LiveJob.eventually()
                    .untilAsserted(() ->
                            assertThat(job.progress().map(Progress::erasure)).contains(new Progress.Erasure(700)));
            awaitErased(job);
        }
    }

    @Test
    void asOfWaitsForAnUnreadHideButNotForUnreadErasures() {
        Declarations declarations = allTime("k");
        LiveJob job = new LiveJob(Clock.WALL);
        HiddenInput input = KafkaInput.prepare(job.client, declarations, job.topics, "test", "earliest")
                .hidden();
        String partition = InputOffsets.partition(job.topics.hidden(), 0);
        tell(job, declarations, ERASE, "source", "ann");
        long hide = new HiddenTopic(job.client, job.topics).read(0, (notice, offset) -> {});
        tell(job, declarations, HIDE, "target", "jam");
        tell(job, declarations, ERASE, "source", "bo");

        try (NoticeWatch watch = new NoticeWatch(input, Throwable::printStackTrace)) {
            LiveJob.eventually()
                    .untilAsserted(() -> assertThat(watch.look(Map.of(), Map.of(partition, Long.MAX_VALUE)))
                            .isEqualTo(new NoticeWatch.Ahead(2, Map.of(partition, hide))));
        }
    }

    @Test
    void aTopicThatIsDeletedUnderTheJobComesBackCompactedAndNoErasureIsMissed() throws Exception {
        Declarations declarations = allTime("k");
        topic.send(TEA, OF_ANN);
        try (LiveJob job = new LiveJob(Clock.WALL)) {
            // So that the source soon asks the broker for the topic that is gone.
            job.client.put("metadata.max.age.ms", "50");
            tell(job, declarations, ERASE, "source", "bo");
            awaitErased(job.start(declarations, 1, null));
            String checkpoint = job.checkpoint();

            loseTheTopic(job);
            for (double count = 2; count <= 5; count++) {
                topic.send(TEA);
                LiveJob.awaitScores(KEY, Map.of("tea", count));
            }
            tell(job, declarations, ERASE, "source", "ann");

            assertThat(job.refusal()).contains(job.topics.hidden(), "made anew", "Start it again");
            awaitErased(job.start(declarations, 1, checkpoint));
            assertThat(rowsOfAnn()).isEmpty();
        }
    }

    private static List<String> rowsOfAnn() {
        return Servers.commands().keys("*|ann}*");
    }

    private static void awaitErased(LiveJob job) {
        job.awaitCaughtUp();
        LiveJob.eventually()
                .until(() -> job.checkpoint() != null
                        && job.progress()
                                .filter(progress -> progress.erasure() == null)
                                .isPresent());
    }

    private static void tell(LiveJob job, Declarations declarations, Notice.Action action, String field, String value) {
        new HiddenTopic(job.client, job.topics)
                .write(new FieldChoice(action, declarations.tables(), Wildcard.ALL, field).notices(value));
    }

    private static void loseTheTopic(LiveJob job) throws Exception {
        try (Admin admin = Admin.create(job.client)) {
            admin.deleteTopics(List.of(job.topics.hidden())).all().get();
            LiveJob.eventually().until(() -> !admin.listTopics().names().get().contains(job.topics.hidden()));
        }
    }
}
