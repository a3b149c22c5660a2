package dev.podium.job;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.podium.core.Json;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;

/**
 * Writes the savepoint and the Redis dump of a format version that is about to be released, beside its podium.yaml:
 * {@code -Dtest=WriteFixtureTest -Dpodium.fixture=format-N}. Periods close on the way, and the job stops while a product moves.
 */
@EnabledIfSystemProperty(named = "podium.fixture", matches = ".+")
class WriteFixtureTest {
    private static final int STEPS = 5;

    private final Fixture fixture = new Fixture(System.getProperty("podium.fixture"));
    private final SetClock wall = new SetClock(Shop.START);
    private final List<PurchaseEvent> sent = new ArrayList<>();

    @Test
    void theSavepointIsOneFileAndHasHalfAMove(@TempDir Path scratch) throws Exception {
        Servers.commands().flushall();
        try (Topic topic = fixture.topic(List.of());
                Topic products = new Topic(fixture.name() + ".products");
                LiveJob job = fixture.job(wall.clock)) {
            job.name = "podium";
            job.settings.setString("execution.checkpointing.data-inline-threshold", "1mb");
            job.start(fixture.declarations(), 2, null);
            Fixture.hideAndErase(job);
            List<PurchaseEvent> events = events();
            for (int step = 1; step <= STEPS; step++) {
                wall.set(Shop.START
                        + 6L * step * Shop.DAY
                        + Duration.ofMinutes(125).toMillis());
                send(events.subList((step - 1) * events.size() / STEPS, step * events.size() / STEPS), topic, products);
                wall.awaitAsOf(job);
            }
            send(wide(), topic, products);
            wall.awaitAsOf(job);
            View wanted = fixture.recount(sent, wall.now());
            LiveJob.awaitRedis(wanted);
            LiveJob.eventually()
                    .untilAsserted(
                            () -> Promises.checkLastRecords(Feeds.read(job), fixture.declarations(), wanted, false));
            wall.awaitAsOf(job);

            CompletableFuture<Void> release =
                    job.holdAMessage(() -> send(List.of(product("after", 2)), topic, products));
            CompletableFuture<String> stopped = job.beginStop(scratch, false);
            job.awaitCheckpointBegun();
            release.complete(null);
            Path folder = Path.of(URI.create(stopped.get()));

            assertThat(LiveJob.redis().keys()).contains(Shop.key("by_aisle", "before"), Shop.key("by_aisle", "after"));
            assertThat(folder.toFile().list()).containsExactly("_metadata");
            Files.write(
                    fixture.file("events.jsonl"), sent.stream().map(Json::write).toList());
            Files.copy(
                    folder.resolve("_metadata"),
                    Files.createDirectories(fixture.file("savepoint")).resolve("_metadata"),
                    StandardCopyOption.REPLACE_EXISTING);
            Servers.commands().save();
            Files.move(
                    Path.of(Servers.commands().configGet("dir").get("dir"), "dump.rdb"),
                    fixture.file("dump.rdb"),
                    StandardCopyOption.REPLACE_EXISTING);
        }
    }

    private void send(List<PurchaseEvent> events, Topic topic, Topic products) throws Exception {
        for (PurchaseEvent given : events) {
            PurchaseEvent event = given.with("reached", wall.now());
            sent.add(event);
            (event.isProduct() ? products : topic).sendAt(event.reached(), event);
        }
    }

    private static List<PurchaseEvent> events() {
        Random random = new Random(7);
        return Shop.withProducts(
                random,
                Shop.withLines(random, Shop.withChanges(random, Shop.purchases(random, 150))).stream()
                        .map(Ordeal::withSecrets)
                        .map(Shop::withToll)
                        .toList());
    }

    /** A product with more rows than a move takes at once. Some identities end in no digit. */
    private List<PurchaseEvent> wide() {
        return Stream.concat(
                        Stream.of(product("before", 1)),
                        IntStream.range(0, 20)
                                .mapToObj(order -> PurchaseEvent.of("wide", "wide", wall.now() - Shop.DAY)
                                        .with("id", "w" + order + (order % 2 == 0 ? "x" : ""))
                                        .with("version", 1)
                                        .with("price", order)
                                        .with(
                                                "lines",
                                                IntStream.range(0, 150)
                                                        .mapToObj(line -> order + "-" + line + "=1")
                                                        .collect(joining(";")))))
                .toList();
    }

    private static PurchaseEvent product(String aisle, int version) {
        return new PurchaseEvent("INSERT", Map.of("product", "wide", "aisle", aisle)).with("version", version);
    }
}
