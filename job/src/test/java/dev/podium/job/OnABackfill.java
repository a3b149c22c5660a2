package dev.podium.job;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.podium.core.declaration.Declarations;
import dev.podium.core.layout.CatalogEntry;
import dev.podium.core.layout.Health;
import dev.podium.core.layout.Keys;
import dev.podium.core.layout.PeriodTerms;
import dev.podium.core.layout.Progress;
import dev.podium.core.window.Buckets;
import dev.podium.core.window.Closing;
import dev.podium.job.plan.Consent;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.io.TempDir;

/** For tests of the whole job, which checkpoints only when told to. So a backfill is complete only when a test lets it. */
abstract class OnABackfill extends OnAFreshTopic {
    static final Consent BACKFILL = new Consent(false, true, false);
    static final String KEPT = "{topk: kept, ranges: 'day:bt:now-19d,now'}";
    static final String BEFORE =
            "{topk: changed, rank: old.prefix, ranges: 'day:bt:now-2d,now', additionalProperties: [category]}";
    static final String AFTER = "{topk: changed, ranges: 'day:bt:now-9d,now'}";
    static final String ADDED = "{topk: added, entity: __GLOBAL__, dimension: brand, additionalProperties: [price]}";

    @TempDir
    Path dir;

    Declarations declare(String type, String history, String... rankings) {
        return Declarations.parse(dir.resolve("shop.yaml").toString(), """
            tables:
              - database: shop
                table: purchases
                topic: %s
                schema: {type: %s}
                %s
                groups:
                  - fields: [{name: at, bucket: {name: day, format: yyyy-MM-dd}}]
                    aggregations: {topk: [%s]}
            """.formatted(
                        topic.name, type, history, String.join(", ", rankings)));
    }

    void save(String name, List<PurchaseEvent> events) throws IOException {
        Files.write(
                dir.resolve(name),
                events.stream().map(event -> new String(event.json(), UTF_8)).toList());
    }

    /** Checkpoints until every ranking has an {@code asOf} at the last event. Redis must be exact by then. */
    static void settle(LiveJob job, Declarations declarations, List<PurchaseEvent> events) {
        View wanted = recount(declarations, events);
        LiveJob.eventually()
                .until(() -> job.checkpoint() != null
                        && job.progress().map(Progress::lag).equals(Optional.of(0L))
                        && declarations.aggregations().stream()
                                .map(aggregation -> aggregation.id().name())
                                .allMatch(name ->
                                        isComplete(job, name) && asOf(job, name) == Recount.latestTime(events)));
        assertThat(LiveJob.redis().differencesFrom(wanted)).isEmpty();
    }

    static void complete(LiveJob job, String name) {
        LiveJob.eventually().until(() -> job.checkpoint() != null && isComplete(job, name));
    }

    /** From one reading of the catalog: while it is filling, a changed ranking has the {@code asOf} of its old rows. */
    static boolean isComplete(LiveJob job, String name) {
        CatalogEntry entry = listed(name);
        return entry != null
                && !entry.coverage().filling()
                && entry.asOf(job.progress().orElse(null)) != null;
    }

    static View recount(Declarations declarations, List<PurchaseEvent> events) {
        return Recount.of(declarations, events, Recount.latestTime(events));
    }

    static Long asOf(LiveJob job, String name) {
        return listed(name) == null ? null : listed(name).asOf(job.progress().orElse(null));
    }

    static CatalogEntry listed(String name) {
        String json = Servers.commands().hget(Keys.CATALOG, "TOPK|shop|purchases|" + name);
        return json == null ? null : CatalogEntry.parse(json);
    }

    static Health health(LiveJob job, String name) {
        return Health.of(listed(name), job.progress().orElse(null), System.currentTimeMillis());
    }

    /** Of the period that has a time. */
    static boolean isFinal(LiveJob job, String name, long time) {
        PeriodTerms terms = listed(name).periods();
        Buckets periods = terms.names().buckets();
        long start = periods.start(time);
        return health(job, name).isFinal(new Closing(periods, terms.closeAfterMillis()), start, periods.end(start));
    }

    /** Checkpoints until the job has read all there is, and a ranking has these scores. */
    static void reach(LiveJob job, Map<String, Double> scores) {
        LiveJob.eventually()
                .untilAsserted(() -> assertThat(
                                job.checkpoint() != null ? LiveJob.redis().scores(KEY) : null)
                        .isEqualTo(scores));
        long read = System.currentTimeMillis();
        job.checkpoint();
        LiveJob.eventually()
                .until(() -> job.checkpoint() != null
                        && job.progress()
                                .filter(progress -> progress.writtenAt() > read && progress.backfill() == null)
                                .map(Progress::lag)
                                .equals(Optional.of(0L)));
        assertThat(LiveJob.redis().scores(KEY)).isEqualTo(scores);
    }

    static List<String> lines(View view, String name) {
        return view.lines().stream()
                .filter(line -> line.contains("|" + name + "|"))
                .toList();
    }
}
