package dev.podium.core.declaration;

import static dev.podium.core.Samples.declare;
import static dev.podium.core.Samples.table;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The keys that say how a table's events are read. */
class InputKeysTest {
    private static final String ALL =
            "missing: ['\\N', '-'], clean: {lines.sku: [trim, lowercase], other: nfc}, onBadField: skip,"
                    + " schema: {type: MULTI_EDGE, deleteWhen: 'op:in:d,x', updateWhen: 'op:eq:u'},"
                    + " groups: [{unnest: lines, aggregations: {topk: [{topk: r, dimension: lines.sku}]}}]";

    private static Map<String, String> meaning(Table table) {
        return Meaning.of(table, table.aggregations().get(0));
    }

    @Test
    void eachJoinsTheMeaningOnlyWhereItIsSetAndMatters() {
        Table plain = table(
                "schema: {type: MULTI_EDGE}, groups: [{aggregations: {topk: [{topk: r, dimension: lines.sku}]}}]");

        assertThat(Meaning.differences(meaning(plain), meaning(table(ALL))))
                .containsExactly(
                        "clean.lines.sku was not set and is now trim, lowercase",
                        "missing was not set and is now [\"-\",\"\\\\N\"]",
                        "onBadField was not set and is now skip",
                        "schema.deleteWhen was not set and is now op:in:d,x",
                        "schema.updateWhen was not set and is now op:in:u",
                        "unnest was not set and is now lines");
        assertThat(plain.slots()).isEqualTo(plain.fields());
    }

    @Test
    void eachIsSaidInWords() {
        Table table = table(ALL);

        assertThat(Explanation.of(table, table.aggregations().get(0)))
                .contains("Each element of lines counts as an event of its own.");
        assertThat(TableExplanation.of(table))
                .containsExactly(
                        "In every field, \"-\" and \"\\N\" mean missing.",
                        "Before any use, lines.sku is trimmed and put in lower case.",
                        "Before any use, other is put in Unicode's composed form.",
                        "An event deletes its edge if op is \"d\" or \"x\".",
                        "An event changes only the fields that it names if op is \"u\".",
                        "An event with an unreadable field is set aside, and still counts where that field is not needed.");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            groups: [{topk: r, fields: [{name: 'items[].sku'}]}]                        | unnest: items and write "items.sku"
            groups: [{topk: r, type: SUM, valueField: 'items[*].n * rate'}]             | unnest: items and write "items.n"
            groups: [{topk: r, fields: [{name: 'a.*.b'}]}]                              | unnest: a and write "a.b"
            groups: [{topk: r, unnest: lines}], required: [lines]                       | name a field that each has
            groups: [{topk: r, unnest: [a, b]}]                                         | must be text
            groups: [{topk: r, unnest: data}], schema: {type: EDGE, source: {field: data.id}} | several changes in one record
            groups: [{topk: r}], schema: {deleteWhen: 'op:eq:d'}                        | need an identity
            groups: [{topk: r}], schema: {type: EDGE, deleteWhen: deleted}              | deleteWhen has "deleted", which is not field:op:value
            groups: [{topk: r}], schema: {type: EDGE, updateWhen: 'a:eq:b'}, format: debezium | updateWhen is for format json
            groups: [{topk: r}], clean: {target: [upper]}                               | the steps are trim, lowercase, nfc and number
            groups: [{topk: r}], clean: [trim]                                          | must be an object
            groups: [{topk: r}], missing: [NULL]                                        | quotes around those such as 'NULL'
            groups: [{topk: r}], onBadField: ignore                                     | one of REJECT, SKIP
            """)
    void anErrorNamesWhatWorks(String keys, String error) {
        assertThatThrownBy(() -> declare(keys))
                .isInstanceOf(DeclarationException.class)
                .hasMessageContaining(error);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            groups: [{topk: r, fields: [{name: 'items[0].sku'}]}]                   | write "items.0.sku"
            groups: [{topk: r, fields: [{name: 'tags[]'}]}]                         | unnest: tags
            groups: [{topk: r, fields: [{name: $.a.b}]}]                            | a path is written "a.b"
            groups: [{topk: r, unnest: l}, {topk: s, fields: [{name: l.sku}]}]      | without unnest: l
            groups: [{topk: r}], clean: {traget: trim}                              | the nearest field is "target"
            """)
    void whatMayBeMeantGetsANote(String keys, String note) {
        assertThat(declare(keys).notes()).singleElement().asString().contains(note);
    }
}
