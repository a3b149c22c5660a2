package dev.podium.job.rows;

import static org.awaitility.Awaitility.await;

import dev.podium.core.declaration.Declarations;
import dev.podium.job.LocalManifestExchange;
import dev.podium.job.codec.Bytes;
import dev.podium.job.codec.Encoder;
import dev.podium.job.codec.RecordType;
import dev.podium.job.plan.Clock;
import dev.podium.job.plan.Consent;
import dev.podium.job.plan.Run;
import dev.podium.job.rows.publish.WriteWire;
import dev.podium.job.shuffle.Delta;
import dev.podium.job.shuffle.RowAddress;
import dev.podium.job.shuffle.RowInput;
import dev.podium.job.source.HiddenInput;
import dev.podium.sink.link.RedisTarget;
import dev.podium.sink.write.Write;
import java.time.Duration;
import java.util.function.BooleanSupplier;
import org.apache.flink.api.common.serialization.SerializerConfigImpl;
import org.apache.flink.state.rocksdb.EmbeddedRocksDBStateBackend;
import org.apache.flink.streaming.util.KeyedOneInputStreamOperatorTestHarness;

/** The rows stage alone, on RocksDB and a real Redis, with a clock that only a test moves.  */
final class RowHarness {
    private RowHarness() {}

    static KeyedOneInputStreamOperatorTestHarness<Bytes, RowInput, Write> open(
            Declarations declarations, String redisUri) throws Exception {
        KeyedOneInputStreamOperatorTestHarness<Bytes, RowInput, Write> harness =
                new KeyedOneInputStreamOperatorTestHarness<>(
                        new RowOperator(
                                new Run(
                                        "run",
                                        declarations,
                                        Clock.WALL,
                                        new RedisTarget(redisUri, "test", false),
                                        Consent.NONE,
                                        Duration.ofSeconds(1)),
                                null,
                                HiddenInput.NONE,
                                declarations.hasFeed(),
                                new LocalManifestExchange()),
                        RowInput::key,
                        RecordType.KEY);
        harness.setStateBackend(new EmbeddedRocksDBStateBackend());
        harness.setup(WriteWire.TYPE.createSerializer(new SerializerConfigImpl()));
        harness.open();
        return harness;
    }

    static RowInput batch(RowAddress row, Delta delta) {
        Encoder add = new Encoder();
        new RowInput.Add(row.key(), row.row(), 0, delta).write(add);
        return new RowInput.Batch(row.key(), new Encoder().part(add).take());
    }

    static void pulseUntil(KeyedOneInputStreamOperatorTestHarness<?, ?, ?> harness, BooleanSupplier done) {
        await().pollInSameThread()
                .pollInterval(Duration.ofMillis(20))
                .atMost(Duration.ofSeconds(30))
                .until(() -> {
                    harness.setProcessingTime(harness.getProcessingTime() + 1);
                    return done.getAsBoolean();
                });
    }
}
