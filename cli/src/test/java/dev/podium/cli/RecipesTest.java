package dev.podium.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.podium.local.LocalRedis;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs the commands of the recipes on the examples. */
class RecipesTest {
    @Test
    void theJavaIsLinesOfTests() throws IOException {
        String tests = Files.readString(Outcome.HOME.resolve("testing/src/test/java/dev/podium/test/RecipesTest.java"))
                + Files.readString(Outcome.HOME.resolve("cli/src/test/java/dev/podium/cli/FeedCommandsTest.java"));

        assertThat(new ManualPage("docs/guides/recipes.md").blocks("java"))
                .hasSize(5)
                .allSatisfy(block -> assertThat(tests).containsIgnoringWhitespaces(block));
    }

    @Test
    void theDebeziumExampleGivesWhatItsGuideSays() throws IOException {
        String command =
                new ManualPage("docs/guides/debezium.md").blocks("sh").get(0).strip();

        assertThat(Outcome.podium(ReadmeTest.arguments(command)).endedWith(0).out())
                .containsIgnoringWhitespaces(
                        "1 kettle 39.9 2 mug 25 3 teapot 24.5", "1 tableware 49.5 2 appliances 39.9");
    }

    @Test
    void eachCommandPrintsWhatIsShown(@TempDir Path dir) throws IOException {
        List<MatchResult> commands = Pattern.compile("(?m)^(\\$ .*)\n([^$`]*)")
                .matcher(Files.readString(Outcome.HOME.resolve("docs/guides/recipes.md")))
                .results()
                .toList();
        assertThat(commands).hasSize(15);
        try (LocalRedis redis = LocalRedis.start(dir, 0)) {
            for (MatchResult command : commands) {
                assertThat(Outcome.podium(Map.of("PODIUM_REDIS", redis.uri()), ReadmeTest.arguments(command.group(1)))
                                .endedWith(0)
                                .out())
                        .endsWith(command.group(2));
            }
        }
    }
}
