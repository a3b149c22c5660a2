package dev.podium.flink;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.podium.core.layout.CatalogEntry;
import dev.podium.core.layout.Flaw;
import dev.podium.core.layout.Health;
import dev.podium.core.layout.Progress;
import dev.podium.local.LocalRedis;
import dev.podium.sink.admin.RedisAdmin;
import dev.podium.sink.link.Refusal;
import io.lettuce.core.RedisClient;
import io.lettuce.core.ScoredValue;
import io.lettuce.core.api.sync.RedisCommands;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import org.apache.flink.api.common.eventtime.Watermark;
import org.apache.flink.api.common.eventtime.WatermarkGenerator;
import org.apache.flink.api.common.eventtime.WatermarkOutput;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.api.common.functions.MapFunction;
import org.apache.flink.api.common.state.CheckpointListener;
import org.apache.flink.api.connector.source.Boundedness;
import org.apache.flink.api.connector.source.lib.NumberSequenceSource;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.core.execution.JobClient;
import org.apache.flink.core.execution.SavepointFormatType;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.functions.sink.v2.DiscardingSink;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class PodiumStagesTest {
    private static final String SALES = """
        tables: [{database: shop, table: sales, groups: [{type: SUM, valueField: price,
          fields: [{name: at, bucket: {name: day, format: yyyy-MM-dd}}],
          aggregations: {topk: [{topk: today, entity: __GLOBAL__, dimension: item.name, ranges: "day:eq:now"}]}}]}]
        """;
    private static final String CARTS = """
        tables: [{database: shop, table: carts, schema: {type: MULTI_EDGE, id: {field: cart}}, groups: [{type: SUM,
          valueField: number, aggregations: {topk: [{topk: last, entity: __GLOBAL__, dimension: cart}]}}]}]
        """;
    private static final String NO_REDIS = "redis://127.0.0.1:1";
    private static final Instant FIRST_DAY = Instant.parse("2026-03-01T12:00:00Z");
    private static final int COUNT = 3000;
    private static final AtomicBoolean CRASHED = new AtomicBoolean();

    private final Configuration settings = Configuration.fromMap(Map.of(
            "parallelism.default", "2",
            "state.backend.type", "rocksdb",
            "execution.checkpointing.interval", "100ms",
            "restart-strategy.type", "fixed-delay",
            "restart-strategy.fixed-delay.delay", "10ms",
            "rest.bind-address", "127.0.0.1",
            "jobmanager.bind-host", "127.0.0.1",
            "taskmanager.bind-host", "127.0.0.1"));

    /** No POJO, so the job needs Kryo. A thousand are sold each day. */
    private static final class Sale {
        private final long number;

        Sale(long number) {
            this.number = number;
        }
    }

    record Item(String name) {}

    private static final class Endless extends NumberSequenceSource {
        private static final long serialVersionUID = 1L;

        Endless() {
            super(0, Long.MAX_VALUE);
        }

        @Override
        public Boundedness getBoundedness() {
            return Boundedness.CONTINUOUS_UNBOUNDED;
        }
    }

    /** Gives the wall clock as the watermark, from the third sale on. */
    private static final class FromTheThird implements WatermarkGenerator<Sale> {
        @Override
        public void onEvent(Sale sale, long time, WatermarkOutput output) {
            if (sale.number >= 2) {
                output.emitWatermark(new Watermark(System.currentTimeMillis()));
            }
        }

        @Override
        public void onPeriodicEmit(WatermarkOutput output) {}
    }

    /** Goes slowly until a checkpoint is complete, and then fails once. */
    private static final class CrashOnce implements MapFunction<Long, Sale>, CheckpointListener {
        @Override
        public Sale map(Long number) {
            if (!CRASHED.get()) {
                LockSupport.parkNanos(5_000_000);
            }
            return new Sale(COUNT - 1 - number);
        }

        @Override
        public void notifyCheckpointComplete(long checkpoint) {
            if (!CRASHED.getAndSet(true)) {
                throw new IllegalStateException("a crash");
            }
        }
    }

    @Test
    void twoSetsOfUnchainedStagesRankAUsersOwnTypeExactlyThroughAShuffleAndACrash(@TempDir Path dir) throws Exception {
        settings.setString("pipeline.operator-chaining.enabled", "false");
        StreamExecutionEnvironment env = StreamExecutionEnvironment.createLocalEnvironment(settings);
        DataStream<Sale> sales = env.fromSequence(0, COUNT - 1)
                .map(new CrashOnce())
                .setMaxParallelism(7)
                .shuffle();
        Map<String, String> before = env.getConfiguration().toMap();

        try (LocalRedis redis = LocalRedis.start(dir, 0);
                RedisClient client = RedisClient.create(redis.uri())) {
            DataStream<Rejected> rejected = PodiumStages.declaredAs(SALES)
                    .feed("shop.sales", withFields(sales))
                    .eventClock()
                    .writeTo(redis.uri(), "sales");
            PodiumStages.declaredAs(CARTS)
                    .feed(
                            "shop.carts",
                            Events.of(sales, sale -> sale.number)
                                    .field("cart", sale -> sale.number % 2)
                                    .field("number", sale -> sale.number))
                    .writeTo(redis.uri(), "carts");
            assertThat(env.getConfiguration().toMap()).isEqualTo(before);

            List<Rejected> aside = rejected.executeAndCollect(10);

            RedisCommands<String, String> commands = client.connect().sync();
            assertThat(CRASHED).isTrue();
            assertThat(commands.zrevrangeWithScores("topk.rank:{shop|sales|today|__GLOBAL__}", 0, -1))
                    .containsExactly(ScoredValue.just(50, "item0"), ScoredValue.just(49.9, "item1"));
            assertThat(commands.zrevrangeWithScores("topk.rank:{shop|carts|last|__GLOBAL__}", 0, -1))
                    .containsExactly(ScoredValue.just(2999, "1"), ScoredValue.just(2998, "0"));
            assertThat(aside).singleElement().satisfies(one -> {
                assertThat(one.origin()).isEqualTo("the stream of shop.sales, order 2501");
                assertThat(one.reason()).contains("price");
                assertThat(one.partlyCounted()).isFalse();
                assertThat(one.text()).isEqualTo("""
                    {"item":{"name":"item1"},"price":"free","at":"2026-03-03T12:00:00Z"}\
                    """);
            });
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void asOfIsNoLaterThanTheStreamsWatermarkAndThereIsNoneWithoutOne(boolean watermarks, @TempDir Path dir)
            throws Exception {
        StreamExecutionEnvironment env = StreamExecutionEnvironment.createLocalEnvironment(1, settings);
        DataStream<Sale> sales = env.fromSequence(0, Long.MAX_VALUE).map(number -> {
            LockSupport.parkNanos(5_000_000);
            return new Sale(0);
        });
        if (watermarks) {
            sales = sales.assignTimestampsAndWatermarks(WatermarkStrategy.<Sale>forMonotonousTimestamps()
                    .withTimestampAssigner((sale, none) -> FIRST_DAY.toEpochMilli() + 1));
        }
        try (LocalRedis redis = LocalRedis.start(dir, 0);
                RedisAdmin admin = RedisAdmin.connect(redis.uri())) {
            PodiumStages.declaredAs(SALES)
                    .feed("shop.sales", withFields(sales))
                    .progressInterval(Duration.ofMillis(100))
                    .writeTo(redis.uri(), "a")
                    .sinkTo(new DiscardingSink<>());
            JobClient job = env.executeAsync();
            try {
                Health health = await().atMost(Duration.ofMinutes(1))
                        .ignoreExceptions()
                        .until(
                                () -> {
                                    CatalogEntry entry = admin.catalog().get(0);
                                    Progress progress = admin.progress(entry.run())
                                            .filter(read -> read.counts().counted() > 200
                                                    && !read.pace().resyncing())
                                            .orElseThrow();
                                    return Health.of(entry, progress, progress.writtenAt());
                                },
                                any -> true);

                assertThat(health.asOf()).isEqualTo(watermarks ? FIRST_DAY.toEpochMilli() : null);
                assertThat(health.flaws()).extracting(Flaw::kind).containsExactly(Flaw.Kind.STALE);
            } finally {
                job.cancel().get();
            }
        }
    }

    @Test
    void aDrainIsNoSignThatAnEndlessStreamHasBeenRead(@TempDir Path dir) throws Exception {
        StreamExecutionEnvironment env = StreamExecutionEnvironment.createLocalEnvironment(1, settings);
        DataStream<Sale> sales = env.fromSource(
                        new Endless(),
                        WatermarkStrategy.<Long>forMonotonousTimestamps()
                                .withTimestampAssigner((number, none) -> FIRST_DAY.toEpochMilli() + 1),
                        "sales")
                .map(number -> {
                    LockSupport.parkNanos(5_000_000);
                    return new Sale(0);
                });
        try (LocalRedis redis = LocalRedis.start(dir, 0);
                RedisAdmin admin = RedisAdmin.connect(redis.uri())) {
            PodiumStages.declaredAs(SALES)
                    .feed("shop.sales", withFields(sales))
                    .writeTo(redis.uri(), "a")
                    .sinkTo(new DiscardingSink<>());
            JobClient job = env.executeAsync();
            Callable<Long> asOf = () ->
                    admin.progress(admin.catalog().get(0).run()).orElseThrow().asOf();
            await().atMost(Duration.ofMinutes(1)).ignoreExceptions().until(asOf, Objects::nonNull);

            job.stopWithSavepoint(true, dir.toUri().toString(), SavepointFormatType.NATIVE)
                    .get();

            assertThat(asOf.call()).isEqualTo(FIRST_DAY.toEpochMilli());
        }
    }

    @Test
    void theFeedIsAStreamAndAPeriodIsFinalOnceTheWatermarkHasPassedItsClose(@TempDir Path dir) throws Exception {
        StreamExecutionEnvironment env = StreamExecutionEnvironment.createLocalEnvironment(1, settings);
        // The first three come before any watermark, and the others long after their day has closed.
        DataStream<Sale> sales = env.fromSequence(0, Long.MAX_VALUE)
                .map(number -> {
                    LockSupport.parkNanos(5_000_000);
                    return new Sale(Math.min(number, 3));
                })
                .assignTimestampsAndWatermarks(WatermarkStrategy.forGenerator(context -> new FromTheThird()));
        try (LocalRedis redis = LocalRedis.start(dir, 0)) {
            PodiumStages stages = PodiumStages.declaredAs(
                            SALES.replace("ranges: \"day:eq:now\"", "periods: {closeAfter: 1h}, notify: 2"))
                    .feed("shop.sales", withFields(sales))
                    .progressInterval(Duration.ofMillis(100));
            stages.writeTo(redis.uri(), "a").sinkTo(new DiscardingSink<>());

            assertThat(stages.moves().filter(Moves::isFinal).executeAndCollect(1))
                    .singleElement()
                    .extracting(Moves::period, Moves::top)
                    .containsExactly(
                            "2026-03-01",
                            List.of(
                                    new Moves.Leader(1, "item0", new BigDecimal("0.2")),
                                    new Moves.Leader(2, "item1", new BigDecimal("0.1"))));
        }
    }

    @ParameterizedTest
    @CsvSource({
        "execution.checkpointing.interval,",
        "execution.runtime-mode, AUTOMATIC",
        "state.backend.type, hashmap",
        "state.changelog.enabled, true",
        "state.backend.rocksdb.timer-service.factory, HEAP",
        "execution.checkpointing.mode, AT_LEAST_ONCE",
        "execution.checkpointing.unaligned.enabled, true",
        "execution.checkpointing.checkpoints-after-tasks-finish, false"
    })
    void aSettingThatWouldBreakAGuaranteeIsRefusedByName(String key, String value) {
        settings.removeKey(key);
        Optional.ofNullable(value).ifPresent(wrong -> settings.setString(key, wrong));

        assertThatThrownBy(() -> PodiumStages.declaredAs(SALES)
                        .feed("shop.sales", withFields(oneSale()))
                        .writeTo(NO_REDIS, "a"))
                .hasMessageMatching(".* Set " + key + " to [^,]+");
    }

    @Test
    void aSettingThatIsChangedAfterwardsFailsTheJob(@TempDir Path dir) {
        DataStream<Sale> sales = oneSale();
        try (LocalRedis redis = LocalRedis.start(dir, 0)) {
            PodiumStages.declaredAs(SALES)
                    .feed("shop.sales", withFields(sales))
                    .writeTo(redis.uri(), "a")
                    .sinkTo(new DiscardingSink<>());
            sales.getExecutionEnvironment().getCheckpointConfig().enableUnalignedCheckpoints();

            assertThatThrownBy(() -> sales.getExecutionEnvironment().execute())
                    .satisfies(failure ->
                            assertThat(Refusal.in(failure).orElseThrow()).contains("unaligned.enabled to false"));
        }
    }

    @Test
    void eventsThatDoNotFitTheDeclarationsAreRefusedBeforeAnyIsRead() {
        Events<Sale> events = withFields(oneSale());
        PodiumStages sales = PodiumStages.declaredAs(SALES);

        assertThatThrownBy(() -> sales.writeTo(NO_REDIS, "a")).hasMessage("No stream feeds shop.sales.");
        assertThatThrownBy(() -> sales.feed("sales", events)).hasMessageContaining("the tables are shop.sales");
        assertThatThrownBy(() -> sales.feed("shop.sales", events).feed("shop.sales", events))
                .hasMessageContaining("fed twice");
        assertThatThrownBy(() -> PodiumStages.declaredAs(CARTS).feed("shop.carts", events))
                .hasMessage("shop.carts reads cart, number, but its events have only the fields [item, price, at].");
        assertThatThrownBy(() -> PodiumStages.declaredAs(CARTS.replace("schema:", "history: {files: old.csv}, schema:"))
                        .feed("shop.carts", events))
                .hasMessageContaining("has a history");
    }

    private DataStream<Sale> oneSale() {
        return StreamExecutionEnvironment.createLocalEnvironment(settings)
                .fromSequence(1, 1)
                .map(Sale::new);
    }

    private static Events<Sale> withFields(DataStream<Sale> sales) {
        return Events.of(sales, sale -> sale.number)
                .field("item", sale -> new Item("item" + sale.number % 2))
                .field("price", sale -> sale.number == 2501 ? "free" : new BigDecimal("0.1"))
                .field("at", sale -> FIRST_DAY.plusSeconds(sale.number / 1000 * 86_400));
    }
}
