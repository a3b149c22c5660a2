package dev.podium.formats.files;

import dev.podium.events.RejectedEvent;
import dev.podium.formats.binary.AvroFile;
import dev.podium.formats.binary.DamagedFile;
import dev.podium.formats.binary.Rows;
import dev.podium.formats.parquet.ParquetFile;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The rows of a Parquet or Avro file. A row's number stands for its line. */
final class BinaryRecords implements Records, Closeable {
    private static final int HEAD_BYTES = 5;

    private final InputFile file;
    private final Rows rows;
    private final ColumnSelection selection;
    private final Map<String, String> respelled;
    private long row;

    private BinaryRecords(InputFile file, Rows rows, ColumnSelection selection) {
        this.file = file;
        this.rows = rows;
        this.selection = selection;
        this.respelled = selection.respell(rows.columns().keySet());
    }

    /** Null if the file is neither. */
    static @Nullable BinaryRecords open(Disk disk, InputFile file, ColumnSelection selection) throws IOException {
        byte[] head;
        boolean gzipped;
        try (InputStream onDisk = disk.open(file.path());
                InputStream content = InputFile.content(onDisk)) {
            gzipped = content instanceof Gunzipped;
            head = content.readNBytes(HEAD_BYTES);
        }
        if (ParquetFile.starts(file.name(), head)) {
            if (gzipped) {
                throw new DamagedFile("a Parquet file is read from its end, so unpack it first");
            }
            return new BinaryRecords(
                    file,
                    new ParquetFile(from -> disk.open(file.path(), from), file.size(), selection::wants),
                    selection);
        }
        if (!AvroFile.starts(head)) {
            return null;
        }
        InputStream onDisk = disk.open(file.path());
        try {
            return new BinaryRecords(file, new AvroFile(InputFile.content(onDisk), selection::wants), selection);
        } catch (IOException unreadable) {
            onDisk.close();
            throw unreadable;
        }
    }

    /** Throws an {@link InputException} if it lacks a column that is needed. */
    void check() {
        selection.check(file.name(), rows.columns());
    }

    /** Damage would otherwise show only after the rows before it had been counted or sent. */
    void readAll() throws IOException {
        while (next() != null) {
            // Only damage matters.
        }
    }

    @Override
    public @Nullable FileEvent next() throws IOException {
        row++;
        try {
            Map<?, ?> read = rows.next();
            if (read == null) {
                return null;
            }
            Map<String, @Nullable Object> fields = new LinkedHashMap<>();
            read.forEach(
                    (column, value) -> fields.put(respelled.getOrDefault(column.toString(), column.toString()), value));
            selection.addFolderColumns(fields);
            return FileEvent.ofRow(file.name(), row, fields);
        } catch (RejectedEvent fault) {
            return FileEvent.rejected(file.name(), row, "", fault);
        }
    }

    /** About how many bytes on disk have been read. */
    long position() {
        return Math.min(rows.position(), file.size());
    }

    @Override
    public void close() throws IOException {
        rows.close();
    }
}
