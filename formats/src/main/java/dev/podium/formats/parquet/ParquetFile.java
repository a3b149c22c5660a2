package dev.podium.formats.parquet;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.Objects.requireNonNull;

import dev.podium.core.Text;
import dev.podium.events.RejectedEvent;
import dev.podium.formats.binary.DamagedFile;
import dev.podium.formats.binary.DecodingBudget;
import dev.podium.formats.binary.Rows;
import java.io.IOException;
import java.io.InputStream;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.apache.parquet.ParquetReadOptions;
import org.apache.parquet.column.page.PageReadStore;
import org.apache.parquet.conf.PlainParquetConfiguration;
import org.apache.parquet.crypto.ParquetCryptoRuntimeException;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.parquet.hadoop.metadata.BlockMetaData;
import org.apache.parquet.hadoop.metadata.ColumnChunkMetaData;
import org.apache.parquet.io.ColumnIOFactory;
import org.apache.parquet.io.MessageColumnIO;
import org.apache.parquet.io.RecordReader;
import org.apache.parquet.io.api.GroupConverter;
import org.apache.parquet.io.api.RecordMaterializer;
import org.apache.parquet.schema.LogicalTypeAnnotation.VariantLogicalTypeAnnotation;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.Type;
import org.jspecify.annotations.Nullable;

/** The rows of a Parquet file. Only the columns that are wanted are read from the disk. */
public final class ParquetFile implements Rows {
    private final DecodingBudget allowance = DecodingBudget.ofRows();
    private final Decompressors decompressors = new Decompressors();
    private final StoredFile file;
    private final ParquetFileReader reader;
    private final MessageType wanted;
    private final MessageColumnIO columns;
    private final Row row;
    private final long rows;
    private @Nullable PageReadStore group;
    private @Nullable RecordReader<Map<?, ?>> records;
    private long leftInGroup;
    private long read;

    /** Opens the file at an offset. */
    public interface Source {
        InputStream open(long from) throws IOException;
    }

    private static final class Row extends RecordMaterializer<Map<?, ?>> {
        private final GroupConverter converter;
        private Map<?, ?> fields = Map.of();

        Row(MessageType type, DecodingBudget allowance) {
            this.converter = new NestedConverter(type, allowance, made -> fields = (Map<?, ?>) requireNonNull(made));
        }

        @Override
        public Map<?, ?> getCurrentRecord() {
            return fields;
        }

        @Override
        public GroupConverter getRootConverter() {
            return converter;
        }
    }

    /** A CSV file may start with the same four letters, but not with the byte that starts a page. */
    public static boolean starts(String name, byte[] head) {
        String text = new String(head, ISO_8859_1);
        return text.startsWith("PAR1\25") || (text.matches("(?s)PAR[1E].*") && name.contains(".parq"));
    }

    public ParquetFile(Source source, long size, Predicate<String> wants) throws IOException {
        this.file = new StoredFile(source, size);
        try (file) {
            this.reader = ParquetFileReader.open(
                    file,
                    ParquetReadOptions.builder(new PlainParquetConfiguration())
                            .withCodecFactory(decompressors)
                            .withAllocator(new SpillingAllocator())
                            .withMaxAllocationInBytes(SpillingAllocator.PIECE_BYTES)
                            .withUseHadoopVectoredIo(false)
                            .usePageChecksumVerification()
                            .set("parquet.thrift.string.size.limit", Integer.toString(DamagedFile.ROOM))
                            .build());
            MessageType schema = reader.getFileMetaData().getSchema();
            List<Type> named = schema.getFields().stream()
                    .filter(field -> wants.test(field.getName()))
                    .toList();
            for (Type column : named) {
                if (holdsVariant(column)) {
                    throw new DamagedFile("the column " + Text.quoted(column.getName())
                            + " holds a VARIANT, which is not supported; export it as JSON");
                }
            }
            // Only a column can show that the file has the rows that it declares.
            this.wanted = new MessageType(schema.getName(), named.isEmpty() ? List.of(schema.getType(0)) : named);
            this.columns = new ColumnIOFactory(reader.getFileMetaData().getCreatedBy()).getColumnIO(wanted, schema);
            this.row = new Row(wanted, allowance);
            this.rows = reader.getRecordCount();
            reader.setRequestedSchema(wanted);
            checkRowGroups(size);
        } catch (IOException | RuntimeException | OutOfMemoryError | StackOverflowError failure) {
            throw explained(failure);
        }
    }

    /** It would be read as the groups that store it, so that no path into it found anything. */
    private static boolean holdsVariant(Type type) {
        return !type.isPrimitive()
                && (type.getLogicalTypeAnnotation() instanceof VariantLogicalTypeAnnotation
                        || type.asGroupType().getFields().stream().anyMatch(ParquetFile::holdsVariant));
    }

    /** The library trusts the footer: it would allocate what a column declares, and make up the rows that it lacks. */
    private void checkRowGroups(long size) throws DamagedFile {
        for (BlockMetaData block : reader.getRowGroups()) {
            int found = 0;
            for (ColumnChunkMetaData chunk : block.getColumns()) {
                String[] path = chunk.getPath().toArray();
                if (block.getRowCount() != 0 && wanted.containsPath(path)) {
                    found++;
                    check(
                            chunk.getStartingPos() >= 0
                                    && chunk.getTotalSize() > 0
                                    && chunk.getTotalSize() <= size - chunk.getStartingPos(),
                            "it declares a part that lies outside it");
                    check(
                            wanted.getMaxRepetitionLevel(path) == 0
                                    ? chunk.getValueCount() == block.getRowCount()
                                    : chunk.getValueCount() >= block.getRowCount(),
                            "its columns do not agree on the rows");
                }
            }
            check(
                    block.getRowCount() == 0
                            || (block.getRowCount() > 0
                                    && found > 0
                                    && found == wanted.getPaths().size()),
                    "a row group does not fit the schema");
        }
    }

    @Override
    public @Nullable Map<?, ?> next() throws IOException, RejectedEvent {
        Map<?, ?> fields;
        try {
            if (leftInGroup == 0 && !nextRowGroup()) {
                return null;
            }
            leftInGroup--;
            read++;
            allowance.renew();
            fields = requireNonNull(records).read();
        } catch (IOException | RuntimeException | OutOfMemoryError | StackOverflowError failure) {
            throw explained(failure);
        }
        allowance.check();
        return fields;
    }

    private boolean nextRowGroup() throws IOException {
        records = null;
        if (group != null) {
            group.close();
        }
        decompressors.startRowGroup();
        // A store may end a connection that stays idle while the rows are counted.
        try (file) {
            group = reader.readNextRowGroup();
        }
        if (group == null) {
            return false;
        }
        leftInGroup = group.getRowCount();
        records = columns.getRecordReader(group, row);
        return true;
    }

    @Override
    public Map<String, List<String>> columns() {
        Map<String, List<String>> all = new LinkedHashMap<>();
        for (Type column : reader.getFileMetaData().getSchema().getFields()) {
            all.put(
                    column.getName(),
                    column.isPrimitive()
                            ? List.of()
                            : column.asGroupType().getFields().stream()
                                    .map(Type::getName)
                                    .toList());
        }
        return all;
    }

    @Override
    public long position() {
        return (long) (file.getLength() * (double) read / Math.max(1, rows));
    }

    @Override
    public void close() throws IOException {
        reader.close();
    }

    private static void check(boolean holds, String otherwise) throws DamagedFile {
        if (!holds) {
            throw DamagedFile.of("Parquet", otherwise);
        }
    }

    private static IOException explained(Throwable failure) {
        if (failure instanceof ParquetCryptoRuntimeException) {
            return new DamagedFile("encrypted Parquet is not supported");
        }
        String said = String.valueOf(failure.getMessage());
        if (said.contains("is not a Parquet file")) {
            return DamagedFile.of("Parquet", "it is cut short, or still being written");
        }
        return said.contains("CRC checksum")
                ? DamagedFile.of("Parquet", "a page does not match its checksum")
                : DamagedFile.explain("Parquet", failure);
    }
}
