package dev.podium.job.plan;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.podium.core.declaration.Aggregation;
import dev.podium.core.declaration.AggregationId;
import dev.podium.core.declaration.Declarations;
import dev.podium.core.declaration.Feed;
import dev.podium.core.declaration.Group;
import dev.podium.core.declaration.Meaning;
import dev.podium.core.layout.Keys;
import dev.podium.core.window.Refresh;
import dev.podium.core.window.Window;
import dev.podium.sink.link.Refusal;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.zip.CRC32;
import org.jspecify.annotations.Nullable;

/**
 * All that the stages need to know of one ranking or rollup, worked out once. A rollup is a plan like any other: a sum whose rows
 * are cells.
 *
 * @param index its place in the declarations
 * @param tag stands for it in keys
 * @param feeds the groups that add to it, its own first
 * @param refresh when a bucket's leaving is applied, on this run's clock
 */
public record Plan(int index, long tag, List<Feed> feeds, Refresh refresh) {
    /** In the order of the declarations. Throws a {@link Refusal} if two have the same tag. */
    public static List<Plan> of(Declarations declarations, Clock clock) {
        Map<Long, Aggregation> byTag = new HashMap<>();
        List<Plan> plans = new ArrayList<>();
        for (Aggregation aggregation : declarations.aggregations()) {
            long tag = tag(aggregation.id());
            Aggregation twin = byTag.put(tag, aggregation);
            if (twin != null) {
                throw new Refusal("The names of the " + twin.id() + " and the " + aggregation.id()
                        + " have the same checksum; rename one.");
            }
            plans.add(new Plan(
                    plans.size(),
                    tag,
                    declarations.feeds(aggregation.id()),
                    clock.isExact() ? new Refresh.OnTime() : aggregation.refresh()));
        }
        return plans;
    }

    public static long tag(AggregationId id) {
        CRC32 checksum = new CRC32();
        checksum.update(Keys.field(id).getBytes(UTF_8));
        return checksum.getValue();
    }

    /** As its own group declares it. */
    public Aggregation declared() {
        return feeds.get(0).aggregation();
    }

    public Group.Type metric() {
        return declared().group().type();
    }

    public @Nullable Window window() {
        return declared().window();
    }

    /** Whether a row's events can stop counting one by one as time passes. Those of a period go together, with their row. */
    public boolean slides() {
        return window() != null && declared().periods() == null;
    }

    /** Whether edges can be edited, cancelled or moved by a lookup. */
    public boolean retracts() {
        return feeds.stream()
                .anyMatch(feed ->
                        feed.table().schema().hasIdentity() || feed.table().lookup(feed.aggregation()) != null);
    }

    /** Its feeds that have a lookup. State knows each by its place here, which does not depend on the order of the declarations. */
    public List<Feed> joins() {
        return feeds.stream()
                .filter(feed -> feed.table().lookup(feed.aggregation()) != null)
                .sorted(Comparator.comparing(feed -> feed.table().fullName()
                        + Meaning.upTo(Long.MIN_VALUE, Meaning.of(feed.table(), feed.aggregation()))))
                .toList();
    }

    /** Whether a newer edge can stop counting before an older one. */
    public boolean edgesGoInAnyOrder() {
        Window window = window();
        return retracts() || (window != null && window.hasGaps());
    }

    /** Whether a row must know all its edges' properties or times. Otherwise its newest is the last to go, and is enough. */
    public boolean keepsCandidates() {
        return (!declared().properties().isEmpty() || declared().standings().earliest()) && edgesGoInAnyOrder();
    }

    /** Whether a row carries the properties of the edge that holds its metric, rather than those of its newest. */
    public boolean carriesHolder() {
        return metric().isExtreme() && !declared().properties().isEmpty();
    }

    public boolean mayAddZero() {
        return feeds.stream().anyMatch(feed -> feed.aggregation().mayAddZero());
    }
}
