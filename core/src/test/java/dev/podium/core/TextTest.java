package dev.podium.core;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

class TextTest {
    @Test
    void whatCouldSteerATerminalIsEscaped() {
        assertThat(Text.printable("a\u001b[31m\n\u009b\u202e\ud800"))
                .isEqualTo("a\\u001b[31m\\u000a\\u009b\\u202e\\ud800");
        assertThat(Text.printable("Café 사과 🍎")).isEqualTo("Café 사과 🍎");
    }

    @Test
    void aLongValueIsQuotedByItsStart() {
        assertThat(Text.quoted("x".repeat(1000))).isEqualTo('"' + "x".repeat(80) + "...\"");
    }

    @Test
    void theNearestNameIgnoresCase() {
        assertThat(Text.nearest("QUANTTY", List.of("quality", "quantity", "qty")))
                .contains("quantity");
        assertThat(Text.nearest("a", List.of())).isEmpty();
    }
}
