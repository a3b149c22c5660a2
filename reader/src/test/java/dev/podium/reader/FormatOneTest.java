package dev.podium.reader;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.podium.local.LocalRedis;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What version 1 of the job left in Redis is read whole. */
class FormatOneTest {

    @Test
    void aDumpGivesItsRankingsPropertiesRollupsAndProgress(@TempDir Path dir) throws IOException {
        Files.copy(
                Path.of(System.getProperty("podium.home"), "compatibility", "format-1", "dump.rdb"),
                dir.resolve("dump.rdb"));
        try (LocalRedis redis = LocalRedis.start(dir, 0);
                Podium podium = Podium.connect(redis.uri())) {
            assertThat(await().ignoreExceptions().until(podium::declared, all -> !all.isEmpty()))
                    .extracting(Declared::name)
                    .containsExactlyInAnyOrder("week", "before", "delayed", "spent", "ever", "all");

            assertThat(podium.declared().get(0).status().warnings()).isEmpty();

            Page top = podium.ranking("shop", "purchases", "ever").of("u1").top(3);
            assertThat(top.rows())
                    .containsExactly(
                            new Row(1, "i7", 2, Map.of("brand", "x"), null),
                            new Row(2, "i0", 2, Map.of("brand", "x"), null),
                            new Row(3, "}:props", 1, Map.of("brand", "z"), null));
            assertThat(top.asOf()).isEqualTo("2026-04-13T12:00:00.059Z");

            RollupResult year = podium.rollup("shop", "purchases", "all")
                    .between(Instant.parse("2026-01-01T00:00:00Z"), Instant.parse("2027-01-01T00:00:00Z"));
            assertThat(year.total().count()).isEqualTo(149);
            assertThat(year.watermark()).isEqualTo("2026-04-13T11:00:00Z");
        }
    }
}
