package dev.podium.job;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;

import dev.podium.core.declaration.Aggregation;
import dev.podium.core.declaration.Declarations;
import dev.podium.core.layout.CatalogEntry;
import dev.podium.core.layout.Flaw;
import dev.podium.core.layout.Health;
import dev.podium.core.layout.Keys;
import dev.podium.core.layout.PeriodTerms;
import dev.podium.core.layout.Progress;
import dev.podium.core.window.Buckets;
import dev.podium.core.window.Closing;
import dev.podium.job.codec.Bytes;
import dev.podium.kafka.Announcement;
import io.lettuce.core.cluster.api.sync.RedisClusterCommands;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Predicate;
import java.util.stream.LongStream;

/** What a job's answers and its feed must hold to at any moment, whatever has just been done to it. */
final class Promises {
    private Promises() {}

    /** What Redis says of a run and holds, between two readings of the same progress. Null if that has changed meanwhile. */
    record Reading(List<CatalogEntry> catalog, Progress progress, View rows) {
        static Reading of(RedisClusterCommands<String, String> redis, String run) {
            String progress = redis.hget(Keys.PROGRESS, run);
            List<CatalogEntry> catalog =
                    redis.hvals(Keys.CATALOG).stream().map(CatalogEntry::parse).toList();
            View rows = View.of(redis);
            String later = redis.hget(Keys.PROGRESS, run);
            return progress == null
                            || later == null
                            || !Objects.equals(
                                    Progress.parse(progress).asOf(),
                                    Progress.parse(later).asOf())
                    ? null
                    : new Reading(catalog, Progress.parse(progress), rows);
        }
    }

    /** A ranking with no problem and an {@code asOf} past the last change equals the model. So does a final period, whatever its {@code asOf}. */
    static void checkAnswers(Reading reading, View wanted, long lastChange, long lastRemoval, long now) {
        for (CatalogEntry entry : reading.catalog) {
            Health health = Health.of(entry, reading.progress, reading.progress.writtenAt());
            Long asOf = health.asOf();
            if (asOf == null || asOf <= lastRemoval || reading.progress.erasure() != null) {
                continue;
            }
            boolean whole =
                    asOf > lastChange && health.flaws().stream().allMatch(flaw -> flaw.kind() == Flaw.Kind.UNCOUNTED);
            Predicate<String> promised =
                    line -> line.startsWith(entry.head()) && (whole || isFinal(entry, health, line, now));
            assertThat(reading.rows.differencesFrom(wanted, promised))
                    .as("%s, which is called %s", entry.id(), whole ? "whole" : "final")
                    .isEmpty();
        }
    }

    private static boolean isFinal(CatalogEntry entry, Health health, String line, long now) {
        PeriodTerms terms = entry.periods();
        if (terms == null || !entry.closes()) {
            return false;
        }
        Buckets buckets = terms.names().buckets();
        long first = buckets.start(
                Math.max(Shop.START - 20 * Shop.DAY, now - requireNonNullElse(terms.retentionMillis(), now)));
        return LongStream.iterate(first, start -> start < now, buckets::end)
                .anyMatch(start -> terms.names().name(start) != null
                        && line.contains("|" + Keys.escape(terms.names().name(start)) + "}")
                        && health.isFinal(new Closing(buckets, terms.closeAfterMillis()), start, buckets.end(start)));
    }

    /** Each record's moves lead to it from the one before, unless it is a first one, and none follows a final one. */
    static void checkChains(Map<String, List<Announcement>> feed, Collection<String> erased) {
        feed.forEach((key, records) -> {
            for (int i = 1; i < records.size(); i++) {
                Announcement record = records.get(i);
                if (record.moves().size() == record.top().size()
                        && record.moves().stream().allMatch(step -> step.from() == null)) {
                    continue;
                }
                assertThat(records.get(i - 1).isFinal())
                        .as("a record of %s follows its last", key)
                        .isFalse();
                Map<String, Integer> places = places(records.get(i - 1));
                record.moves()
                        .forEach(step -> assertThat(places.put(step.value(), step.to()))
                                .as("%s in %s", step, records)
                                .isEqualTo(step.from()));
                places.entrySet()
                        .removeIf(place -> place.getValue() == null
                                || (erased.contains(place.getKey())
                                        && !places(record).containsKey(place.getKey())));
                assertThat(places).as("%s", records).isEqualTo(places(record));
            }
        });
    }

    /** The last record of each set has its present order. A final one had that of its time, which only hiding, erasing or a backfill changes. */
    static void checkLastRecords(
            Map<String, List<Announcement>> feed, Declarations declarations, View wanted, boolean finalsHold) {
        for (Aggregation ranking : declarations.aggregations()) {
            CatalogEntry entry = CatalogEntry.of(declarations, ranking, "", "", false, false, null);
            int compared = Math.min(
                    ranking.standings().announced(),
                    requireNonNullElse(ranking.standings().keep(), Integer.MAX_VALUE));
            for (String key : wanted.keys().stream()
                    .filter(key -> compared > 0 && key.startsWith(entry.head()))
                    .toList()) {
                Comparator<Map.Entry<String, Double>> ascending = Map.Entry.<String, Double>comparingByValue()
                        .thenComparing(row -> new Bytes(row.getKey().getBytes(UTF_8)));
                assertThat(feed).containsKey(key);
                Announcement last = feed.get(key).get(feed.get(key).size() - 1);
                if (finalsHold || !last.isFinal()) {
                    assertThat(last.top().stream().limit(compared).map(Announcement.Leader::value))
                            .as(key)
                            .containsExactlyElementsOf(wanted.scores(key).entrySet().stream()
                                    .sorted(entry.scoring().ascending() ? ascending : ascending.reversed())
                                    .limit(compared)
                                    .map(row -> entry.scoring().value(row.getKey()))
                                    .toList());
                }
            }
        }
    }

    private static Map<String, Integer> places(Announcement record) {
        return record.top().stream().collect(toMap(Announcement.Leader::value, Announcement.Leader::place));
    }
}
