package dev.podium.core.declaration;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.podium.core.Json;
import dev.podium.core.Text;
import dev.podium.core.window.Bound;
import dev.podium.core.window.Buckets;
import dev.podium.core.window.Closing;
import dev.podium.core.window.Operator;
import dev.podium.core.window.Refresh;
import dev.podium.core.window.Season;
import dev.podium.core.window.StartsAt;
import dev.podium.core.window.Window;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Everything about an aggregation that its state depends on, by declaration key.
 *
 * <p>The job stores these texts and compares them after a restore, so their spelling is part of the state's format.
 */
public final class Meaning {
    private static final String SEASONS = "bucket.seasons";

    /** Releases 1 and 2 did not store it, and {@code writtenIn} takes its place. So it differs only where both sides have it. */
    private static final String VERSION_ZONE = "version.timezone";

    private Meaning() {}

    /** Of a ranking or rollup, with all that is added {@code into} it. The order of the declarations does not matter. */
    public static SortedMap<String, String> of(Declarations declarations, AggregationId id) {
        List<Feed> feeds = declarations.sources(id);
        SortedMap<String, String> meaning =
                of(feeds.get(0).table(), feeds.get(0).aggregation());
        Map<String, Integer> perTable = new HashMap<>();
        feeds.stream()
                .skip(1)
                .map(feed -> Map.entry(
                        (feed.aggregation() instanceof LookedUp ? "lookup %d of " : "into %d of ")
                                + feed.table().fullName().replace("%", "%%") + ": ",
                        of(feed.table(), feed.aggregation())))
                .sorted(Comparator.comparing(feeder -> Json.write(feeder.getValue())))
                .forEach(feeder -> {
                    String place = String.format(
                            Locale.ROOT, feeder.getKey(), perTable.merge(feeder.getKey(), 1, Integer::sum));
                    feeder.getValue().forEach((key, value) -> meaning.put(place + key, value));
                });
        return meaning;
    }

    /** Of what one group gives. */
    public static SortedMap<String, String> of(Table table, Aggregation aggregation) {
        SortedMap<String, String> meaning = new TreeMap<>();
        meaning.put("topic", table.topic());
        meaning.put("format", table.format().name());
        meaning.put("schema.type", table.schema().type().name());
        table.schema().roles().forEach((role, columns) -> {
            boolean used = table.givenFields(aggregation).contains(role)
                    || table.schema().identity().contains(role)
                    || table.schema().testedFields().contains(role)
                    || (role.equals(Fields.VERSION) && table.schema().hasIdentity());
            if (used && !columns.equals(List.of(role))) {
                meaning.put("schema." + role, Json.write(columns));
            }
        });
        meaning.put(
                "type",
                aggregation.group().type().adds()
                        ? ""
                        : aggregation.group().type().name());
        meaning.put("valueField", valueField(aggregation.group()));
        meaning.put("unnest", Objects.toString(table.array(aggregation.group()), ""));
        meaning.put("schema.deleteWhen", ranges(new Ranges(table.schema().deleteWhen(), null)));
        meaning.put("schema.updateWhen", ranges(new Ranges(table.schema().updateWhen(), null)));
        if (table.isVersioned()) {
            // A version is read by the bucket on its column, whichever group declares that.
            Optional<BucketField> reading =
                    table.bucketOn(table.schema().columns(Fields.VERSION).get(0));
            String writtenIn = reading.map(table::storedWrittenIn).orElse("");
            meaning.put("version.writtenIn", writtenIn);
            meaning.put(
                    VERSION_ZONE,
                    writtenIn.isEmpty()
                            ? reading.map(bucket -> requireNonNullElse(bucket.writtenIn(), bucket.zone()))
                                    .orElse(ZoneOffset.UTC)
                                    .normalized()
                                    .getId()
                            : "");
        }
        putTidying(table, aggregation, meaning);
        Lookup lookup = table.lookup(aggregation);
        meaning.put(
                "lookups",
                lookup == null ? "" : lookup.name() + " in " + lookup.table() + " by " + Json.write(lookup.by()));
        meaning.put(
                "pairs",
                String.join(", ", table.paired(aggregation).stream().sorted().toList()));
        meaning.put("entity", aggregation.entity());
        meaning.put("fields", Json.write(aggregation.splits()));
        meaning.put("shards", Integer.toString(aggregation.shards()));
        BucketField bucket = aggregation.group().bucket();
        if (bucket != null) {
            meaning.put("bucket.field", bucket.field());
            Buckets buckets = bucket.buckets();
            meaning.put(
                    "bucket.format", buckets.hasSeasons() ? "" : buckets.grain().word());
            meaning.put(
                    "bucket.startsAt",
                    buckets.startsAt().equals(StartsAt.USUAL)
                            ? ""
                            : buckets.startsAt().format(buckets.grain()));
            meaning.put(SEASONS, buckets.hasSeasons() ? Json.write(buckets.seasons()) : "");
            meaning.put("bucket.timezone", bucket.zone().normalized().getId());
            meaning.put("bucket.writtenIn", table.storedWrittenIn(bucket));
            meaning.put("bucket.unit", bucket.unit().name());
            meaning.put("bucket.pattern", Objects.toString(bucket.pattern(), ""));
        }
        if (aggregation instanceof RankingDeclaration ranking) {
            meaning.put("dimension", ranking.dimension());
            meaning.put("rank", ranking.rank());
            Standings standings = ranking.standings();
            meaning.put(
                    "weight",
                    ranking.weight().compareTo(BigDecimal.ONE) == 0
                            ? ""
                            : ranking.weight().toPlainString());
            Standings.TieBreak tieBreak = standings.tieBreak();
            meaning.put(
                    "ties",
                    tieBreak != null
                            ? "by " + tieBreak.field() + (tieBreak.ascending() ? " ASC" : " DESC")
                            : standings.earliest() ? "EARLIEST" : "");
            putPeriods(ranking.periods(), meaning);
            meaning.put("halfLife", standings.halfLife() == null ? "" : Lengths.format(standings.halfLife()));
            meaning.put("ranges", ranges(ranking.ranges()));
            meaning.put("additionalProperties", ranking.properties().isEmpty() ? "" : Json.write(ranking.properties()));
            meaning.put(
                    "refreshAfterMillis",
                    ranking.refresh() instanceof Refresh.Delayed delayed
                            ? Long.toString(delayed.millis())
                            : ranking.refresh() instanceof Refresh.Off ? "-1" : "");
        } else if (aggregation instanceof RollupDeclaration rollup && rollup.retention() != null) {
            meaning.put("retention", Lengths.format(rollup.retention()));
        }
        Closing closing = aggregation.closing();
        if (closing != null) {
            String after = Lengths.format(Duration.ofMillis(closing.afterMillis()));
            meaning.put(
                    aggregation.periods() == null ? "close" : "periods.closeAfter",
                    aggregation.periods() == null
                            ? "every " + closing.stretches().grain().word() + " after " + after
                            : after);
        }
        meaning.values().removeIf(String::isEmpty);
        return meaning;
    }

    private static String valueField(Group group) {
        return group.amount().isProduct() || group.amount().equals(Amount.Constant.ONE)
                ? group.valueFields().stream().sorted().collect(joining(" * "))
                : group.amount().toString();
    }

    private static void putPeriods(@Nullable Periods periods, Map<String, String> meaning) {
        if (periods != null) {
            Buckets buckets = periods.names().buckets();
            Duration retention = periods.retention();
            // The format names the periods, in their keys.
            meaning.put(
                    "periods",
                    buckets.grain().followsCalendar() && !buckets.hasSeasons()
                            ? "named " + periods.names().format()
                            : "set");
            meaning.put("periods.retention", retention == null ? "" : Lengths.format(retention));
        }
    }

    /** The same, less all that its seasons say of the time after an instant. State that has no later event suits any that is equal in this. */
    public static Map<String, String> upTo(long instant, Map<String, String> meaning) {
        Map<String, String> past = new TreeMap<>(meaning);
        past.replaceAll((key, value) -> !key.endsWith(SEASONS)
                ? value
                : Stream.of(Json.read(value, Season[].class))
                        .filter(season -> season.from() <= instant)
                        .map(season -> season.to() <= instant
                                ? TimeWords.season(season)
                                : season.name() + " from " + Instant.ofEpochMilli(season.from()))
                        .toList()
                        .toString());
        return past;
    }

    private static void putTidying(Table table, Aggregation aggregation, Map<String, String> meaning) {
        Tidying tidying = table.tidying();
        Schema schema = table.schema();
        meaning.put("missing", tidying.missing().isEmpty() ? "" : Json.write(tidying.missing()));
        meaning.put("onBadField", tidying.skipsBadFields() ? "skip" : "");
        Stream.concat(
                        table.givenFields(aggregation).stream().flatMap(field -> schema.columns(field).stream()),
                        schema.paths().stream())
                .forEach(path -> meaning.put(
                        "clean." + path,
                        tidying.steps(schema, path).stream()
                                .map(Tidying.Step::toString)
                                .collect(joining(", "))));
    }

    /** One phrase for each key that differs. */
    public static List<String> differences(Map<String, String> before, Map<String, String> after) {
        return Stream.concat(before.keySet().stream(), after.keySet().stream())
                .distinct()
                .sorted()
                .filter(key -> !Objects.equals(before.get(key), after.get(key)))
                .filter(key -> !key.endsWith(VERSION_ZONE) || (before.containsKey(key) && after.containsKey(key)))
                .map(key -> Text.printable(key + " was " + before.getOrDefault(key, "not set") + " and is now "
                        + after.getOrDefault(key, "not set")))
                .toList();
    }

    private static String ranges(Ranges ranges) {
        Stream<String> filters = ranges.filters().stream()
                .map(filter -> predicate(
                        filter.field(),
                        filter.comparison(),
                        filter.operands().stream()
                                .map(operand ->
                                        operand.toString().replace("\\", "\\\\").replace(",", "\\,"))));
        Window window = ranges.window();
        Stream<String> conditions = window == null
                ? Stream.empty()
                : window.conditions().stream()
                        .map(condition -> predicate(
                                window.buckets().grain().word(),
                                condition.comparison(),
                                condition.bounds().stream().map(Bound::toString)));
        return Stream.concat(filters, conditions).sorted().collect(joining(";"));
    }

    private static String predicate(String field, Operator comparison, Stream<String> operands) {
        return field + ":" + comparison.name().toLowerCase(Locale.ROOT) + ":"
                + operands.sorted().collect(joining(","));
    }
}
