package dev.podium.core.declaration;

import static dev.podium.core.Samples.DAYS;
import static dev.podium.core.Samples.bucketed;
import static dev.podium.core.Samples.declare;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertThrows;

import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DeclarationErrorsTest {
    @Test
    void allErrorsComeAtOnceEachWithItsPlace() {
        assertThat(errors(() -> Declarations.parse("shop.yaml", """
                tables:
                  - database: shop
                    groups:
                      - type: MEDIAN
                        fields: [{name: at, bucket: {name: day, format: yyyy-MM-dd, timezone: Europe/Londn}}]
                        aggregations: {topk: [{topk: r, dimention: item, ranges: "dya:bt:now-6d,now"}]}
                """)))
                .containsExactlyInAnyOrder(
                        "shop.yaml: tables[0]: \"table\" is missing",
                        "shop.yaml: tables[0].groups[0].type: must be one of COUNT, SUM, MAX, MIN, LAST, AVG, DISTINCT, but is \"MEDIAN\"",
                        "shop.yaml: tables[0].groups[0].fields[0].bucket: timezone \"Europe/Londn\" is unknown;"
                                + " use an offset such as \"+09:00\" or a zone such as \"Europe/London\"",
                        "shop.yaml: tables[0].groups[0].aggregations.topk[0]: unknown key \"dimention\";"
                                + " the nearest known key is \"dimension\"",
                        "shop.yaml: tables[0].groups[0].aggregations.topk[0]: ranges names \"dya\","
                                + " but the bucket is called \"day\"");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            groups: [{topk: r}], topic: a/b                              | [0]: topic "a/b" is no Kafka name
            groups: [{topk: r}], format: avro                            | [0].format: must be one of JSON, DEBEZIUM
            groups: [{topk: r}], format: debezium                        | [0]: format debezium needs an identity
            groups: [{topk: r}], schema: {retention: 400}                | [0].schema.retention: must be a length of time
            groups: [{topk: r}], schema: {id: {field: [a, 1]}}           | [0].schema.id.field: must be a field name or a list
            groups: [{topk: r}], schema: {source: user}                  | [0].schema.source: must be an object
            groups: {topk: r}                                            | [0].groups: must be a list, but is an object
            groups: [r]                                                  | [0].groups[0]: must be an object
            groups: [{topk: r}, {topk: r}]                               | [0].groups[1]: the table already has a ranking called "r"
            groups: [{topk: r, type: SUM}]                               | [0].groups[0]: "valueField" is missing
            groups: [{topk: r, fields: [{name: target}, {name: _target}]}] | [0].groups[0].fields[1]: the field "target" is listed twice
            groups: [{aggregations: {rollup: [{rollup: u}]}}]            | [0].groups[0].aggregations.rollup[0]: a rollup needs a field with a bucket
            groups: [{topk: r, ttl: 3600, fields: [{name: a, bucket: {format: yyyy-MM-dd}}]}] | [0].groups[0]: ttl is in milliseconds
            groups: [{topk: r, fields: [{name: a, bucket: {format: yyyy-MM}}, {name: b, bucket: {format: yyyy-MM}}]}] | [0].groups[0].fields[1]: a group has at most one bucket
            groups: [{topk: r}]}, {database: shop, table: t              | [1]: the table "shop.t" is declared twice
            groups: [{topk: r}]}, {database: '{a}', table: t             | [1]: database must not contain braces
            groups: [{topk: r}]}, {database: a, table: b, topic: shop.t, format: debezium, schema: {type: EDGE} | [1]: shares the topic "shop.t"
            """)
    void aFaultOfATableOrGroup(String tableKeys, String error) {
        assertThat(errors(() -> declare(tableKeys))).singleElement().asString().startsWith("d.yaml: tables" + error);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            format: dd/MM/yyyy                          | shards: 1                    | format "dd/MM/yyyy" names no grain
            timezone: UTC                               | shards: 1                    | "format" is missing
            format: yyyy-MM, unit: WEEK                 | shards: 1                    | must be one of SECOND, MILLISECOND
            format: yyyy-MM, pattern: dd/mm/yyyy        | shards: 1                    | it does not settle the time
            format: yyyy-MM, pattern: DD/MM/yyyy        | shards: 1                    | it does not settle the time
            format: yyyy-MM, pattern: dd/MM/YYYY        | shards: 1                    | it does not settle the time
            format: yyyy-MM, pattern: 'dd/MM/yyyy HH:MM' | shards: 1                   | it does not settle the time
            format: yyyy-MM, pattern: 'dd/MM/yyyy hh:mm' | shards: 1                   | it does not settle the time
            format: yyyy-MM, pattern: ll                | shards: 1                    | pattern "ll" cannot be used
            format: yyyy-MM                             | shards: 0                    | must be a whole number from 1 to 32768
            format: yyyy-MM                             | refreshAfterMillis: 1.5      | must be a whole number of at least -1
            format: yyyy-MM                             | rank: ranks                  | rank "ranks" must be <database>.<table>
            format: yyyy-MM                             | dimension: __GLOBAL__        | dimension must be a field
            format: yyyy-MM                             | ranges: 'a:eq'               | "a:eq", which is not field:op:value
            format: yyyy-MM                             | ranges: 'a:is:b'             | the operator "is"
            format: yyyy-MM                             | ranges: 'a:bt:1'             | bt takes two values
            format: yyyy-MM                             | ranges: 'b:gt:2026-13'       | the bound "2026-13"
            format: yyyy-MM                             | ranges: 'b:gt:now-1y'        | the bound "now-1y"
            format: YYYY-ww                             | ranges: 'b:eq:2025-53'       | the bound "2025-53"
            format: yyyy-MM                             | ranges: 'b:bt:now,now-1M'    | leaves no bucket in the window
            format: yyyy-MM-dd HH                       | ranges: 'b:gt:now-1M'        | months need day, week or month buckets
            format: yyyy-MM-dd HH                       | ranges: 'b:gte:now-100000h'  | spans 100,001 buckets, and the limit is 100,000
            """)
    void aFaultOfABucketOrRanking(String bucketKeys, String rankingKeys, String error) {
        assertThat(errors(() -> declare(bucketed(bucketKeys, rankingKeys))))
                .singleElement()
                .asString()
                .startsWith("d.yaml: tables[0].groups[0].")
                .contains(error);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            format: YYYY-ww, startsAt: '17:00'      | periods: {}                                | such as "TUESDAY 17:00"
            format: yyyy-MM, startsAt: '31 00:00'   | periods: {}                                | a day from 1 to 28
            format: yyyy-MM-dd, startsAt: '24:00'   | periods: {}                                | a time such as "04:00"
            format: yyyy-MM-dd HH, startsAt: '4:00' | periods: {}                                | is for days, weeks and months
            format: yyyy-MM                         | periods: {retention: 1d, closeAfter: 1d}   | must be shorter than retention
            format: yyyy-MM                         | periods: {}, ranges: 'b:eq:now'            | periods cannot stand beside a bound on now
            format: yyyy-MM                         | periods: {}, halfLife: 1d                  | periods cannot stand beside halfLife
            format: yyyy-MM                         | places: SHARED, ties: {by: falls}          | places: SHARED cannot stand beside ties
            format: yyyy-MM                         | ties: {by: at}                             | write ties: EARLIEST
            format: yyyy-MM                         | ties: {by: b}                              | which is the bucket's name
            format: yyyy-MM                         | notify: 101                                | from 1 to 100
            seasons: []                             | periods: {}                                | seasons needs at least one
            seasons: [{name: now, from: 2026-03-01, to: 2026-06-01}] | periods: {}               | seasons[0]: a season cannot be called "now"
            seasons: [{name: "a\\0", from: 2026-03-01, to: 2026-06-01}] | periods: {}            | seasons[0]: a season cannot be called
            seasons: [{name: a, from: March, to: 2026-06-01}]        | periods: {}               | seasons[0]: from "March" must be a date
            seasons: [{name: a, from: 2026-06-01, to: 2026-06-01}]   | periods: {}               | must end after it starts
            seasons: [{name: a, from: 2026-03-01, to: 2026-06-01}, {name: b, from: 2026-05-31, to: 2026-09-01}] | periods: {} | seasons[1]: the season "b" overlaps "a"
            """)
    void aFaultOfPeriodsOrPlaces(String bucketKeys, String rankingKeys, String error) {
        aFaultOfABucketOrRanking(bucketKeys, rankingKeys, error);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            a / 100            | at character 3 a division would not be exact
            (a + b             | at its end ")" must follow
            a *                | at its end a field or a constant must follow
            2 * 3              | it names no field
            coalesce(a, b)     | coalesce takes a constant second
            """)
    void aFaultOfAnAmount(String amount, String error) {
        assertThat(errors(() -> declare("groups: [{topk: r, type: SUM, valueField: '" + amount + "'}]")))
                .singleElement()
                .asString()
                .startsWith("d.yaml: tables[0].groups[0]")
                .contains(error);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            table: q, by: item      | fields: [{name: p.aisle}]   | schema: {type: MULTI_EDGE} | table "q" is not declared; the tables are shop.t, shop.u
            table: u, by: item      | fields: [{name: p.aisle}]   | topic: u                   | needs shop.u to have an identity
            table: u, by: item      | fields: [{name: p.aisle}]   | schema: {type: EDGE}       | has 1 in by, and needs a field for each
            table: u, by: p.item    | fields: [{name: p.aisle}]   | schema: {type: MULTI_EDGE} | has a looked-up field in by
            table: u, by: item      | type: SUM, valueField: p.price | schema: {type: MULTI_EDGE} | has the looked-up field "p.price" as its valueField
            table: u, by: item      | fields: [{name: p.aisle}]   | schema: {type: MULTI_EDGE}, lookups: {o: {table: u, by: x}} | a looked-up table can have none
            table: u, by: item      | type: SUM, valueField: n, unnest: l, fields: [{name: other.l.sku}] | schema: {type: MULTI_EDGE} | pairs are for COUNT
            """)
    void aFaultOfALookupOrAPair(String lookup, String group, String other, String error) {
        assertThat(errors(() -> declare("lookups: {p: {" + lookup + "}}, groups: [{topk: r, " + group
                        + "}]}, {database: shop, table: u, " + other)))
                .first()
                .asString()
                .startsWith("d.yaml: tables[0]")
                .contains(error);
    }

    @Test
    void retentionMustCoverTheWindow() {
        String year = bucketed(DAYS, "ranges: 'b:bt:now-364d,now'");

        assertThat(declare("schema: {type: EDGE, retention: 365d}, " + year).tables())
                .hasSize(1);
        assertThat(errors(() -> declare("schema: {type: EDGE, retention: 364d}, " + year)))
                .containsExactly("d.yaml: tables[0].schema: retention 364d is shorter than the window of ranking"
                        + " shop.t.r; make it at least 365d");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            d.json | ``                             | d.json: must be an object with the key "tables"
            d.json | {"tables": []}                 | d.json: declares no ranking and no rollup
            d.json | {"tables": [~}                 | d.json: line 2, column 1: not valid JSON: Unexpected close marker '}'
            d.json | {"tables": [], "tables": []}   | d.json: line 1, column 24: not valid JSON: Duplicate field 'tables'
            d.yml  | tables:~- a: b: c              | d.yml: line 2, column 7: not valid YAML: mapping values are not allowed here
            d.yaml | comment: &a []~tables: *a      | d.yaml: line 2, column 11: not valid YAML: aliases such as *a are not supported
            """)
    void aFaultOfTheFile(String file, String text, String error) {
        assertThat(errors(() -> Declarations.parse(file, text.replace('~', '\n'))))
                .singleElement()
                .asString()
                .startsWith(error)
                .doesNotContain("Source:", "^");
    }

    @Test
    void aMissingFileIsNamed(@TempDir Path folder) {
        Path file = folder.resolve("none.json");

        assertThat(errors(() -> Declarations.read(file))).containsExactly(file + ": cannot be read: no such file");
    }

    private static List<String> errors(Executable reading) {
        return assertThrows(DeclarationException.class, reading).errors();
    }
}
