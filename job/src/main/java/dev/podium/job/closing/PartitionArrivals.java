package dev.podium.job.closing;

import dev.podium.job.source.Message;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.function.LongSupplier;

/** One partition's {@link ArrivalBound}, as records are read and the partition's end is sampled. It never goes back. */
final class PartitionArrivals {
    /** Behind more closes than this, the records of those in between go by their timestamps alone. */
    private static final int MOST_STEPS = 8;

    private final Deque<ArrivalBound.Step> steps;
    private long next;
    private long floor;
    private boolean read;

    PartitionArrivals(ArrivalBound known) {
        this.next = known.next();
        this.floor = known.floor();
        this.steps = new ArrayDeque<>(known.steps());
    }

    /** An instant before which the record did not come. A timestamp that lies ahead of the clock is false. */
    long reach(Message record, LongSupplier wallTime) {
        read = true;
        next = record.offset() + 1;
        while (!steps.isEmpty() && steps.element().offset() < next) {
            raise(steps.remove().instant());
        }
        if (record.timestamp() > floor && record.timestamp() <= wallTime.getAsLong()) {
            floor = record.timestamp();
        }
        return floor;
    }

    void raise(long instant) {
        floor = Math.max(floor, instant);
    }

    long floor() {
        return floor;
    }

    void endedAt(long offset, long instant) {
        if (offset <= next) {
            raise(instant);
            return;
        }
        ArrivalBound.Step last = steps.peekLast();
        if (last != null && (last.offset() > offset || last.instant() >= instant)) {
            return;
        }
        if (last != null && (last.offset() == offset || steps.size() > MOST_STEPS)) {
            steps.removeLast();
        }
        steps.add(new ArrivalBound.Step(offset, instant));
    }

    ArrivalBound stored() {
        return new ArrivalBound(next, floor, List.copyOf(steps), false);
    }

    /** Without a step that a later one may replace. */
    ArrivalBound promised() {
        return new ArrivalBound(
                next,
                floor,
                steps.stream()
                        .limit(steps.size() > MOST_STEPS ? steps.size() - 1 : MOST_STEPS)
                        .toList(),
                read);
    }
}
