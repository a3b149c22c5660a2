package dev.podium.core.layout;

import static dev.podium.core.Samples.DAYS;
import static dev.podium.core.Samples.bucketed;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.podium.core.Json;
import dev.podium.core.Samples;
import dev.podium.core.declaration.Declarations;
import java.math.BigDecimal;
import java.util.List;
import java.util.Map;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.Chars;
import net.jqwik.api.constraints.Size;
import net.jqwik.api.constraints.StringLength;
import org.junit.jupiter.api.Test;

class LayoutTest {
    @Test
    void aKeyEscapesBarsAndBackslashesInsideItsBraces() {
        assertThat(entry("").key("a|b", List.of("c\\", ""))).isEqualTo("topk.rank:{shop|t|r|a\\|b|c\\\\|}");
        assertThat(entry("entity: __GLOBAL__, rank: a.b").key("u", List.of())).isEqualTo("a.b:{shop|t|r|__GLOBAL__}");
    }

    @Property(seed = "1")
    void splittingUndoesJoining(
            @ForAll @Size(min = 1, max = 4) List<@Chars({'|', '\\', '}', 'a'}) @StringLength(max = 5) String> parts) {
        assertThat(Keys.split(Keys.join(parts))).isEqualTo(parts);
    }

    @Property(seed = "2")
    void anyTextIsSplitOrRefused(@ForAll @Chars({'|', '\\', 'a'}) @StringLength(max = 8) String text) {
        try {
            assertThat(Keys.join(Keys.split(text))).isEqualTo(text);
        } catch (IllegalArgumentException refusal) {
            assertThat(refusal).hasMessageContaining("a backslash must be followed by");
        }
    }

    @Test
    void aCellAndItsTotalsAreReadBack() {
        String member = Cell.member(-3_600_000, List.of("a|b", "c"), List.of("", "\\"));

        assertThat(Cell.parse(member)).isEqualTo(new Cell(-3_600_000, Map.of("a|b", "", "c", "\\")));
        assertThat(new Cell.Totals(new BigDecimal("1.20E+3"), 2).format()).isEqualTo("1200 2");
        assertThat(Cell.Totals.parse("-0.5 3")).isEqualTo(new Cell.Totals(new BigDecimal("-0.5"), 3));
    }

    @Test
    void aCatalogEntryIsReadBackUnlessItsFormatIsNewer() {
        CatalogEntry entry = entry("additionalProperties: [brand]");

        assertThat(CatalogEntry.parse(Json.write(entry).replaceFirst("\\{", "{\"later\":1,")))
                .isEqualTo(entry);
        assertThatThrownBy(() -> CatalogEntry.parse("{\"format\":4,\"id\":7}"))
                .isInstanceOf(NewerFormatException.class)
                .hasMessageEndingWith("upgrade Podium");
    }

    private static CatalogEntry entry(String rankingKeys) {
        Declarations declarations = Samples.declare(bucketed(DAYS, rankingKeys));
        return CatalogEntry.of(declarations, declarations.aggregations().get(0), "run", "podium", false, false, null);
    }
}
