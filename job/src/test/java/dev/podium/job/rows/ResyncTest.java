package dev.podium.job.rows;

import static dev.podium.job.rows.RowHarness.batch;
import static dev.podium.job.rows.RowHarness.pulseUntil;
import static org.assertj.core.api.Assertions.assertThat;

import dev.podium.core.declaration.Declarations;
import dev.podium.job.codec.Bytes;
import dev.podium.job.codec.Encoder;
import dev.podium.job.plan.Plan;
import dev.podium.job.shuffle.Delta;
import dev.podium.job.shuffle.RowAddress;
import dev.podium.job.shuffle.RowInput;
import dev.podium.local.LocalRedis;
import dev.podium.sink.admin.RedisAdmin;
import dev.podium.sink.write.RowChange;
import dev.podium.sink.write.RowChanges;
import dev.podium.sink.write.Write;
import io.lettuce.core.RedisClient;
import java.math.BigDecimal;
import java.nio.file.Path;
import org.apache.flink.streaming.runtime.streamrecord.RecordAttributes;
import org.apache.flink.streaming.util.KeyedOneInputStreamOperatorTestHarness;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ResyncTest {
    private static final String KEY = "topk.rank:{d|t|k|u}";

    @Test
    void aGhostIsRemovedEvenIfItsRowComesAndGoesWhileTheScanPasses(@TempDir Path dir) throws Exception {
        Declarations declarations =
                Declarations.parse("d.yaml", "tables: [{database: d, table: t, groups: [{topk: k}]}]");
        try (LocalRedis redis = LocalRedis.start(dir, 0);
                RedisClient client = RedisClient.create(redis.uri());
                KeyedOneInputStreamOperatorTestHarness<Bytes, RowInput, Write> harness =
                        RowHarness.open(declarations, redis.uri())) {
            RowOperator operator = (RowOperator) harness.getOperator();
            RowAddress ghost = RowAddress.of(
                    new Encoder(), Plan.tag(declarations.aggregations().get(0).id()), 1, "u", "", "ghost");
            Delta one = new Delta(BigDecimal.ONE, 1, null);

            pulseUntil(harness, () -> !operator.isResyncing());

            client.connect().sync().zadd(KEY, 1.0, "ghost");
            try (RedisAdmin admin = RedisAdmin.connect(redis.uri())) {
                admin.republish("run");
            }
            pulseUntil(harness, () -> harness.extractOutputValues().size() == 2);

            // Behind a backlog the row stays queued while the resync that has just begun finds its member in Redis.
            harness.processElement(batch(ghost, one), 0);
            harness.processRecordAttributes(new RecordAttributes(true));
            pulseUntil(harness, () -> !operator.isResyncing());
            assertThat(harness.extractOutputValues())
                    .as("the end of the resync sends what is queued")
                    .last()
                    .isInstanceOfSatisfying(
                            RowChanges.class,
                            rows -> assertThat(rows.rows()).singleElement().matches(row -> row.score() == 1));

            harness.processElement(batch(ghost, one.negated(false)), 0);
            harness.prepareSnapshotPreBarrier(1);
            assertThat(harness.extractOutputValues())
                    .last()
                    .isInstanceOfSatisfying(
                            RowChanges.class,
                            rows -> assertThat(rows.rows()).singleElement().matches(RowChange::isRemoved));
        }
    }
}
