package dev.podium.job.rows;

import static dev.podium.job.rows.RowHarness.batch;
import static dev.podium.job.rows.RowHarness.pulseUntil;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.podium.core.Json;
import dev.podium.core.declaration.AggregationId;
import dev.podium.core.declaration.Declarations;
import dev.podium.core.layout.Counts;
import dev.podium.core.layout.Keys;
import dev.podium.core.layout.Progress;
import dev.podium.job.codec.Bytes;
import dev.podium.job.codec.Encoder;
import dev.podium.job.plan.Plan;
import dev.podium.job.shuffle.Delta;
import dev.podium.job.shuffle.FeedInput;
import dev.podium.job.shuffle.RowAddress;
import dev.podium.job.shuffle.RowInput;
import dev.podium.local.LocalRedis;
import dev.podium.sink.write.Write;
import io.lettuce.core.RedisClient;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.flink.streaming.runtime.streamrecord.RecordAttributes;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.apache.flink.streaming.util.KeyedOneInputStreamOperatorTestHarness;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LeaderWatchTest {
    private static final Declarations DECLARATIONS = Declarations.parse(
            "d.yaml", "tables: [{database: d, table: t, groups: [{aggregations: {topk: [{topk: k, notify: 1}]}}]}]");
    private static final AggregationId ID = DECLARATIONS.aggregations().get(0).id();
    private static final Delta ONE = new Delta(BigDecimal.ONE, 1, null);

    @Test
    void behindALongBacklogItTellsOnlyOfRemovalsAndThenOfEverySet(@TempDir Path dir) throws Exception {
        try (LocalRedis redis = LocalRedis.start(dir, 0);
                RedisClient client = RedisClient.create(redis.uri());
                KeyedOneInputStreamOperatorTestHarness<Bytes, RowInput, Write> harness =
                        RowHarness.open(DECLARATIONS, redis.uri())) {
            client.connect()
                    .sync()
                    .hset(
                            Keys.PROGRESS,
                            "run",
                            Json.write(new Progress(
                                    Keys.FORMAT,
                                    "test",
                                    "wall",
                                    1L,
                                    1,
                                    0L,
                                    Counts.NONE,
                                    List.of(Keys.field(ID)),
                                    1000L,
                                    List.of(),
                                    null,
                                    null,
                                    Map.of(),
                                    Map.of(),
                                    new Progress.Pace(false, 0L, false),
                                    null,
                                    List.of())));
            harness.processElement(batch(row("leaves"), ONE), 0);
            pulseUntil(harness, () -> told(harness).equals(List.of("leaves")));

            harness.processRecordAttributes(new RecordAttributes(true));
            harness.setProcessingTime(harness.getProcessingTime() + 10_000);
            harness.prepareSnapshotPreBarrier(1);
            harness.processElement(batch(row("comes"), ONE), 0);
            harness.processElement(batch(row("leaves"), ONE.negated(false)), 0);
            harness.prepareSnapshotPreBarrier(2);
            assertThat(told(harness)).containsExactly("leaves", "leaves");

            harness.processRecordAttributes(new RecordAttributes(false));
            pulseUntil(harness, () -> told(harness).contains("comes"));
        }
    }

    private static RowAddress row(String entity) {
        return RowAddress.of(new Encoder(), Plan.tag(ID), 1, entity, "", "tea");
    }

    /** The entities whose first rows the feed has been given. */
    private static List<String> told(KeyedOneInputStreamOperatorTestHarness<?, ?, ?> harness) {
        return Stream.ofNullable(harness.getSideOutput(FeedInput.OUTPUT))
                .flatMap(Collection::stream)
                .map(StreamRecord::getValue)
                .filter(FeedInput.Leaders.class::isInstance)
                .map(leaders -> new String(RowAddress.entityOf(leaders.key()), UTF_8))
                .toList();
    }
}
