package dev.podium.cli.runtime;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.podium.core.Json;
import dev.podium.job.options.CommandFailure;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.function.Consumer;
import org.apache.flink.util.FileUtils;
import org.rocksdb.BlockBasedTableConfig;
import org.rocksdb.CompactionStyle;
import org.rocksdb.CompressionType;
import org.rocksdb.FlushOptions;
import org.rocksdb.IndexType;
import org.rocksdb.Options;
import org.rocksdb.RocksDB;
import org.rocksdb.RocksDBException;
import org.rocksdb.RocksIterator;
import org.rocksdb.VectorMemTableConfig;
import org.rocksdb.WriteOptions;

/** Records in temporary files. Those whose keys start alike come back together, and those of one key as they were added. */
public final class SpillFiles<T> implements AutoCloseable {
    private static final long BUFFER_BYTES = 32L << 20;

    static {
        RocksDB.loadLibrary();
    }

    private final Class<T> type;
    private final Scratch folder = Scratch.temporary();
    private final Thread onInterruption =
            new Thread(() -> FileUtils.deleteDirectoryQuietly(folder.path().toFile()));
    private final WriteOptions unlogged = new WriteOptions().setDisableWAL(true);
    private final Options options = new Options()
            .setCreateIfMissing(true)
            .setWriteBufferSize(BUFFER_BYTES)
            .setMemTableConfig(new VectorMemTableConfig())
            .setAllowConcurrentMemtableWrite(false)
            // Only such an index is held in the bounded cache.
            .setTableFormatConfig(new BlockBasedTableConfig().setIndexType(IndexType.kTwoLevelIndexSearch))
            .setCompactionStyle(CompactionStyle.UNIVERSAL)
            .setLevel0FileNumCompactionTrigger(16)
            .setCompressionType(CompressionType.LZ4_COMPRESSION);
    private final RocksDB files;
    private long added;

    public SpillFiles(Class<T> type) throws IOException {
        this.type = type;
        Runtime.getRuntime().addShutdownHook(onInterruption);
        try {
            this.files = RocksDB.open(options, folder.path().toString());
        } catch (RocksDBException failure) {
            throw unusable(failure);
        }
    }

    public void add(T record, String... key) {
        byte[] start = bytes(key);
        try {
            files.put(
                    unlogged,
                    ByteBuffer.allocate(start.length + Long.BYTES)
                            .put(start)
                            .putLong(added++)
                            .array(),
                    Json.write(record).getBytes(UTF_8));
        } catch (RocksDBException failure) {
            throw unusable(failure);
        }
    }

    /** Of two keys that differ first in an empty part, that one's records come first. */
    public void forEach(String firstOfKey, Consumer<T> action) {
        byte[] start = bytes(firstOfKey);
        try (FlushOptions waiting = new FlushOptions().setWaitForFlush(true)) {
            files.flush(waiting);
            try (RocksIterator records = files.newIterator()) {
                for (records.seek(start);
                        records.isValid() && Arrays.equals(Arrays.copyOf(records.key(), start.length), start);
                        records.next()) {
                    action.accept(Json.read(new String(records.value(), UTF_8), type));
                }
                records.status();
            }
        } catch (RocksDBException failure) {
            throw unusable(failure);
        }
    }

    @Override
    public void close() throws IOException {
        files.close();
        options.close();
        unlogged.close();
        folder.close();
        Runtime.getRuntime().removeShutdownHook(onInterruption);
    }

    /** No part has a byte 0xFF, which is not UTF-8, so that ends it. An empty part is led by 0 and any other by 1. */
    private static byte[] bytes(String... key) {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream(128);
        for (String part : key) {
            bytes.write(part.isEmpty() ? 0 : 1);
            bytes.writeBytes(part.getBytes(UTF_8));
            bytes.write(0xFF);
        }
        return bytes.toByteArray();
    }

    private CommandFailure unusable(RocksDBException failure) {
        return CommandFailure.failed("This command cannot use its files in " + folder.path() + ": "
                + failure.getMessage() + ". PODIUM_JAVA_OPTS=-Djava.io.tmpdir=FOLDER puts them elsewhere.");
    }
}
