package dev.podium.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.podium.core.Json;
import dev.podium.core.declaration.AggregationId;
import dev.podium.core.declaration.Kind;
import java.math.BigDecimal;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A record of the feed: the first rows of one sorted set, and how they differ from those of its record before.
 *
 * @param entity {@code __GLOBAL__} for a global ranking
 * @param period null unless the ranking has periods
 */
public record Announcement(
        String database,
        String table,
        String topk,
        String entity,
        Map<String, String> dimensionValues,
        @Nullable String period,
        @JsonProperty("final") boolean isFinal,
        List<Leader> top,
        List<Step> moves) {
    /** Holds three hundred of the longest values, where JSON takes six bytes for each of theirs. */
    public static final int MOST_BYTES = 8 << 20;

    /** One of the first rows. */
    public record Leader(int place, String value, BigDecimal metric) {}

    /** A place is null while the value is not among the first rows. */
    public record Step(
            String value, @Nullable Integer from, @Nullable Integer to) {}

    /** Null if it is something else. */
    public static @Nullable Announcement parse(byte @Nullable [] record) {
        try {
            Announcement read = record == null ? null : Json.read(new String(record, UTF_8), Announcement.class);
            return read == null
                            || Stream.of(
                                            read.database,
                                            read.table,
                                            read.topk,
                                            read.entity,
                                            read.dimensionValues,
                                            read.top,
                                            read.moves)
                                    .anyMatch(Objects::isNull)
                    ? null
                    : read;
        } catch (IllegalArgumentException foreign) {
            return null;
        }
    }

    public AggregationId id() {
        return new AggregationId(Kind.TOPK, database, table, topk);
    }
}
