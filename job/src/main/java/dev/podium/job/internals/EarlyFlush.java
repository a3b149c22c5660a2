package dev.podium.job.internals;

import java.lang.reflect.Field;
import java.util.Map;
import org.apache.flink.state.rocksdb.RocksDBKeyedStateBackend;
import org.apache.flink.util.function.RunnableWithException;
import org.rocksdb.ColumnFamilyHandle;
import org.rocksdb.FlushOptions;
import org.rocksdb.RocksDB;
import org.rocksdb.RocksDBException;
import org.rocksdb.Status;

/**
 * Shortens the pause at a checkpoint. A task stands still while RocksDB flushes all that was written since the last flush. So shortly
 * before the next checkpoint is expected, this starts a flush in the background, and leaves the checkpoint a tenth as much.
 *
 * <p>Flink has no method for that, so the database is taken from two fields of its backend.
 */
public final class EarlyFlush {
    /** A flush of fewer values is short anyway, and an early one would only add a file. */
    private static final long WORTHWHILE_VALUES = 5000;

    /** Between checkpoints that are closer, a flush has no time to end. */
    private static final long LEAST_INTERVAL_MILLIS = 2500;

    private static final long MOST_LEAD_MILLIS = 3000;

    private final Stage<?, ?> stage;
    private final RunnableWithException writeBack;
    private final RocksDB database;
    private final Map<String, RocksDBKeyedStateBackend.RocksDbKvStateInfo> states;
    private long lastBarrier;

    /** {@code writeBack} moves what the stage caches to its state. */
    @SuppressWarnings("unchecked")
    public EarlyFlush(Stage<?, ?> stage, RunnableWithException writeBack) throws ReflectiveOperationException {
        this.stage = stage;
        this.writeBack = writeBack;
        this.database = (RocksDB) field("db");
        this.states = (Map<String, RocksDBKeyedStateBackend.RocksDbKvStateInfo>) field("kvStateInformation");
        this.lastBarrier = stage.wallTime();
    }

    /** To be called at each barrier. Behind a backlog a pause does no harm, so it then plans nothing. */
    public void plan(boolean backlog) {
        long now = stage.wallTime();
        long interval = now - lastBarrier;
        lastBarrier = now;
        if (!backlog && interval >= LEAST_INTERVAL_MILLIS) {
            stage.after(interval - Math.min(interval / 10, MOST_LEAD_MILLIS), () -> {
                if (lastBarrier == now) {
                    writeBack.run();
                    startFlush();
                }
            });
        }
    }

    private void startFlush() throws RocksDBException {
        try (FlushOptions inBackground = new FlushOptions()) {
            inBackground.setWaitForFlush(false).setAllowWriteStall(true);
            for (RocksDBKeyedStateBackend.RocksDbKvStateInfo state : states.values()) {
                ColumnFamilyHandle family = state.columnFamilyHandle;
                // A second flush of a family would stop all writes until the first has ended.
                if (database.getLongProperty(family, "rocksdb.num-entries-active-mem-table") >= WORTHWHILE_VALUES
                        && database.getLongProperty(family, "rocksdb.num-immutable-mem-table") == 0) {
                    database.flush(inBackground, family);
                }
            }
        } catch (RocksDBException refused) {
            // While writes are stopped RocksDB starts no such flush, and the checkpoint does all of it.
            if (refused.getStatus() == null || refused.getStatus().getCode() != Status.Code.TryAgain) {
                throw refused;
            }
        }
    }

    private Object field(String name) throws ReflectiveOperationException {
        Field field = RocksDBKeyedStateBackend.class.getDeclaredField(name);
        field.setAccessible(true);
        return field.get(stage.getKeyedStateBackend());
    }
}
