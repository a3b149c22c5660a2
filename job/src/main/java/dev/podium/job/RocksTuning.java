package dev.podium.job;

import java.util.Collection;
import org.apache.flink.state.rocksdb.RocksDBOptionsFactory;
import org.rocksdb.ColumnFamilyOptions;
import org.rocksdb.DBOptions;

/** RocksDB options for state in which most lookups are of keys that are not there: new rows, pages and edges. */
public final class RocksTuning implements RocksDBOptionsFactory {
    private static final long serialVersionUID = 1L;
    private static final double MEMTABLE_FILTER_SHARE = 0.03;

    @Override
    public DBOptions createDBOptions(DBOptions options, Collection<AutoCloseable> handles) {
        // Only the task's thread writes.
        return options.setAllowConcurrentMemtableWrite(false);
    }

    @Override
    public ColumnFamilyOptions createColumnOptions(ColumnFamilyOptions options, Collection<AutoCloseable> handles) {
        return options.setMemtableWholeKeyFiltering(true).setMemtablePrefixBloomSizeRatio(MEMTABLE_FILTER_SHARE);
    }
}
