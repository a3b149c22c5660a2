package dev.podium.job;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import dev.podium.job.options.CommandFailure;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PodiumJobTest {
    private static final Map<String, String> ENVIRONMENT =
            Map.of("PODIUM_CONFIG", System.getProperty("podium.home") + "/examples/shop/podium.yaml");

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            --clock wall                                          | PODIUM_KAFKA
            --kafka 127.0.0.1:1                                   | PODIUM_REDIS
            --kafka 127.0.0.1:1 --redis redis://127.0.0.1:1       | -Dexecution.checkpointing.dir=URI
            --config absent.yaml                                  | no such file
            --kafak 127.0.0.1:1                                   | Did you mean --kafka?
            --kafka 127.0.0.1:1 --redis redis://:se/cret@127.0.0.1 | percent-encode
            """)
    void wrongUsageNamesTheWayOut(String arguments, String wayOut) {
        assertThatExceptionOfType(CommandFailure.class)
                .isThrownBy(() -> PodiumJob.execute(arguments.split(" "), ENVIRONMENT))
                .withMessageContaining(wayOut)
                .withMessageNotContaining("cret")
                .satisfies(failure -> assertThat(failure.status()).isEqualTo(2));
    }
}
