package dev.podium.job.shuffle;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import dev.podium.core.declaration.Aggregation;
import dev.podium.core.declaration.Feed;
import dev.podium.core.declaration.LookedUp;
import dev.podium.core.declaration.Table;
import dev.podium.core.layout.Counts;
import dev.podium.core.layout.Gap;
import dev.podium.core.layout.Keys;
import dev.podium.core.layout.Routing;
import dev.podium.core.window.Buckets;
import dev.podium.core.window.Closing;
import dev.podium.events.Contribution;
import dev.podium.events.Edge;
import dev.podium.events.FanOut;
import dev.podium.job.codec.Bytes;
import dev.podium.job.codec.Encoder;
import dev.podium.job.plan.Plan;
import dev.podium.job.plan.WindowSchedule;
import java.math.BigDecimal;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** Makes and sends the deltas that one table's edges give one aggregation. Not thread-safe. */
public final class DeltaRoute {
    /** One in so many identities goes along as text, for a warning to show. */
    private static final int TRIED_ONE_IN = 1024;

    private final FanOut fanOut;
    private final int index;
    private final String tableName;
    private final Aggregation declared;
    private final long tag;
    private final OperandFormat operands;
    private final DeltaCombiner combiner;
    private final WindowSchedule schedule;
    private final @Nullable Closing closing;
    private final DeltaOutputs outputs;
    private final @Nullable LookupAddress lookup;
    private final @Nullable LookedUpRoute lookedUp;
    private final LongSupplier passed;
    private final Encoder encoder = new Encoder();
    private long earliest = Routing.NONE.earliest();
    private long latest = Routing.NONE.latest();
    private long late;
    private List<Gap> unseen = List.of();
    private long lookups;

    // What was open between the two closes that were last asked about.
    private long firstOpen;
    private long lastClose;
    private long nextClose;

    DeltaRoute(Table table, FanOut fanOut, int index, Plan plan, DeltaOutputs outputs, LongSupplier passed) {
        this.fanOut = fanOut;
        this.index = index;
        this.tableName = table.fullName();
        this.declared = plan.declared();
        this.tag = plan.tag();
        this.operands = new OperandFormat(declared);
        this.combiner = new DeltaCombiner(plan);
        this.schedule = new WindowSchedule(plan.window(), plan.refresh());
        this.closing = declared.closing();
        Aggregation own = table.aggregations().get(index);
        this.outputs = outputs;
        this.lookup = table.lookup(own) == null ? null : new LookupAddress(plan, new Feed(table, own));
        this.lookedUp = own instanceof LookedUp given ? new LookedUpRoute(table, given, plan, outputs) : null;
        this.passed = passed;
    }

    /** Null unless the aggregation only looks the edges up, and gets no deltas from them. */
    public @Nullable LookedUpRoute lookedUp() {
        return lookedUp;
    }

    /** As how many events an edge counts: one, or the elements of an array. */
    public int parts(Edge edge) {
        return fanOut.parts(index, edge);
    }

    public Edge part(Edge edge, int number) {
        return fanOut.part(index, edge, number);
    }

    /** Those of an edge or a change, and of its elements, that can still count. */
    public Set<Long> times(Edge edge) {
        return fanOut.times(index, edge)
                .filter(time -> !schedule.isOver(time, passed.getAsLong()))
                .boxed()
                .collect(toSet());
    }

    /** What a part of an edge adds to its row, or to that row's adjustments. Null if nothing. With a lookup its row is {@code count(1 if it adjusts) raw(own names)}. */
    public RowInput.@Nullable Add add(Edge edge, int number, Arrival arrival, boolean adjusts) {
        Edge part = part(edge, number);
        long time = fanOut.time(index, part);
        if (time != Edge.NO_TIME) {
            earliest = Math.min(earliest, time);
            latest = Math.max(latest, time);
            if (schedule.isOver(time, passed.getAsLong())) {
                return null;
            }
        }
        Contribution given = fanOut.contribution(index, part);
        if (given == null) {
            return null;
        }
        Delta delta = delta(given, part == edge ? arrival : arrival.ofElement(number));
        if (lookup != null) {
            Bytes key = lookup.key(given.entity());
            if (lookups++ % TRIED_ONE_IN == 0) {
                outputs.toLookups(new RowInput.Tried(key, given.entity()));
            }
            return new RowInput.Add(
                    key,
                    encoder.size(adjusts ? 1 : 0)
                            .raw(given.member().getBytes(UTF_8))
                            .take(),
                    time,
                    delta);
        }
        Contribution counted = adjusts ? given.asAdjustment() : given;
        RowAddress address =
                RowAddress.of(encoder, tag, declared.shards(), counted.entity(), counted.splits(), counted.member());
        return new RowInput.Add(address.key(), address.row(), time, delta);
    }

    private Delta delta(Contribution part, Arrival arrival) {
        Bytes operand = operands.of(part, arrival);
        String properties = part.properties() == null && operands.needsNewest() ? "" : part.properties();
        Candidate candidate = properties == null
                ? null
                : Candidate.of(encoder, part.time(), arrival, properties)
                        .addingNothing(operands.marksZeros() && part.amount().signum() == 0);
        BigDecimal second = part.tieBreak();
        return operand != null
                ? new Delta(BigDecimal.ZERO, 1, candidate, operand, null)
                : new Delta(part.amount(), 1, candidate, null, second == null ? null : new SecondSum(second, 1));
    }

    public void send(RowInput.Add add) {
        (lookup == null ? outputs.rows : outputs.lookups).send(add, combiner);
    }

    public boolean closes() {
        return closing != null;
    }

    /** The earliest time that it still takes from what came at an instant. */
    public long firstOpen(long reached) {
        if (closing == null || reached <= 0) {
            return Long.MIN_VALUE;
        }
        if (reached < lastClose || reached >= nextClose) {
            firstOpen = closing.firstOpen(reached);
            lastClose = firstOpen + closing.afterMillis();
            nextClose = closing.nextClose(reached);
        }
        return firstOpen;
    }

    /** Whether what comes late is kept apart, and not dropped. */
    public boolean keepsAdjustments() {
        return declared.cells() != null;
    }

    public void countLate() {
        late++;
    }

    /** Tells of an edge that the times before {@code firstOpen} have closed without, although it may have existed by then. */
    public void noteUnseen(Edge edge, long firstOpen) {
        if (firstOpen == Long.MIN_VALUE) {
            return;
        }
        if (lookedUp != null) {
            // Events of any time may have looked it up.
            noteUnseen(Long.MIN_VALUE, firstOpen);
            return;
        }
        for (int number = 0, parts = parts(edge); number < parts; number++) {
            Edge part = part(edge, number);
            long time = fanOut.time(index, part);
            if (time != Edge.NO_TIME && time < firstOpen && fanOut.contribution(index, part) != null) {
                Buckets stretches = requireNonNull(closing).stretches();
                noteUnseen(stretches.start(time), stretches.end(stretches.start(time)));
            }
        }
    }

    private void noteUnseen(long from, long to) {
        Gap gap = new Gap(Gap.Cause.UNSEEN, tableName, from, to - 1, null);
        if (!gap.isWithin(unseen)) {
            unseen = Gap.merged(unseen, List.of(gap));
        }
    }

    Counts routing() {

        return declared.periods() == null && closing == null
                ? Counts.NONE
                : Counts.of(Map.of(
                        Keys.field(declared.id()), new Routing(earliest, latest, late, 0, 0, Map.of(), null, unseen)));
    }
}
