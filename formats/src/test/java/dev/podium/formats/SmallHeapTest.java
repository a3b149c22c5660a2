package dev.podium.formats;

import static dev.podium.core.Samples.json;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.github.luben.zstd.ZstdOutputStream;
import com.google.protobuf.ByteString;
import com.google.protobuf.BytesValue;
import dev.podium.core.Samples;
import dev.podium.core.declaration.Table;
import dev.podium.events.RejectedEvent;
import dev.podium.formats.files.EventFiles;
import dev.podium.formats.files.InputException;
import dev.podium.formats.files.TextOptions;
import dev.podium.formats.messages.EventParser;
import dev.podium.formats.schemas.Schemas;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.HexFormat;
import java.util.List;
import java.util.zip.Deflater;
import java.util.zip.DeflaterOutputStream;
import org.apache.avro.io.Encoder;
import org.apache.avro.io.EncoderFactory;
import org.apache.parquet.example.data.simple.SimpleGroup;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.MessageTypeParser;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What declares a huge size, nests deeply or unpacks to far too much is refused by a small JVM that ends if it runs out. A sound file may be larger than that heap. */
class SmallHeapTest {
    private static final String GROUPS =
            "groups: [{aggregations: {topk: [{topk: r, entity: __GLOBAL__, dimension: item}]}}]";
    private static final String NULLS =
            json("{'type':'record','name':'R','fields':[{'name':'item','type':{'type':'array','items':'null'}}]}");
    private static final String LINKED =
            json("{'type':'record','name':'R','fields':[{'name':'item','type':['null','R']}]}");
    private static final String NESTED = "syntax = 'proto3'; message M { M item = 1; repeated M many = 2; }";
    private static final byte[] BILLIONS = HexFormat.of().parseHex("feffffff0700");
    private static final String NO_ROOM = "a block would take more than";
    private static final int BOMB_MIB = 64;
    private static final int CHAINED_FILES = 200;

    @TempDir
    Path folder;

    /** Protobuf's library makes an object of each message, and a record of the greatest size can hold 250,000. */
    @Test
    void records() throws Exception {
        assertSaid(
                "records",
                64,
                "the event is too large",
                "the event is too large",
                "the limit is 64 levels",
                "the limit is 64 levels",
                "broken Protobuf",
                "the limit is 64 levels",
                "the event is too large");
    }

    @Test
    void files() throws Exception {
        writeLargeRowGroup(folder.resolve("large.parquet"));

        assertSaid(
                "files",
                48,
                "taken",
                NO_ROOM,
                NO_ROOM,
                NO_ROOM,
                NO_ROOM,
                NO_ROOM,
                "the event is too large",
                "the event is nested too deeply",
                "a page of each column that is read would take more than",
                "the Parquet data is damaged",
                "taken");
    }

    @Test
    void manyFilesOfASchemaThatRefersToItself() throws Exception {
        assertSaid("chained", 48, Collections.nCopies(CHAINED_FILES, "taken").toArray(String[]::new));
    }

    private void assertSaid(String inputs, int heapMib, String... lines) throws Exception {
        Process child = new ProcessBuilder(
                        System.getProperty("java.home") + "/bin/java",
                        "-Xmx" + heapMib + "m",
                        "-XX:+ExitOnOutOfMemoryError",
                        "-XX:TieredStopAtLevel=1",
                        "-XX:+UseSerialGC",
                        "-cp",
                        System.getProperty("java.class.path"),
                        SmallHeapTest.class.getName(),
                        inputs)
                .directory(folder.toFile())
                .redirectError(ProcessBuilder.Redirect.appendTo(
                        folder.resolve("errors").toFile()))
                .start();
        List<String> said = child.inputReader(UTF_8).lines().toList();

        assertThat(child.waitFor())
                .as("%s %s", said, Files.readString(folder.resolve("errors")))
                .isZero();
        assertThat(said)
                .zipSatisfy(List.of(lines), (line, wanted) -> assertThat(line).contains(wanted));
    }

    private static void writeLargeRowGroup(Path file) throws IOException {
        MessageType schema = MessageTypeParser.parseMessageType("message m { required binary item (STRING); }");
        ParquetFiles.write(
                file,
                schema,
                Collections.nCopies(BOMB_MIB * 1024, new SimpleGroup(schema).append("item", "x".repeat(1024))));
    }

    public static void main(String[] inputs) throws IOException {
        switch (inputs[0]) {
            case "records" -> offerRecords();
            case "chained" -> offerChainedFiles();
            default -> offerFiles();
        }
    }

    private static void offerRecords() throws IOException {
        record("avro", NULLS, BILLIONS);
        record("avro", NULLS, HexFormat.of().parseHex("80897a00"));
        record("avro", LINKED, repeated("\2", 500_000));
        ByteString nested = ByteString.EMPTY;
        for (int depth = 0; depth < 2000; depth++) {
            nested = BytesValue.of(nested.isEmpty() ? ByteString.copyFrom(new byte[] {0x12, 0}) : nested)
                    .toByteString();
        }
        record("protobuf", NESTED, nested.toByteArray());
        record("protobuf", NESTED, HexFormat.of().parseHex("0affffffff07"));
        record("protobuf", NESTED, repeated("\33", 500_000));
        record("protobuf", NESTED, repeated("\22\0", 250_000));
    }

    private static void offerFiles() throws IOException {
        // This comes before any use of Avro's writer, which would fix the library's limits at their defaults.
        try (InputStream sound = SmallHeapTest.class.getResourceAsStream("files/deflate.avro")) {
            file(sound.readAllBytes());
        }
        ByteArrayOutputStream deflated = new ByteArrayOutputStream();
        zeros(new DeflaterOutputStream(deflated, new Deflater(1, true)));
        avroFile(NULLS, "deflate", deflated.size(), deflated.toByteArray());
        ByteArrayOutputStream zstd = new ByteArrayOutputStream();
        zeros(new ZstdOutputStream(zstd));
        avroFile(NULLS, "zstandard", zstd.size(), zstd.toByteArray());
        avroFile(NULLS, "snappy", 9, HexFormat.of().parseHex("ffffffff0700000000"));
        avroFile(NULLS, "null", Long.MAX_VALUE, new byte[0]);
        avroFile(NULLS, "null", 2_000_000_000, new byte[0]);
        avroFile(NULLS, "null", BILLIONS.length, BILLIONS);
        avroFile(LINKED, "null", 500_000, repeated("\2", 500_000));

        try (InputStream bomb = SmallHeapTest.class.getResourceAsStream("files/bomb.parquet")) {
            byte[] parquet = bomb.readAllBytes();
            file(parquet);
            file(ByteBuffer.wrap(parquet)
                    .order(ByteOrder.LITTLE_ENDIAN)
                    .putInt(parquet.length - 8, Integer.MAX_VALUE)
                    .array());
        }
        take(Path.of("large.parquet"));
    }

    private static void offerChainedFiles() throws IOException {
        String schema = json(
                "{'type':'record','name':'R','fields':[{'name':'item','type':'string'},{'name':'next','type':['null','R']}]}");
        ByteArrayOutputStream block = new ByteArrayOutputStream();
        Encoder out = EncoderFactory.get().directBinaryEncoder(block, null);
        out.writeString("x".repeat(400_000));
        out.writeIndex(0);
        for (int i = 0; i < CHAINED_FILES; i++) {
            avroFile(schema, "null", block.size(), block.toByteArray());
        }
    }

    private static void record(String serialization, String schema, byte[] record) throws IOException {
        Files.writeString(Path.of("schema"), schema);
        List<Table> tables = Samples.declare("serialization: " + serialization + ", schemaFile: schema, " + GROUPS)
                .tables();
        try {
            System.out.println(EventParser.ofTopic(tables, Schemas.of(tables, null))
                            .parse(record)
                            .size() + " events");
        } catch (RejectedEvent why) {
            System.out.println(why.reason());
        }
    }

    private static void avroFile(String schema, String codec, long declaredSize, byte[] block) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        Encoder out = EncoderFactory.get().directBinaryEncoder(bytes, null);
        out.writeFixed("Obj\1".getBytes(UTF_8));
        out.writeLong(2);
        for (String text : List.of("avro.schema", schema, "avro.codec", codec)) {
            out.writeString(text);
        }
        out.writeLong(0);
        out.writeFixed(new byte[16]);
        out.writeLong(1);
        out.writeLong(declaredSize);
        out.writeFixed(block);
        out.writeFixed(new byte[16]);
        file(bytes.toByteArray());
    }

    private static void file(byte[] content) throws IOException {
        take(Files.write(Path.of("input"), content));
    }

    private static void take(Path file) {
        try {
            EventFiles.of(List.of(file), Samples.declare(GROUPS), null, TextOptions.USUAL);
            System.out.println("taken");
        } catch (InputException refused) {
            System.out.println(refused.getMessage());
        }
    }

    private static void zeros(OutputStream packing) throws IOException {
        try (packing) {
            for (int i = 0; i < BOMB_MIB; i++) {
                packing.write(new byte[1 << 20]);
            }
        }
    }

    private static byte[] repeated(String bytes, int times) {
        return bytes.repeat(times).getBytes(UTF_8);
    }
}
