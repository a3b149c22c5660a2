package dev.podium.job.feed;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.podium.core.Decimals;
import dev.podium.core.declaration.Aggregation;
import dev.podium.core.declaration.AggregationId;
import dev.podium.core.declaration.Fields;
import dev.podium.core.declaration.Lookup;
import dev.podium.core.declaration.Periods;
import dev.podium.core.layout.CatalogEntry;
import dev.podium.core.layout.Health;
import dev.podium.core.layout.Keys;
import dev.podium.core.layout.Progress;
import dev.podium.core.layout.Scoring;
import dev.podium.core.window.Closing;
import dev.podium.job.codec.Bytes;
import dev.podium.job.codec.Decoder;
import dev.podium.job.codec.Encoder;
import dev.podium.job.erasure.ErasedRowFilter;
import dev.podium.job.plan.Plan;
import dev.podium.job.shuffle.FeedInput;
import dev.podium.job.shuffle.RowAddress;
import dev.podium.kafka.Announcement;
import dev.podium.kafka.hidden.HiddenLists;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What the feed knows of one ranking with {@code notify}. */
final class FollowedRanking {
    final Plan plan;
    final CatalogEntry entry;
    final int shards;

    /** Two checksums: of the fields that name its sets, and below it of those that it ranks. What was announced outlives a change of them. */
    final long fields;

    /** The subtasks of the rows stage that have given all its sets. */
    final BitSet whole = new BitSet();

    /** Whether they all have. Nothing is announced until then. */
    boolean open;

    /** Whether the feed has looked at each of its sets since. */
    boolean surveyed;

    /** Null unless a field of it has an erased value. */
    @Nullable
    ErasedRowFilter erased;

    private HiddenLists lists = new HiddenLists();

    private final Aggregation declared;
    private final Encoder encoder = new Encoder();

    FollowedRanking(Plan plan, CatalogEntry entry) {
        this.plan = plan;
        this.entry = entry;
        this.declared = plan.declared();
        this.shards = declared.shards();
        this.fields = (checksum(plan, own -> List.of(own.entity(), own.splits())) << 32)
                | checksum(plan, own -> List.of(String.valueOf(own.dimension())));
    }

    /** Of some fields in each table that gives them. */
    private static long checksum(Plan plan, Function<Aggregation, List<?>> fields) {
        return Integer.toUnsignedLong(plan.feeds().stream()
                .map(feed -> {
                    Lookup lookup = feed.table().lookup(feed.aggregation());
                    return List.of(
                            feed.table().fullName(),
                            lookup == null ? "" : lookup.table(),
                            fields.apply(feed.aggregation()));
                })
                .toList()
                .hashCode());
    }

    void readLists(HiddenLists latest) {
        lists = latest;
        erased = ErasedRowFilter.withLookedUp(entry, plan.feeds(), latest);
    }

    /** Whether one message has all that a record will ever need of a set's first rows, so that they need not be stored. */
    boolean storesNoLeaders() {
        return surveyed && shards == 1 && declared.closing() == null;
    }

    /** A sorted set's split values, with its period last. Null if the declaration, as it is now, has no such set. */
    @Nullable
    List<String> parts(Bytes splits) {
        List<String> parts = Keys.split(new String(splits.array(), UTF_8));
        Periods periods = declared.periods();
        return parts.size() == 1 + declared.splits().size() + (periods == null ? 0 : 1)
                        && (periods == null || start(parts) != null)
                ? parts.subList(1, parts.size())
                : null;
    }

    /** False for an entity from before the ranking became global, whose record would go under the global key. */
    boolean canHave(Bytes key) {
        return !entry.global() || entity(key).equals(Fields.GLOBAL);
    }

    static String entity(Bytes key) {
        return Keys.split(new String(RowAddress.entityOf(key), UTF_8)).get(0);
    }

    /** Of the period that some parts end with; null if there is none. */
    @Nullable
    Long start(List<String> parts) {
        Periods periods = declared.periods();
        return periods == null ? null : periods.names().start(parts.get(parts.size() - 1));
    }

    boolean isPastRetention(@Nullable Long start, long now) {
        return start != null && passes(start) <= now;
    }

    long passes(long start) {
        return declared.passes(start);
    }

    /** When a period closes; null if it never does. */
    @Nullable
    Long closes(@Nullable Long start) {
        Closing closing = declared.closing();
        return start == null || closing == null || !entry.closes() ? null : closing.closes(start);
    }

    boolean isFinal(@Nullable Long start, @Nullable Progress progress) {
        Closing closing = declared.closing();
        return start != null
                && closing != null
                && Health.of(entry.covering(entry.coverage().complete()), progress, 0)
                        .isFinal(closing, start, closing.stretches().end(start));
    }

    /** With the empty value, whether the set's own names are. */
    boolean isErased(Bytes key, Bytes splits, String value) {
        return erased != null
                && erased.bars(
                        key,
                        encoder.bytes(splits.array()).raw(value.getBytes(UTF_8)).take());
    }

    /** Null if the set's own names are erased. What a former declaration announced may be of any field. */
    @Nullable
    Announced unerased(Bytes key, Bytes splits, Announced said) {
        long changed = said.fields() ^ fields;
        if (erased == null && changed == 0) {
            return said;
        }
        if (isErased(key, splits, "")
                || (changed >>> 32 != 0
                        && (lists.isErasedAnywhere(entity(key))
                                || Keys.split(new String(splits.array(), UTF_8)).stream()
                                        .anyMatch(lists::isErasedAnywhere)))) {
            return null;
        }
        return said.without(
                value -> isErased(key, splits, value) || ((int) changed != 0 && lists.isErasedAnywhere(value)));
    }

    /** The ranked value in a row of {@link FeedInput.Leaders}. */
    String value(Bytes row) {
        return entry.scoring().value(new String(row.array(), Double.BYTES, row.length() - Double.BYTES, UTF_8));
    }

    /** The first of the rows of all shards. */
    List<Announcement.Leader> top(List<Bytes> rows, long now) {
        Scoring scoring = entry.scoring();
        List<Announcement.Leader> top = new ArrayList<>();
        double previous = Double.NaN;
        for (Bytes row :
                FeedInput.first(rows, scoring.ascending(), declared.standings().announced())) {
            double score = new Decoder(row).ordered();
            int place = scoring.shared() && score == previous
                    ? top.get(top.size() - 1).place()
                    : top.size() + 1;
            top.add(new Announcement.Leader(place, value(row), Decimals.shortest(scoring.metric(score, now))));
            previous = score;
        }
        return top;
    }

    Announcement announcement(
            String entity, List<String> parts, List<Announcement.Leader> top, Announced before, Announced after) {
        Map<String, String> values = new LinkedHashMap<>();
        declared.splits().forEach(field -> values.put(field, parts.get(values.size())));
        AggregationId id = declared.id();
        return new Announcement(
                id.database(),
                id.table(),
                id.name(),
                entity,
                values,
                declared.periods() == null ? null : parts.get(parts.size() - 1),
                after.isFinal(),
                top,
                before.stepsTo(after));
    }

    /** What follows the entity in the key of a record's set. Null if the record is of another declaration. */
    @Nullable
    Bytes splits(Announcement record) {
        if (!List.copyOf(record.dimensionValues().keySet()).equals(declared.splits())) {
            return null;
        }
        Bytes splits = new Bytes(Keys.join(Stream.of(
                                Stream.of(""),
                                record.dimensionValues().values().stream(),
                                Stream.ofNullable(record.period()))
                        .flatMap(parts -> parts)
                        .toList())
                .getBytes(UTF_8));
        return parts(splits) == null ? null : splits;
    }
}
