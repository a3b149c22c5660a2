package dev.podium.core.layout;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.podium.core.Json;
import dev.podium.core.declaration.Aggregation;
import dev.podium.core.declaration.AggregationId;
import dev.podium.core.declaration.Declarations;
import dev.podium.core.declaration.Explanation;
import dev.podium.core.declaration.Feed;
import dev.podium.core.declaration.Fields;
import dev.podium.core.declaration.Lookup;
import dev.podium.core.declaration.Periods;
import dev.podium.core.declaration.RankingDeclaration;
import dev.podium.core.declaration.RollupDeclaration;
import dev.podium.core.declaration.Table;
import dev.podium.core.window.Buckets;
import dev.podium.core.window.Closing;
import dev.podium.core.window.Grain;
import dev.podium.core.window.StartsAt;
import java.time.Duration;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What Redis says of one ranking or rollup: who owns it, and all that a reader needs to find and explain its keys.
 *
 * @param run the owner
 * @param job the owner's {@code --name}
 * @param prefix what its keys have before the braces
 * @param entity a field, or {@code __GLOBAL__}
 * @param dimension the ranked field; null for a rollup
 * @param splits the fields that split a ranking, or a rollup's dimensions, in declared order
 * @param dedupeFields the identity of the table's edges
 * @param description the declaration in words, a sentence an item
 * @param rollup null for a ranking
 * @param periods null unless it is one ranking for each bucket
 * @param lookedUp where the values of each looked-up field are from, so that they can be erased when the declaration is gone
 * @param since for one added with {@code --from-now}: when, in epoch milliseconds
 */
public record CatalogEntry(
        int format,
        AggregationId id,
        String run,
        String job,
        String prefix,
        String entity,
        @Nullable String dimension,
        List<String> splits,
        List<String> properties,
        List<String> dedupeFields,
        List<String> description,
        @Nullable RollupTerms rollup,
        @Nullable Long since,
        Coverage coverage,
        Scoring scoring,
        @Nullable PeriodTerms periods,
        Map<String, List<Column>> lookedUp) {
    private static final int NEWEST_FORMAT = 3;

    public CatalogEntry {
        // Release 1 wrote neither.
        coverage = requireNonNullElse(coverage, Coverage.WHOLE_TOPIC);
        scoring = requireNonNullElse(scoring, Scoring.PLAIN);
        // Nor did release 2 write this.
        lookedUp = requireNonNullElse(lookedUp, Map.of());
    }

    public record Column(String database, String table, String field) {}

    /** How a rollup cuts and keeps time. A null retention means for ever. */
    public record RollupTerms(
            Grain grain,
            String timezone,
            @Nullable Long retentionMillis,
            long safetyLagMillis,
            StartsAt startsAt,
            @Nullable Close close) {
        public RollupTerms {
            // Releases 1 and 2 wrote none.
            startsAt = requireNonNullElse(startsAt, StartsAt.USUAL);
        }

        public Buckets buckets() {
            return new Buckets(grain, ZoneId.of(timezone), startsAt, List.of());
        }

        /** Buckets before this instant are sealed. */
        public long watermark(long asOf) {
            return buckets().start(asOf - safetyLagMillis);
        }
    }

    /** When a rollup's stretches close. {@code closes} is false on a clock that closes nothing. */
    public record Close(Grain every, long afterMillis, boolean closes) {}

    /** Of one of {@link Declarations#aggregations}, on a clock that {@code closes} periods or not. */
    public static CatalogEntry of(
            Declarations declarations,
            Aggregation aggregation,
            String run,
            String job,
            boolean wallClock,
            boolean closes,
            @Nullable Long since) {
        Periods periods = aggregation.periods();
        Closing closing = aggregation.closing();
        Scoring scoring = Scoring.PLAIN;
        String prefix = Keys.ROLLUP_PREFIX;
        String dimension = null;
        List<String> properties = List.of();
        RollupTerms terms = null;
        if (aggregation instanceof RankingDeclaration ranking) {
            prefix = ranking.rank();
            dimension = ranking.dimension();
            properties = ranking.properties();
            scoring = Scoring.of(ranking, wallClock);
        } else if (aggregation instanceof RollupDeclaration rollup) {
            Duration retention = rollup.retention();
            terms = new RollupTerms(
                    rollup.buckets().grain(),
                    rollup.buckets().zone().getId(),
                    retention == null ? null : retention.toMillis(),
                    rollup.safetyLagMillis(),
                    rollup.buckets().startsAt(),
                    closing == null ? null : new Close(closing.stretches().grain(), closing.afterMillis(), closes));
        }
        boolean needsThird =
                periods != null || closing != null || (terms != null && !terms.startsAt.equals(StartsAt.USUAL));
        return new CatalogEntry(
                needsThird ? 3 : scoring.format(),
                aggregation.id(),
                run,
                job,
                prefix,
                aggregation.entity(),
                dimension,
                aggregation.splits(),
                properties,
                declarations.feeds(aggregation.id()).get(0).table().schema().identity(),
                Explanation.of(declarations, aggregation.id()),
                terms,
                since,
                Coverage.WHOLE_TOPIC,
                scoring,
                periods == null ? null : PeriodTerms.of(periods, wallClock, closes),
                lookedUp(declarations, aggregation));
    }

    /** A group that adds {@code into} it may look up what stands in the place of one of its names. */
    private static Map<String, List<Column>> lookedUp(Declarations declarations, Aggregation aggregation) {
        Map<String, List<Column>> columns = new TreeMap<>();
        for (Feed feed : declarations.feeds(aggregation.id())) {
            Lookup lookup = feed.table().lookup(feed.aggregation());
            if (lookup != null) {
                Table other = declarations.tables().stream()
                        .filter(table -> table.fullName().equals(lookup.table()))
                        .findFirst()
                        .orElseThrow();
                for (String field : lookup.fields(feed.aggregation())) {
                    int place = feed.aggregation().nameFields().indexOf(field);
                    columns.computeIfAbsent(
                                    place < 0 ? field : aggregation.nameFields().get(place), first -> new ArrayList<>())
                            .add(new Column(other.database(), other.name(), lookup.column(field)));
                }
            }
        }
        return columns;
    }

    /** Throws {@link NewerFormatException} if a later release wrote it in a format that this one cannot read. */
    public static CatalogEntry parse(String json) {
        NewerFormatException.check(Keys.CATALOG, json, NEWEST_FORMAT);
        return Json.read(json, CatalogEntry.class);
    }

    public CatalogEntry ownedBy(String otherRun) {
        return with(otherRun, coverage);
    }

    public CatalogEntry covering(Coverage other) {
        return with(run, other);
    }

    /** The same, of rows that are kept during a backfill. It takes over their gaps, since the next progress is of their successors. */
    public CatalogEntry keptAt(@Nullable Long asOf, @Nullable Progress last) {
        return covering(new Coverage(true, asOf, coverage.history(), gaps(last), coverage.feeders()));
    }

    /** Null before its run has reported, during a resync, and until a backfill has completed a new one. */
    public @Nullable Long asOf(@Nullable Progress progress) {
        return coverage.filling() ? coverage.keptAsOf() : progress == null ? null : progress.asOf(id);
    }

    /** What it lacks, from its first count or since, and has not left its window. */
    public List<Gap> gaps(@Nullable Progress progress) {
        List<Gap> later = progress == null ? List.of() : progress.missing().getOrDefault(Keys.field(id), List.of());
        return Gap.merged(
                Stream.concat(coverage.gaps().stream(), later.stream()).filter(gap -> gap.isOpen(asOf(progress))));
    }

    private CatalogEntry with(String otherRun, Coverage otherCoverage) {
        return new CatalogEntry(
                format,
                id,
                otherRun,
                job,
                prefix,
                entity,
                dimension,
                splits,
                properties,
                dedupeFields,
                description,
                rollup,
                since,
                otherCoverage,
                scoring,
                periods,
                lookedUp);
    }

    public boolean global() {
        return entity.equals(Fields.GLOBAL);
    }

    /** Whether each of its sorted sets has a hash beside it. */
    public boolean hasHash() {
        return rollup != null || !properties.isEmpty();
    }

    /** The values of a row's splits. A ranking has them in its key, after the entity, and a rollup in its member. */
    public List<String> splitValues(String afterEntity, String member) {
        if (rollup != null) {
            return List.copyOf(Cell.parse(member).dimensionValues().values());
        }
        List<String> parts = Keys.split(afterEntity);
        return parts.subList(1, parts.size());
    }

    /** Whether readers were told, at an {@code asOf}, that the bucket of a time is sealed. Only a rollup's buckets ever are. */
    public boolean isSealed(long time, long asOf) {
        return rollup != null && time < asOf && time < rollup.watermark(asOf);
    }

    /** How all its keys start. */
    public String head() {
        return Keys.head(prefix, id);
    }

    /** The same of the sets beside them that count what {@code keep} leaves out, and then {@link #head}. */
    public List<String> heads() {
        return scoring.keep() == null ? List.of(head()) : List.of(Keys.BEYOND + head(), head());
    }

    /** Whether its job drops periods or buckets once their retention has passed. */
    public boolean expires() {
        return periods != null ? periods.retentionMillis() != null : rollup != null && rollup.retentionMillis() != null;
    }

    /** The start of the first of them that is kept at an instant. Only for one that {@link #expires}. */
    public long oldestKept(long now) {
        return periods != null
                ? periods.names().buckets().start(now - requireNonNull(periods.retentionMillis()))
                : requireNonNull(rollup).buckets().start(now - requireNonNull(rollup.retentionMillis()));
    }

    /** Whether its job ever closes a period or a stretch. */
    public boolean closes() {
        return periods != null
                ? periods.closeAfterMillis() != null
                : rollup != null && rollup.close != null && rollup.close.closes;
    }

    /** The sorted set of an entity. A period follows the split values, of which a rollup has none, and a global aggregation ignores the entity. */
    public String key(String entityValue, List<String> splitValues) {
        List<String> parts = new ArrayList<>(splitValues.size() + 1);
        parts.add(global() ? Fields.GLOBAL : entityValue);
        parts.addAll(splitValues);
        return head() + Keys.join(parts) + "}";
    }
}
