package dev.podium.job;

import static org.assertj.core.api.Assertions.assertThat;

import dev.podium.core.Json;
import dev.podium.core.declaration.Declarations;
import dev.podium.core.event.Topics;
import dev.podium.job.clock.Clock;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.junit.jupiter.api.Test;

/** What was stored with version 1 of the formats opens whole. The files under compatibility/format-1 never change. */
class FormatOneTest {
    private static final Path STORED = Path.of(System.getProperty("podium.home"), "compatibility", "format-1");

    @Test
    void aSavepointRestoresBesideItsRedisRefillsAnEmptyOneChangesItsEdgesAndFiresItsTimers() throws Exception {
        Declarations declarations = Declarations.read(STORED.resolve("podium.yaml"));
        List<Purchase> events = new ArrayList<>();
        for (String line : Files.readAllLines(STORED.resolve("events.jsonl"))) {
            events.add(Json.read(line, Purchase.class));
        }
        Servers.restartRedisFrom(STORED.resolve("dump.rdb"));
        View stored = LiveJob.redis();
        assertThat(stored.lines()).hasSizeGreaterThan(100);

        try (Topic topic = new Topic("format-1");
                LiveJob job = new LiveJob(Clock.EVENT, new Topics("format-1."))) {
            // The offsets that the savepoint has passed hold other events here, so only state can give the right rows.
            topic.sendInOrder(Collections.nCopies(
                    events.size(),
                    Purchase.of("u0", "never read", Recount.latestTime(events)).edge(999, 1)));
            job.start(declarations, 3, STORED.resolve("savepoint").toUri().toString())
                    .checkpoint();
            Servers.commands().flushall();
            LiveJob.awaitRedis(stored);

            for (int days : new int[] {1, 60}) {
                List<Purchase> more = List.of(
                        Purchase.change("DELETE", 59 - days % 7, 99),
                        Purchase.change("UPDATE", 50 - days % 7, 99).with("target", "moved"),
                        Purchase.change("DELETE", 0, 99).with("id", days == 1 ? "w10x" : "w57"),
                        Purchase.of("u0", "later", Recount.latestTime(events) + days * Shop.DAY)
                                .edge(1000 + days, 1));
                events.addAll(more);
                topic.sendInOrder(more);
                View wanted = Recount.of(declarations, events, Recount.latestTime(events));
                // The delayed ranking equals a recount only when its delay is over.
                LiveJob.eventually()
                        .untilAsserted(() -> assertThat(LiveJob.redis().lines().stream()
                                        .filter(line -> days == 60 || !line.contains("|delayed|")))
                                .containsExactlyElementsOf(wanted.lines().stream()
                                        .filter(line -> days == 60 || !line.contains("|delayed|"))
                                        .toList()));
            }
        }
    }
}
