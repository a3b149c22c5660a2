package dev.podium.cli.verify;

import static java.util.Objects.requireNonNull;

import dev.podium.cli.runtime.SpillFiles;
import dev.podium.core.Text;
import dev.podium.core.declaration.Aggregation;
import dev.podium.core.declaration.Feed;
import dev.podium.core.layout.Keys;
import dev.podium.events.Contribution;
import dev.podium.events.Join;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Brings the parts of one recount to their rows. Those with a lookup wait on disk, beside the rows that they look up, until all are known. */
final class RecountedParts implements AutoCloseable {
    private final SpillFiles<Waiting> waiting = new SpillFiles<>(Waiting.class);
    private final Map<String, Consumer<Waiting>> joiners = new LinkedHashMap<>();

    private final IdentityHashMap<Aggregation, String> names = new IdentityHashMap<>();
    private final RowEvidence traces;
    private final @Nullable String entity;

    /** Null unless one row is being explained. */
    final @Nullable RowFocus focus;

    /**
     * How a part counts. It may count as its period closed, as things are now, or both, and a rollup's adjustments are the difference.
     *
     * @param lane the parts of one lane come in their order of arrival
     * @param meanwhile whether it arrived while Redis was being read, so that its row is not compared
     * @param origin as in an {@link InputPosition}
     */
    record Counting(
            String lane,
            boolean asClosed,
            boolean asNow,
            boolean meanwhile,
            @Nullable String origin) {
        Counting as(String otherLane, boolean closed, boolean now) {
            return new Counting(otherLane, closed, now, meanwhile, origin);
        }
    }

    static final Counting MOVING = new Counting("", false, false, true, null);

    /** A looked-up row, for the events from a time on and before another. The one that is present also serves adjustments. */
    record Looked(long from, long to, List<String> values, boolean present, boolean meanwhile) {}

    /** Has a looked-up row, or else a part that looks one up and may have the own names of the row in focus. */
    record Waiting(
            String identity,
            @Nullable Looked row,
            @Nullable Contribution part,
            @Nullable Counting counting,
            boolean named) {}

    /** With an entity, it counts only that entity's rows. */
    RecountedParts(RowEvidence traces, @Nullable String entity, @Nullable RowFocus focus) throws IOException {
        this.focus = focus;

        this.traces = traces;
        this.entity = entity == null ? null : Keys.escape(entity);
    }

    void count(Aggregation aggregation, @Nullable Contribution part, Counting counting) {
        if (part == null || (entity != null && !entity.equals(part.entity()))) {
            return;
        }
        if (focus != null) {
            if (focus.has(part)) {
                focus.met.add(new RowFocus.Met(part, counting));
            }
            return;
        }
        boolean adjusts = aggregation.cells() != null && aggregation.closing() != null;
        if (counting.meanwhile) {
            traces.markMoving(aggregation, part);
            if (adjusts) {
                traces.markMoving(aggregation, part.asAdjustment());
            }
            return;
        }
        if (counting.asClosed) {
            traces.count(aggregation, part, counting.lane, false);
        }
        if (adjusts && counting.asClosed != counting.asNow) {
            traces.count(aggregation, part.asAdjustment(), counting.lane, counting.asClosed);
        }
    }

    void offer(Feed consumer, String identity, Looked row) {
        waiting.add(new Waiting(identity, row, null, null, false), name(consumer), identity, "");
    }

    /** The part has yet to be joined. */
    void hold(Feed consumer, Join join, Removals removals, Contribution part, Counting counting, boolean named) {
        joiners.computeIfAbsent(name(consumer), first -> new Joiner(consumer.aggregation(), join, removals));
        waiting.add(new Waiting(part.entity(), null, part, counting, named), name(consumer), part.entity(), "parts");
    }

    /** To be called once, after the last edge. */
    void join() {
        joiners.forEach(waiting::forEach);
    }

    private String name(Feed consumer) {
        return names.computeIfAbsent(consumer.aggregation(), first -> Integer.toString(names.size()));
    }

    @Override
    public void close() throws IOException {
        waiting.close();
    }

    /** Meets each identity's rows, and then its parts. */
    private final class Joiner implements Consumer<Waiting> {
        private final Aggregation aggregation;
        private final Join join;
        private final Removals removals;
        private final List<Looked> rows = new ArrayList<>();
        private String identity = "";

        Joiner(Aggregation aggregation, Join join, Removals removals) {
            this.aggregation = aggregation;
            this.join = join;
            this.removals = removals;
        }

        @Override
        public void accept(Waiting next) {
            if (!next.identity.equals(identity)) {
                identity = next.identity;
                rows.clear();
            }
            if (next.row != null) {
                rows.add(next.row);
                return;
            }
            Contribution part = requireNonNull(next.part);
            Counting counting = requireNonNull(next.counting);
            String lane = counting.lane + " " + identity;
            if (counting.meanwhile || rows.stream().anyMatch(Looked::meanwhile)) {
                count(part, null, MOVING);
                rows.forEach(row -> count(part, row.values, MOVING));
                return;
            }
            List<String> closed = find(row -> row.from <= part.time() && part.time() < row.to);
            List<String> present = find(Looked::present);
            if (focus != null) {
                explain(focus, part, closed, present, String.valueOf(counting.origin), next.named);
            }
            if (Objects.equals(closed, present)) {
                count(part, closed, counting.as(lane, counting.asClosed, counting.asNow));
            } else {
                count(part, closed, counting.as(lane, counting.asClosed, false));
                count(part, present, counting.as(lane, false, counting.asNow));
            }
        }

        /** Tells why a part does not count in the row, if it would but for a removal, or is {@code named} like it by its own fields. */
        private void explain(
                RowFocus row,
                Contribution part,
                @Nullable List<String> closed,
                @Nullable List<String> present,
                String origin,
                boolean named) {
            boolean removed = false;
            for (List<String> values : Arrays.asList(closed, present)) {
                Contribution joined = join.with(part, values);
                if (joined != null && row.has(joined)) {
                    if (removals.shown(aggregation, () -> join.nameValues(part, values), joined) != null) {
                        return;
                    }
                    removed = true;
                }
            }
            if (!removed && !named) {
                return;
            }
            String whose = removals.isErased(aggregation, identity) ? "an erased value" : Text.quoted(identity);
            row.leaveOut(
                    origin,
                    part.time(),
                    part.amount(),
                    removed
                            ? RowFocus.REMOVED
                            : closed == null
                                    ? "its lookup finds no row for " + whose
                                    : "the row of " + whose + " that it looks up has " + closed);
        }

        private @Nullable List<String> find(Predicate<Looked> wanted) {
            return rows.stream().filter(wanted).findFirst().map(Looked::values).orElse(null);
        }

        private void count(Contribution part, @Nullable List<String> row, Counting counting) {
            Contribution joined = join.with(part, row);
            RecountedParts.this.count(
                    aggregation,
                    joined == null ? null : removals.shown(aggregation, () -> join.nameValues(part, row), joined),
                    counting);
        }
    }
}
