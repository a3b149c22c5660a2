package dev.podium.core.declaration;

import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A declared table: one stream of events, and the aggregations over it. */
public record Table(
        String database,
        String name,
        String topic,
        Format format,
        Serialization serialization,
        Schema schema,
        Tidying tidying,
        List<String> required,
        List<Lookup> lookups,
        List<Aggregation> aggregations,
        @Nullable History history) {

    /** Leads a field that each other element of the unnested array gives. */
    public static final String OTHER = "other.";

    /** What a record means. */
    public enum Format {
        JSON,
        DEBEZIUM
    }

    /** {@code database.table}, as {@code --table} takes it. */
    public String fullName() {
        return database + "." + name;
    }

    Table with(List<Aggregation> others) {
        return new Table(
                database, name, topic, format, serialization, schema, tidying, required, lookups, others, history);
    }

    /** The one that an aggregation of it uses, or null. */
    public @Nullable Lookup lookup(Aggregation aggregation) {
        return lookups.isEmpty()
                ? null
                : lookups.stream()
                        .filter(lookup -> !lookup.fields(aggregation).isEmpty())
                        .findFirst()
                        .orElse(null);
    }

    /** The fields that an aggregation reads in each other element too, without {@link #OTHER}. */
    public List<String> paired(Aggregation aggregation) {
        return named(aggregation)
                .filter(field -> isPaired(aggregation, field))
                .map(field -> field.substring(OTHER.length()))
                .distinct()
                .toList();
    }

    public boolean isPaired(Aggregation aggregation, String field) {
        return field.startsWith(OTHER) && isInElement(aggregation.group(), field.substring(OTHER.length()));
    }

    /** The field of the events whose values a field has: itself, unless it is that of a pair's other element. */
    public String origin(String field) {
        return field.startsWith(OTHER) && aggregations.stream().anyMatch(aggregation -> isPaired(aggregation, field))
                ? field.substring(OTHER.length())
                : field;
    }

    public boolean isLookedUp(String field) {
        return lookups.stream().anyMatch(lookup -> lookup.gives(field));
    }

    /** All that an aggregation needs from the events themselves. */
    public List<String> givenFields(Aggregation aggregation) {
        return named(aggregation)
                .filter(field -> !isLookedUp(field))
                .map(field -> isPaired(aggregation, field) ? field.substring(OTHER.length()) : field)
                .distinct()
                .toList();
    }

    private Stream<String> named(Aggregation aggregation) {
        return Stream.concat(
                aggregation.fields().stream(),
                Stream.ofNullable(lookup(aggregation)).flatMap(lookup -> lookup.by().stream()));
    }

    /** The fields that its aggregations read, the one that its history is cut by, and those that it requires. */
    public List<String> fields() {
        return Stream.concat(
                        aggregations.stream()
                                .flatMap(aggregation ->
                                        Stream.concat(named(aggregation), givenFields(aggregation).stream())),
                        Stream.concat(Stream.ofNullable(history == null ? null : history.field()), required.stream()))
                .distinct()
                .toList();
    }

    /** Those of its {@link #fields} that its events have. */
    public List<String> ownFields() {
        return fields().stream()
                .filter(field -> !isLookedUp(field))
                .map(this::origin)
                .distinct()
                .toList();
    }

    /** What an event's values are, in their order: its {@link #fields}, and then the arrays that are unnested. */
    public List<String> slots() {
        return Stream.concat(fields().stream(), unnestings().stream().flatMap(array -> array.slots().stream()))
                .toList();
    }

    /** Those of its fields that the event itself gives for some use, and not only an element. */
    public List<String> eventFields() {
        return Stream.concat(
                        aggregations.stream()
                                .flatMap(aggregation -> givenFields(aggregation).stream()
                                        .filter(field -> !isInElement(aggregation.group(), field))),
                        Stream.concat(
                                Stream.ofNullable(history == null ? null : history.field()),
                                required.stream()
                                        .filter(field -> aggregations.stream()
                                                .noneMatch(aggregation -> isInElement(aggregation.group(), field)))))
                .distinct()
                .toList();
    }

    /** Those whose values are names in Redis. */
    public List<String> nameFields() {
        return aggregations.stream()
                .flatMap(aggregation -> aggregation.nameFields().stream())
                .filter(field -> !isLookedUp(field))
                .map(this::origin)
                .distinct()
                .toList();
    }

    /** Those that have a bucket. */
    public List<String> timeFields() {
        return buckets().stream().map(BucketField::field).distinct().toList();
    }

    public List<BucketField> buckets() {
        return aggregations.stream()
                .flatMap(aggregation -> Stream.ofNullable(aggregation.group().bucket()))
                .distinct()
                .toList();
    }

    /** Every path that it reads in a flat event. */
    public List<String> paths() {
        return Stream.of(
                        ownFields().stream().flatMap(field -> schema.columns(field).stream()),
                        unnestings().stream().map(Unnesting::array),
                        schema.paths().stream())
                .flatMap(paths -> paths)
                .distinct()
                .toList();
    }

    public List<Unnesting> unnestings() {
        return aggregations.stream()
                .flatMap(aggregation -> Stream.ofNullable(array(aggregation.group())))
                .distinct()
                .map(array -> new Unnesting(
                        array,
                        aggregations.stream()
                                .filter(aggregation -> array.equals(array(aggregation.group())))
                                .flatMap(aggregation -> Stream.concat(
                                                givenFields(aggregation).stream(), required.stream())
                                        .filter(field -> isInElement(aggregation.group(), field)))
                                .distinct()
                                .toList()))
                .toList();
    }

    /** The path of the array that a group unnests, or null. */
    public @Nullable String array(Group group) {
        String unnest = group.unnest();
        return unnest == null ? null : schema.columns(unnest).get(0);
    }

    private boolean isInElement(Group group, String field) {
        String array = array(group);
        return array != null
                && schema.columns(field).size() == 1
                && Unnesting.covers(array, schema.columns(field).get(0));
    }

    /** The bucket by which a field is read where it is a version or cuts a history. */
    public Optional<BucketField> bucketOn(String field) {
        return buckets().stream().filter(bucket -> bucket.field().equals(field)).findFirst();
    }

    /** Whether its events have versions. A change log is in order, and a column that happens to be called version need not be. */
    public boolean isVersioned() {
        return format == Format.DEBEZIUM ? schema.roles().containsKey(Fields.VERSION) : schema.hasIdentity();
    }

    /**
     * Whether a number in the field may be a column's local time, which Debezium counts as if it were in UTC. In Avro such a time has a
     * type of its own.
     */
    public boolean mayHoldLocalCounts(String field) {
        return isDatabaseColumn(field) && serialization.type() != Serialization.Type.AVRO;
    }

    /** Whether a number in the bucket's field is refused, since it may be the time of either the bucket's zone or UTC. */
    public boolean refusesNumbers(BucketField bucket) {
        return bucket.writtenIn() == null
                && bucket.isLocal()
                && bucket.unit() != BucketField.Unit.DAY
                && mayHoldLocalCounts(bucket.field());
    }

    /** Whether Debezium took the field from a row, flattened or not. The fields that it adds start with two underscores. */
    private boolean isDatabaseColumn(String field) {
        boolean flattened = schema.testedFields().stream()
                .map(path -> path.substring(path.lastIndexOf('.') + 1))
                .anyMatch(List.of("__deleted", "__op")::contains);
        return (format == Format.DEBEZIUM || flattened) && !("." + field).contains(".__");
    }

    /**
     * A bucket's {@code writtenIn} as state knows it. It is empty if it names the zone in which releases 1 and 2 read a database's local
     * times, so that adding it needs no backfill: UTC for numbers, and the bucket's own zone for Avro's typed times, which have no unit.
     */
    public String storedWrittenIn(BucketField bucket) {
        if (bucket.writtenIn() == null) {
            return "";
        }
        ZoneId zone = bucket.writtenIn().normalized();
        boolean asBefore = mayHoldLocalCounts(bucket.field())
                ? zone.equals(ZoneOffset.UTC)
                : isDatabaseColumn(bucket.field())
                        && bucket.unit() == BucketField.Unit.MILLISECOND
                        && zone.equals(bucket.zone().normalized());
        return asBefore ? "" : zone.getId();
    }
}
