package dev.podium.formats.files;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.podium.core.declaration.Declarations;
import dev.podium.core.declaration.Table;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.OutputStream;
import java.io.SequenceInputStream;
import java.net.SocketException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.zip.GZIPOutputStream;
import org.apache.commons.io.input.BrokenInputStream;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class EventFilesTest extends SavedFiles {
    private static final String CSV = "user,item,price\nu,café,1\nu,tea,2\n";
    private static final String JSON =
            "{\"user\":\"u\",\"item\":\"café\",\"price\":1}\n{\"user\":\"u\",\"item\":\"tea\",\"price\":2}\n";

    @Test
    void aFolderIsReadInTheOrderOfNamesWithoutHiddenFiles() throws Exception {
        save("b/part", gzip("price;item;user\n2;i;u\n"));
        save("c.jsonl", "{\"user\":\"u\",\"item\":\"i\",\"price\":3}");
        save("a.csv", "user,item,price\nu,i,1\n");
        save("_SUCCESS", "");
        save(".a.csv.crc", "junk");

        assertThat(read(folder)).containsExactly("u/i/1", "u/i/2", "u/i/3");
        ByteArrayOutputStream shipped = new ByteArrayOutputStream();
        new ObjectOutputStream(shipped).writeObject(files(folder));
        EventFiles copy =
                (EventFiles) new ObjectInputStream(new ByteArrayInputStream(shipped.toByteArray())).readObject();
        try (FileEvents events = copy.open()) {
            assertThat(events.position()).isZero();
            assertThat(events.next().origin()).isEqualTo(folder.resolve("a.csv") + ":2");
            assertThat(events.position()).isEqualTo(Files.size(folder.resolve("a.csv")));
            assertThat(Arrays.asList(events.next(), events.next(), events.next()))
                    .last()
                    .isNull();
            assertThat(events.position()).isEqualTo(copy.size());
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {CSV, JSON})
    void anotherEncodingIsReadWhenNamedAndElseNamesTheOption(String text) throws IOException {
        Path latin = save("latin", text.getBytes(ISO_8859_1));
        Path wide = save("wide", ("\uFEFF" + text).getBytes(UTF_16LE));

        assertThat(events(files(latin)).get(0).fault().summary()).contains("not UTF-8", "--encoding");
        assertThat(read(latin)).last().isEqualTo("u/tea/2");
        assertRefused(() -> files(wide), "--encoding");

        encoding = Charset.forName("windows-1252");
        assertThat(read(latin)).containsExactly("u/café/1", "u/tea/2");
        encoding = Charset.forName("UTF-16");
        assertThat(read(wide)).containsExactly("u/café/1", "u/tea/2");
    }

    @Test
    void aHeaderInAnotherEncodingNamesTheOption() {
        assertRefused(
                () -> files(save("e.csv", "usér,item,price".getBytes(ISO_8859_1))), "e.csv:1: the text is not UTF-8");
    }

    @Test
    void aGzipFileThatIsCutShortIsRefusedBeforeAnyWork() throws IOException {
        byte[] whole = gzip(JSON.repeat(40_000));
        EventFiles checked = files(save("e.gz", whole));

        Path cut = save("e.gz", Arrays.copyOf(whole, whole.length - 20));

        assertRefused(() -> files(cut), "e.gz: the gzip data is cut short");
        assertThatThrownBy(() -> events(checked))
                .isInstanceOf(IOException.class)
                .hasMessageContaining("e.gz: the gzip");
    }

    @Test
    void everyMemberOfAGzipFileIsReadOrTheFileIsRefused() throws IOException {
        byte[] member = gzip(JSON);
        // Like an object store's, this stream has nothing available at a member's end.
        InputStream members =
                new SequenceInputStream(new ByteArrayInputStream(member), new ByteArrayInputStream(member));
        assertThat(InputFile.content(members)).asString(UTF_8).isEqualTo(JSON + JSON);

        InputStream failing = new SequenceInputStream(
                new ByteArrayInputStream(member), new BrokenInputStream(new SocketException("reset")));
        assertThatThrownBy(() -> InputFile.content(failing).readAllBytes()).isInstanceOf(SocketException.class);

        Path appended = Files.writeString(save("e.gz", member), JSON, StandardOpenOption.APPEND);
        assertRefused(() -> files(appended), "e.gz: the gzip data is damaged");
    }

    @Test
    void whatIsNoFileOfEventsIsRefused() {
        assertRefused(() -> files(folder), "the folder holds no files");
        assertRefused(() -> files(folder.resolve("none.csv")), "none.csv: no such file");
        assertRefused(() -> files(save("e.xlsx", "PK\3\4")), "save it as CSV");
    }

    @Test
    void theTableMustBeClear() throws IOException {
        String two =
                "tables: [{database: d, table: a, groups: [{topk: r}]}, {database: d, table: b, groups: [{topk: r}], MORE}]";
        List<Path> csv = List.of(save("e.csv", "source,target\n"));
        Path json = save("e.jsonl", JSON);

        declarations = Declarations.parse("d.yaml", two.replace("MORE", ""));
        assertThat(files(json).tables()).hasSize(2);
        assertThat(EventFiles.of(csv, declarations, "d.b", TextOptions.USUAL).tables())
                .extracting(Table::name)
                .containsExactly("b");
        assertRefused(() -> files(csv.get(0)), "pass --table with one of d.a, d.b");
        assertRefused(
                () -> EventFiles.of(csv, declarations, "b", TextOptions.USUAL),
                "\"b\" is not declared; the tables are d.a, d.b");

        declarations = Declarations.parse("d.yaml", two.replace("MORE", "format: debezium, schema: {type: EDGE}"));
        assertRefused(() -> files(json), "the tables differ in format");
        assertRefused(
                () -> EventFiles.of(csv, declarations, "d.b", TextOptions.USUAL),
                "CSV needs a table with the format json");
    }

    @ParameterizedTest
    @CsvSource({"e.csv, 'user,item,price'", "e.json, ''", "e.json, '[{}'"})
    void anyDamageGivesEventsOrRejectionsAndSparesTheRestOfTheFile(String name, String head) throws IOException {
        Random random = new Random(1);
        String alphabet = "{}[]\",:\\ \t\r\n\n1aé\0";
        StringBuilder text = new StringBuilder(head).append('\n');
        for (int i = 0; i < 2000; i++) {
            random.ints(random.nextInt(12), 0, alphabet.length()).forEach(at -> text.append(alphabet.charAt(at)));
            text.append('\n')
                    .append(name.endsWith("csv") ? "\"u\",\"i\",7" : "{\"user\":\"u\",\"item\":\"i\",\"price\":7}")
                    .append('\n');
        }

        assertThat(read(save(name, text.toString())))
                .filteredOn("u/i/7"::equals)
                .hasSize(2000);
    }

    @ParameterizedTest
    @CsvSource({"shop, purchases.csv, 23", "debezium, changes.jsonl, 14", "usage, events.jsonl, 11"})
    void eachExampleIsReadWithoutANoteOrARejection(String example, String file, int events) throws IOException {
        Path home = Path.of(System.getProperty("podium.home"), "examples", example);
        declarations = Declarations.read(home.resolve("podium.yaml"));

        assertThat(declarations.notes()).isEmpty();
        assertThat(read(home.resolve(file))).hasSize(events).noneMatch(outcome -> outcome.matches("[0-9]+: .*"));
    }

    private static void assertRefused(ThrowingCallable checking, String message) {
        assertThatThrownBy(checking).isInstanceOf(InputException.class).hasMessageContaining(message);
    }

    private static byte[] gzip(String text) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (OutputStream out = new GZIPOutputStream(bytes)) {
            out.write(text.getBytes(UTF_8));
        }
        return bytes.toByteArray();
    }
}
