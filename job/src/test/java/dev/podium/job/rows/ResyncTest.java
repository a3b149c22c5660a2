package dev.podium.job.rows;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.podium.core.declaration.Declarations;
import dev.podium.job.LocalManifestExchange;
import dev.podium.job.codec.Bytes;
import dev.podium.job.codec.Encoder;
import dev.podium.job.codec.RecordType;
import dev.podium.job.plan.Clock;
import dev.podium.job.plan.Consent;
import dev.podium.job.plan.Plan;
import dev.podium.job.plan.Run;
import dev.podium.job.rows.publish.WriteWire;
import dev.podium.job.shuffle.Delta;
import dev.podium.job.shuffle.RowAddress;
import dev.podium.job.shuffle.RowInput;
import dev.podium.job.source.HiddenInput;
import dev.podium.local.LocalRedis;
import dev.podium.sink.admin.RedisAdmin;
import dev.podium.sink.link.RedisTarget;
import dev.podium.sink.write.RowChange;
import dev.podium.sink.write.RowChanges;
import dev.podium.sink.write.Write;
import io.lettuce.core.RedisClient;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.time.Duration;
import java.util.function.BooleanSupplier;
import org.apache.flink.api.common.serialization.SerializerConfigImpl;
import org.apache.flink.state.rocksdb.EmbeddedRocksDBStateBackend;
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
                        new KeyedOneInputStreamOperatorTestHarness<>(
                                new RowOperator(
                                        new Run(
                                                "run",
                                                declarations,
                                                Clock.WALL,
                                                new RedisTarget(redis.uri(), "test", false),
                                                Consent.NONE,
                                                Duration.ofSeconds(1)),
                                        null,
                                        HiddenInput.NONE,
                                        false,
                                        new LocalManifestExchange()),
                                RowInput::key,
                                RecordType.KEY)) {
            harness.setStateBackend(new EmbeddedRocksDBStateBackend());
            harness.setup(WriteWire.TYPE.createSerializer(new SerializerConfigImpl()));
            harness.open();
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

    private static RowInput batch(RowAddress row, Delta delta) {
        Encoder add = new Encoder();
        new RowInput.Add(row.key(), row.row(), 0, delta).write(add);
        return new RowInput.Batch(row.key(), new Encoder().part(add).take());
    }

    private static void pulseUntil(KeyedOneInputStreamOperatorTestHarness<?, ?, ?> harness, BooleanSupplier done) {
        await().pollInSameThread()
                .pollInterval(Duration.ofMillis(20))
                .atMost(Duration.ofSeconds(30))
                .until(() -> {
                    harness.setProcessingTime(harness.getProcessingTime() + 1);
                    return done.getAsBoolean();
                });
    }
}
