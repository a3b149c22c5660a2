package dev.podium.core.declaration;

import dev.podium.core.Limits;
import dev.podium.core.Text;
import dev.podium.core.window.Bound;
import dev.podium.core.window.Closing;
import dev.podium.core.window.Grain;
import dev.podium.core.window.Operator;
import dev.podium.core.window.Refresh;
import dev.podium.core.window.Window;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads and checks the rankings and rollups of one group. */
final class AggregationsParser {
    private static final Pattern RANK = Pattern.compile("[\\p{L}\\p{N}_-]+\\.[\\p{L}\\p{N}._-]+");
    private static final String[] RANKING_KEYS = Stream.concat(
                    Stream.of(
                            "topk",
                            "into",
                            "entity",
                            "dimension",
                            "rank",
                            "ranges",
                            "refreshAfterMillis",
                            "additionalProperties",
                            "shards",
                            "periods",
                            "weight"),
                    StandingsParser.KEYS.stream())
            .toArray(String[]::new);
    private static final String DEFAULT_RANK = "topk.rank";
    private static final int GLOBAL_SHARDS = 128;
    private static final int MOST_SHARDS = 32_768;
    private static final long DEFAULT_SAFETY_LAG_MILLIS = 60_000;

    private enum Direction {
        OUT,
        IN,
        BOTH
    }

    private final Section section;
    private final String database;
    private final String table;
    private final Set<AggregationId> taken;
    private final Group group;
    private final String defaultEntity;
    private final String defaultDimension;

    private AggregationsParser(Section section, String database, String table, Set<AggregationId> taken) {
        this.section = section;
        this.database = database;
        this.table = table;
        this.taken = taken;
        this.group = GroupParser.parse(section);
        boolean inward = section.choice("directionType", Direction.OUT) == Direction.IN;
        this.defaultEntity = inward ? Fields.TARGET : Fields.SOURCE;
        this.defaultDimension = inward ? Fields.SOURCE : Fields.TARGET;
        group.fields().forEach(field -> refuseBucketName(section, "fields", field));
        group.valueFields().forEach(field -> refuseBucketName(section, "valueField", field));
    }

    static String[] keys() {
        return new String[] {
            "group", "type", "unnest", "valueField", "directionType", "fields", "aggregations", "topk", "ttl"
        };
    }

    /** Adds the ids of what it returns to {@code taken}, which holds those of the table's earlier groups. */
    static List<Aggregation> parse(Section section, String database, String table, Set<AggregationId> taken) {
        AggregationsParser parser = new AggregationsParser(section, database, table, taken);
        List<Aggregation> aggregations = new ArrayList<>();
        section.text("topk").ifPresent(name -> aggregations.add(listed(section, parser.shorthand(name))));
        section.section("aggregations", "topk", "rollup").ifPresent(declared -> {
            declared.sections("topk", RANKING_KEYS)
                    .forEach(entry -> parser.entry(entry).ifPresent(aggregations::add));
            declared.sections("rollup", "rollup", "entity", "retention", "safetyLagMillis", "close", "shards")
                    .forEach(rollup -> parser.rollup(rollup).ifPresent(aggregations::add));
        });
        if (section.has("ttl") && (!section.has("topk") || parser.group.bucket() == null)) {
            section.note(
                    "ttl has no effect here: it is a window only beside \"topk\" on a group with a bucket; use ranges");
        }
        if (aggregations.isEmpty()) {
            section.note("declares no ranking and no rollup");
        }
        return aggregations;
    }

    private RankingDeclaration shorthand(String name) {
        refuseSeasons(section, "topk on a group", "declare the ranking under aggregations, with periods");
        BucketField bucket = group.bucket();
        long ttl = section.integer("ttl", 1, Long.MAX_VALUE).orElse(Long.MAX_VALUE);
        Ranges ranges = Ranges.NONE;
        if (bucket != null && ttl < Long.MAX_VALUE) {
            Grain grain = bucket.format().grain();
            Grain unit = grain.followsCalendar() ? Grain.DAY : Grain.SECOND;
            Bound expired = new Bound.Relative(-(ttl / unit.millis()), unit);
            ranges = new Ranges(
                    List.of(),
                    new Window(
                            bucket.buckets(),
                            List.of(
                                    new Window.Condition(Operator.GT, List.of(expired)),
                                    new Window.Condition(Operator.LTE, List.of(new Bound.Relative(0, Grain.SECOND))))));
            if (ttl < unit.millis() || ttl / grain.millis() > Limits.WINDOW_BUCKETS) {
                section.error(String.format(
                        Locale.ROOT,
                        "ttl is in milliseconds, and must span from 1 to %,d %s buckets",
                        Limits.WINDOW_BUCKETS,
                        grain.word()));
            } else if (ttl < grain.millis()) {
                section.note("ttl is shorter than a " + grain.word() + " can be, so the ranking is empty at times");
            }
        }
        return new RankingDeclaration(
                id(section, Kind.TOPK, name),
                group,
                defaultEntity,
                defaultDimension,
                group.fieldsOtherThan(defaultEntity, defaultDimension),
                DEFAULT_RANK,
                ranges,
                new Refresh.OnTime(),
                List.of(),
                1,
                BigDecimal.ONE,
                Standings.PLAIN,
                null,
                false);
    }

    private Optional<Aggregation> entry(Section declared) {
        if (declared.has("into")) {
            return FeederParser.parse(
                    declared,
                    ranking(declared, new AggregationId(Kind.TOPK, database, table, declared.required("into"))));
        }
        if (!declared.has("periods")) {
            refuseSeasons(
                    declared, "a ranking without periods", "add periods: {}, and read a season by its name or as now");
        }
        return Optional.of(listed(declared, ranking(declared, id(declared, Kind.TOPK, declared.required("topk")))));
    }

    /** Lets {@code into} find it. */
    private static RankingDeclaration listed(Section section, RankingDeclaration ranking) {
        section.rankings().putIfAbsent(ranking.id(), ranking);
        return ranking;
    }

    private RankingDeclaration ranking(Section declared, AggregationId id) {
        String entity = entity(declared);
        String dimension = declared.text("dimension").map(Fields::plain).orElse(defaultDimension);
        if (dimension.equals(Fields.GLOBAL)) {
            declared.error("dimension must be a field; " + Fields.GLOBAL + " is for entity");
        } else if (dimension.equals(entity)) {
            declared.note("entity and dimension are both " + Text.quoted(entity) + ", so each ranking has one row");
        }
        String rank = declared.text("rank").orElse(DEFAULT_RANK);
        if (!RANK.matcher(rank).matches()) {
            declared.error(
                    "rank " + Text.quoted(rank) + " must be <database>.<table>, in letters, digits, '_' and '-'");
        }
        Ranges ranges =
                RangesParser.parse(declared.textOrEmpty("ranges"), group.bucket(), declared::error, declared::note);

        List<String> properties =
                declared.names("additionalProperties").stream().distinct().toList();
        refuseBucketName(declared, "dimension", dimension);
        properties.forEach(property -> refuseBucketName(declared, "additionalProperties", property));
        Standings standings = StandingsParser.parse(declared, group, ranges.window());
        Standings.TieBreak tieBreak = standings.tieBreak();
        if (tieBreak != null) {
            refuseBucketName(declared, "ties", tieBreak.field());
        }
        return new RankingDeclaration(
                id,
                group,
                entity,
                dimension,
                group.fieldsOtherThan(entity, dimension),
                rank,
                ranges,
                refresh(declared, ranges),
                properties,
                shards(declared, entity),
                weight(declared),
                standings,
                Periods.parse(declared, group.bucket(), ranges).orElse(null),
                false);
    }

    private Refresh refresh(Section declared, Ranges ranges) {
        Refresh refresh = Refresh.of(
                declared.integer("refreshAfterMillis", -1, Long.MAX_VALUE).orElse(null), ranges.window());
        if (!group.type().adds() && !(refresh instanceof Refresh.OnTime)) {
            declared.error(
                    "a ranking of type " + group.type() + " always refreshes on time; leave refreshAfterMillis out");
        }
        return refresh;
    }

    private BigDecimal weight(Section declared) {
        if (declared.has("weight") && !group.type().adds()) {
            declared.error(
                    "weight multiplies the amounts of a COUNT or a SUM, and this group's type is " + group.type());
        }
        return declared.decimal("weight").orElse(BigDecimal.ONE);
    }

    private Optional<Aggregation> rollup(Section declared) {
        if (!group.type().adds()) {
            declared.error(
                    "a rollup keeps sums and counts, so its group's type must be COUNT or SUM, not " + group.type());
        }
        String entity = entity(declared);
        RollupDeclaration rollup = new RollupDeclaration(
                id(declared, Kind.ROLLUP, declared.required("rollup")),
                group,
                entity,
                group.fieldsOtherThan(entity),
                declared.length("retention").orElse(null),
                declared.integer("safetyLagMillis", 0, Duration.ofDays(366).toMillis())
                        .orElse(DEFAULT_SAFETY_LAG_MILLIS),
                closing(declared),
                shards(declared, entity));
        if (group.bucket() == null) {
            declared.error(
                    "a rollup needs a field with a bucket in its group, usually with the format \"yyyy-MM-dd HH\"");
            return Optional.empty();
        }
        refuseSeasons(declared, "a rollup", "give the rollup a group with hourly buckets, and query a season's range");
        return Optional.of(rollup);
    }

    private @Nullable Closing closing(Section rollup) {
        Section close = rollup.section("close", "every", "after").orElse(null);
        BucketField bucket = group.bucket();
        if (close == null || bucket == null) {
            return null;
        }
        Stream.of("every", "after")
                .filter(key -> !close.has(key))
                .forEach(key -> close.error(Text.quoted(key) + " is missing"));
        Grain own = bucket.format().grain();
        Grain every = close.choice("every", own);
        if (!own.makesUp().contains(every)) {
            close.error("every is " + every.word() + ", but " + own.word() + " buckets make up only "
                    + Explanation.listed(own.makesUp().stream().map(Grain::word).toList()));
        }
        return new Closing(
                bucket.buckets().makingUp(every),
                close.delay("after").orElse(Duration.ZERO).toMillis());
    }

    private void refuseSeasons(Section declared, String what, String wayOut) {
        BucketField bucket = group.bucket();
        if (bucket != null && bucket.buckets().hasSeasons()) {
            declared.error(what + " cannot use a bucket with seasons; " + wayOut);
        }
    }

    private String entity(Section declared) {
        String entity = declared.text("entity").map(Fields::plain).orElse(defaultEntity);
        refuseBucketName(declared, "entity", entity);
        return entity;
    }

    /** It would be looked for in the events, and not be found. */
    private void refuseBucketName(Section declared, String key, String field) {
        BucketField bucket = group.bucket();
        if (declared.has(key) && bucket != null && field.equals(bucket.name()) && !field.equals(bucket.field())) {
            declared.error(key + " names " + Text.quoted(field)
                    + ", which is the bucket's name, and only ranges can use that. Name a field of the events, such as "
                    + Text.quoted(bucket.field()) + "; pick one bucket with ranges, or keep each with a rollup."
                    + " If the events do have such a field, give the bucket another name");
        }
    }

    private static int shards(Section declared, String entity) {
        return declared.integer("shards", 1, MOST_SHARDS)
                .map(Long::intValue)
                .orElse(entity.equals(Fields.GLOBAL) ? GLOBAL_SHARDS : 1);
    }

    private AggregationId id(Section declared, Kind kind, String name) {
        AggregationId id = new AggregationId(kind, database, table, name);
        if (!taken.add(id) && !name.isEmpty()) {
            declared.error("the table already has a " + kind.word() + " called " + Text.quoted(name));
        }
        if ((table + name).contains("}")) {
            declared.note("the } in the name of the " + id
                    + " ends its keys' hash tag, so a Redis Cluster keeps them all on one node; use a name without it");
        }
        return id;
    }
}
