package dev.podium.job.lookups;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toMap;

import dev.podium.core.declaration.Aggregation;
import dev.podium.core.declaration.BucketField;
import dev.podium.core.declaration.Feed;
import dev.podium.core.declaration.Group;
import dev.podium.core.layout.Cell;
import dev.podium.core.layout.Counts;
import dev.podium.core.layout.Keys;
import dev.podium.core.layout.Routing;
import dev.podium.core.window.Span;
import dev.podium.core.window.Window;
import dev.podium.events.Edge;
import dev.podium.events.FanOut;
import dev.podium.events.Join;
import dev.podium.job.codec.Bytes;
import dev.podium.job.codec.Decoder;
import dev.podium.job.codec.Encoder;
import dev.podium.job.erasure.LookupErasure;
import dev.podium.job.plan.Plan;
import dev.podium.job.plan.WindowSchedule;
import dev.podium.job.shuffle.Candidate;
import dev.podium.job.shuffle.Delta;
import dev.podium.job.shuffle.DeltaBatcher;
import dev.podium.job.shuffle.DeltaCombiner;
import dev.podium.job.shuffle.LookedUpRow;
import dev.podium.job.shuffle.RowAddress;
import dev.podium.job.shuffle.RowInput;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** How the deltas of one group with a lookup are held, and where they go. Not thread-safe. */
final class JoinPlan {
    final Plan plan;
    final Feed consumer;

    /** Null while nothing is erased. */
    @Nullable
    LookupErasure erasure;

    private final Aggregation declared;
    private final Join join;

    private final boolean timed;
    private final WindowSchedule schedule;
    private final boolean retracts;
    private final boolean adjusts;
    private final DeltaBatcher batches;
    private final DeltaCombiner combiner;
    private final Encoder encoder = new Encoder();

    private final List<String> fields;
    private final long[] lacking;
    private long found;
    private long missed;
    private @Nullable String tried;

    JoinPlan(Plan plan, Feed consumer, DeltaBatcher batches) {
        BucketField bucket = consumer.aggregation().group().bucket();
        this.plan = plan;
        this.consumer = consumer;
        this.declared = plan.declared();
        this.join = requireNonNull(new FanOut(consumer.table())
                .join(consumer.table().aggregations().indexOf(consumer.aggregation())));

        this.timed = plan.window() != null || declared.periods() != null || declared.cells() != null;
        // A window with no conditions still cuts time into buckets.
        this.schedule = new WindowSchedule(
                timed && plan.window() == null
                        ? new Window(requireNonNull(bucket).buckets(), List.of())
                        : plan.window(),
                plan.refresh());
        this.retracts = consumer.table().schema().hasIdentity();
        this.adjusts = declared.cells() != null && declared.closing() != null;
        this.batches = batches;
        this.fields =
                requireNonNull(consumer.table().lookup(consumer.aggregation())).fields(consumer.aggregation());
        this.lacking = new long[fields.size()];
        this.combiner = new DeltaCombiner(plan);
    }

    HeldSum sumOf(RowInput.Add add) {

        Decoder row = new Decoder(add.row());
        return new HeldSum(
                row.size() == 1, timed ? schedule.place(add.time()).start() : 0, new String(row.rest(), UTF_8));
    }

    /**
     * Events that can be retracted are held apart by their operand and their stamp. Of others a sum needs only the best or the newest, but
     * {@code DISTINCT} needs each value, and {@code ties: EARLIEST} each amount of 0.
     */
    Bytes name(HeldSum sum, Delta delta) {
        Candidate candidate = delta.candidate();
        Bytes operand = delta.operand();
        sum.write(encoder);
        if (operand != null && (retracts || plan.metric() == Group.Type.DISTINCT)) {
            encoder.raw(operand.array());
        }
        return (candidate != null && (retracts || candidate.addsNothing())
                        ? encoder.raw(candidate.stamp().array())
                        : encoder)
                .take();
    }

    /** Under {@code MAX} and {@code MIN} the properties are those of the oldest event that holds the metric. */
    Delta plus(Delta one, Delta other) {
        Delta sum = one.plus(other);
        if (!plan.carriesHolder()) {
            return sum;
        }
        int order = requireNonNull(one.operand()).compareTo(requireNonNull(other.operand()));
        return sum.with((order < 0
                                || (order == 0
                                        && requireNonNull(one.candidate())
                                                        .compareStamp(requireNonNull(other.candidate()))
                                                >= 0)
                        ? one
                        : other)
                .candidate());
    }

    /** From when on a bucket counts no more; {@link Span#NEVER} if it always may. */
    long leaves(long bucket) {
        List<Span> spans = schedule.place(bucket).spans();
        return spans.isEmpty() ? Long.MIN_VALUE : spans.get(spans.size() - 1).leaves();
    }

    /** Whether no bucket before a time counts any more. */
    boolean isOverBefore(long time, long now) {
        return declared.passes(time - 1) <= now;
    }

    /** Notes what some events have found. */
    void tally(@Nullable List<String> row) {
        if (row == null) {
            missed++;
        } else {
            found++;
            for (int i = 0; i < lacking.length; i++) {
                lacking[i] += row.get(i).isEmpty() ? 1 : 0;
            }
        }
    }

    /** Sends a delta to where a looked-up row puts it. A rollup's adjustments are what the present row makes of it, less what the closed one does. */
    void send(HeldSum sum, Delta delta, LookedUpRow row) {
        List<String> closed = row.at(sum.bucket());
        List<String> present = row.present();
        if (sum.adjusts()) {
            send(sum, delta, present, true);
            return;
        }
        send(sum, delta, closed, false);
        if (adjusts && !Objects.equals(closed, present)) {
            send(sum, delta, present, true);
            send(sum, delta.negated(true), closed, true);
        }
    }

    void move(HeldSum sum, Delta delta, LookedUpRow from, LookedUpRow to) {
        if (!Objects.equals(from.at(sum.bucket()), to.at(sum.bucket()))
                || (adjusts && !Objects.equals(from.present(), to.present()))) {
            List<String> before = from.present();
            // Only a move that may bring in what was skipped is tallied, or busy rows would hide that no event finds
            // one.
            if (to.present() != null && (before == null || before.contains(""))) {
                tally(to.present());
            }
            send(sum, delta.negated(true), from);
            send(sum, delta, to);
        }
    }

    private void send(HeldSum sum, Delta delta, @Nullable List<String> row, boolean adjusting) {
        Join.Joined joined = join.with(sum.names(), sum.bucket(), row);
        if (joined == null) {
            return;
        }
        RowAddress address = RowAddress.of(
                encoder,
                plan.tag(),
                declared.shards(),
                joined.entity(),
                joined.splits(),
                adjusting ? Cell.adjustments(joined.member()) : joined.member());
        Candidate own = delta.candidate();
        batches.send(
                new RowInput.Add(
                        address.key(),
                        address.row(),
                        declared.group().bucket() == null ? Edge.NO_TIME : sum.bucket(),
                        own == null
                                ? delta
                                : delta.with(own.joined(
                                        joined.properties(),
                                        joined.propertiesWith(new String(own.properties(), UTF_8))))),
                combiner);
    }

    void noteTried(String identity) {
        tried = identity;
    }

    Counts routing() {
        return Counts.of(Map.of(
                Keys.field(declared.id()),
                Routing.ofLookups(
                        found,
                        missed,
                        IntStream.range(0, lacking.length).boxed().collect(toMap(fields::get, i -> lacking[i])),
                        tried)));
    }
}
