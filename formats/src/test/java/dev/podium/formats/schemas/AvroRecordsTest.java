package dev.podium.formats.schemas;

import static dev.podium.core.Samples.json;
import static dev.podium.formats.schemas.StandInRegistry.framed;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.podium.core.Samples;
import dev.podium.events.Event;
import dev.podium.events.RejectedEvent;
import dev.podium.events.Rejection;
import dev.podium.formats.messages.EventParser;
import java.time.Instant;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AvroRecordsTest extends OnARegistry {
    private static final String AVRO = "serialization: avro, " + SUMS;
    private static final String ORDER = record("Order", "user", "'string'", "item", "'string'", "price", "'int'");
    private static final String TEA = "{'user':'u','item':'tea','price':2}";
    private static final Map<String, String> READ = Map.of("user", "u", "item", "tea", "price", "2");

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            {'type':'bytes','logicalType':'decimal','precision':9,'scale':2}                     | '\\u00ff\\u0006'      | -2.50
            {'type':'bytes','logicalType':'big-decimal'}                                         | '\\u0004\\u0004\\u00d2\\u0004' | 12.34
            {'type':'fixed','name':'F','size':2,'logicalType':'decimal','precision':4,'scale':3} | '\\u0000\\u0007'      | 0.007
            {'type':'bytes','connect.name':'org.apache.kafka.connect.data.Decimal','connect.parameters':{'scale':'-2'}} | '\\u0007' | 700
            {'type':'record','name':'io.debezium.data.VariableScaleDecimal','fields':[{'name':'scale','type':'int'},{'name':'value','type':'bytes'}]} | {'scale':1,'value':'\\u000f'} | 1.5
            {'type':'int','logicalType':'date'}                                | 20516               | '2026-03-04'
            {'type':'long','logicalType':'timestamp-millis'}                   | 1772634720000       | '2026-03-04T14:32:00Z'
            {'type':'long','logicalType':'timestamp-micros'}                   | -1                  | '1969-12-31T23:59:59.999999Z'
            {'type':'long','logicalType':'timestamp-nanos'}                    | 1772634725000000001 | '2026-03-04T14:32:05.000000001Z'
            {'type':'long','logicalType':'local-timestamp-millis'}             | 1772634725120       | '2026-03-04T14:32:05.120'
            {'type':'long','connect.name':'io.debezium.time.MicroTimestamp'}   | 1772634725000000    | '2026-03-04T14:32:05'
            {'type':'int','connect.name':'io.debezium.time.Date'}              | 20516               | '2026-03-04'
            {'type':'fixed','name':'U','size':16,'logicalType':'uuid'}         | '0000000011111111'  | '30303030-3030-3030-3131-313131313131'
            {'type':'enum','name':'E','symbols':['NEW','PAID']}                | 'PAID'              | 'PAID'
            ['null','string']                                                  | {'string':'thé'}    | 'thé'
            ['null','string']                                                  | null                | null
            'float'                                                            | 0.1                 | 0.1
            'boolean'                                                          | true                | true
            'bytes'                                                            | '\\u0001\\u0002'    | 'AQI='
            {'type':'map','values':{'type':'array','items':'long'}}            | {'k':[1,-2],'l':[]} | {'k':[1,-2],'l':[]}
            """)
    void aValueIsReadAsWhatItIs(String type, String written, String read) throws Exception {
        String schema = record("R", "v", type);
        registry.add(1, "AVRO", schema);

        assertThat(shown(decoder("avro"), framed(1, avro(schema, "{'v':" + written + "}"))))
                .isEqualTo("{'v':" + read + "}");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            'long','logicalType':'timestamp-micros'       | 1772634725123456 | 2026-03-04T14:32:05.123Z
            'long','logicalType':'local-timestamp-millis' | 1772634725000    | 2026-03-04T05:32:05Z
            'int','logicalType':'date'                    | 20516            | 2026-03-03T15:00:00Z
            'long'                                        | 1772634725       | 2026-03-04T14:32:05Z
            """)
    void onlyAPlainNumberIsInTheBucketsUnitAndOnlyATimeWithNoZoneInItsZone(String type, String written, Instant read)
            throws Exception {
        String schema = record("R", "at", "{'type':" + type + "}");
        registry.add(1, "AVRO", schema);
        EventParser parser = parser(
                "serialization: avro, " + Samples.bucketed(Samples.DAYS + ", unit: SECOND, timezone: Asia/Seoul", ""));

        Event event =
                parser.parse(framed(1, avro(schema, "{'at':" + written + "}"))).get(0);

        assertThat(event.edge().latestTime()).isEqualTo(read.toEpochMilli());
    }

    @Test
    void eachRecordIsReadUnderItsOwnSchemaWhichIsFetchedOnce() throws Exception {
        String later =
                record("Order", "price", "'long'", "note", "'string'", "item", "['null','string']", "user", "'string'");
        registry.add(1, "AVRO", ORDER);
        registry.add(70_000, "AVRO", later);
        EventParser parser = parser(AVRO);

        for (int i = 0; i < 2; i++) {
            assertThat(fields(parser.parse(framed(1, avro(ORDER, TEA))).get(0))).isEqualTo(READ);
            byte[] evolved = avro(later, "{'price':2,'note':'x','item':{'string':'tea'},'user':'u'}");
            assertThat(fields(parser.parse(framed(70_000, evolved)).get(0))).isEqualTo(READ);
        }
        assertThat(registry.requests).containsExactly("/schemas/ids/1", "/schemas/ids/70000");
    }

    @Test
    void referencesAreFollowedAndAUnionOfRecordsIsTheOneThatItHolds() throws Exception {
        registry.addSubject("sku", "AVRO", record("shop.Sku", "code", "'string'"));
        registry.addSubject("sale", "AVRO", record("shop.Sale", "item", "'shop.Sku'"), "sku");
        registry.addSubject("refund", "AVRO", record("shop.Refund", "returned", "'shop.Sku'"), "sku");
        registry.add(1, "AVRO", json("['shop.Sale','shop.Refund']"), "sale", "refund");
        registry.add(2, "AVRO", json("['shop.Gone']"), "gone");

        assertThat(shown(decoder("avro"), framed(1, "02 02 61"))).isEqualTo("{'returned':{'code':'a'}}");
        assertThat(reason(parser(AVRO), framed(2, "00"))).contains("version 1 of the subject \"gone\"");
    }

    @Test
    void aChangeLogsTombstonesAndBrokenChangesEndTheRowOfTheirKey() throws Exception {
        String row = record("Value", "id", "'int'", "user", "'string'", "item", "'string'", "price", "'int'");
        String envelope =
                record("Envelope", "before", "['null'," + row + "]", "after", "['null','Value']", "op", "'string'");
        registry.add(1, "AVRO", envelope);
        registry.add(2, "AVRO", record("Key", "id", "'int'"));
        registry.add(3, "AVRO", json("'int'"));
        EventParser parser = parser("format: debezium, schema: {type: MULTI_EDGE}, " + AVRO);
        byte[] key = framed(2, "0e");
        byte[] insert = framed(
                1,
                avro(
                        envelope,
                        "{'before':null,'after':{'Value':{'id':7,'user':'u','item':'tea','price':2}},'op':'c'}"));

        assertThat(fields(parser.parse(key, insert).get(0))).isEqualTo(READ);
        for (List<Event> ending : List.of(
                parser.parse(key, null),
                parser.parse(json("{'id':7}").getBytes(UTF_8), null),
                assertThrows(RejectedEvent.class, () -> parser.parse(key, framed(1, "7f")))
                        .effects())) {
            assertThat(ending)
                    .extracting(event -> event.type() + " " + event.identity())
                    .containsExactly("DELETE 7");
        }
        assertThat(parser.parse(framed(3, "0e"), null)).isEmpty();
        assertThatThrownBy(() -> parser.parse(framed(9, "0e"), null))
                .hasMessageContainingAll("key cannot be read", "id 9", "AAAAAAkO");
        assertThatThrownBy(() -> parser.parse(framed(9, "0e"), framed(1, "7f"))).hasMessageStartingWith("broken Avro");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            00 00000001 0275 06746561 04 00 | 1 bytes follow the last field
            00 00000001 0275 06746561       | it ends before the last field
            00 00000001 feffffff0f          | Cannot read strings longer than
            00 00000001 feff0f              | it ends before the last field
            00 00000001 0275 04c328 04      | a string is not UTF-8: in "item"
            00 00000009 00                  | unknown schema: the registry has none with the id 9
            00 ffffffff 00                  | unknown schema
            00 00000002 00                  | the record is not Avro (check the table's serialization)
            00 00000003 00                  | the record's schema cannot be used: id 3: not an Avro schema
            00 00000004 00                  | not a record
            7b7d                            | this looks like JSON, and the table has serialization: avro
            0275 06746561 04                | need a schemaFile
            """)
    void aRejectionNamesItsCause(String hex, String cause) {
        registry.add(1, "AVRO", ORDER);
        registry.add(2, "PROTOBUF", "message M {}");
        registry.add(3, "AVRO", "{");
        registry.add(4, "AVRO", json("'int'"));

        assertThat(reason(parser(AVRO), HexFormat.of().parseHex(hex.replace(" ", ""))))
                .contains(cause);
    }

    @Test
    void aSchemaFileReadsRecordsWithNoFrameAsItIsSaved() throws Exception {
        EventParser parser = parser(schemaFile("order.avsc", "\uFEFF" + ORDER + "\r\n") + ", " + AVRO);

        assertThat(fields(parser.parse(avro(ORDER, TEA)).get(0))).isEqualTo(READ);
        assertThat(reason(parser, framed(1, avro(ORDER, TEA))))
                .contains("give --schema-registry in place of schemaFile");
        assertThatThrownBy(() -> parser("schemaFile: absent.avsc, " + AVRO))
                .hasMessageEndingWith("absent.avsc cannot be read: no such file");
        assertThatThrownBy(() -> parser(schemaFile("o.proto", "message M {}") + ", " + AVRO))
                .hasMessageContaining("not an Avro schema");
        assertThat(registry.requests).isEmpty();
    }

    @Test
    void jsonMayHaveAFrameAndOtherFramedRecordsAreKeptInBase64() throws Exception {
        EventParser parser = parser(SUMS);
        byte[] binary = framed(1, avro(ORDER, TEA));

        assertThat(fields(parser.parse(framed(123, json(TEA).getBytes(UTF_8))).get(0)))
                .isEqualTo(READ);
        RejectedEvent why = assertThrows(RejectedEvent.class, () -> parser.parse(binary));
        assertThat(why.summary()).contains("set the table's serialization");
        assertThat(Rejection.of("here", why, binary).toJson())
                .contains(json("'text':'AAAAAAECdQZ0ZWEE'"), json("'encoding':'base64'"));
        assertThat(registry.requests).isEmpty();
    }
}
