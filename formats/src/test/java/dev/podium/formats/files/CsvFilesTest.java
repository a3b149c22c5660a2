package dev.podium.formats.files;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.podium.core.Limits;
import dev.podium.core.Samples;
import dev.podium.core.declaration.Declarations;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class CsvFilesTest extends SavedFiles {
    private static final String HEADER = "user,item,price\n";

    @ParameterizedTest
    @ValueSource(
            strings = {
                "user,item,price\n007,tea,1.50\nu2,\"a, b\",2\n",
                "\uFEFFuser,item,price\r\n007,tea,1.50\r\nu2,\"a, b\",2",
                "user,item,price\r007,tea,1.50\ru2,\"a, b\",2\r",
                "sep=;\nuser;item;price\n007;tea;1.50\nu2;a, b;2\n",
                "user\titem\tprice\n007\ttea\t1.50\nu2\ta, b\t2\n",
                "user|item|price\n007|tea|1.50\nu2|a, b|2\n",
                "\"Sales, by user\n,,\nMarch,item,\n\nuser,item,price\n007,tea,1.50\nu2,\"a, b\",2\n",
                "user,item,price\n\n007,tea,1.50\n,,\n  \nu2,\"a, b\",2\n\n",
                " USER , Item,\"price\u00a0\"\n007,tea,1.50\nu2,\"a, b\",2\n",
                "\"user\", \"item\", \"price\"\n007, tea, 1.50\nu2, \"a, b\", 2\n",
                ",price,\"a\nnote\",item,user,\n0,1.50,\"x\n\"\"y\"\"\",tea,007,\n1,2,,\"a, b\",u2\n",
                "user,item,price\n007,tea,1.50,\nu2,\"a, b\",2,\n",
                "user\t\titem\tprice\n007\t\ttea\t1.50\nu2\t\ta, b\t2\n",
                "user,item,price\n007,tea,1.50\n\uFEFFuser,item,price\nu2,\"a, b\",2\n",
                "User,user,item,price\nx,007,tea,1.50\nx,u2,\"a, b\",2\n"
            })
    void aFileAsItIsSavedGivesTheSameEvents(String text) throws IOException {
        assertThat(read(save("e.csv", text))).containsExactly("007/tea/1.50", "u2/a, b/2");
    }

    @Test
    void aRowBecomesAnObjectWithEveryColumnAsText() throws IOException {
        Path file = save("e.csv", "Title\nUser, ITEM, price, Note\n\n1e3, 🍎 ,+2,\"5\"\" \\\r\n\"\nu,i,1,\n");
        List<FileEvent> events = events(files(file));

        assertThat(new String(events.get(0).json(), UTF_8))
                .isEqualTo("{\"user\":\"1e3\",\"item\":\" 🍎 \",\"price\":\"+2\",\"Note\":\"5\\\" \\\\\\r\\n\"}");
        assertThat(events).extracting(FileEvent::origin).containsExactly(file + ":4", file + ":6");
    }

    @Test
    void whatIsWrittenWithQuotesIsReadBack() throws IOException {
        Random random = new Random(1);
        List<String> pieces = List.of("a", ",", "\"", "\n", "\r\n", " ", "\\", "é", "🏿", "#", ";");
        StringBuilder text = new StringBuilder(HEADER);
        List<String> expected = new ArrayList<>();
        // Long enough for the view to be refilled in the middle of rows.
        while (text.length() < 4 * FileText.VIEW) {
            String item = String.join(
                    "",
                    random.ints(random.nextInt(60), 0, pieces.size())
                            .mapToObj(pieces::get)
                            .toList());
            text.append("u,\"").append(item.replace("\"", "\"\"")).append("\",1\r\n");
            expected.add("u/" + item + "/1");
        }

        assertThat(read(save("e.csv", text.toString()))).isEqualTo(expected);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            u,i       | the row has the wrong number of columns
            u,i,1,5   | the row has the wrong number of columns
            u,i,1,    | the row has the wrong number of columns
            u,"i,1    | a quote is not closed where its value ends
            u,"i"x,1  | a quote is not closed where its value ends
            u,i,"1    | a quote is not closed where its value ends
            """)
    void aBrokenRowLeavesItsNeighboursAlone(String row, String fault) throws IOException {
        Path file = save("e.csv", HEADER + String.join("\n", "a,b,1", row, "c,d,2", "12\",f,3", "\"g\",h,4", row));

        assertThat(read(file)).containsExactly("a/b/1", "3: " + fault, "c/d/2", "12\"/f/3", "g/h/4", "7: " + fault);
        assertThat(events(files(file)).get(1).json()).asString(UTF_8).isEqualTo(row);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "\""})
    void aHugeValueIsRejectedWithItsStart(String quote) throws IOException {
        Path file = save("e.csv", HEADER + "u," + quote + "x".repeat(5_000_000) + quote + ",1\nc,d,2\n");

        assertThat(read(file)).containsExactly("2: the event is too large", "c/d/2");
        assertThat(events(files(file)).get(0).json()).hasSize(Limits.REJECTED_TEXT_BYTES + 1);
    }

    @Test
    void decimalCommasAreReadOnlyWhenAskedForAndOnlyInNumbers() throws Exception {
        Path file = save("e.csv", "user;item;price\n1,5;1.000;-1.234,5\nu;i;1 000\nu;i;1.5\nu;i;0.125\n");
        assertThat(read(file))
                .first()
                .asString()
                .startsWith("2: price is not a number")
                .contains("--decimal-comma");

        decimalComma = true;
        assertThat(read(file))
                .containsExactly(
                        "1,5/1.000/-1234.5",
                        "u/i/1000",
                        "4: price has a decimal point (read such a file without --decimal-comma)",
                        "5: price has a decimal point (read such a file without --decimal-comma)");
        assertThat(DecimalComma.amount("price", "n.a.")).isEqualTo("n.a.");
    }

    @Test
    void aColumnThatRangesComparesHasDecimalCommasToo() throws IOException {
        declarations = Declarations.parse(
                "d.yaml",
                "tables: [{database: d, table: t, groups: [{aggregations: {topk: [{topk: r, ranges: 'kg:gt:9'}]}}]}]");
        decimalComma = true;

        assertThat(read(save("e.csv", "_source;Target;kg\na;b;10,5\n"))).containsExactly("a/b/10.5");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            Sales~users;item;price;note~u;i;1;2 | e.csv:2: the header has no column "user" (the nearest is "users");
            Sales~usr,itm,prize~u,i,1           | e.csv:2: the header has no column "user" (the nearest is "usr"), no "item"
            user,item                           | e.csv:1: the header has no column "price";
            user,item,price,item                | e.csv:1: columns 2 and 4 are each called "item"
            """)
    void aHeaderThatDoesNotFitIsRefusedBeforeAnyWork(String text, String message) throws IOException {
        Path file = save("e.csv", text.replace('~', '\n'));

        assertThatThrownBy(() -> files(file)).isInstanceOf(InputException.class).hasMessageContaining(message);
    }

    @Test
    void aVersionColumnIsNeededOnlyIfTheSchemaNamesIt() throws IOException {
        String table = "tables: [{database: d, table: t, groups: [{topk: r}],"
                + " schema: {type: MULTI_EDGE, id: {field: [order, line]}, source: {field: user}, VERSION}}]";
        Path file = save("e.csv", "ORDER,Line,User,target\n1,2,u,t\n");

        declarations = Declarations.parse("d.yaml", table.replace("VERSION", ""));
        assertThat(read(file)).containsExactly("u/t");

        declarations = Declarations.parse("d.yaml", table.replace("VERSION", "version: {field: revision}"));
        assertThatThrownBy(() -> files(file)).hasMessageContaining("no column \"revision\"");
    }

    @Test
    void sparksEscapeIsReadWhenAskedForAndElseNamed() throws IOException {
        Path file = save("e.csv", HEADER + """
            u,"the \\"best\\", tea",1
            u,"a\\",b",2
            u,"5\\"
            long\\\\",3
            u,C:\\temp\\\\"x,4
            u,"C:\\new, ""b""\",5
            """);

        assertThat(read(file).subList(0, 3)).allMatch(outcome -> outcome.contains("give --escape '\\'"));
        escape = '\\';
        assertThat(read(file))
                .containsExactly(
                        "u/the \"best\", tea/1",
                        "u/a\",b/2",
                        "u/5\"\nlong\\/3",
                        "u/C:\\temp\\\\\"x/4",
                        "u/C:\\new, \"b\"/5");
    }

    @Test
    void aMisspeltPropertyIsRefusedLikeAnyOtherColumn() throws IOException {
        declarations = Samples.declare(
                "groups: [{aggregations: {topk: [{topk: r, entity: user, dimension: item, additionalProperties: [brnad]}]}}]");

        assertThatThrownBy(() -> files(save("e.csv", "user,item,brand\nu,i,b\n")))
                .hasMessageContaining("no column \"brnad\" (the nearest is \"brand\")");
        assertThatThrownBy(() -> files(save("e.avro", BinaryFilesTest.sample("deflate.avro"))))
                .hasMessageContaining("no column \"brnad\"");
    }

    @Test
    void filesThatWereJoinedMayOrderTheirColumnsDifferently() throws IOException {
        assertThat(read(save("e.csv", HEADER + "a,b,1\nItem,price,user\nd,2,c\n" + HEADER + "e,f,3\n")))
                .containsExactly("a/b/1", "c/d/2", "e/f/3");
    }

    @Test
    void aBrokenFirstRowDoesNotSetTheWidthOfTheOthers() throws IOException {
        String broken = "2: the row has the wrong number of columns";

        assertThat(read(save("e.csv", "user,item,price,note\nu,tea,1,234,\na,b,1,\nc,d,2,x\n")))
                .containsExactly(broken, "a/b/1", "c/d/2");
        assertThat(read(save("e.csv", HEADER + "u,tea\na,b,1,\nc,d,2,\n"))).containsExactly(broken, "a/b/1", "c/d/2");
    }
}
