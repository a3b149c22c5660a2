package dev.podium.sink.write;

import org.jspecify.annotations.Nullable;

/**
 * The present state of one row.
 *
 * @param score NaN if the row has gone
 * @param detail a ranking's properties or a cell's totals, if it has any
 * @param since when it got to its score, under {@code ties: EARLIEST}; or the rank of its second number
 */
@SuppressWarnings("ArrayRecordComponent")
public record RowChange(byte[] value, double score, byte @Nullable [] detail, long since) {
    private static final int BYTES_AROUND = 24;

    public static RowChange of(byte[] value, double score, byte @Nullable [] detail) {
        return new RowChange(value, score, detail, 0);
    }

    public static RowChange removed(byte[] value) {
        return of(value, Double.NaN, null);
    }

    /** About what it takes in a command. */
    public int bytes() {
        return BYTES_AROUND + value.length + (detail == null ? 0 : detail.length);
    }

    public boolean isRemoved() {
        return Double.isNaN(score);
    }
}
