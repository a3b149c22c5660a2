package dev.podium.formats.files;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.podium.core.Samples;
import dev.podium.events.Event;
import dev.podium.events.RejectedEvent;
import dev.podium.formats.Mutations;
import dev.podium.formats.ParquetFiles;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.function.Consumer;
import java.util.zip.GZIPOutputStream;
import org.apache.parquet.example.data.Group;
import org.apache.parquet.example.data.simple.SimpleGroup;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.Type;
import org.apache.parquet.format.Util;
import org.apache.parquet.schema.LogicalTypeAnnotation;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.MessageTypeParser;
import org.apache.parquet.schema.PrimitiveType;
import org.apache.parquet.schema.Types;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The files are from pyarrow, DuckDB and fastavro; {@code make.py} beside them writes them. */
class BinaryFilesTest extends SavedFiles {
    private static final List<String> ROWS = Collections.nCopies(
                    20,
                    List.of(
                            "{'user':7,'item':'thé','price':19.99,'at':'2026-03-04T14:32:05.123456Z','day':'2026-03-04','paid':true,'weight':0.1,"
                                    + "'lines':[{'sku':'a','tags':['x',null]},{'sku':null,'tags':[]}],'labels':{'k':1}}",
                            "{'user':-1,'item':null,'price':-2.50,'at':null,'day':null,'paid':false,'weight':null,'lines':[],'labels':{}}",
                            "{'user':7,'item':'thé','price':null,'at':'2026-03-04T14:32:05.123456Z','day':null,'paid':null,'weight':3,"
                                    + "'lines':null,'labels':null}"))
            .stream()
            .flatMap(List::stream)
            .toList();

    static byte[] sample(String name) throws IOException {
        try (InputStream bytes = BinaryFilesTest.class.getResourceAsStream(name)) {
            return bytes.readAllBytes();
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "checksums.parquet",
                "int96.parquet",
                "version2.parquet",
                "lz4.parquet",
                "duckdb.parquet",
                "deflate.avro",
                "snappy.avro"
            })
    void eachWritersFileHasTheSameRowsWhateverItIsCalled(String name) throws IOException {
        EventFiles files = files(save("part-00000", sample(name)));

        assertThat(shown(files.openWhole())).isEqualTo(ROWS);
        assertThat(shown(files.open())).hasSameSizeAs(ROWS).startsWith("{'user':7,'item':'thé','price':19.99}");
    }

    @Test
    void columnsMatchInAnyCaseAndOneThatIsLackingIsNamed() throws IOException {
        Path file = save("capitals.parquet", sample("capitals.parquet"));

        assertThat(shown(files(file).openWhole()))
                .containsExactly("{'user':18446744073709551615,'item':'0f0e0d0c-0b0a-0908-0706-050403020100',"
                        + "'price':12345678901234567890.123,'SEEN':'2026-03-04T14:32:00'}");
        declarations = Samples.declare("groups: [{aggregations: {topk: [{topk: r, entity: user, dimension: items}]}}]");
        assertThatThrownBy(() -> files(file))
                .hasMessageContaining("its schema has no column \"items\" (the nearest is \"ITEM\")");
    }

    @Test
    void aPathReachesIntoAColumnAndAHistoryOfAChangeLogMayBePlainRows() throws IOException, RejectedEvent {
        save("export/_SUCCESS", "");
        Path file = save("export/part-0.parquet", sample("duckdb.parquet"));
        declarations = Samples.declare(
                "format: debezium, serialization: avro, schema: {type: MULTI_EDGE, id: {field: user}}, history: {files: ['"
                        + file.getParent()
                        + "']}, groups: [{aggregations: {topk: [{topk: r, entity: __GLOBAL__, dimension: labels.k}]}}]");
        EventFiles history = EventFiles.ofHistory(
                Disk.LOCAL, declarations, declarations.tables().get(0));

        Event first = events(history).get(0).events(history.parser()).get(0);

        assertThat(first.identity()).isEqualTo("7");
        assertThat(first.edge().values()).containsExactly("1");
    }

    @Test
    void wholeDoublesAreIdsAndHalfFloatsAreNumbers() throws IOException {
        assertThat(read(save("pandas.parquet", sample("pandas.parquet"))))
                .containsExactly("12345678/7/1.5", "0.25/-3/-65504", "1/1/0.00006097555160522461");
    }

    @Test
    void anOldWritersRepeatedFieldsAreArraysThoughItsFooterCountsNoRows() throws IOException {
        MessageType schema = MessageTypeParser.parseMessageType("""
            message m { required int32 user; required int32 price; repeated int32 item;
              optional group phones { repeated group phone { required int64 number; } }
              optional group old (LIST) { repeated int32 array; } }""");
        Group row = new SimpleGroup(schema)
                .append("user", 1)
                .append("price", 2)
                .append("item", 3)
                .append("item", 4);
        row.addGroup("phones").addGroup("phone").append("number", 5L);
        row.addGroup("old").append("array", 6);
        Path file =
                written(schema, row, new SimpleGroup(schema).append("user", 7).append("price", 8));
        save("a.parquet", withFooter(Files.readAllBytes(file), footer -> footer.setNum_rows(0)));

        assertThat(shown(files(file).openWhole()))
                .containsExactly(
                        "{'user':1,'price':2,'item':[3,4],'phones':{'phone':[{'number':5}]},'old':[6]}",
                        "{'user':7,'price':8,'item':[],'phones':null,'old':null}");
    }

    @ParameterizedTest
    @ValueSource(strings = {"payload", "table", "after", "edge"})
    void aColumnNamedAsAnEnvelopesDoesNotHideThatAnotherIsLacking(String name) throws IOException {
        Path file = written(MessageTypeParser.parseMessageType(
                "message m { optional int32 user; optional int32 item; optional int32 prize; optional int32 " + name
                        + "; }"));

        assertThatThrownBy(() -> files(file)).hasMessageContaining("no column \"price\" (the nearest is \"prize\")");
    }

    @Test
    void rowsMayBeEnvelopes() throws IOException {
        MessageType schema = MessageTypeParser.parseMessageType(
                "message m { optional group edge { optional int32 user; optional int32 item; optional int32 price; } }");
        Group row = new SimpleGroup(schema);
        row.addGroup("edge").append("user", 1).append("item", 2).append("price", 3);

        assertThat(read(written(schema, row))).containsExactly("1/2/3");
    }

    @Test
    void anEmptyBlockDoesNotEndAnAvroFile() throws IOException {
        byte[] avro = sample("deflate.avro");
        String text = new String(avro, ISO_8859_1);
        String marker = text.substring(text.length() - 16);
        int header = text.indexOf(marker) + 16;
        byte[] padded = (text.substring(0, header) + "\0\0" + marker + text.substring(header)).getBytes(ISO_8859_1);

        assertThat(shown(files(save("a.avro", padded)).openWhole())).isEqualTo(ROWS);
    }

    @Test
    void aFooterThatDeclaresMoreRowsThanItsColumnsHaveIsRefused() throws IOException {
        byte[] parquet = withFooter(
                sample("lz4.parquet"), footer -> footer.getRow_groups().get(0).setNum_rows(1L << 50));

        assertThatThrownBy(() -> files(save("a.parquet", parquet)))
                .hasMessageContaining("its columns do not agree on the rows");
    }

    @Test
    void aVariantIsRefusedIfItIsRead() throws IOException {
        MessageType schema = Types.buildMessage()
                .optionalGroup()
                .as(LogicalTypeAnnotation.variantType((byte) 1))
                .required(PrimitiveType.PrimitiveTypeName.BINARY)
                .named("metadata")
                .required(PrimitiveType.PrimitiveTypeName.BINARY)
                .named("value")
                .named("item")
                .named("m");
        Path file = written(schema, new SimpleGroup(schema));

        assertThatThrownBy(() -> files(file)).hasMessageContaining("the column \"item\" holds a VARIANT");
    }

    private Path written(MessageType schema, Group... rows) throws IOException {
        return ParquetFiles.write(folder.resolve("a.parquet"), schema, List.of(rows));
    }

    private static byte[] withFooter(byte[] parquet, Consumer<FileMetaData> change) throws IOException {
        int start = footerStart(parquet);
        FileMetaData footer = Util.readFileMetaData(new ByteArrayInputStream(parquet, start, parquet.length));
        change.accept(footer);
        ByteArrayOutputStream file = new ByteArrayOutputStream();
        file.write(parquet, 0, start);
        Util.writeFileMetaData(footer, file);
        file.write(ByteBuffer.allocate(4)
                .order(ByteOrder.LITTLE_ENDIAN)
                .putInt(file.size() - start)
                .array());
        file.write(parquet, 0, 4);
        return file.toByteArray();
    }

    @Test
    void stringsThatTheWriterHasNotMarkedAreText() throws IOException {
        byte[] unmarked = withFooter(
                sample("lz4.parquet"),
                footer -> footer.getSchema().stream()
                        .filter(column -> column.getType() == Type.BYTE_ARRAY)
                        .forEach(column -> {
                            column.unsetConverted_type();
                            column.unsetLogicalType();
                        }));

        assertThat(shown(files(save("a.parquet", unmarked)).openWhole())).isEqualTo(ROWS);
    }

    @Test
    void aRowPastTheLimitIsRejectedAlone() throws IOException {
        List<String> read = read(save("long.parquet", sample("long.parquet")));

        assertThat(read).hasSize(2).startsWith("1: the event is too large");
        assertThat(read.get(1)).contains("tea");
    }

    @Test
    void onlyAvroMayBeGzipped() throws IOException {
        assertThat(shown(files(save("a.avro.gz", gzipped("deflate.avro"))).openWhole()))
                .isEqualTo(ROWS);
        assertThatThrownBy(() -> files(save("a.parquet.gz", gzipped("lz4.parquet"))))
                .hasMessageEndingWith("unpack it first");
    }

    @ParameterizedTest
    @ValueSource(strings = {"duckdb.parquet", "deflate.avro"})
    void aFileThatIsCutShortIsRefusedBeforeAnyRowIsRead(String name) throws IOException {
        byte[] whole = sample(name);

        assertThatThrownBy(() -> files(save(name, Arrays.copyOf(whole, whole.length - 20))))
                .isInstanceOf(InputException.class)
                .hasMessageContainingAll(name, "cut short");
    }

    @Test
    void damageToAColumnThatIsNotReadStopsOnlyWhatReadsThemAll() throws IOException {
        byte[] parquet = sample("checksums.parquet");
        parquet[footerStart(parquet) - 1] ^= 1;
        EventFiles files = files(save("a.parquet", parquet));

        assertThat(shown(files.open())).hasSameSizeAs(ROWS);
        assertThatThrownBy(files::openWhole).isInstanceOf(InputException.class).hasMessageContaining("checksum");
    }

    /** Where there are no checksums, damage can also make other valid rows. */
    @ParameterizedTest
    @ValueSource(strings = {"int96.parquet", "version2.parquet", "lz4.parquet", "deflate.avro"})
    void damageAnywhereGivesRowsOrARefusal(String name) throws IOException {
        byte[] valid = sample(name);
        Random random = new Random(1);
        int refused = 0;
        for (int round = 0; round < 150; round++) {
            refused += rowsOrNull(name, Mutations.of(valid, 5, random)) == null ? 1 : 0;
        }
        assertThat(refused).isBetween(50, 149);
    }

    @Test
    void damageToRowsThatHaveChecksumsNeverGivesOtherRows() throws IOException {
        byte[] parquet = sample("checksums.parquet");

        byte[] avro = sample("snappy.avro");
        int header = new String(avro, ISO_8859_1).indexOf(new String(avro, avro.length - 16, 16, ISO_8859_1)) + 16;
        Random random = new Random(1);
        for (int round = 0; round < 150; round++) {
            byte[] pages = parquet.clone();
            pages[random.nextInt(5, footerStart(parquet))] ^= (byte) (1 << random.nextInt(8));
            assertThat(rowsOrNull("a.parquet", pages)).isIn(null, ROWS);
            // An Avro file that ends after a block is a whole file.
            List<String> rows = rowsOrNull("a.avro", Mutations.of(avro, header, random));
            assertThat(rows).isEqualTo(rows == null ? null : ROWS.subList(0, rows.size()));
        }
    }

    private static int footerStart(byte[] parquet) {
        return parquet.length
                - 8
                - ByteBuffer.wrap(parquet).order(ByteOrder.LITTLE_ENDIAN).getInt(parquet.length - 8);
    }

    private List<String> rowsOrNull(String name, byte[] content) {
        try {
            return shown(files(save(name, content)).openWhole());
        } catch (InputException | IOException refused) {
            assertThat(refused).hasMessageContaining(name);
            return null;
        }
    }

    private static List<String> shown(FileEvents events) throws IOException {
        List<String> rows = new ArrayList<>();
        try (events) {
            for (FileEvent event = events.next(); event != null; event = events.next()) {
                rows.add(new String(event.json(), UTF_8).replace('"', '\''));
            }
        }
        return rows;
    }

    private static byte[] gzipped(String name) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (OutputStream out = new GZIPOutputStream(bytes)) {
            out.write(sample(name));
        }
        return bytes.toByteArray();
    }
}
