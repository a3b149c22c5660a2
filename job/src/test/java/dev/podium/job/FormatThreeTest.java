package dev.podium.job;

import static org.assertj.core.api.Assertions.assertThat;

import dev.podium.core.layout.Keys;
import dev.podium.job.plan.Consent;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** What was stored with version 3 of the formats opens whole. The files under compatibility never change. */
class FormatThreeTest {
    private static final String CLOSED = Shop.key("weekly", "__GLOBAL__|2026-12");

    private final Fixture fixture = new Fixture("format-3");

    @Test
    void aSavepointCompletesItsMoveKeepsItsClosedPeriodsAndGoesOnWithItsFeed() throws Exception {
        List<PurchaseEvent> events = fixture.events();
        SetClock wall = new SetClock(events.get(events.size() - 1).reached() + 60_000);
        Servers.restartRedisFrom(fixture.file("dump.rdb"));
        View stored = LiveJob.redis();
        assertThat(stored.keys()).contains(CLOSED, Shop.key("by_aisle", "before"), Shop.key("by_aisle", "after"));

        try (Topic topic = fixture.topic(List.of());
                Topic products = new Topic("format-3.products");
                LiveJob job = fixture.job(wall.clock)) {
            job.runId = Servers.commands().hkeys(Keys.PROGRESS).get(0);
            assertThat(isFinal(job)).isTrue();
            copy(events.stream().filter(event -> !event.isProduct()).toList(), topic);
            copy(events.stream().filter(PurchaseEvent::isProduct).toList(), products);
            Fixture.hideAndErase(job);
            // A copy of a topic has another id.
            job.consent = new Consent(false, false, true);
            job.start(fixture.declarations(), 3, fixture.savepoint());
            wall.awaitAsOf(job);
            assertThat(LiveJob.redis().differencesFrom(fixture.recount(events, wall.now())))
                    .isEmpty();

            Servers.commands().flushall();
            List<PurchaseEvent> more = Stream.of(
                            PurchaseEvent.of("u0", "too late", "2026-03-20")
                                    .with("price", "1e30")
                                    .edge(2000, 1),
                            PurchaseEvent.change("DELETE", 30, 99),
                            PurchaseEvent.of("u0", "winner", wall.now())
                                    .with("price", "1e30")
                                    .edge(2001, 1))
                    .map(event -> event.with("reached", wall.now()))
                    .toList();
            events.addAll(more);
            topic.send(more);
            LiveJob.awaitRedis(fixture.recount(events, wall.now()));
            wall.awaitAsOf(job);

            assertThat(LiveJob.redis().scores(CLOSED)).isEqualTo(stored.scores(CLOSED));
            assertThat(isFinal(job)).isTrue();
            String open = Shop.key("weekly", "__GLOBAL__|2026-15");
            LiveJob.eventually().until(() -> !Feeds.moves(job, open).isEmpty());
            assertThat(Feeds.read(job)).containsOnlyKeys(open, Shop.key("week", "u0|"));
            assertThat(Feeds.moves(job, open)).singleElement().asString().contains("winner null>1", " 1>2", " 3>null");

            wall.set(wall.now() + 45 * Shop.DAY);
            LiveJob.awaitRedis(fixture.recount(events, wall.now()));
        }
    }

    /** Only the last record is the same, since the job compares that. So only state can give the right rows. */
    private static void copy(List<PurchaseEvent> events, Topic topic) throws Exception {
        for (int i = 0; i < events.size(); i++) {
            PurchaseEvent event = events.get(i);
            topic.sendAt(
                    event.reached(),
                    i == events.size() - 1
                            ? event
                            : event.with("target", "never read")
                                    .with("aisle", "never read")
                                    .with("version", 98));
        }
    }

    private static boolean isFinal(LiveJob job) {
        return OnABackfill.isFinal(job, "weekly", PurchaseEvent.millis("2026-03-20"));
    }
}
