package dev.podium.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.podium.job.options.CommandLines;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

class CommandsPageTest {
    @Test
    void thePageIsWhatTheCommandsSay() throws IOException {
        Path page = Outcome.HOME.resolve("docs/reference/commands.md");
        if (Boolean.getBoolean("podium.regenerate")) {
            Files.writeString(page, CommandsPage.markdown());
        }
        assertThat(page)
                .as("The page is generated. Regenerate it with: ./mvnw test -pl cli -am -Dtest=CommandsPageTest"
                        + " -Dsurefire.failIfNoSpecifiedTests=false -Dpodium.regenerate=true")
                .usingCharset(UTF_8)
                .hasContent(CommandsPage.markdown());
    }

    @Test
    void everyVariableIsExplained() {
        assertThat(CommandsPage.markdown())
                .contains(CommandLines.VARIABLES.values())
                .contains("PODIUM_READ_TOKEN", "PODIUM_WRITE_TOKEN", "PODIUM_JAVA_OPTS");
    }
}
