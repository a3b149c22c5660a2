package dev.podium.core.layout;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.podium.core.Text;
import dev.podium.core.declaration.AggregationId;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * What the stages have seen as they made one aggregation's deltas. Instants are epoch milliseconds.
 *
 * @param earliest of the times that were offered to a ranking with periods, in a season or not
 * @param late how many events and changes came after the close of their period or stretch
 * @param found how often a lookup had a row for some events
 * @param missed how often it had none
 * @param lacking by a looked-up field, how often the row that was found had no value for it
 * @param unseen the closed times that lack a row which was first seen later. For a looked-up row that is all of them
 * @param tried an identity for which it had none, if one is known
 */
public record Routing(
        long earliest,
        long latest,
        long late,
        long found,
        long missed,
        Map<String, Long> lacking,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable String tried,
        @JsonInclude(JsonInclude.Include.NON_EMPTY) List<Gap> unseen) {
    public static final Routing NONE = new Routing(Long.MAX_VALUE, Long.MIN_VALUE, 0, 0, 0, Map.of(), null, List.of());

    public Routing {
        unseen = requireNonNullElse(unseen, List.of());
    }

    public static Routing ofLookups(long found, long missed, Map<String, Long> lacking, @Nullable String tried) {
        return new Routing(NONE.earliest, NONE.latest, 0, found, missed, lacking, tried, List.of());
    }

    public Routing withoutValues() {
        return new Routing(earliest, latest, late, found, missed, lacking, null, unseen);
    }

    /** Whether rows have been sought since an earlier count, and none was found. */
    public boolean hasOnlyMissedSince(Routing earlier) {
        return found == earlier.found && missed > earlier.missed;
    }

    /** The fields that none of the rows had which were found since an earlier count. */
    public List<String> lackingSince(Routing earlier) {
        return lacking.keySet().stream()
                .filter(field -> found > earlier.found
                        && lacking.getOrDefault(field, 0L) - earlier.lacking.getOrDefault(field, 0L)
                                == found - earlier.found)
                .sorted()
                .toList();
    }

    /** What to tell a person if a lookup has never given anything. */
    public Optional<String> warning(AggregationId id) {
        if (hasOnlyMissedSince(NONE)) {
            return Optional.of("No event of the " + id + " has found the row that it looks up"
                    + (tried == null
                            ? ""
                            : tried.isEmpty() ? "; some lack the fields in by" : "; one tried " + Text.quoted(tried))
                    + ". See that the other table has rows, and that by holds their identity as they spell it.");
        }
        return lackingSince(NONE).stream()
                .findFirst()
                .map(field -> "No row that the " + id + " has looked up gives " + Text.quoted(field)
                        + ". Check its spelling.");
    }

    public Routing plus(Routing other) {
        Map<String, Long> both = new TreeMap<>(lacking);
        other.lacking.forEach((field, times) -> both.merge(field, times, Long::sum));
        return new Routing(
                Math.min(earliest, other.earliest),
                Math.max(latest, other.latest),
                late + other.late,
                found + other.found,
                missed + other.missed,
                both,
                found + other.found > 0 ? null : tried == null ? other.tried : tried,
                Gap.merged(unseen, other.unseen));
    }
}
